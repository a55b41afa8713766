"""CSV files that a spreadsheet opens right, and in which it finds no formula."""

import codecs
import csv
import io
import re
from collections.abc import Iterable, Sequence
from typing import Any

from django.http import HttpResponse
from django.utils.formats import get_format
from django.utils.http import content_disposition_header

SEPARATORS = {"comma": ",", "semicolon": ";"}

# A spreadsheet that expects the other separator ignores our quotes, so a cell can also begin inside a text.
_BEFORE_FORMULA = re.compile(
    r"""(?:^|(?<=[,;\t\r\n]))(?=[^\S\t\r\n]*+"*+[=+\-@\uff1d\uff0b\uff0d\uff20])|^(?=[\t\r])"""
)


def csv_response(name: str, rows: Iterable[Sequence[Any]], separator: str | None = None) -> HttpResponse:
    """Where decimals take a comma, Excel splits at semicolons. `separator` defaults to the reader's language's."""
    delimiter = SEPARATORS[separator] if separator else ";" if get_format("DECIMAL_SEPARATOR") == "," else ","
    point = "," if delimiter == ";" else "."
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows([_cell(value, point) for value in row] for row in rows)
    return HttpResponse(
        # Without the mark, Excel reads the accents in the system's own code page.
        codecs.BOM_UTF8 + text.getvalue().encode(),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": content_disposition_header(True, f"{name}.csv")},
    )


def _cell(value: Any, point: str) -> str:
    if value is None:
        return ""
    if isinstance(value, int):
        return str(value)
    if isinstance(value, float):
        return f"{value:f}".rstrip("0").rstrip(".").replace(".", point)
    return _BEFORE_FORMULA.sub("'", str(value))
