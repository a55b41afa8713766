"""From plain data to a checked bot file. It needs no database."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from pydantic import TypeAdapter, ValidationError, create_model

from flowai.engine.bot import RouterSpec
from flowai.engine.problems import Problem, objects_in, problems_in, unknown
from flowai.engine.wording import Phrase
from flowai.flows.botfile.errors import InvalidBotFile
from flowai.flows.botfile.section import SECTIONS

FORMAT = 1
_ROUTER = TypeAdapter(RouterSpec)


@dataclass(frozen=True)
class BotFile:
    router: RouterSpec
    sections: dict[str, Any]


def file_schema() -> dict[str, Any]:
    sections: dict[str, Any] = {
        key: (section.shape, ... if key == "flows" else None) for key, section in SECTIONS.items()
    }
    return create_model("BotFile", format=(int, FORMAT), router=(RouterSpec, ...), **sections).model_json_schema()


def validate(document: Any, environment: Mapping[str, str] | None = None) -> BotFile:
    """With an `environment`, fills `${NAME}` in credentials and secrets."""
    if not isinstance(document, dict):
        raise InvalidBotFile(Problem((), Phrase('A bot file is an object with "router" and "flows".')))
    problems = list(_top_level_problems(document))

    def parse(key: str, adapter: TypeAdapter[Any]) -> Any:
        try:
            return adapter.validate_python(document[key])
        except ValidationError as error:
            problems.extend(problem.under(key) for problem in problems_in(error))

    router = parse("router", _ROUTER) if document.get("router") is not None else None
    sections = {}
    for key, section in SECTIONS.items():
        if (written := document.get(key)) is not None:
            if environment is not None:
                problems += (problem.under(key) for problem in section.fill(written, environment))
            sections[key] = parse(key, section.adapter)
            problems += (problem.under(key) for problem in section.check(written, document))
    if problems or not router:
        raise InvalidBotFile(*problems)
    return BotFile(router, sections)


def _top_level_problems(document: dict[str, Any]) -> Iterator[Problem]:
    if document.get("format", FORMAT) != FORMAT:
        yield Problem(("format",), Phrase("This release of FlowAI reads format %(format)s only.", format=FORMAT))
    known = ["format", "router", *SECTIONS]
    for key in document.keys() - {*known, "$schema"}:
        yield Problem((key,), unknown(key, known, Phrase("There is no such field.")))
    for key in ("router", "flows"):
        if document.get(key) is None:
            yield Problem((key,), Phrase("This field is required."))
    router, flow_ids = document.get("router"), [str(flow.get("id")) for _, flow in objects_in(document.get("flows"))]
    initial = router.get("initialFlowId") if isinstance(router, dict) else None
    if flow_ids and isinstance(initial, str | int) and str(initial) not in flow_ids:
        cause = Phrase('The file has no flow "%(id)s".', id=initial)
        yield Problem(("router", "initialFlowId"), unknown(str(initial), flow_ids, cause))
