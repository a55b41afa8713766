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
                ("token_renewed_at", models.DateTimeField(editable=False, null=True)),
                ("given_token_digest", models.TextField(default="", editable=False)),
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
            },
        ),
        migrations.CreateModel(
            name="MessageTemplate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.TextField(verbose_name="name")),
                ("language", models.TextField(verbose_name="language")),
                ("category", models.TextField(verbose_name="category")),
                ("outline", models.JSONField()),
                (
                    "channel",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="templates",
                        to="gateways.channel",
                    ),
                ),
            ],
            options={
                "verbose_name": "message template",
                "verbose_name_plural": "message templates",
            },
        ),
        migrations.AddConstraint(
            model_name="channel",
            constraint=models.UniqueConstraint(
                fields=("router", "type", "account"), name="one_channel_per_router_account"
            ),
        ),
        migrations.AddConstraint(
            model_name="channel",
            constraint=models.UniqueConstraint(
                condition=models.Q(("is_active", True)),
                fields=("type", "account"),
                name="one_active_channel_per_account",
            ),
        ),
        migrations.AddConstraint(
            model_name="messagetemplate",
            constraint=models.UniqueConstraint(
                fields=("channel", "name", "language"), name="one_template_per_language"
            ),
        ),
    ]
