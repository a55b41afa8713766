"""Finding a contact the way people type one: any case, no accents, a phone with its punctuation."""

import re
from typing import Any

from django.db.models import Func, Q, QuerySet, TextField

from flowai.base.text import storable
from flowai.engine.values.text import fold


def phone_digits(text: str) -> str:
    """Empty unless the text is a phone number, or part of one."""
    return re.sub(r"\D", "", text) if re.fullmatch(r"[\d\s()+.-]+", text) else ""


def of_contact(freezes: QuerySet[Any], text: str) -> QuerySet[Any]:
    text = storable(text).strip()
    template = "regexp_replace(normalize(%(expressions)s, NFKD), '[\u0300-\u036f]', '', 'g')"
    plain_name = Func("chat__contact__name", template=template, output_field=TextField())
    matches = Q(plain_name__icontains=fold(text)) | Q(chat__contact__name__icontains=text) | Q(session_id=text)
    if digits := phone_digits(text):
        matches |= Q(chat__contact__phone__contains=digits)
    return freezes.alias(plain_name=plain_name).filter(matches)
