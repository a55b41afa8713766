"""What has been said and done in a stay."""

from flowai.engine.limits import MAX_AGENT_MESSAGE_CHARS
from flowai.engine.session import AgentMessage, AgentState
from flowai.engine.wording import Phrase

_QUOTED_MESSAGES = 3
_QUOTED_CHARS = 300


def clipped(text: str, limit: int = MAX_AGENT_MESSAGE_CHARS) -> str:
    return text if len(text) <= limit else text[:limit] + "…"


def _size(message: AgentMessage) -> int:
    reasoning = sum(len(item.get("encrypted_content", "")) for item in message.reasoning)
    # The constant stands for the fields around the text, so that a flood of one-letter messages is bounded too.
    return 100 + len(message.content) + len(message.arguments) + len(message.output or "") + reasoning


def newest(messages: list[AgentMessage], max_chars: int) -> list[AgentMessage]:
    """The end of the transcript that fits, from a message of the contact's on. The last of those is always kept."""
    start, size = len(messages), 0
    for index in reversed(range(len(messages))):
        size += _size(messages[index])
        if size > max_chars and start < len(messages):
            break
        if messages[index].role == "user":
            start = index
    else:
        return messages
    return messages[start:]


def waiting_calls(state: AgentState) -> list[AgentMessage]:
    return [message for message in state.messages if message.role == "tool" and message.output is None]


def _on_one_line(text: str) -> str:
    return clipped(" ".join(text.split()), _QUOTED_CHARS)


def digest(state: AgentState, locale: str, *notes: str) -> str:
    """For the person who takes over. It asks no model, so it is there at once, and also when the model is down."""
    written = [message.content for message in state.messages + state.held if message.role == "user"]
    tools = dict.fromkeys(message.name for message in state.messages if message.role == "tool" and message.output)
    quoted = written if len(written) <= _QUOTED_MESSAGES else [written[0], *written[1 - _QUOTED_MESSAGES :]]
    lines = [
        Phrase("The contact wrote: %(text)s", text=" · ".join(map(_on_one_line, quoted))),
        tools and Phrase("Tools used: %(names)s", names=", ".join(tools)),
    ]
    return "\n".join([*filter(None, notes), *(line.render(locale) for line in lines if line)])
