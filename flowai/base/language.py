from django.utils.translation import get_language

from flowai.engine.wording import Phrase


def localized(phrase: Phrase) -> str:
    """In the language of whoever made this request or typed this command."""
    return phrase.render(get_language() or "en")
