"""The validation rules that read text."""

from flowai.engine.values.addresses import read_email, read_phone
from flowai.engine.values.brazil import read_cep, read_cnpj, read_cpf
from flowai.engine.values.dates import read_date
from flowai.engine.values.numbers import read_number
from flowai.engine.values.patterns import full_match
from flowai.engine.values.text import trim


def canonical(rule: str, text: str, locale: str, pattern: str | None = None) -> str | None:
    """The value that `{{input}}` takes when the rule accepts the text, or None when it refuses it."""
    text = trim(text)
    match rule:
        case "text":
            return text or None
        case "number":
            return read_number(text, locale)
        case "date":
            return read_date(text, locale)
        case "email":
            return read_email(text)
        case "phone":
            return read_phone(text, locale)
        case "cpf":
            return read_cpf(text)
        case "cnpj":
            return read_cnpj(text)
        case "cep":
            return read_cep(text)
        case "regex":
            return text if pattern and full_match(pattern, text) else None
    raise ValueError(f"{rule!r} is not a rule that reads text")
