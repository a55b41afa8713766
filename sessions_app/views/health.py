from contextlib import suppress

from django.conf import settings
from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache

from flowai.base.outages import OUTAGES
from sessions_app.store.workers import call_roll


@never_cache
def healthz(request: HttpRequest) -> JsonResponse:
    down = {"database", "redis"}
    with suppress(*OUTAGES), connection.cursor() as cursor:
        cursor.execute("SELECT 1")
        down.remove("database")
    with suppress(*OUTAGES):
        down |= {f"worker:{queue}" for queue in set(settings.FLOWAI_QUEUES) - call_roll()}
        down.remove("redis")
    return JsonResponse({"ok": not down, "down": sorted(down)}, status=503 if down else 200)
