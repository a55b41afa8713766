import threading

import pytest
from yarl import URL

from flowai.base.errors import Refused
from flowai.gateways import downloads
from sessions_app.media import fetching, files, transcription
from sessions_app.models import StoredFile
from tests.channels.support import answering, download, instagram, send_file, token_of
from tests.support.bots import PARROT, definition, question
from tests.support.meta import refusal
from tests.support.servers import FakeServer
from tests.support.waiting import eventually


def file_of(person, state):
    return eventually(lambda: (file := person.history()[0]["file"])["state"] == state and file)


def test_a_file_is_stored_under_the_id_that_the_flow_gets_and_kept_from_strangers(site):
    asking = question("ask", "Photo?", "done", input={"validation": {"rule": "media"}})
    site.load(definition(asking, question("done", "{{input}}")))
    site.meta.keep_file("55", b"0123456789", "image/jpeg")
    bia = site.person()
    bia.say("hi")
    (id,) = bia.say(type="image", image={"id": "55"})
    path = f"/api/files/{id}"
    assert bia.history()[2]["file"]["url"] == path

    status, headers, content = download(site, path, site.token)
    assert (status, headers["Content-Type"], content) == (200, "image/jpeg", b"0123456789")
    assert download(site, path, site.token, Range="bytes=2-4")[::2] == (206, b"234")
    assert download(site, path, site.token, Range="bytes=10-")[0] == 416
    assert (download(site, path)[0], download(site, path, token_of("attendant"))[0]) == (401, 404)


def test_a_signed_link_cannot_be_made_up_and_expires(site, monkeypatch):
    site.load(PARROT)
    site.meta.keep_file("55", b"picture", "image/png")
    site.person().say(type="image", image={"id": "55"})
    path = files.signed_path(id := StoredFile.objects.get().id)
    assert [download(site, each)[0] for each in (path, path + "x", f"/files/{id}")] == [200, 404, 404]
    monkeypatch.setattr(files, "LINK_SECONDS", -1)
    assert download(site, path)[0] == 404


@pytest.mark.parametrize("mime_type", ["text/html", "image/svg+xml"])
def test_active_content_is_only_ever_saved(site, mime_type):
    site.load(PARROT)
    site.meta.keep_file("55", b"<script>alert(1)</script>", mime_type)
    bia = site.person()
    bia.say(type="document", document={"id": "55", "filename": '../"a"\r\n.html'})
    _, headers, _ = download(site, file_of(bia, "stored")["url"], site.token)
    assert headers["Content-Type"] == "application/octet-stream" and "sandbox" in headers["Content-Security-Policy"]
    assert headers["Content-Disposition"].startswith("attachment")


def test_a_slow_file_holds_up_nobody_and_arrives_later(site, monkeypatch):
    monkeypatch.setattr(fetching, "FETCH_SECONDS", 0.2)
    site.load(answering("heard {{input}}"))
    site.meta.keep_file("55", b"late", "image/png")
    released, serve = threading.Event(), site.meta.objects["cdn/55"]
    site.meta.objects["cdn/55"] = lambda request: released.wait(30) and serve(request)
    bia, rui = site.person(), site.person()
    bia.send(type="image", image={"id": "55", "caption": "receipt"})
    rui.send("hi")
    eventually(lambda: bia.received and rui.received)
    released.set()
    assert bia.news() == ["heard receipt"] and file_of(bia, "stored")["size"] == 4


def test_a_fetch_is_retried_and_at_last_given_up(site, monkeypatch):
    monkeypatch.setattr(downloads, "MAX_FILE_BYTES", 10)
    site.load(PARROT)
    site.meta.keep_file("55", b"fine", "image/png")
    site.meta.keep_file("56", b"far too large", "image/png")
    answers = [site.meta.objects["cdn/55"](None), (404, b""), refusal(2, 503)]
    site.meta.objects["cdn/55"] = lambda request: answers.pop()
    bia, rui = site.person(), site.person()
    assert bia.say(type="image", image={"id": "55"}) == rui.say(type="image", image={"id": "56"}) == ["ready"]
    assert file_of(bia, "stored")["size"] == 4 and "larger" in file_of(rui, "failed")["failure"]


def test_the_token_goes_to_no_other_host(site):
    site.load(PARROT)
    with FakeServer(lambda request: (200, b"picture")) as other:
        site.meta.objects["55"] = {"url": other.url + "/file"}
        site.person().say(type="image", image={"id": "55", "url": other.url + "/webhook"})
    assert [(request.path, request.headers["Authorization"]) for request in other.requests] == [("/file", None)]
    urls = ["https://lookaside.fbsbx.com/a", "http://lookaside.fbsbx.com/a", "https://notfbsbx.com/a"]
    assert [downloads.may_have_token(URL(url)) for url in urls] == [True, False, False]


def test_a_url_in_a_webhook_reaches_no_private_address(site, settings):
    settings.FLOWAI_HTTP_ALLOW = []
    site.load(PARROT, channels=[instagram()])
    with FakeServer() as private:
        for url in (private.url, private.url.replace("127.0.0.1", "localhost")):
            bia = site.follower()
            assert bia.say(attachments=[{"type": "image", "payload": {"url": url}}]) == ["ready"]
            assert "not a public one" in file_of(bia, "failed")["failure"]
    assert private.requests == []


class Ear:
    def can_transcribe(self, bot):
        return True

    async def transcribe(self, bot, audio, mime_type):
        return f"{audio.decode()} in {mime_type}"


def test_a_voice_note_answers_with_its_words_or_without(site, monkeypatch):
    monkeypatch.setattr(transcription, "_transcribers", [Ear()])
    site.load(answering("heard [{{input}}]"))
    site.meta.keep_file("55", b"two coffees", "audio/ogg; codecs=opus")
    site.meta.keep_file("56", b"\xff", "audio/ogg")
    bia = site.person()
    assert bia.say(type="audio", audio={"id": "55", "voice": True}) == ["heard [two coffees in audio/ogg]"]
    assert bia.say(type="audio", audio={"id": "56", "voice": True}) == ["heard []"]
    assert [bia.history()[0][field] for field in ("label", "text")] == ["Voice note", "two coffees in audio/ogg"]


def test_an_attendants_file_is_uploaded_to_whatsapp(site):
    site.load(PARROT)
    bia = site.person()
    bia.say("hi")
    send_file("orçamento.pdf", b"%PDF-1.7\r\n\xff", "application/pdf", "Your quote")
    assert bia.news(1) == ["Your quote"]
    document = bia.received[-1].body["document"]
    assert (site.meta.uploads[document["id"]], document["filename"]) == (b"%PDF-1.7\r\n\xff", "orçamento.pdf")
    for name, content, cause in [
        ("a.zip", b"x", "kind of file"),
        ("a.png", b"x" * 6 * 2**20, "5 MB"),
        ("a.png", b"", "empty"),
    ]:
        with pytest.raises(Refused, match=cause):
            send_file(name, content, "")


def test_instagram_fetches_an_attendants_file_by_a_signed_link(site, settings):
    site.load(PARROT, channels=[instagram()])
    bia = site.follower()
    bia.say("hi")
    with pytest.raises(Refused, match="FLOWAI_PUBLIC_URL"):
        send_file("a.png", b"picture", "image/png")
    settings.FLOWAI_PUBLIC_URL = site.url
    send_file("a.png", b"picture", "image/png", "Look")
    assert bia.news(2) == ["[image]", "Look"]
    assert download(site, bia.received[1].body["message"]["attachment"]["payload"]["url"])[2] == b"picture"
