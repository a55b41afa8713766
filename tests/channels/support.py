from urllib.error import HTTPError
from urllib.request import Request, urlopen

from django.contrib.auth.models import Group, User
from django.core.files.uploadedfile import SimpleUploadedFile
from knox.models import AuthToken

from flowai.base.ids import new_id
from flowai.gateways.models import Channel
from sessions_app import commands
from sessions_app.media.files import store_upload
from sessions_app.models import Chat
from tests.support.bots import definition, question, whatsapp
from tests.support.site import INSTAGRAM


def instagram(**fields):
    shared = {name: value for name, value in whatsapp().items() if name != "phoneNumberId"}
    return shared | {"type": "instagram", "igUserId": INSTAGRAM} | fields


def answering(template):
    """A flow that answers every message with `template`."""
    return definition(question("only", template, "only"))


def saying(*content):
    return definition(question("only", then="only", content=list(content)))


def text(words):
    return {"type": "text", "text": words}


def channel_path(type="whatsapp"):
    return f"/api/channels/{Channel.objects.get(type=type).pk}"


def token_of(role):
    user = User.objects.create_user(role, is_staff=True)
    user.groups.add(Group.objects.get(name=role))
    return AuthToken.objects.create(user)[1]


def download(site, path, token=None, **headers):
    """The status, the headers and the bytes."""
    headers |= {"Authorization": f"Bearer {token}"} if token else {}
    try:
        with urlopen(Request(site.url + path.removeprefix(site.url), headers=headers)) as response:
            return response.status, response.headers, response.read()
    except HTTPError as error:
        return error.code, error.headers, b""


def send_file(name, content, mime_type, caption=""):
    """As an attendant does, on the only chat."""
    chat, id = Chat.objects.get(), new_id()
    commands.say(chat, store_upload(chat, id, SimpleUploadedFile(name, content, mime_type), caption), id=id)
