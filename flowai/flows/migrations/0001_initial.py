import uuid

import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import flowai.base.encryption


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Flow",
            fields=[
                ("id", models.CharField(max_length=128, primary_key=True, serialize=False, verbose_name="id")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("draft", models.JSONField(blank=True, editable=False, null=True)),
                ("revision", models.PositiveIntegerField(default=0, editable=False)),
            ],
            options={
                "verbose_name": "flow",
                "verbose_name_plural": "flows",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Router",
            fields=[
                ("id", models.CharField(max_length=128, primary_key=True, serialize=False, verbose_name="id")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("initial_flow_id", models.CharField(max_length=128, verbose_name="initial flow")),
                (
                    "session_expiry_ms",
                    models.PositiveBigIntegerField(blank=True, null=True, verbose_name="session expiry (ms)"),
                ),
                ("locale", models.CharField(default="en", max_length=35, verbose_name="locale")),
                ("timezone", models.CharField(default="UTC", max_length=64, verbose_name="time zone")),
                ("config", models.JSONField(blank=True, default=dict, verbose_name="constants")),
                ("revision", models.UUIDField(default=uuid.uuid4, editable=False)),
            ],
            options={
                "verbose_name": "router",
                "verbose_name_plural": "routers",
                "ordering": ["name"],
            },
        ),
        migrations.CreateModel(
            name="FlowVersion",
            fields=[
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("number", models.PositiveIntegerField(verbose_name="number")),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("definition", models.JSONField(verbose_name="definition")),
                ("published_at", models.DateTimeField(auto_now_add=True, verbose_name="published at")),
                (
                    "flow",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="versions",
                        to="flows.flow",
                        verbose_name="flow",
                    ),
                ),
                (
                    "published_by",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="published by",
                    ),
                ),
            ],
            options={
                "verbose_name": "flow version",
                "verbose_name_plural": "flow versions",
            },
        ),
        migrations.AddField(
            model_name="flow",
            name="draft_base",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="flows.flowversion",
            ),
        ),
        migrations.AddField(
            model_name="flow",
            name="published",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="flows.flowversion",
                verbose_name="published version",
            ),
        ),
        migrations.CreateModel(
            name="FlowTest",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                ("spec", models.JSONField(verbose_name="definition")),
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
                "verbose_name": "flow test",
                "verbose_name_plural": "flow tests",
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="flow",
            name="router",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE,
                related_name="flows",
                to="flows.router",
                verbose_name="router",
            ),
        ),
        migrations.CreateModel(
            name="Endpoint",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                ("spec", models.JSONField(verbose_name="definition")),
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
                "verbose_name": "endpoint",
                "verbose_name_plural": "endpoints",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Secret",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                ("value", flowai.base.encryption.EncryptedField(verbose_name="value")),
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
                "verbose_name": "secret",
                "verbose_name_plural": "secrets",
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Tool",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("key", models.CharField(max_length=200, verbose_name="id")),
                ("spec", models.JSONField(verbose_name="definition")),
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
                "verbose_name": "tool",
                "verbose_name_plural": "tools",
                "abstract": False,
            },
        ),
        migrations.AddConstraint(
            model_name="flowversion",
            constraint=models.UniqueConstraint(fields=("flow", "number"), name="one_version_per_number"),
        ),
        migrations.AddConstraint(
            model_name="flowtest",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_flowtest_per_key"),
        ),
        migrations.AddConstraint(
            model_name="endpoint",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_endpoint_per_key"),
        ),
        migrations.AddConstraint(
            model_name="secret",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_secret_per_key"),
        ),
        migrations.AddConstraint(
            model_name="tool",
            constraint=models.UniqueConstraint(fields=("router", "key"), name="one_tool_per_key"),
        ),
    ]
