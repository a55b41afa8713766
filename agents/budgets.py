"""Tokens spent, by session and by day, counted in Redis as each call returns."""

from dataclasses import dataclass
from datetime import datetime
from typing import Self
from zoneinfo import ZoneInfo

from agents.specs import Budget
from flowai.base import redis
from flowai.engine.bot import RouterSpec
from flowai.engine.limits import DAY_MS
from flowai.engine.session import Session


@dataclass(frozen=True)
class Account:
    day_key: str
    session_key: str | None

    @classmethod
    def of(cls, router: RouterSpec, agent_id: str, session: Session | None = None) -> Self:
        today = datetime.now(ZoneInfo(router.timezone)).date()
        session_key = f"tokens:session:{session.chat_id}/{session.started_at}" if session else None
        return cls(f"tokens:day:{today}:{router.id}/{agent_id}", session_key)

    async def spend(self, tokens: int) -> None:
        writes = redis.async_client().pipeline(transaction=False)
        for key in filter(None, (self.day_key, self.session_key)):
            writes.incrby(key, tokens).pexpire(key, 2 * DAY_MS)
        await writes.execute()

    async def has_used_up(self, budget: Budget) -> bool:
        for key, limit in ((self.day_key, budget.tokens_per_day), (self.session_key, budget.tokens_per_session)):
            if key and limit and int(await redis.async_client().get(key) or 0) >= limit:
                return True
        return False
