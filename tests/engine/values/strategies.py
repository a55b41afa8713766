from hypothesis import settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=200)

any_text = st.text(st.characters(exclude_categories=())) | st.text("0123456789.,-+/:@ ()R$Té\u0301\0\xa0\ud83d²٣👍")
locales = st.sampled_from(["en", "pt-BR", "en-GB", "es-MX", "es-419", "fr", "de", "en-IN", "ja", "ar", "zh-Hant"])
