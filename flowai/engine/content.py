"""What a block can say. Each item renders to one message, or to None when there is nothing to send."""

from typing import TYPE_CHECKING, Annotated, Any, Literal, Self

from pydantic import Field, WrapValidator, model_validator

from flowai.engine import messages
from flowai.engine.errors import FlowError
from flowai.engine.limits import MAX_OPTIONS, MINUTE_MS
from flowai.engine.spec import Invalid, Name, Spec, one_of
from flowai.engine.templates import check_text_size, from_json, render, render_url
from flowai.engine.tokens import Tokens
from flowai.engine.wording import Phrase


class TextContent(Spec):
    type: Literal["text"]
    text: str

    def render(self, tokens: Tokens) -> messages.Text | None:
        text = render(self.text, tokens)
        return messages.Text(text=text) if text.strip() else None


class OptionSpec(Spec):
    id: Name
    title: str | None = None
    description: str = ""
    aliases: list[str] = []


class OptionsFrom(Spec):
    source: str
    id: str = "{{item}}"
    title: str | None = None
    description: str = ""

    def render(self, tokens: Tokens) -> list[messages.Option]:
        items = from_json(render(self.source, tokens))
        if not isinstance(items, list):
            raise FlowError("badOptions", Phrase("%(source)s did not give a JSON list.", source=self.source))
        if len(items) > MAX_OPTIONS:
            raise FlowError("tooLarge", Phrase("A choice can have at most %(limit)s options.", limit=MAX_OPTIONS))
        options, size = [], 0
        for item in items:
            lookup = tokens.adding("item", item)
            if not (option_id := render(self.id, lookup).strip()):
                raise FlowError("badOptions", Phrase("%(id)s is empty for an item of the list.", id=self.id))
            title = render(self.title or "", lookup).strip() or option_id
            description = render(self.description, lookup)
            # The session keeps the options until they are answered.
            check_text_size(size := size + len(option_id) + len(title) + len(description))
            options.append(messages.Option(id=option_id, title=title, description=description))
        return options


class ChoiceContent(Spec):
    type: Literal["choice"]
    text: str = ""
    options: Annotated[list[OptionSpec], Field(max_length=MAX_OPTIONS)] = []
    options_from: OptionsFrom | None = None

    @model_validator(mode="after")
    def _has_options(self) -> Self:
        if not self.options and not self.options_from:
            raise Invalid(Phrase("A choice needs options or optionsFrom."), "options")
        return self

    def render(self, tokens: Tokens) -> messages.Choice | messages.Text | None:
        options = self.options_from.render(tokens) if self.options_from else []
        options += [
            messages.Option(
                id=option.id,
                title=render(option.title or "", tokens).strip() or option.id,
                description=render(option.description, tokens),
                aliases=option.aliases,
            )
            for option in self.options
        ]
        text = render(self.text, tokens)
        if options:
            return messages.Choice(text=text, options=options)
        return messages.Text(text=text) if text.strip() else None


class MediaContent(Spec):
    type: Literal["image", "audio", "video", "document"]
    url: str
    caption: str = ""
    filename: str = ""

    def render(self, tokens: Tokens) -> messages.Media | messages.Text | None:
        url, caption = render_url(self.url, tokens), render(self.caption, tokens)
        if url:
            return messages.Media(kind=self.type, url=url, caption=caption, filename=render(self.filename, tokens))
        return messages.Text(text=caption) if caption.strip() else None


class LinkContent(Spec):
    type: Literal["link"]
    text: str = ""
    label: str = ""
    url: str

    def render(self, tokens: Tokens) -> messages.Link | messages.Text | None:
        url, text = render_url(self.url, tokens), render(self.text, tokens)
        if url:
            return messages.Link(text=text, label=render(self.label, tokens).strip(), url=url)
        return messages.Text(text=text) if text.strip() else None


def _one_error(cause: Phrase) -> WrapValidator:
    """Reports a union's failure once, instead of once for each of its members."""

    def validate(value: Any, handler: Any) -> Any:
        try:
            return handler(value)
        except ValueError:
            raise Invalid(cause) from None

    return WrapValidator(validate)


Degrees = Annotated[float | str, _one_error(Phrase("This must be a number or a template."))]


def _degrees(template: float | str, limit: int, tokens: Tokens) -> float:
    text = render(str(template), tokens)
    try:
        if abs(degrees := float(text)) <= limit:
            return degrees
    except ValueError:
        pass
    raise FlowError("badLocation", Phrase('"%(text)s" is not a latitude or a longitude.', text=text[:50]))


class LocationContent(Spec):
    type: Literal["location"]
    latitude: Degrees
    longitude: Degrees
    name: str = ""
    address: str = ""

    def render(self, tokens: Tokens) -> messages.Location:
        return messages.Location(
            latitude=_degrees(self.latitude, 90, tokens),
            longitude=_degrees(self.longitude, 180, tokens),
            name=render(self.name, tokens),
            address=render(self.address, tokens),
        )


class TemplateContent(Spec):
    type: Literal["template"]
    name: Name
    language: Name | None = None
    parameters: Annotated[
        list[str] | dict[str, str], _one_error(Phrase("This must be a list of texts, or an object of texts."))
    ] = []

    def render(self, tokens: Tokens) -> messages.Template:
        parameters = self.parameters
        return messages.Template(
            name=self.name,
            language=self.language or tokens.bot.router.locale.replace("-", "_"),
            parameters={name: render(text, tokens) for name, text in parameters.items()}
            if isinstance(parameters, dict)
            else [render(text, tokens) for text in parameters],
        )


class TypingContent(Spec):
    type: Literal["typing"]
    duration_ms: Annotated[int, Field(ge=0, le=5 * MINUTE_MS)] = 1000

    def render(self, tokens: Tokens) -> messages.Typing:
        return messages.Typing(duration_ms=self.duration_ms)


if TYPE_CHECKING:
    Content = (
        TextContent | ChoiceContent | MediaContent | LinkContent | LocationContent | TemplateContent | TypingContent
    )
else:
    Content = one_of(
        TextContent, ChoiceContent, MediaContent, LinkContent, LocationContent, TemplateContent, TypingContent
    )
