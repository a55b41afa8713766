import django.contrib.postgres.fields
import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("auth", "0012_alter_user_first_name_max_length"),
        ("flows", "0001_initial"),
        ("knox", "0009_extend_authtoken_field"),
    ]

    operations = [
        migrations.CreateModel(
            name="PrivacyRequest",
            fields=[
                ("id", models.UUIDField(primary_key=True, serialize=False)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("export", "Export"),
                            ("erasure", "Erasure"),
                            ("retention", "Erasure of an idle contact"),
                        ],
                        max_length=10,
                        verbose_name="kind",
                    ),
                ),
                ("router_id", models.TextField(verbose_name="router")),
                ("contact_id", models.UUIDField(db_index=True, verbose_name="contact")),
                (
                    "chat_ids",
                    django.contrib.postgres.fields.ArrayField(base_field=models.UUIDField(), default=list, size=None),
                ),
                ("username", models.TextField(blank=True, verbose_name="user")),
                ("created_at", models.DateTimeField(auto_now_add=True, verbose_name="time")),
                ("finished_at", models.DateTimeField(db_index=True, null=True, verbose_name="finished at")),
            ],
            options={
                "verbose_name": "privacy request",
                "verbose_name_plural": "privacy requests",
                "permissions": [("export_contact", "Can export a contact"), ("erase_contact", "Can erase a contact")],
                "default_permissions": ("view",),
            },
        ),
        migrations.CreateModel(
            name="Retention",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "messages_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Their files and traces go with them.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="messages",
                    ),
                ),
                (
                    "files_days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="files",
                    ),
                ),
                (
                    "traces_days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="traces and tracked events",
                    ),
                ),
                (
                    "tickets_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="They also leave the reports.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="closed tickets",
                    ),
                ),
                (
                    "errors_days",
                    models.PositiveIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="resolved errors",
                    ),
                ),
                (
                    "contacts_days",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="A contact with no message for this long is erased entirely.",
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(36500),
                        ],
                        verbose_name="idle contacts",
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
                "verbose_name": "retention rule",
                "verbose_name_plural": "retention rules",
            },
        ),
        migrations.CreateModel(
            name="TokenRole",
            fields=[
                (
                    "token",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        primary_key=True,
                        related_name="bound",
                        serialize=False,
                        to=settings.KNOX_TOKEN_MODEL,
                    ),
                ),
                (
                    "role",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, related_name="+", to="auth.group"),
                ),
            ],
        ),
    ]
