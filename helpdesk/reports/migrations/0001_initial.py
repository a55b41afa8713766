import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("flows", "0001_initial"),
        ("sessions_app", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Conversation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("channel_id", models.BigIntegerField()),
                ("started_at", models.DateTimeField()),
                ("had_agent", models.BooleanField(default=False)),
                ("had_person", models.BooleanField(default=False)),
                (
                    "chat",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.chat",
                    ),
                ),
                (
                    "router",
                    models.ForeignKey(
                        db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="flows.router"
                    ),
                ),
            ],
            options={
                "permissions": [("view_reports", "Can view the reports")],
                "default_permissions": (),
                "indexes": [
                    models.Index(fields=["router", "started_at"], name="conversation_by_time"),
                    models.Index(fields=["chat", "id"], name="conversation_in_chat"),
                ],
            },
        ),
    ]
