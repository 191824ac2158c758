import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = []

    operations = [
        migrations.CreateModel(
            name="CachedAnswer",
            fields=[
                ("key", models.CharField(max_length=64, primary_key=True, serialize=False)),
                ("body", models.TextField()),
                ("expires", models.FloatField(db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Dump",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=32)),
                ("date", models.DateField()),
                ("records", models.PositiveIntegerField(default=0)),
                ("ready", models.BooleanField(default=False)),
                ("path", models.TextField()),
                ("saved", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="SourceState",
            fields=[
                ("name", models.CharField(max_length=32, primary_key=True, serialize=False)),
                ("cooldown_until", models.FloatField(default=0)),
                ("reason", models.CharField(default="", max_length=200)),
                ("status", models.CharField(default="", max_length=32)),
                ("strikes", models.IntegerField(default=0)),
                ("announced_gap", models.FloatField(default=0)),
                ("budget_left", models.IntegerField(null=True)),
                ("budget_until", models.FloatField(default=0)),
            ],
        ),
        migrations.CreateModel(
            name="Turn",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("source", models.CharField(max_length=32)),
                ("rank", models.FloatField()),
                ("taken", models.BooleanField(default=False)),
                ("until", models.FloatField()),
            ],
        ),
        migrations.CreateModel(
            name="DumpPart",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField()),
                ("body", models.BinaryField()),
                (
                    "dump",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="parts",
                        to="retrieval.dump",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("dump", "number"), name="part_once_in_a_dump")],
            },
        ),
    ]
