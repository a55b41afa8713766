"""The admin's forms. Each passes the same checks as a bot file."""

from pathlib import PurePath
from typing import Any, get_args

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic.alias_generators import to_camel
from unfold import widgets

from agents import documents
from agents.botfile import broken_references, key_problem, keys_in
from agents.models import Agent, Article, Provider
from agents.specs import SERVER_PROVIDER, AgentSpec, Effort, Limits, ProviderSpec, SentimentSpec
from agents.toolbox import BUILT_IN
from flowai.base.language import localized
from flowai.base.text import storable
from flowai.engine.templates import as_json
from flowai.flows.models import Router, Tool
from helpdesk.admin.fields import LinesField
from helpdesk.admin.queues import SpecForm
from helpdesk.models import Queue


def _text(label: Any, help_text: Any = "", rows: int = 0) -> forms.CharField:
    widget = widgets.UnfoldAdminTextareaWidget({"rows": rows}) if rows else widgets.UnfoldAdminTextInputWidget
    return forms.CharField(label=label, help_text=help_text, required=False, widget=widget)


def _number(label: Any, help_text: Any = "", field: Any = forms.IntegerField, **bounds: int) -> forms.Field:
    widget = widgets.UnfoldAdminIntegerFieldWidget
    return field(label=label, help_text=help_text, required=False, widget=widget, **bounds)


def _switch(label: Any, help_text: Any = "") -> forms.BooleanField:
    return forms.BooleanField(
        label=label, help_text=help_text, required=False, widget=widgets.UnfoldBooleanSwitchWidget
    )


def _one(label: Any, help_text: Any = "", choices: Any = ()) -> forms.ChoiceField:
    widget = widgets.UnfoldAdminSelectWidget
    return forms.ChoiceField(label=label, help_text=help_text, required=False, choices=choices, widget=widget)


def _several(label: Any, help_text: Any) -> forms.MultipleChoiceField:
    widget = widgets.UnfoldAdminCheckboxSelectMultipleWidget
    return forms.MultipleChoiceField(label=label, help_text=help_text, required=False, widget=widget)


def _given(values: dict[str, Any]) -> dict[str, Any]:
    """What is left blank keeps its default."""
    return {to_camel(name): v for name, v in values.items() if v is not False and v not in (None, "", [], {})}


class GuardrailsWidget(forms.Textarea):
    class Media:
        css = {"all": ["agents/agents.css"]}
        js = [forms.Script("agents/guardrails.js", type="module")]


class AgentForm(SpecForm):
    spec = AgentSpec

    name = _text(_("Name"))
    description = _text(_("Description"), _("Tells the agents that may transfer to this one what it is for."))
    provider = _one(_("Provider"))
    model = _text(_("Model"), _("As the provider names it. Left blank, it is the server's FLOWAI_AGENT_MODEL."))
    system_prompt = _text(
        _("Prompt"), _("It can use {{contact.name}}, {{now.date}} and the flow's variables."), rows=12
    )
    tools = _several(_("Tools"), _("It can always end its stay, or hand the conversation to a person."))
    transfer_to = _several(_("May transfer to"), _("Other agents of this router."))
    variables = LinesField(_("May save the variables"), _("One on each line. The flow can read them afterwards."))
    knowledge = _switch(_("Searches the knowledge articles"))
    guardrails = forms.JSONField(label=_("Guardrails"), required=False, widget=GuardrailsWidget)
    sentiment_mode = _one(
        _("Rate the contact's sentiment"), choices=[("", _("Never")), ("perRound", _("After each answer"))]
    )
    sentiment_model = _text(_("Model"), _("Left blank, it is the agent's own."))
    sentiment_handoff_below = _number(
        _("Hand to a person below"),
        _("From -1 (furious) to 1 (delighted)."),
        forms.FloatField,
        min_value=-1,
        max_value=1,
    )
    sentiment_message = _text(_("Message"), _("Said to the contact at that handoff."))
    sentiment_queue_id = _one(_("Queue"))
    max_output_tokens = _number(_("Output tokens for each call"), _("The model's reasoning counts too."))
    timeout_ms = _number(_("Timeout for each call (ms)"))
    transcript_chars = _number(_("Characters of transcript"), _("Older messages are left out."))
    temperature = _number(_("Temperature"), _("Some models refuse one."), forms.FloatField)
    reasoning_effort = _one(_("Reasoning effort"), choices=[("", _("Default")), *((e, e) for e in get_args(Effort))])
    chain_responses = _switch(
        _("Chain responses"), _("The provider keeps the conversation, and is sent only what is new.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.spec:
            stored = AgentSpec.model_validate(self.instance.spec).model_dump(exclude_unset=True)
            sentiment = {f"sentiment_{name}": value for name, value in stored.get("sentiment", {}).items()}
            guardrails = {"guardrails": self.instance.spec.get("guardrails", [])}
            self.initial |= stored | stored.get("limits", {}) | sentiment | guardrails
        for name, field in Limits.model_fields.items():
            self._widget(name).attrs["placeholder"] = field.default
        if router := self._router():
            self.initial["router"] = router.id
            self._offer_choices(router)

    def _widget(self, name: str) -> forms.Widget:
        return self.fields[name].widget

    def _router(self) -> Router | None:
        chosen = self.instance.router_id or self.data.get("router") or self.initial.get("router")
        return Router.objects.filter(id=storable(chosen or "")).first() or Router.objects.first()

    def _offer_choices(self, router: Router) -> None:
        queues = dict(Queue.objects.filter(router=router, is_active=True).values_list("key", "name"))
        peers = Agent.objects.filter(router=router).exclude(pk=self.instance.pk)
        choices = {
            "provider": {key: key for key in (SERVER_PROVIDER, *keys_in(Provider, router))},
            "tools": {key: key for key in keys_in(Tool, router) if key not in BUILT_IN},
            "transfer_to": {agent.key: str(agent) for agent in peers},
            "sentiment_queue_id": {"": _("By the distribution rules"), **queues},
        }
        for name, options in choices.items():
            self.fields[name].choices = options  # type: ignore[attr-defined]
        self._widget("guardrails").attrs["data-guardrails"] = as_json(queues)

    def written(self) -> dict[str, Any]:
        given = self.cleaned_data
        nested = {
            "limits": _given({name: given[name] for name in Limits.model_fields}),
            "sentiment": _given({name: given[f"sentiment_{name}"] for name in SentimentSpec.model_fields}),
        }
        flat = {name: given[name] for name in AgentSpec.model_fields if name in given}
        return _given(flat | nested) | {"id": given.get("key", self.instance.key)}

    def accept(self, spec: AgentSpec) -> None:
        self.accepted = spec
        for problem in broken_references(self.cleaned_data.get("router") or self.instance.router, spec):
            self.add_error(None, f"{problem.json_path()}: {localized(problem.cause)}")


class ProviderForm(SpecForm):
    spec = ProviderSpec

    base_url = _text(_("Base URL"), _("Of any server with the Responses API. Left blank, it is OpenAI."))
    new_key = forms.CharField(
        label=_("API key"),
        required=False,
        help_text=_("It is stored encrypted and never shown. Leave it blank to keep the stored one."),
        widget=widgets.UnfoldAdminPasswordWidget({"autocomplete": "new-password"}),
    )
    has_no_key = _switch(_("Remove the stored key"))

    class Meta:
        help_texts = {
            "key": _('What agents call it. A provider named "openai" takes the place of the server\'s own.'),
            "transcription_model": _("With one, this provider turns the router's voice notes into text."),
        }

    def written(self) -> dict[str, Any]:
        given = self.cleaned_data
        key = {"apiKey": given["new_key"]} if given["new_key"] or given.get("has_no_key") else {}
        return _given(super().written()) | key

    def accept(self, spec: ProviderSpec) -> None:
        self.accepted = spec
        if cause := key_problem(self.instance, spec):
            self.add_error("new_key", localized(cause))


class ArticleForm(forms.ModelForm[Article]):
    file = forms.FileField(
        label=_("File"),
        required=False,
        help_text=_("Markdown, text or PDF. Its text takes the place of what is written below."),
        widget=widgets.UnfoldAdminFileFieldWidget({"accept": ",".join(documents.EXTENSIONS)}),
    )
    title = forms.CharField(label=_("Title"), required=False, max_length=200, widget=widgets.UnfoldAdminTextInputWidget)
    text = forms.CharField(
        label=_("Text"),
        required=False,
        max_length=documents.MAX_ARTICLE_CHARS,
        widget=widgets.UnfoldAdminTextareaWidget({"rows": 18}),
    )

    def clean_file(self) -> Any:
        if file := self.cleaned_data["file"]:
            self._from_file = {"title": PurePath(file.name).stem[:200], "text": documents.text_in(file)}
        return file

    def clean(self) -> None:
        given = self.cleaned_data
        if given.get("file"):
            given.update(self._from_file, title=given.get("title") or self._from_file["title"])
        for name in ("title", "text"):
            if not given.get(name) and not self.errors.keys() & {name, "file"}:
                self.add_error(name, _("Write it, or pick a file."))
