"""Where a person is reached: email addresses and phone numbers."""

import re

from flowai.engine.values.locales import conventions
from flowai.engine.values.text import compose, fold, trim

_LONGEST_EMAIL = 254
_MAILBOX_WORD = r"[a-z0-9!#$%&'*+/=?^_`{|}~-]+"
_DOMAIN_LABEL = r"[^\W_]+(?:-+[^\W_]+)*"
_EMAIL = re.compile(rf"{_MAILBOX_WORD}(?:\.{_MAILBOX_WORD})*@(?:{_DOMAIN_LABEL}\.)+(?:[^\W\d_]{{2,}}|xn--[a-z0-9-]+)")

_PHONE = re.compile(r"\(?(?P<plus>\+?)[0-9 ()./-]{4,40}")


def read_email(text: str) -> str | None:
    address = compose(trim(text)).lower().removesuffix(".")
    if address.startswith("<") and address.endswith(">"):
        address = address[1:-1]
    address = address.removeprefix("mailto:")
    return address if len(address) <= _LONGEST_EMAIL and _EMAIL.fullmatch(address) else None


def read_phone(text: str, locale: str) -> str | None:
    """The E.164 form of a number that its country's numbering plan allows."""
    import phonenumbers  # megabytes that a process whose flows ask for no phone never needs

    typed = _PHONE.fullmatch(fold(text))
    if not typed:
        return None
    region = conventions(locale).region
    digits = re.sub("[^0-9]", "", typed[0])
    readings = [typed["plus"] + digits]
    # A foreign number may lack its "+", but a local one with a digit too many must not pass for foreign.
    local = phonenumbers.example_number_for_type(region, phonenumbers.PhoneNumberType.MOBILE)
    if digits.startswith("00") or not local or len(digits) > len(str(local.national_number)) + 1:
        readings.append("+" + digits.removeprefix("00"))
    for reading in readings:
        try:
            number = phonenumbers.parse(reading, region)
        except phonenumbers.NumberParseException:
            continue
        if phonenumbers.is_valid_number(number):
            return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return None
