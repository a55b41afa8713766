"""The text of an uploaded file."""

from io import BytesIO
from pathlib import PurePath
from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from flowai.calls.wire import decode_text

EXTENSIONS = (".md", ".markdown", ".txt", ".pdf")
MAX_FILE_MIB = 10
MAX_PAGES = 1_000
MAX_ARTICLE_CHARS = 1_000_000


def text_in(file: Any) -> str:
    extension = PurePath(file.name).suffix.lower()
    if extension not in EXTENSIONS:
        raise ValidationError(_("Only Markdown, text and PDF files can be read."))
    if file.size > MAX_FILE_MIB << 20:
        raise ValidationError(_("The file is larger than %(mib)s MiB.") % {"mib": MAX_FILE_MIB})
    data = file.read()
    text = _text_of_pdf(data) if extension == ".pdf" else _decoded(data)
    if not text.strip():
        raise ValidationError(_("The file has no text. A scanned PDF must go through OCR first."))
    _check_length(len(text))
    return text.strip()


def _check_length(chars: int) -> None:
    if chars > MAX_ARTICLE_CHARS:
        message = _("An article can have at most %(limit)s characters. Split the file.")
        raise ValidationError(message % {"limit": MAX_ARTICLE_CHARS})


def _decoded(data: bytes) -> str:
    """What is not Unicode was most likely saved by Notepad or Word on a Western Windows."""
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decode_text(data, "cp1252")


def _text_of_pdf(data: bytes) -> str:
    import pypdf

    texts, chars = [], 0
    try:
        pages = pypdf.PdfReader(BytesIO(data)).pages
        if len(pages) > MAX_PAGES:
            raise ValidationError(_("A PDF can have at most %(limit)s pages. Split the file.") % {"limit": MAX_PAGES})
        for page in pages:
            texts.append(page.extract_text())
            _check_length(chars := chars + len(texts[-1]))
    except ValidationError:
        raise
    except pypdf.errors.FileNotDecryptedError:
        raise ValidationError(_("The PDF is protected by a password. Save a copy without it.")) from None
    except Exception:
        # pypdf meets a damaged file with almost any kind of exception.
        raise ValidationError(_("The PDF is damaged, or is not a PDF.")) from None
    return "\n\n".join(texts)
