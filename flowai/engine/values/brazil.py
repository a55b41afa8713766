"""Brazil's tax numbers and postcodes. python-stdnum is imported on first use, as it weighs megabytes."""

import re

from flowai.engine.values.text import fold

_NO_PUNCTUATION = str.maketrans("", "", " ./-")


def read_cpf(text: str) -> str | None:
    from stdnum.br import cpf

    number = _bare(text, "[0-9]{11}")
    return number if number and len(set(number)) > 1 and cpf.is_valid(number) else None


def read_cnpj(text: str) -> str | None:
    from stdnum.br import cnpj

    number = _bare(text, "[0-9A-Z]{12}[0-9]{2}")
    return number if number and len(set(number)) > 1 and cnpj.is_valid(number) else None


def read_cep(text: str) -> str | None:
    return _bare(text, "[0-9]{8}")


def _bare(text: str, shape: str) -> str | None:
    bare = fold(text).translate(_NO_PUNCTUATION).upper()
    return bare if re.fullmatch(shape, bare) else None
