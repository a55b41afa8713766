import asyncio
from collections.abc import AsyncIterator
from typing import IO, Any
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext_lazy as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, status
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from flowai.base.admin import AdminPage
from flowai.base.api import CamelCaseModelSerializer
from flowai.operations.models import PrivacyRequest
from flowai.operations.privacy.erasing import request_erasure
from flowai.operations.privacy.exporting import export_contact
from helpdesk.models import OPEN, Ticket
from sessions_app.access import visible_contacts
from sessions_app.models import Contact

EXPORT, ERASE = "operations.export_contact", "operations.erase_contact"


class PrivacyRequestSerializer(CamelCaseModelSerializer):
    class Meta:
        model = PrivacyRequest
        exclude = ["chat_ids"]


def _contact(request: HttpRequest | Request, contact_id: UUID) -> Contact:
    return get_object_or_404(visible_contacts(request.user), id=contact_id)


class ExportView(APIView):
    permission = EXPORT

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    def get(self, request: Request, contact_id: UUID) -> StreamingHttpResponse:
        """All that is kept about the contact: rows, files and live sessions."""
        archive = export_contact(_contact(request, contact_id), request.user.get_username())
        headers = {"Content-Disposition": f'attachment; filename="{contact_id}.zip"', "Cache-Control": "no-store"}
        return StreamingHttpResponse(_pieces(archive), content_type="application/zip", headers=headers)

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        return super().perform_content_negotiation(request, force=True)


async def _pieces(file: IO[bytes]) -> AsyncIterator[bytes]:
    """Under ASGI, Django would read a plain file into memory whole."""
    with file:
        while piece := await asyncio.to_thread(file.read, 2**18):
            yield piece


class EraseView(APIView):
    permission = ERASE

    @extend_schema(request=None, responses={202: PrivacyRequestSerializer})
    def post(self, request: Request, contact_id: UUID) -> Response:
        """Erases all that is kept about the contact, once their waiting messages have been handled."""
        erasure = request_erasure(_contact(request, contact_id), request.user.get_username())
        return Response(PrivacyRequestSerializer(erasure).data, status.HTTP_202_ACCEPTED)


class PrivacyRequestView(generics.RetrieveAPIView[PrivacyRequest]):
    """An erasure is complete once it has `finishedAt`."""

    permission, serializer_class = "operations.view_privacyrequest", PrivacyRequestSerializer
    queryset = PrivacyRequest.objects.all()


class ErasePage(AdminPage):
    permission, title, template_name = ERASE, _("Erase a contact"), "operations/erase.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        contact = _contact(self.request, kwargs["contact_id"])
        has_open_ticket = Ticket.objects.filter(OPEN, chat__contact=contact).exists()
        return super().get_context_data(contact=contact, has_open_ticket=has_open_ticket)

    def post(self, request: HttpRequest, contact_id: UUID) -> HttpResponse:
        request_erasure(_contact(request, contact_id), request.user.get_username())
        messages.success(request, _("The contact is being erased. This takes a few seconds."))
        return redirect("admin:operations_privacyrequest_changelist")
