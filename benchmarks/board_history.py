"""Writes a helpdesk's history with SQL. Ticket 0 is the newest, and each later number is 259 s older."""

from typing import Any

from django.contrib.auth.models import User
from django.db import connection

from helpdesk.models import Attendant, Queue, StatusPeriod, Ticket
from helpdesk.reports.models import Conversation
from sessions_app.models import Chat, Contact, Message, TrackedEvent

ATTENDANTS, OPEN_TICKETS, MESSAGES_EACH = 20, 150, 20

_ID, _AT = "md5(n::text)::uuid", "(now() - n * interval '259 s' - interval '5 min')"
_CHANNEL = "(SELECT min(id) FROM gateways_channel)"
_STAFF = f"(SELECT array_agg(user_id) FROM helpdesk_attendant)[1 + n * 7 / 3 %% {ATTENDANTS}]"


def _after(seconds: str, condition: str = "true") -> str:
    return f"CASE WHEN {condition} THEN {_AT} + ({seconds}) * interval '1 s' END"


def _insert(model: Any, numbers: range, each: int = 1, **columns: str) -> None:
    """A row for each `n` of `numbers`, oldest first, and each `k` up to `each`. Other columns take their defaults."""
    fields = [field for field in model._meta.concrete_fields if not (field.primary_key or field.has_db_default())]
    rest = {field.column: field.get_db_prep_save(field.get_default(), connection) for field in fields}
    rest = {name: value for name, value in rest.items() if name not in columns}
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {model._meta.db_table} ({', '.join([*columns, *rest])}) "
            f"SELECT {', '.join([*columns.values(), *['%s'] * len(rest)])} "
            f"FROM generate_series({numbers[-1]}, {numbers[0]}, -{numbers.step}) n, generate_series(1, {each}) k",
            list(rest.values()),
        )


def seed(first: int, last: int) -> None:
    if not first:
        for number in range(ATTENDANTS):
            user = User.objects.create(username=f"attendant{number:02}", is_staff=True)
            Attendant.objects.create(user=user, capacity=8).queues.set(Queue.objects.all())
    numbers, router = range(first, last), "'bench'"
    is_closed = f"n >= {OPEN_TICKETS}"
    is_taken = f"n %% 3 > 0 OR n %% 30 > 0 AND {is_closed}"
    _insert(Contact, numbers, id=_ID, router_id=router, name="'Contact ' || n", created_at=_AT)
    _insert(Chat, numbers, id=_ID, contact_id=_ID, channel_id=_CHANNEL, session_id="'wa-1-' || n")
    _insert(
        Ticket,
        numbers,
        id=_ID,
        chat_id=_ID,
        router_id=router,
        kind="'human'",
        session_id="'wa-1-' || n",
        status=f"CASE WHEN {is_closed} THEN 'closed' WHEN {is_taken} THEN 'assigned' ELSE 'waiting' END",
        queue_id="(SELECT array_agg(id) FROM helpdesk_queue)[1 + n %% 4]",
        assignee_id=f"CASE WHEN {is_taken} THEN {_STAFF} END",
        tags="""('["topic ' || n %% 12 || '", "area ' || n %% 5 || '"]')::jsonb""",
        opened_at=_AT,
        first_assigned_at=_after("random() * 90", is_taken),
        first_response_at=_after("90 + random() * 120", is_taken),
        first_response_due_at=_after("200"),
        sla_breached_at=_after("200", "n %% 11 = 0"),
        closed_at=_after("300 + random() * 1500", is_closed),
        close_reason=f"CASE WHEN NOT {is_closed} THEN '' WHEN {is_taken} THEN 'closed' ELSE 'left' END",
        rating=f"CASE WHEN {is_closed} AND n %% 3 = 1 THEN least(5, 2 + random() * 5) END",
    )
    _insert(
        Message,
        numbers,
        MESSAGES_EACH,
        id=f"lpad(to_hex(10000000 - n * {MESSAGES_EACH} + k), 32, '0')::uuid",
        chat_id=_ID,
        ticket_id=_ID,
        position=f"k - (n + 1) * {MESSAGES_EACH}",
        direction="CASE k %% 2 WHEN 0 THEN 'in' ELSE 'out' END",
        type="'text'",
        text="'Message ' || k",
        created_at=_after("k"),
    )
    how = {"had_person": "k = 1", "had_agent": "random() < 0.4", "channel_id": _CHANNEL}
    _insert(Conversation, numbers, 3, router_id=router, chat_id=_ID, started_at=_AT, **how)
    names = {"category": "'step ' || k", "action": "'choice ' || n %% (k + 1)", "flow_id": router}
    _insert(TrackedEvent, numbers, 3, router_id=router, chat_id=_ID, created_at=_AT, **names)
    _insert(
        StatusPeriod,
        numbers[::25],
        ATTENDANTS,
        attendant_id="(SELECT array_agg(user_id) FROM helpdesk_attendant)[k]",
        status="(ARRAY['online', 'paused', 'offline', 'offline', 'online', 'offline'])[1 + random() * 5]",
        started_at=_after("-25 * 259"),
        ended_at=_AT,
    )
    with connection.cursor() as cursor:
        cursor.execute("VACUUM ANALYZE")
