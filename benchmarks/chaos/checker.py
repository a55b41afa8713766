"""Compares what was said with what came back and what was stored. It knows nothing of how FlowAI works."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from benchmarks.harness import Reply

# A send counts as in flight if Meta took it this close to the moment that its sender died or stood still.
_IN_FLIGHT_SECONDS = 3


def message_id(reply: Reply) -> str:
    return reply.body["biz_opaque_callback_data"]


@dataclass
class Damage:
    counts: Counter[str] = field(default_factory=Counter)
    resent_in_flight: int = 0

    def compare(self, what: str, expected: Sequence[str], got: Sequence[str]) -> None:
        """No two of `expected` are equal."""
        places = {item: place for place, item in enumerate(expected)}
        firsts = [places[item] for item in dict.fromkeys(got) if item in places]
        self.counts[f"lost {what}"] += len(expected) - len(firsts)
        self.counts[f"repeated {what}"] += len(got) - len(firsts)
        self.counts[f"reordered {what}"] += sum(later < earlier for earlier, later in pairwise(firsts))

    def without_resends(
        self, replies: Sequence[Reply], interruptions: Sequence[float], confirmed_at: Mapping[str, float]
    ) -> list[str]:
        """The texts of `replies`, less the repeats of a send that its sender could not know had gone out.

        That is one in flight at an interruption, or one whose answer Meta lost and whose status had not come yet.
        """
        texts: list[str] = []
        for previous, reply in pairwise([None, *replies]):
            if previous and message_id(previous) == message_id(reply):
                is_interrupted = any(abs(previous.at - at) < _IN_FLIGHT_SECONDS for at in interruptions)
                if is_interrupted or confirmed_at.get(message_id(reply), 0) > reply.at:
                    self.resent_in_flight += 1
                    continue
            texts.append(reply.text)
        return texts

    @property
    def total(self) -> int:
        return self.counts.total()
