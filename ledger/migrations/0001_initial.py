import uuid
from decimal import Decimal

import django.core.validators
import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import ledger.models.base
import ledger.models.projects


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Document",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(
                        choices=[("abstract", "Abstract"), ("arxiv", "Fetched from arXiv"), ("upload", "Uploaded")],
                        max_length=8,
                    ),
                ),
                ("sha256", models.CharField(max_length=64)),
                ("file", models.FileField(blank=True, max_length=200, upload_to="")),
                ("pages", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("labels", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("manifest", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("doubt", models.TextField(blank=True)),
                ("confirmed_by", models.TextField(blank=True)),
            ],
        ),
        migrations.CreateModel(
            name="Manuscript",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("name", models.CharField(max_length=255)),
                ("changed_seq", models.PositiveBigIntegerField(default=0)),
                ("handed_in_at", models.DateTimeField()),
            ],
        ),
        migrations.CreateModel(
            name="Paper",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("reference_json", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("finding_json", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("VERIFIED", "VERIFIED"),
                            ("MISMATCH", "MISMATCH"),
                            ("NOT_FOUND", "NOT_FOUND"),
                            ("INCONCLUSIVE", "INCONCLUSIVE"),
                        ],
                        max_length=12,
                    ),
                ),
                ("retracted", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                ("checked_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("key", models.CharField(blank=True, max_length=200)),
                (
                    "evidence_level",
                    models.CharField(
                        choices=[
                            ("metadata_only", "Incomplete metadata"),
                            ("record", "Record"),
                            ("abstract", "Abstract"),
                            ("full_text", "Full text"),
                        ],
                        max_length=13,
                    ),
                ),
                ("contradiction", models.CharField(blank=True, max_length=14)),
            ],
        ),
        migrations.CreateModel(
            name="StoredFile",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=200, unique=True)),
                ("content", models.BinaryField()),
            ],
        ),
        migrations.CreateModel(
            name="Claim",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("statement", models.TextField()),
                ("sentence", models.TextField(blank=True)),
                ("locator", models.TextField(blank=True)),
                ("quote", models.TextField(blank=True)),
                ("metric", models.TextField(blank=True)),
                ("value", models.TextField(blank=True)),
                ("fingerprint", models.CharField(db_index=True, max_length=64)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("unverified", "Unverified"),
                            ("verified", "Verified"),
                            ("contradicted", "Contradicted"),
                        ],
                        default="unverified",
                        max_length=12,
                    ),
                ),
                ("reason", models.CharField(max_length=40)),
                ("message", models.TextField(blank=True)),
                ("next_step", models.TextField(blank=True)),
                ("basis", models.CharField(blank=True, max_length=20)),
                ("anchor", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("checked_at", models.DateTimeField(blank=True, null=True)),
                ("checker", models.CharField(blank=True, max_length=60)),
                (
                    "supersedes",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="successors",
                        to="ledger.claim",
                    ),
                ),
                (
                    "document",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="ledger.document",
                    ),
                ),
                (
                    "paper",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="claims",
                        to="ledger.paper",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ManuscriptVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number", models.PositiveIntegerField()),
                ("sha256", models.CharField(max_length=64)),
                ("main", models.TextField()),
                ("title", models.TextField(blank=True)),
                ("digests", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("sentences", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("problems", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                (
                    "manuscript",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="versions", to="ledger.manuscript"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="manuscript",
            name="latest",
            field=models.ForeignKey(
                null=True, on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.manuscriptversion"
            ),
        ),
        migrations.CreateModel(
            name="Member",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "role",
                    models.CharField(
                        choices=[("owner", "Owner"), ("auditor", "Auditor"), ("author", "Author")], max_length=7
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="memberships",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="paper",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="documents", to="ledger.paper"
            ),
        ),
        migrations.CreateModel(
            name="Project",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("slug", models.SlugField(unique=True)),
                (
                    "stage",
                    models.CharField(
                        choices=[
                            ("scoping", "scoping"),
                            ("reading", "reading"),
                            ("reproducing", "reproducing"),
                            ("drafting", "drafting"),
                            ("review", "review"),
                            ("submitted", "submitted"),
                            ("revision", "revision"),
                            ("accepted", "accepted"),
                        ],
                        default="scoping",
                        max_length=12,
                    ),
                ),
                ("stage_reason", models.TextField(blank=True, help_text="Why the stage last moved back.")),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("changed_seq", models.PositiveBigIntegerField(default=0)),
                ("network", models.BooleanField(default=True)),
                ("sources", models.JSONField(default=ledger.models.projects.default_sources)),
                (
                    "max_hits",
                    models.PositiveSmallIntegerField(
                        default=20,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(100),
                        ],
                    ),
                ),
                ("require_anchors", models.BooleanField(default=True)),
                (
                    "support_judges",
                    models.CharField(
                        choices=[
                            ("person", "A person"),
                            ("agent", "A person or an agent"),
                            ("none", "Nobody: an anchored quotation is enough"),
                        ],
                        default="person",
                        max_length=6,
                    ),
                ),
                ("block_on_unverified", models.BooleanField(default=True)),
                (
                    "exa_daily_budget",
                    models.DecimalField(
                        decimal_places=2,
                        default=Decimal("1"),
                        max_digits=8,
                        validators=[django.core.validators.MinValueValidator(0)],
                    ),
                ),
                ("webhook_url", models.URLField(blank=True, max_length=500)),
            ],
            options={
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(
                            (
                                "stage__in",
                                (
                                    "scoping",
                                    "reading",
                                    "reproducing",
                                    "drafting",
                                    "review",
                                    "submitted",
                                    "revision",
                                    "accepted",
                                ),
                            )
                        ),
                        name="project_stage_is_known",
                    )
                ],
            },
        ),
        migrations.AddField(
            model_name="paper",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
            ),
        ),
        migrations.CreateModel(
            name="Notification",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("kind", models.CharField(max_length=20)),
                ("title", models.TextField()),
                ("message", models.TextField()),
                ("sentences", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("claims", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("fingerprint", models.CharField(max_length=64)),
                ("posted", models.BooleanField(db_index=True, default=False)),
                ("read_by", models.ManyToManyField(blank=True, related_name="+", to="ledger.member")),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Note",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("answers", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="notes", to="ledger.paper"
                    ),
                ),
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
        migrations.AddField(
            model_name="member",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="members", to="ledger.project"
            ),
        ),
        migrations.AddField(
            model_name="manuscriptversion",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
            ),
        ),
        migrations.AddField(
            model_name="manuscript",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
            ),
        ),
        migrations.CreateModel(
            name="Judgement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "outcome",
                    models.CharField(
                        choices=[
                            ("supports", "The passage supports it"),
                            ("read", "I read the page, and it supports it"),
                            ("unsupported", "The passage does not support it"),
                            ("refutes", "The source contradicts it"),
                        ],
                        max_length=11,
                    ),
                ),
                ("by_person", models.BooleanField()),
                ("note", models.TextField(blank=True)),
                (
                    "claim",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="judgements", to="ledger.claim"
                    ),
                ),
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
            name="Gate",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("status", models.CharField(choices=[("passed", "Passed"), ("blocked", "Blocked")], max_length=7)),
                ("judged", models.CharField(max_length=64)),
                ("seq", models.PositiveBigIntegerField()),
                ("report", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("receipt", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="gates",
                        to="ledger.manuscriptversion",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ExaSpend",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("day", models.DateField()),
                ("dollars", models.DecimalField(decimal_places=6, default=0, max_digits=12)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="+", to="ledger.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("seq", models.PositiveBigIntegerField()),
                ("at", models.DateTimeField()),
                ("actor", models.TextField()),
                ("kind", models.CharField(max_length=40)),
                ("subject", models.CharField(blank=True, max_length=64)),
                ("data", models.TextField()),
                ("previous", models.CharField(max_length=64)),
                ("hash", models.CharField(max_length=64)),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="events",
                        to="ledger.project",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="document",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
            ),
        ),
        migrations.AddField(
            model_name="claim",
            name="project",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
            ),
        ),
        migrations.CreateModel(
            name="Citation",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("reference_json", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("finding_json", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                (
                    "verdict",
                    models.CharField(
                        choices=[
                            ("VERIFIED", "VERIFIED"),
                            ("MISMATCH", "MISMATCH"),
                            ("NOT_FOUND", "NOT_FOUND"),
                            ("INCONCLUSIVE", "INCONCLUSIVE"),
                        ],
                        max_length=12,
                    ),
                ),
                ("retracted", models.BooleanField(default=False)),
                ("title", models.TextField(blank=True)),
                ("checked_at", models.DateTimeField()),
                ("due_at", models.DateTimeField(db_index=True, null=True)),
                ("key", models.TextField()),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="citations",
                        to="ledger.manuscriptversion",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="citations", to="ledger.project"
                    ),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="ReproPlan",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("brief", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("report", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                (
                    "paper",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.PROTECT, related_name="plans", to="ledger.paper"
                    ),
                ),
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
            name="Retirement",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("reason", models.TextField()),
                ("by_person", models.BooleanField()),
                (
                    "claim",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="retirement", to="ledger.claim"
                    ),
                ),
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
            name="ReviewComment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("reviewer", models.CharField(max_length=8)),
                ("reviewer_name", models.TextField(blank=True)),
                ("number", models.PositiveIntegerField(null=True)),
                ("section", models.TextField(blank=True)),
                ("text", models.TextField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("AUTHOR_INPUT_NEEDED", "Author input needed"),
                            ("IN_PROGRESS", "In progress"),
                            ("ADDRESSED", "Addressed"),
                            ("DECLINED", "Declined"),
                            ("NO_RESPONSE_NEEDED", "No response needed"),
                            ("WITHDRAWN", "Withdrawn"),
                        ],
                        default="AUTHOR_INPUT_NEEDED",
                        max_length=19,
                    ),
                ),
                ("response", models.TextField(blank=True)),
                ("location", models.TextField(blank=True)),
                ("claim_ids", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("run_ids", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ReviewRound",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("number", models.PositiveIntegerField()),
                ("report", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="rounds",
                        to="ledger.manuscriptversion",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Run",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("uid", models.UUIDField()),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("running", "Running"),
                            ("lost", "Lost"),
                            ("finished", "Finished"),
                            ("cancelled", "Cancelled"),
                            ("dry", "Dry run"),
                        ],
                        max_length=9,
                    ),
                ),
                ("command", models.TextField()),
                ("directory", models.TextField(blank=True)),
                ("commit", models.CharField(blank=True, max_length=64)),
                ("dirty", models.BooleanField(null=True)),
                ("diff_sha256", models.CharField(blank=True, max_length=64)),
                ("env_keys", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                ("inputs", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("outputs", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("metrics", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("platform", models.TextField(blank=True)),
                ("log_tail", models.TextField(blank=True)),
                ("exit_code", models.BigIntegerField(null=True)),
                ("cancelled", models.BooleanField(default=False)),
                ("started_at", models.DateTimeField()),
                ("finished_at", models.DateTimeField(null=True)),
                ("heard_at", models.DateTimeField()),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="claim",
            name="run",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.PROTECT,
                related_name="claims",
                to="ledger.run",
            ),
        ),
        migrations.CreateModel(
            name="Search",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                ("uid", models.UUIDField(default=uuid.uuid4, unique=True)),
                ("tool", models.CharField(max_length=30)),
                ("result", models.JSONField(blank=True, default=dict, encoder=ledger.models.base.StorableJSON)),
                ("citations", models.JSONField(blank=True, default=list, encoder=ledger.models.base.StorableJSON)),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="%(class)ss", to="ledger.project"
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "searches",
            },
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "gate",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT, related_name="signature", to="ledger.gate"
                    ),
                ),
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
            name="Waiver",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("created_by", models.TextField()),
                ("created_at", models.DateTimeField(auto_now_add=True)),
                (
                    "kind",
                    models.CharField(choices=[("reference", "Reference"), ("sentence", "Sentence")], max_length=9),
                ),
                ("subject", models.CharField(max_length=64)),
                ("label", models.TextField()),
                ("reason", models.TextField()),
                ("withdrawn", models.BooleanField(default=False)),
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
            name="PaperName",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("name", models.CharField(max_length=300)),
                (
                    "paper",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT, related_name="names", to="ledger.paper"
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="+",
                        to="ledger.project",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("project", "name", "paper"), name="paper_name_once")],
            },
        ),
        migrations.AddIndex(
            model_name="paper",
            index=models.Index(fields=["project", "id"], name="paper_in_order"),
        ),
        migrations.AddConstraint(
            model_name="notification",
            constraint=models.UniqueConstraint(fields=("project", "fingerprint"), name="notification_once"),
        ),
        migrations.AddConstraint(
            model_name="member",
            constraint=models.UniqueConstraint(fields=("project", "user"), name="member_once_in_a_project"),
        ),
        migrations.AddConstraint(
            model_name="manuscriptversion",
            constraint=models.UniqueConstraint(fields=("manuscript", "number"), name="version_once_in_a_manuscript"),
        ),
        migrations.AddConstraint(
            model_name="manuscript",
            constraint=models.UniqueConstraint(fields=("project", "name"), name="manuscript_once_in_a_project"),
        ),
        migrations.AddIndex(
            model_name="gate",
            index=models.Index(fields=["project", "id"], name="gate_in_order"),
        ),
        migrations.AddConstraint(
            model_name="exaspend",
            constraint=models.UniqueConstraint(fields=("project", "day"), name="exa_spend_once_a_day"),
        ),
        migrations.AddIndex(
            model_name="event",
            index=models.Index(fields=["project", "subject", "seq"], name="event_by_subject"),
        ),
        migrations.AddConstraint(
            model_name="event",
            constraint=models.UniqueConstraint(fields=("project", "seq"), name="event_once_in_a_chain"),
        ),
        migrations.AddConstraint(
            model_name="document",
            constraint=models.UniqueConstraint(fields=("paper", "sha256"), name="document_once_for_a_paper"),
        ),
        migrations.AddConstraint(
            model_name="reviewcomment",
            constraint=models.UniqueConstraint(
                fields=("project", "reviewer", "number"), name="comment_once_in_a_project"
            ),
        ),
        migrations.AddConstraint(
            model_name="reviewround",
            constraint=models.UniqueConstraint(fields=("project", "number"), name="round_once_in_a_project"),
        ),
        migrations.AddIndex(
            model_name="run",
            index=models.Index(fields=["project", "id"], name="run_in_order"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.UniqueConstraint(fields=("project", "uid"), name="run_once_in_a_project"),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["running", "lost", "finished", "cancelled", "dry"])),
                name="run_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("exit_code__isnull", False), ("status", "finished")),
                    models.Q(models.Q(("status", "finished"), _negated=True), ("exit_code__isnull", True)),
                    _connector="OR",
                ),
                name="run_has_an_exit_code_only_when_finished",
            ),
        ),
        migrations.AddConstraint(
            model_name="run",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("cancelled", True), ("status", "cancelled")),
                    models.Q(models.Q(("status", "cancelled"), _negated=True), ("cancelled", False)),
                    _connector="OR",
                ),
                name="run_cancelled_agrees_with_its_status",
            ),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(fields=["project", "id"], name="claim_in_order"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(fields=["project", "status", "reason"], name="claim_by_status"),
        ),
        migrations.AddIndex(
            model_name="claim",
            index=models.Index(
                condition=models.Q(("supersedes__isnull", False)),
                fields=["project", "supersedes"],
                name="claim_that_supersedes",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(("status__in", ["unverified", "verified", "contradicted"])),
                name="claim_status_is_known",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("status", "verified"), _negated=True),
                    models.Q(("checked_at__isnull", False), models.Q(("checker", ""), _negated=True)),
                    _connector="OR",
                ),
                name="claim_verified_says_when_and_by_what",
            ),
        ),
        migrations.AddConstraint(
            model_name="claim",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    models.Q(("paper__isnull", False), ("run__isnull", True)),
                    models.Q(("paper__isnull", True), ("run__isnull", False)),
                    _connector="OR",
                ),
                name="claim_rests_on_a_paper_or_a_run",
            ),
        ),
    ]
