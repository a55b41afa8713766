from collections.abc import Iterable

from django.utils.translation import get_language

from flowai.engine.problems import Problem


def describe(problems: Iterable[Problem]) -> list[dict[str, str]]:
    """Each problem's path and cause, in the reader's language."""
    return [problem.as_json(get_language() or "en") for problem in problems]


def as_lines(problems: Iterable[Problem]) -> list[str]:
    return ["{path}: {message}".format(**problem) for problem in describe(problems)]


class InvalidBotFile(Exception):
    def __init__(self, *problems: Problem) -> None:
        super().__init__(*(f"{problem.json_path()}: {problem.cause}" for problem in problems))
        self.problems = problems
