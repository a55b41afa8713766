"""What a flow can know of the router's queues, as `{{queue.ID.…}}`."""

from datetime import UTC, datetime
from typing import Any

from flowai.engine.bot import Bot
from flowai.engine.hours import Schedule


def queue_tokens(bot: Bot, now_ms: int) -> dict[str, Any]:
    now = datetime.fromtimestamp(now_ms / 1000, UTC)
    return {
        queue["id"]: {
            "name": queue.get("name", queue["id"]),
            "open": Schedule(queue.get("hours", {}), queue.get("holidays", ()), bot.router.timezone).is_open(now),
            "staffed": queue.get("staffed", False),
        }
        for queue in bot.sections.get("queues", ())
    }
