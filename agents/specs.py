"""Agents and providers, as they are written in a bot file."""

from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from flowai.calls.wire import parse_url
from flowai.engine.bot import MAX_HTTP_TIMEOUT_MS
from flowai.engine.limits import MAX_TRANSCRIPT_CHARS
from flowai.engine.spec import Id, Invalid, Name, Pattern, Spec, one_of
from flowai.engine.values.text import fold
from flowai.engine.wording import Phrase

SERVER_PROVIDER = "openai"
MAX_PROMPT_CHARS = 100_000

Kind = Literal["cpf", "card", "email"]
Effort = Literal["none", "minimal", "low", "medium", "high", "xhigh", "max"]
Side = Literal["input", "output"]
Message = Annotated[str, Field(max_length=4_000)]
Tokens = Annotated[int, Field(ge=1, le=10**12)]


def _check_base_url(text: str) -> str:
    try:
        url = parse_url(text)
    except ValueError:
        raise Invalid(Phrase("The URL is not valid. It must start with https:// or http:// and a host.")) from None
    if url.raw_user or url.raw_password or url.raw_query_string:
        raise Invalid(Phrase("A base URL cannot hold a user, a password or a query. The key goes in apiKey."))
    return str(url).rstrip("/")


def _check_key(text: str) -> str:
    if not (text.strip().isascii() and text.strip().isprintable()):
        raise Invalid(Phrase("A key cannot hold accents or line breaks."))
    return text.strip()


def _check_term(text: str) -> str:
    if not fold(text):
        raise Invalid(Phrase("This cannot be empty."))
    return text


class ProviderSpec(Spec):
    id: Id
    base_url: Annotated[str, Field(max_length=2_000), AfterValidator(_check_base_url)] | None = None
    """Without one, it is the server's own: OPENAI_BASE_URL, or else OpenAI."""
    api_key: Annotated[str, Field(max_length=4_000), AfterValidator(_check_key)] | None = None
    """Left out or null, the stored key stays. Empty, it is removed."""
    transcription_model: Name | None = None


class Mask(Spec):
    type: Literal["mask"]
    kinds: Annotated[list[Kind], Field(min_length=1)] = ["cpf", "card", "email"]


class Check(Spec):
    """A guardrail that can stop a turn."""

    type: str
    name: Name | None = None
    action: Literal["say", "end", "handoff"] = "say"
    message: Message | None = None
    queue_id: Id | None = None


class TextCheck(Check):
    applies_to: Literal["input", "output", "both"] = "both"


class Terms(TextCheck):
    type: Literal["terms"]
    terms: Annotated[list[Annotated[Name, AfterValidator(_check_term)]], Field(min_length=1, max_length=5_000)]


class Patterns(TextCheck):
    type: Literal["patterns"]
    patterns: Annotated[list[Annotated[Pattern, Field(min_length=1)]], Field(min_length=1, max_length=100)]


class Moderation(TextCheck):
    type: Literal["moderation"]
    model: Name | None = None


class Judge(TextCheck):
    type: Literal["judge"]
    rule: Annotated[str, Field(min_length=1, max_length=4_000)]
    model: Name | None = None


class Budget(Check):
    type: Literal["budget"]
    action: Literal["say", "end", "handoff"] = "handoff"
    tokens_per_session: Tokens | None = None
    tokens_per_day: Tokens | None = None

    @model_validator(mode="after")
    def _has_a_limit(self) -> Self:
        if not (self.tokens_per_session or self.tokens_per_day):
            raise Invalid(Phrase("A budget needs tokensPerSession, tokensPerDay or both."))
        return self


if TYPE_CHECKING:
    Guardrail = Mask | Terms | Patterns | Moderation | Judge | Budget
else:
    Guardrail = one_of(Mask, Terms, Patterns, Moderation, Judge, Budget)


class SentimentSpec(Spec):
    mode: Literal["off", "perRound"] = "off"
    model: Name | None = None
    handoff_below: Annotated[float, Field(ge=-1, le=1)] | None = None
    message: Message | None = None
    queue_id: Id | None = None


class Limits(Spec):
    max_output_tokens: Annotated[int, Field(ge=16, le=200_000)] = 4_000
    timeout_ms: Annotated[int, Field(ge=100, le=MAX_HTTP_TIMEOUT_MS)] = 45_000
    transcript_chars: Annotated[int, Field(ge=1_000, le=MAX_TRANSCRIPT_CHARS)] = 60_000


class AgentSpec(Spec):
    id: Id
    name: Name | None = None
    description: Annotated[str, Field(max_length=1_000)] = ""
    """Tells the agents that may transfer to this one what it is for."""
    provider: Id = SERVER_PROVIDER
    model: Name | None = None
    system_prompt: Annotated[str, Field(max_length=MAX_PROMPT_CHARS)] = ""
    tools: Annotated[list[Name], Field(max_length=100)] = []
    transfer_to: Annotated[list[Id], Field(max_length=100)] = []
    variables: Annotated[list[Name], Field(max_length=100)] = []
    """Those that it may save. A contact can talk a model into anything, so it gets no others."""
    knowledge: bool = False
    guardrails: Annotated[list[Guardrail], Field(max_length=50)] = []
    sentiment: SentimentSpec = SentimentSpec()
    limits: Limits = Limits()
    temperature: Annotated[float, Field(ge=0, le=2)] | None = None
    reasoning_effort: Effort | None = None
    chain_responses: bool = False
