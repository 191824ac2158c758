import hashlib

import django.db.models.deletion
from django.db import migrations, models


def hash_logs(apps, schema_editor):
    runs = apps.get_model("ledger", "Run").objects
    for pk, log in runs.exclude(log_tail="").values_list("pk", "log_tail").iterator():
        runs.filter(pk=pk).update(log_sha256=hashlib.sha256(log.encode()).hexdigest())


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="run",
            name="log_sha256",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.CreateModel(
            name="Attachment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("sha256", models.CharField(max_length=64)),
                ("content", models.TextField()),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="attachments",
                        to="ledger.project",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("project", "sha256"), name="attachment_once_in_a_project")
                ],
            },
        ),
        migrations.RunPython(hash_logs, migrations.RunPython.noop),
    ]
