from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="TallyCursor",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.BigIntegerField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Tally",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("flow_id", models.TextField()),
                ("version_id", models.UUIDField()),
                ("hour", models.DateTimeField()),
                ("block_id", models.TextField()),
                ("what", models.TextField()),
                ("target", models.TextField(blank=True)),
                ("count", models.BigIntegerField()),
            ],
            options={
                "indexes": [models.Index(fields=["hour"], name="tally_by_hour")],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("flow_id", "hour", "version_id", "block_id", "what", "target"),
                        name="one_tally_per_thing",
                    )
                ],
            },
        ),
    ]
