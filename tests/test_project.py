"""The project's own files agree with its code."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from babel.messages import mofile, pofile
from django.core.management import call_command

from tests.launch.support import FLOWAI

ROOT = Path(__file__).parent.parent
CATALOGUES = Path("flowai/locale/pt_BR/LC_MESSAGES")


def translations(path):
    with path.open("rb") as file:
        catalogue = (pofile.read_po if path.suffix == ".po" else mofile.read_mo)(file)
    return {
        message.id[0] if message.pluralizable else message.id: (
            list(message.string) if message.pluralizable else [message.string]
        )
        for message in catalogue
        if message.id
    }


@pytest.mark.skipif(not shutil.which("xgettext"), reason="needs GNU gettext")
@pytest.mark.parametrize("domain", ["django", "djangojs"])
def test_every_string_ships_in_portuguese(domain, tmp_path):
    for package in ("flowai", "sessions_app", "helpdesk", "agents"):
        shutil.copytree(ROOT / package, tmp_path / package)
    subprocess.run([*FLOWAI, "makemessages", "--locale", "pt_BR", "--domain", domain], cwd=tmp_path, check=True)
    in_source = translations(tmp_path / CATALOGUES / f"{domain}.po")
    assert [english for english, texts in in_source.items() if not all(texts)] == []
    assert translations(ROOT / CATALOGUES / f"{domain}.mo") == in_source, "run scripts/translate"


def test_the_models_match_their_migrations(db):
    call_command("makemigrations", "--check", "--dry-run")


def test_the_api_document_has_no_warnings(db, tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "api.yaml")


def test_every_page_is_listed_and_every_link_leads_somewhere():
    pages = list((ROOT / "docs").glob("*.md"))
    assert [page.name for page in pages if f"(docs/{page.name})" not in (ROOT / "README.md").read_text()] == []
    links = [
        (page, link)
        for page in [ROOT / "README.md", *pages]
        for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text())
    ]
    assert [(page.name, link) for page, link in links if not (page.parent / link).exists()] == []
