import django.db.models.deletion
from django.db import migrations, models

import ledger.models.base


class Migration(migrations.Migration):
    dependencies = [
        ("ledger", "0002_attachments_and_log_hashes"),
    ]

    operations = [
        migrations.AddField(
            model_name="claim",
            name="covers",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AddField(
            model_name="claim",
            name="manuscript",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claims",
                to="ledger.manuscript",
            ),
        ),
        migrations.AddField(
            model_name="judgement",
            name="by_reviewer",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="manuscript",
            name="archived",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="manuscriptversion",
            name="renamed_units",
            field=models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON),
        ),
        migrations.AddField(
            model_name="manuscriptversion",
            name="stored_format",
            field=models.PositiveSmallIntegerField(default=1),  # of the versions that are already there
        ),
        migrations.AlterField(
            model_name="manuscriptversion",
            name="stored_format",
            field=models.PositiveSmallIntegerField(default=2),
        ),
        migrations.AddField(
            model_name="manuscriptversion",
            name="tables",
            field=models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON),
        ),
        migrations.AddField(
            model_name="waiver",
            name="former_subject",
            field=models.CharField(blank=True, max_length=64),
        ),
        migrations.AlterField(
            model_name="waiver",
            name="kind",
            field=models.CharField(
                choices=[("reference", "Reference"), ("sentence", "Sentence"), ("other", "Other")], max_length=9
            ),
        ),
        migrations.CreateModel(
            name="AuditRecord",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("sha256", models.CharField(max_length=64)),
                ("citations", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("numbers", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("tracings", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="audits",
                        to="ledger.manuscriptversion",
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.AddField(
            model_name="gate",
            name="audit",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="gates", to="ledger.auditrecord"
            ),
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("kind", models.CharField(choices=[("citation", "Citation"), ("numbers", "Numbers")], max_length=8)),
                ("subject", models.CharField(max_length=64)),
                (
                    "outcome",
                    models.CharField(choices=[("accepted", "Accepted"), ("rejected", "Rejected")], max_length=8),
                ),
                ("key", models.TextField(blank=True)),
                ("work", models.CharField(blank=True, max_length=64)),
                ("label", models.TextField()),
                ("note", models.TextField(blank=True)),
                ("by_reviewer", models.BooleanField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="NumberPin",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number_id", models.CharField(max_length=64)),
                ("file", models.TextField(blank=True)),
                ("place", models.TextField(blank=True)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SubmittedVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "gate",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="submissions", to="ledger.gate"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
                (
                    "signature",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="submissions", to="ledger.signature"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
    ]
