"""Projects, their members and their chains of events."""

import json
from decimal import Decimal

from django.conf import settings
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.rules.policy import STAGES, Policy
from retrieval.records import Json


def default_sources() -> list[str]:
    return ["arxiv", "crossref"]


class Project(models.Model):
    class Judges(models.TextChoices):
        PERSON = "person", _("A person")
        AGENT = "agent", _("A person or an agent")
        NONE = "none", _("Nobody: an anchored quotation is enough")

    slug = models.SlugField(unique=True)
    stage = models.CharField(max_length=12, choices=[(stage, stage) for stage in STAGES], default=STAGES[0])
    stage_reason = models.TextField(blank=True, help_text=_("Why the stage last moved back."))
    created_at = models.DateTimeField(auto_now_add=True)
    # The last event that changed what gates judge. A gate from before it is stale.
    changed_seq = models.PositiveBigIntegerField(default=0)

    network = models.BooleanField(default=True)
    sources = models.JSONField(default=default_sources)
    max_hits = models.PositiveSmallIntegerField(default=20, validators=[MinValueValidator(1), MaxValueValidator(100)])
    require_anchors = models.BooleanField(default=True)
    support_judges = models.CharField(max_length=6, choices=Judges, default=Judges.PERSON)
    block_on_unverified = models.BooleanField(default=True)
    exa_daily_budget = models.DecimalField(
        max_digits=8, decimal_places=2, default=Decimal(1), validators=[MinValueValidator(0)]
    )
    webhook_url = models.URLField(max_length=500, blank=True)

    class Meta:
        constraints = [models.CheckConstraint(name="project_stage_is_known", condition=models.Q(stage__in=STAGES))]

    def __str__(self) -> str:
        return self.slug

    @property
    def policy(self) -> Policy:
        block_on = ("unverified", "contradicted") if self.block_on_unverified else ("contradicted",)
        return Policy(self.require_anchors, self.support_judges, block_on)


class Member(models.Model):
    class Role(models.TextChoices):
        OWNER = "owner", _("Owner")
        AUDITOR = "auditor", _("Auditor")
        AUTHOR = "author", _("Author")

    project = models.ForeignKey(Project, models.PROTECT, related_name="members")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=7, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(name="member_once_in_a_project", fields=["project", "user"])]

    def __str__(self) -> str:
        return self.user.get_username()


class Event(models.Model):
    project = models.ForeignKey(Project, models.PROTECT, related_name="events", db_index=False)
    seq = models.PositiveBigIntegerField()
    at = models.DateTimeField()
    actor = models.TextField()
    kind = models.CharField(max_length=40)
    subject = models.CharField(max_length=64, blank=True)
    # Text rather than JSON, because PostgreSQL respells JSON's numbers and the hash would no longer match.
    data = models.TextField()
    previous = models.CharField(max_length=64)
    hash = models.CharField(max_length=64)

    class Meta:
        constraints = [models.UniqueConstraint(name="event_once_in_a_chain", fields=["project", "seq"])]
        indexes = [models.Index(name="event_by_subject", fields=["project", "subject", "seq"])]

    def __str__(self) -> str:
        return f"{self.seq} {self.kind}"

    def as_json(self) -> Json:
        return {
            "seq": self.seq,
            "at": self.at.isoformat(timespec="microseconds"),
            "actor": self.actor,
            "kind": self.kind,
            "subject": self.subject,
            "data": json.loads(self.data),
            "previous": self.previous,
            "hash": self.hash,
        }
