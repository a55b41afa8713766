from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from flowai.gateways.models import Channel


def chat_page(request: HttpRequest, channel_id: str) -> HttpResponse:
    channel = get_object_or_404(Channel, type=Channel.Type.WEBCHAT, account=channel_id, is_active=True)
    title = channel.options.get("title") or channel.router.name
    return render(request, "sessions_app/webchat.html", {"title": title, "channel_id": channel_id})
