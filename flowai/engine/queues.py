"""What a flow can know of the router's queues, as `{{queue.ID.…}}`."""

from typing import Any

from flowai.engine.bot import Bot


def queue_tokens(bot: Bot, now_ms: int) -> dict[str, Any]:
    return {queue["id"]: {"name": queue.get("name", queue["id"])} for queue in bot.sections.get("queues", ())}
