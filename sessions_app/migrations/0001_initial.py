import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("flows", "0001_initial"),
        ("gateways", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="JournalCursor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("epoch", models.TextField(default="")),
                ("entry_id", models.TextField(default="0")),
                ("position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="UnwrittenEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("entry", models.TextField(verbose_name="entry")),
                ("error", models.TextField(verbose_name="error")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="time")),
            ],
            options={
                "verbose_name": "unwritten history entry",
                "verbose_name_plural": "unwritten history entries",
            },
        ),
        migrations.CreateModel(
            name="Contact",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("name", models.TextField(blank=True, verbose_name="name")),
                ("name_is_set", models.BooleanField(default=False, editable=False)),
                ("phone", models.CharField(blank=True, max_length=20, verbose_name="phone")),
                ("email", models.TextField(blank=True, verbose_name="e-mail")),
                ("context", models.JSONField(blank=True, default=dict, verbose_name="context")),
                ("created_at", models.DateTimeField(verbose_name="first seen")),
                (
                    "router",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="contacts",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "contact",
                "verbose_name_plural": "contacts",
            },
        ),
        migrations.CreateModel(
            name="Chat",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("session_id", models.TextField(verbose_name="session")),
                ("user_id", models.TextField(blank=True, editable=False)),
                ("open_ticket", models.JSONField(blank=True, editable=False, null=True)),
                ("window_expires_at", models.DateTimeField(blank=True, null=True, verbose_name="24 h window ends")),
                ("last_message_at", models.DateTimeField(blank=True, null=True, verbose_name="last message")),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="chats",
                        to="gateways.channel",
                        verbose_name="channel",
                    ),
                ),
                (
                    "contact",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="chats",
                        to="sessions_app.contact",
                        verbose_name="contact",
                    ),
                ),
            ],
            options={
                "verbose_name": "chat",
                "verbose_name_plural": "chats",
                "permissions": [("view_all_chats", "Can view the chats of every queue")],
            },
        ),
        migrations.CreateModel(
            name="ContactAlias",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("value", models.TextField()),
                (
                    "contact",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="aliases", to="sessions_app.contact"
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="flows.router",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Message",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("position", models.BigIntegerField()),
                (
                    "direction",
                    models.CharField(
                        choices=[("in", "Received"), ("out", "Sent")], max_length=3, verbose_name="direction"
                    ),
                ),
                ("type", models.TextField(verbose_name="type")),
                ("text", models.TextField(blank=True, verbose_name="text")),
                ("content", models.JSONField(blank=True, null=True, verbose_name="content")),
                ("external_id", models.TextField(blank=True, verbose_name="id on the channel")),
                (
                    "status",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("pending", "Waiting to be sent"),
                            ("unknown", "Not confirmed"),
                            ("sent", "Sent"),
                            ("failed", "Failed"),
                            ("delivered", "Delivered"),
                            ("read", "Read"),
                        ],
                        max_length=10,
                        verbose_name="status",
                    ),
                ),
                ("error_code", models.TextField(blank=True, verbose_name="error code")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                ("ticket_id", models.UUIDField(blank=True, null=True, verbose_name="ticket")),
                ("created_at", models.DateTimeField(verbose_name="time")),
                ("original_text", models.TextField(blank=True, null=True, verbose_name="text before editing")),
                (
                    "is_deleted",
                    models.BooleanField(db_default=False, default=False, verbose_name="deleted by its sender"),
                ),
                ("resend_at", models.DateTimeField(editable=False, null=True)),
                ("failed_ids", models.JSONField(editable=False, null=True)),
                (
                    "author",
                    models.ForeignKey(
                        blank=True,
                        db_constraint=False,
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="attendant",
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="messages",
                        to="sessions_app.chat",
                        verbose_name="chat",
                    ),
                ),
            ],
            options={
                "verbose_name": "message",
                "verbose_name_plural": "messages",
            },
        ),
        migrations.CreateModel(
            name="PendingCommand",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("event_id", models.TextField()),
                ("event", models.TextField()),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sessions_app.chat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="RunTrace",
            fields=[
                ("position", models.BigIntegerField(primary_key=True, serialize=False)),
                ("event_id", models.TextField()),
                ("event", models.TextField(blank=True)),
                ("steps", models.TextField()),
                ("opening", models.TextField(blank=True)),
                ("created_at", models.DateTimeField()),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="traces",
                        to="sessions_app.chat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SessionRuntimeError",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("session_id", models.TextField(verbose_name="session")),
                ("flow_id", models.TextField(verbose_name="flow")),
                ("flow_version_id", models.UUIDField(blank=True, null=True, verbose_name="flow version")),
                ("block_id", models.TextField(verbose_name="block")),
                ("phase", models.TextField(verbose_name="phase")),
                ("action_index", models.PositiveIntegerField(blank=True, null=True, verbose_name="action's position")),
                ("action_type", models.TextField(blank=True, verbose_name="action")),
                ("action_id", models.TextField(blank=True, verbose_name="action's id")),
                ("kind", models.TextField(verbose_name="kind")),
                ("message", models.TextField(verbose_name="cause")),
                ("line", models.PositiveIntegerField(blank=True, null=True, verbose_name="script's line")),
                ("http_status", models.PositiveSmallIntegerField(blank=True, null=True, verbose_name="HTTP status")),
                ("http_response", models.TextField(blank=True, verbose_name="HTTP response")),
                ("steps", models.JSONField(default=list, verbose_name="trace")),
                ("occurred_at", models.DateTimeField(verbose_name="occurred at")),
                ("resolved_at", models.DateTimeField(blank=True, null=True, verbose_name="resolved at")),
                ("resolution", models.TextField(blank=True, verbose_name="resolution")),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="runtime_errors",
                        to="sessions_app.chat",
                        verbose_name="chat",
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
                "verbose_name": "runtime error",
                "verbose_name_plural": "runtime errors",
                "permissions": [
                    ("view_session", "Can view live sessions"),
                    ("change_session", "Can change live sessions"),
                ],
            },
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("path", models.TextField(blank=True)),
                ("name", models.TextField(blank=True)),
                ("mime_type", models.TextField(blank=True)),
                ("size", models.BigIntegerField(default=0)),
                ("error_code", models.TextField(blank=True)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="files", to="sessions_app.chat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="TrackedEvent",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("flow_id", models.TextField(verbose_name="flow")),
                ("block_id", models.TextField(verbose_name="block")),
                ("category", models.TextField(verbose_name="category")),
                ("action", models.TextField(blank=True, verbose_name="action")),
                ("extras", models.JSONField(blank=True, default=dict, verbose_name="extras")),
                ("created_at", models.DateTimeField(verbose_name="time")),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="tracked_events",
                        to="sessions_app.chat",
                        verbose_name="chat",
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "tracked event",
                "verbose_name_plural": "tracked events",
            },
        ),
        migrations.AddIndex(
            model_name="chat",
            index=models.Index(fields=["session_id"], name="chat_by_session"),
        ),
        migrations.AddConstraint(
            model_name="chat",
            constraint=models.UniqueConstraint(fields=("contact", "channel"), name="one_chat_per_contact_channel"),
        ),
        migrations.AddConstraint(
            model_name="contactalias",
            constraint=models.UniqueConstraint(fields=("value", "router"), name="one_contact_per_alias"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(fields=["chat", "position"], name="message_in_chat"),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("resend_at__isnull", False)), fields=["resend_at"], name="message_to_resend"
            ),
        ),
        migrations.AddIndex(
            model_name="message",
            index=models.Index(
                condition=models.Q(("external_id", ""), _negated=True),
                fields=["external_id"],
                name="message_by_external_id",
            ),
        ),
        migrations.AddIndex(
            model_name="runtrace",
            index=models.Index(fields=["chat", "position"], name="trace_in_chat"),
        ),
        migrations.AddIndex(
            model_name="runtrace",
            index=models.Index(
                condition=models.Q(("opening", ""), _negated=True), fields=["position"], name="trace_opening"
            ),
        ),
        migrations.AddIndex(
            model_name="sessionruntimeerror",
            index=models.Index(fields=["session_id"], name="error_by_session"),
        ),
        migrations.AddIndex(
            model_name="trackedevent",
            index=models.Index(fields=["router", "created_at"], name="tracked_event_by_time"),
        ),
    ]
