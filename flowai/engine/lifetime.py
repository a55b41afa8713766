"""How long a session lives, and when its timer is due."""

from flowai.engine.limits import (
    DEFAULT_SESSION_TTL_MS,
    HUMAN_SESSION_MIN_TTL_MS,
    MAX_SILENCE_ON_TIMERS_MS,
    META_WINDOW_MS,
    MINUTE_MS,
)
from flowai.engine.run import Run

# How late a timer may fire, as after a restart, and still find its session.
_TIMER_GRACE_MS = 5 * MINUTE_MS


def flow_timeout_ms(run: Run) -> int:
    return run.flow.definition.settings.session_expiry_ms or run.bot.router.session_expiry_ms or DEFAULT_SESSION_TTL_MS


def renew(run: Run, timeout_ms: int, timer_ms: int | None = None) -> None:
    session, now = run.session, run.services.now()
    session.expiry_timeout, session.timer_at = timeout_ms, None
    # Timers stretch a silence to a day at most, but any timer may fire while the session would be alive anyway.
    renewed_at = session.last_interaction_at if run.is_timer else run.tokens.now
    last_timer_at = max(session.last_interaction_at + MAX_SILENCE_ON_TIMERS_MS, renewed_at + timeout_ms)
    session.expires_at = min(now + timeout_ms, last_timer_at) if run.is_timer else now + timeout_ms
    if timer_ms and run.tokens.now + timer_ms <= last_timer_at:
        session.timer_at = now + timer_ms
        session.expires_at = max(session.expires_at, session.timer_at + _TIMER_GRACE_MS)
    elif timer_ms:
        session.expires_at = max(session.expires_at, last_timer_at)


def hold_while_thinking(run: Run) -> None:
    # The contact is the one who is waiting, so neither their timer nor their timeout runs.
    session = run.session
    session.expires_at, session.timer_at = run.services.now() + max(session.expiry_timeout, META_WINDOW_MS), None


def renew_for_person(run: Run) -> None:
    # The session holds the attendant's context, so it lasts as long as the contact can be answered.
    session, now = run.session, run.services.now()
    session.expiry_timeout = max(session.meta_window_expires_at - now, HUMAN_SESSION_MIN_TTL_MS)
    session.expires_at, session.timer_at = now + session.expiry_timeout, None
