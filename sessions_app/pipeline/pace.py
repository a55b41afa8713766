"""Tells a bot that is answering another bot from a person, however quick, and from a load test."""

import msgspec

from flowai.engine.limits import MINUTE_MS

# A person, or a test, bursts and then rests. A loop keeps on for an hour, or runs one session into the thousands.
PERIOD_MS = 5 * MINUTE_MS
BUSY_PERIOD_MESSAGES = 30
MAX_BUSY_PERIODS = 12
MAX_SESSION_MESSAGES = 2_000


class Pace(msgspec.Struct, array_like=True):
    """Of one contact's messages to the bot. Redis forgets it ten minutes after it was last saved."""

    period: int = 0
    in_period: int = 0
    busy_periods: int = 0
    in_session: int = 0

    @property
    def is_a_loop(self) -> bool:
        return self.busy_periods >= MAX_BUSY_PERIODS or self.in_session > MAX_SESSION_MESSAGES

    def count(self, at: int, is_new_session: bool) -> None:
        if (period := at // PERIOD_MS) != self.period:
            was_busy = period == self.period + 1 and self.in_period >= BUSY_PERIOD_MESSAGES
            self.period, self.in_period, self.busy_periods = period, 0, self.busy_periods + 1 if was_busy else 0
        self.in_period += 1
        self.in_session = 1 if is_new_session else self.in_session + 1


decode_pace = msgspec.json.Decoder(Pace).decode
