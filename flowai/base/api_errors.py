"""Apart from `api`, which DRF's views import while they are themselves being imported."""

from typing import Any

from django.utils.translation import gettext_lazy as _
from rest_framework import exceptions, status, views
from rest_framework.response import Response

from flowai.base.errors import Refused
from flowai.base.outages import OUTAGES, report_outage


class Unavailable(exceptions.APIException):
    status_code = status.HTTP_503_SERVICE_UNAVAILABLE
    default_detail = _("The database or Redis is not answering. Try again in a moment.")


def handle_exception(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error), "code": error.code}, status.HTTP_409_CONFLICT)
    if isinstance(error, OUTAGES):
        report_outage("The API", error)
        error = Unavailable()
    return views.exception_handler(error, context)
