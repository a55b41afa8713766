import django.db.models.deletion
from django.db import migrations, models

import flowai.base.encryption


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("flows", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Channel",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "type",
                    models.CharField(
                        choices=[("whatsapp", "WhatsApp"), ("instagram", "Instagram"), ("webchat", "Web chat")],
                        max_length=20,
                        verbose_name="type",
                    ),
                ),
                ("account", models.CharField(max_length=128, verbose_name="account id")),
                ("options", models.JSONField(default=dict, verbose_name="options")),
                ("credentials", flowai.base.encryption.EncryptedField(default=dict, verbose_name="credentials")),
                ("is_active", models.BooleanField(default=True, verbose_name="active")),
                (
                    "router",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="channels",
                        to="flows.router",
                        verbose_name="router",
                    ),
                ),
            ],
            options={
                "verbose_name": "channel",
                "verbose_name_plural": "channels",
                "constraints": [
                    models.UniqueConstraint(
                        fields=("router", "type", "account"), name="one_channel_per_router_account"
                    ),
                    models.UniqueConstraint(
                        condition=models.Q(("is_active", True)),
                        fields=("type", "account"),
                        name="one_active_channel_per_account",
                    ),
                ],
            },
        ),
    ]
