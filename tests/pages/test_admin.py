import json

from django.contrib import admin
from django.urls import reverse
from playwright.sync_api import expect

from tests.support.bots import APP_SECRET, PARROT, THROW, bot_file, definition, question
from tests.support.meta import TOKEN

MARKUP = "<img src=x onerror=alert(1)>"


def test_every_list_and_row_opens_with_markup_as_text_and_no_secret(site, boss, client):
    track = {"type": "trackEvent", "category": MARKUP}
    echo = {"type": "executeScript", "source": "ctx.variables.echo = 'a-stored-' + 'secret'"}
    keep = {"type": "setContactContext", "key": "echoed", "value": "{{echo}}"}
    site.load(
        definition(question("ask", MARKUP + "{{echo}}", inputActions=[track, echo, keep], outputActions=[THROW])),
        router={"name": MARKUP},
        secrets={"key": "a-stored-secret"},
        endpoints=[{"id": "order", "url": "https://shop.example/" + MARKUP}],
        tools=[{"id": "find", "endpointId": "order", "description": MARKUP}],
    )
    bia = site.person(name=MARKUP)
    bia.say(MARKUP)
    bia.say(MARKUP)
    client.force_login(boss)

    urls = [reverse("admin:index")]
    for model in admin.site._registry:
        name = f"admin:{model._meta.app_label}_{model._meta.model_name}"
        urls += [reverse(f"{name}_changelist"), reverse(f"{name}_changelist") + "?q=a"]
        urls += [reverse(f"{name}_change", args=[row.pk]) for row in model.objects.all()[:4]]
    for url in urls:
        response = client.get(url, follow=True)
        assert response.status_code == 200, url
        assert not [text for text in (MARKUP, "a-stored-secret", APP_SECRET, TOKEN) if text in response.text], url


def test_a_bot_file_is_refused_with_its_paths_and_then_loaded(pages, boss):
    def upload(document):
        file = {"name": "bot.JSON", "mimeType": "application/json", "buffer": json.dumps(document).encode()}
        page.locator("input[type=file]").set_input_files(file)
        page.get_by_role("button", name="Load and publish").click()

    page = pages.open(reverse("load-bot-file"), boss)
    upload(bot_file(definition(question("ask", then="nowhere"))))
    expect(page.get_by_role("cell", name="flows[0].definition.blocks[0].defaultOutput")).to_be_visible()
    pages.faults.clear()  # Chromium logs the 400
    upload(bot_file(PARROT))
    expect(page.get_by_text('Loaded the router "shop".')).to_be_visible()
