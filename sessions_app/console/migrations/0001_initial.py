import django.contrib.postgres.fields
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import flowai.base.encryption
import sessions_app.console.alert_signing


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("flows", "0001_initial"),
        ("sessions_app", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Alert",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail")),
                ("kind", models.TextField(verbose_name="kind")),
                ("subject", models.TextField(verbose_name="subject")),
                ("text", models.TextField(verbose_name="text")),
                ("data", models.JSONField(verbose_name="data")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="time")),
                ("due_at", models.DateTimeField(db_index=True, null=True, verbose_name="next attempt")),
                ("attempts", models.PositiveSmallIntegerField(default=0, verbose_name="attempts")),
                ("sent_at", models.DateTimeField(null=True, verbose_name="sent at")),
                ("error", models.TextField(blank=True, verbose_name="error")),
                (
                    "chat",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sessions_app.chat"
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
                "verbose_name": "alert",
                "verbose_name_plural": "alerts",
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="AlertRecipients",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "emails",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.EmailField(max_length=254),
                        blank=True,
                        default=list,
                        help_text="Separate them with commas.",
                        size=None,
                        verbose_name="e-mail addresses",
                    ),
                ),
                (
                    "webhook_url",
                    models.CharField(
                        blank=True,
                        help_text="Gets each alert as JSON. To keep the URL private, write {{secret.NAME}}.",
                        max_length=2000,
                        verbose_name="webhook URL",
                    ),
                ),
                (
                    "webhook_secret",
                    flowai.base.encryption.EncryptedField(
                        default=sessions_app.console.alert_signing.new_secret,
                        editable=False,
                        verbose_name="signing secret",
                    ),
                ),
                (
                    "events",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(
                            choices=[
                                ("ticket.opened", "Ticket opened"),
                                ("ticket.assigned", "Ticket assigned"),
                                ("ticket.transferred", "Ticket transferred"),
                                ("ticket.returned", "Ticket returned to its queue"),
                                ("ticket.tagged", "Ticket's tags changed"),
                                ("ticket.breached", "SLA breached"),
                                ("ticket.closed", "Ticket closed"),
                                ("ticket.rated", "Ticket rated"),
                                ("incident.resolved", "Incident resolved"),
                            ]
                        ),
                        blank=True,
                        default=list,
                        size=None,
                        verbose_name="events",
                    ),
                ),
                (
                    "router",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "alert recipients",
                "verbose_name_plural": "alert recipients",
            },
        ),
        migrations.CreateModel(
            name="Incident",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("cause_key", models.CharField(db_index=True, max_length=64)),
                ("flow_id", models.TextField()),
                ("block_id", models.TextField()),
                ("phase", models.TextField()),
                ("action_type", models.TextField(blank=True)),
                ("action_id", models.TextField(blank=True)),
                ("kind", models.TextField()),
                ("flow_version_id", models.UUIDField(null=True)),
                ("message", models.TextField()),
                ("first_seen_at", models.DateTimeField()),
                ("last_seen_at", models.DateTimeField()),
                ("is_announced", models.BooleanField(default=False)),
                ("is_over", models.BooleanField(default=False)),
                (
                    "router",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.router"),
                ),
            ],
            options={
                "verbose_name": "incident",
                "verbose_name_plural": "incidents",
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Freeze",
            fields=[
                (
                    "error",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="sessions_app.sessionruntimeerror",
                    ),
                ),
                ("session_id", models.TextField()),
                ("is_relapse", models.BooleanField()),
                ("started_at", models.DateTimeField()),
                ("ended_at", models.DateTimeField(null=True)),
                (
                    "outcome",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("resumed", "Resumed"),
                            ("deleted", "Deleted"),
                            ("refroze", "Refroze"),
                            ("refused", "Refused"),
                            ("attended", "Attended"),
                            ("windowClosed", "Window Closed"),
                            ("released", "Released"),
                            ("expired", "Expired"),
                            ("stopped", "Stopped"),
                        ],
                        max_length=20,
                    ),
                ),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="sessions_app.chat"
                    ),
                ),
                (
                    "incident",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="freezes",
                        to="console.incident",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="Repair",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("language", models.CharField(max_length=35)),
                ("action", models.CharField(choices=[("resume", "Resume"), ("delete", "Delete")], max_length=10)),
                ("flow_id", models.TextField(blank=True)),
                ("block_id", models.TextField(blank=True)),
                ("variables", models.JSONField(default=dict)),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("finished_at", models.DateTimeField(db_index=True, null=True)),
                (
                    "incident",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="repairs",
                        to="console.incident",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="RepairItem",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("resumed", "Resumed"),
                            ("deleted", "Deleted"),
                            ("refroze", "Refroze"),
                            ("refused", "Refused"),
                            ("attended", "Attended"),
                            ("windowClosed", "Window Closed"),
                            ("released", "Released"),
                            ("expired", "Expired"),
                            ("stopped", "Stopped"),
                        ],
                        default="queued",
                        max_length=20,
                    ),
                ),
                ("detail", models.TextField(blank=True)),
                ("sent_at", models.DateTimeField(null=True)),
                (
                    "freeze",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="console.freeze"
                    ),
                ),
                (
                    "repair",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="items",
                        to="console.repair",
                    ),
                ),
            ],
            options={
                "default_permissions": (),
            },
        ),
        migrations.CreateModel(
            name="SessionChange",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                ("session_id", models.TextField(db_index=True, verbose_name="session")),
                ("username", models.TextField(verbose_name="user")),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("editVariables", "Edited variables"),
                            ("redirect", "Redirected"),
                            ("retry", "Retried the failed step"),
                            ("resume", "Resumed at a block"),
                            ("delete", "Ended the session"),
                        ],
                        max_length=20,
                        verbose_name="action",
                    ),
                ),
                ("before", models.JSONField(verbose_name="before")),
                ("after", models.JSONField(null=True, verbose_name="after")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="time")),
                (
                    "chat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.chat",
                        verbose_name="chat",
                    ),
                ),
                (
                    "repair",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="console.repair",
                        verbose_name="bulk repair",
                    ),
                ),
            ],
            options={
                "verbose_name": "session change",
                "verbose_name_plural": "session changes",
                "default_permissions": ("view",),
            },
        ),
        migrations.AddIndex(
            model_name="freeze",
            index=models.Index(fields=["incident", "error"], name="freeze_in_incident"),
        ),
        migrations.AddIndex(
            model_name="freeze",
            index=models.Index(
                condition=models.Q(("ended_at", None)), fields=["incident", "error"], name="freeze_ongoing"
            ),
        ),
        migrations.AddIndex(
            model_name="repairitem",
            index=models.Index(fields=["repair", "outcome", "id"], name="repair_item_by_outcome"),
        ),
        migrations.AddIndex(
            model_name="repairitem",
            index=models.Index(fields=["repair", "sent_at"], name="repair_item_by_time"),
        ),
        migrations.AddConstraint(
            model_name="repairitem",
            constraint=models.UniqueConstraint(
                condition=models.Q(("outcome__in", ["queued", "running"])),
                fields=("freeze",),
                name="one_repair_at_a_time",
            ),
        ),
    ]
