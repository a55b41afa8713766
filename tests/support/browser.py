import os
import shutil
from contextlib import contextmanager

import pytest
from django.conf import settings
from django.test import Client
from playwright.sync_api import sync_playwright


@contextmanager
def chromium():
    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("The browser tests need Chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


class Pages:
    """Opens pages, each in a browser profile of its own, and remembers what went wrong in them."""

    def __init__(self, browser, site):
        self._browser, self._site, self.faults = browser, site, []

    def open(self, path, user=None, **options):
        context = self._browser.new_context(base_url=self._site.url, **{"locale": "en-US"} | options)
        context.set_default_timeout(15_000)
        if user:
            client = Client()
            client.force_login(user)
            name = settings.SESSION_COOKIE_NAME
            context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": self._site.url}])
        page = context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on(
            "console", lambda line: line.type == "error" and self.faults.append(f"{line.text} {line.location['url']}")
        )
        page.on("request", self._check_is_local)
        page.goto(path)
        return page

    def _check_is_local(self, request):
        if request.url.startswith("http") and not request.url.startswith(("http://127.0.0.1:", "http://localhost:")):
            self.faults.append(f"fetched {request.url}")
