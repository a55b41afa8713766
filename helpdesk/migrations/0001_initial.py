import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("flows", "0001_initial"),
        ("sessions_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RunSQL("CREATE SEQUENCE helpdesk_ticket_number START 1001", "DROP SEQUENCE helpdesk_ticket_number"),
        migrations.CreateModel(
            name="Queue",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "is_default",
                    models.BooleanField(
                        default=False,
                        help_text="Gets the tickets that no block or rule sends elsewhere.",
                        verbose_name="default",
                    ),
                ),
                (
                    "is_active",
                    models.BooleanField(
                        default=True,
                        help_text="An inactive queue gets no new ticket, and keeps those that it has.",
                        verbose_name="active",
                    ),
                ),
                ("is_staffed", models.BooleanField(default=False, editable=False, verbose_name="someone is online")),
                (
                    "pickup_only",
                    models.BooleanField(
                        default=False,
                        help_text="Tickets wait until an attendant takes them.",
                        verbose_name="pick-up only",
                    ),
                ),
                (
                    "takes_frozen",
                    models.BooleanField(
                        default=False,
                        help_text="Gets the tickets of sessions whose flow broke.",
                        verbose_name="takes frozen sessions",
                    ),
                ),
                ("hours", models.JSONField(blank=True, default=dict, verbose_name="business hours")),
                (
                    "holidays",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="Such as 2027-02-09, or 12-25 for every year.",
                        verbose_name="holidays",
                    ),
                ),
                ("out_of_hours_message", models.TextField(blank=True, verbose_name="out-of-hours message")),
                (
                    "waiting_message",
                    models.TextField(
                        blank=True,
                        help_text="It can use {{ticket.number}} and {{ticket.position}}.",
                        verbose_name="waiting message",
                    ),
                ),
                (
                    "leave_words",
                    models.JSONField(
                        blank=True,
                        default=list,
                        help_text="A waiting contact who sends one of them goes back to the flow.",
                        verbose_name="words to leave the line",
                    ),
                ),
                (
                    "return_after_ms",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="For a ticket whose attendant leaves the contact without an answer.",
                        null=True,
                        verbose_name="return to the queue after",
                    ),
                ),
                ("silence_warning", models.TextField(blank=True, verbose_name="warning to a silent contact")),
                (
                    "silence_warning_ms",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="Counted from the attendant's last reply.",
                        null=True,
                        verbose_name="warn after",
                    ),
                ),
                (
                    "silence_close_ms",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="Counted from the warning, if there is one.",
                        null=True,
                        verbose_name="close after",
                    ),
                ),
                ("tags", models.JSONField(blank=True, default=list, verbose_name="suggested tags")),
                ("requires_tag", models.BooleanField(default=False, verbose_name="closing requires a tag")),
                (
                    "survey_question",
                    models.TextField(
                        blank=True,
                        help_text="Asked after closing, with the scores 1 to 5.",
                        verbose_name="satisfaction question",
                    ),
                ),
                ("survey_thanks", models.TextField(blank=True, verbose_name="thanks for a score")),
                (
                    "survey_timeout_ms",
                    models.PositiveBigIntegerField(
                        blank=True,
                        help_text="Ten minutes, unless it is set.",
                        null=True,
                        verbose_name="wait for a score",
                    ),
                ),
                (
                    "sla_first_response_ms",
                    models.PositiveBigIntegerField(blank=True, null=True, verbose_name="first response within"),
                ),
                (
                    "sla_resolution_ms",
                    models.PositiveBigIntegerField(blank=True, null=True, verbose_name="closed within"),
                ),
                (
                    "router",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "queue",
                "verbose_name_plural": "queues",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="DistributionRule",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                (
                    "position",
                    models.PositiveIntegerField(
                        default=0,
                        help_text="The first rule whose conditions all hold picks the queue.",
                        verbose_name="order",
                    ),
                ),
                ("conditions", models.JSONField(blank=True, default=list, verbose_name="conditions")),
                (
                    "priority",
                    models.IntegerField(
                        blank=True,
                        help_text="Replaces the ticket's own. Higher goes first.",
                        null=True,
                        verbose_name="priority",
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
                (
                    "queue",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="rules",
                        to="helpdesk.queue",
                        verbose_name="queue",
                    ),
                ),
            ],
            options={
                "verbose_name": "distribution rule",
                "verbose_name_plural": "distribution rules",
                "ordering": ["position", "id"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Attendant",
            fields=[
                (
                    "user",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="attendant",
                        serialize=False,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="user",
                    ),
                ),
                (
                    "capacity",
                    models.PositiveSmallIntegerField(
                        default=5, help_text="How many tickets they may have open at once.", verbose_name="capacity"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("online", "Online"), ("paused", "Paused"), ("offline", "Offline")],
                        default="offline",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("status_since", models.DateTimeField(default=django.utils.timezone.now, verbose_name="since")),
                (
                    "queues",
                    models.ManyToManyField(
                        blank=True, related_name="attendants", to="helpdesk.queue", verbose_name="queues"
                    ),
                ),
            ],
            options={
                "verbose_name": "attendant",
                "verbose_name_plural": "attendants",
            },
        ),
        migrations.CreateModel(
            name="StatusPeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "status",
                    models.CharField(
                        choices=[("online", "Online"), ("paused", "Paused"), ("offline", "Offline")],
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("started_at", models.DateTimeField(verbose_name="from")),
                ("ended_at", models.DateTimeField(blank=True, db_index=True, null=True, verbose_name="until")),
                (
                    "attendant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="periods",
                        to="helpdesk.attendant",
                        verbose_name="attendant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Ticket",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "number",
                    models.BigIntegerField(
                        db_default=models.Func(template="nextval('helpdesk_ticket_number')"),
                        editable=False,
                        unique=True,
                        verbose_name="number",
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[("human", "Person"), ("ai", "AI agent")], max_length=10, verbose_name="kind"
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[("waiting", "Waiting"), ("assigned", "Assigned"), ("closed", "Closed")],
                        default="waiting",
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("session_id", models.TextField(verbose_name="session")),
                ("passed_over_id", models.IntegerField(blank=True, editable=False, null=True)),
                ("priority", models.IntegerField(default=0, verbose_name="priority")),
                ("tags", models.JSONField(blank=True, default=list, verbose_name="tags")),
                ("summary", models.TextField(blank=True, verbose_name="summary")),
                ("opened_at", models.DateTimeField(db_index=True, verbose_name="opened at")),
                ("first_assigned_at", models.DateTimeField(blank=True, null=True, verbose_name="first assigned at")),
                ("assigned_at", models.DateTimeField(blank=True, null=True, verbose_name="assigned at")),
                ("first_response_at", models.DateTimeField(blank=True, null=True, verbose_name="first response at")),
                ("closed_at", models.DateTimeField(blank=True, db_index=True, null=True, verbose_name="closed at")),
                ("close_reason", models.TextField(blank=True, verbose_name="close reason")),
                ("rating", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="rating")),
                (
                    "first_response_due_at",
                    models.DateTimeField(blank=True, null=True, verbose_name="first response due at"),
                ),
                ("resolution_due_at", models.DateTimeField(blank=True, null=True, verbose_name="closing due at")),
                ("sla_breached_at", models.DateTimeField(blank=True, null=True, verbose_name="SLA breached at")),
                ("preview", models.TextField(blank=True, verbose_name="last message")),
                ("last_message_at", models.DateTimeField(blank=True, null=True, verbose_name="last message at")),
                ("unread", models.PositiveIntegerField(default=0, verbose_name="unread")),
                ("unanswered_since", models.DateTimeField(blank=True, editable=False, null=True)),
                ("silent_since", models.DateTimeField(blank=True, editable=False, null=True)),
                ("is_warned", models.BooleanField(default=False, editable=False)),
                ("is_owed_greeting", models.BooleanField(default=False, editable=False)),
                ("snoozed_until", models.DateTimeField(blank=True, null=True, verbose_name="snoozed until")),
                (
                    "assignee",
                    models.ForeignKey(
                        blank=True,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="attendant",
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tickets",
                        to="sessions_app.chat",
                        verbose_name="chat",
                    ),
                ),
                (
                    "error",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to="sessions_app.sessionruntimeerror",
                        verbose_name="runtime error",
                    ),
                ),
                (
                    "queue",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        to="helpdesk.queue",
                        verbose_name="queue",
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "ticket",
                "verbose_name_plural": "tickets",
                "permissions": [("supervise_ticket", "Can act on other people's tickets")],
            },
        ),
        migrations.CreateModel(
            name="TicketEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("opened", "Opened"),
                            ("assigned", "Assigned"),
                            ("transferred", "Transferred"),
                            ("returned", "Returned to the queue"),
                            ("replied", "Replied"),
                            ("noted", "Private note"),
                            ("tagged", "Tags changed"),
                            ("prioritized", "Priority changed"),
                            ("snoozed", "Snoozed"),
                            ("woken", "Snooze ended"),
                            ("warned", "Silent contact warned"),
                            ("breached", "SLA breached"),
                            ("contactEdited", "Contact edited"),
                            ("downloaded", "Transcript downloaded"),
                            ("closed", "Closed"),
                            ("wroteLate", "The contact wrote as the ticket closed"),
                            ("rated", "Rated"),
                        ],
                        max_length=20,
                        verbose_name="action",
                    ),
                ),
                ("data", models.JSONField(blank=True, default=dict, verbose_name="details")),
                ("created_at", models.DateTimeField(verbose_name="time")),
                (
                    "actor",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="by",
                    ),
                ),
                (
                    "ticket",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="helpdesk.ticket",
                        verbose_name="ticket",
                    ),
                ),
            ],
            options={
                "verbose_name": "audit entry",
                "verbose_name_plural": "audit trail",
            },
        ),
        migrations.CreateModel(
            name="CannedReply",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                (
                    "text",
                    models.TextField(
                        help_text="It can use {{contact.name}}, {{attendant.name}}, {{ticket.number}} and variables.",
                        verbose_name="text",
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "canned reply",
                "verbose_name_plural": "canned replies",
                "ordering": ["key"],
                "abstract": False,
                "constraints": [models.UniqueConstraint(fields=("router", "key"), name="one_cannedreply_per_key")],
            },
        ),
        migrations.AddConstraint(
            model_name="queue",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_queue_per_key"),
        ),
        migrations.AddConstraint(
            model_name="distributionrule",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_distributionrule_per_key"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["session_id"], name="ticket_by_session"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(fields=["assignee", "closed_at"], name="ticket_by_assignee"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(condition=models.Q(("unread__gt", 0)), fields=["assignee"], name="ticket_unread"),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                condition=models.Q(("status", "waiting")),
                fields=["queue", "-priority", "opened_at", "number"],
                name="ticket_line",
            ),
        ),
        migrations.AddIndex(
            model_name="ticket",
            index=models.Index(
                condition=models.Q(("is_owed_greeting", True)), fields=["queue"], name="ticket_owed_greeting"
            ),
        ),
        migrations.AddConstraint(
            model_name="ticket",
            constraint=models.UniqueConstraint(
                condition=models.Q(("kind", "human"), ("closed_at", None)),
                fields=("chat",),
                name="one_open_human_ticket_per_chat",
            ),
        ),
        # Search needs no extension, so any database owner can migrate. Punctuation becomes spaces because the parser
        # would keep an address or a path as one word, and drop what looks like markup.
        migrations.RunSQL(
            r"""
            CREATE FUNCTION helpdesk_words(text) RETURNS tsvector
            LANGUAGE sql IMMUTABLE PARALLEL SAFE COST 500
            RETURN to_tsvector('simple', translate(
                regexp_replace(normalize(left($1, 20000), NFD), '[\u0300-\u036f]', '', 'g'), '@./-+<>&', '        '));
            CREATE INDEX message_words ON sessions_app_message USING gin (helpdesk_words(text));
            CREATE INDEX contact_words ON sessions_app_contact USING gin (helpdesk_words(name || ' ' || email));
            """,
            "DROP FUNCTION helpdesk_words CASCADE",
        ),
    ]
