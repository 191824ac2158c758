"""Claims, and what people and agents decide about them."""

from typing import Self

from django.db import models
from django.db.models import Exists, OuterRef, Q
from django.utils.translation import gettext_lazy as _

from ledger.models.base import NumberedRow, ProjectRow, in_order_of_creation, json_field
from ledger.models.manuscripts import Manuscript
from ledger.models.papers import Document, Paper
from ledger.models.runs import Run
from retrieval.records import Json


def is_live() -> Q:
    """Superseding a contradicted claim clears nothing; only retiring it does."""
    superseded = Exists(Claim.objects.filter(supersedes=OuterRef("pk")))
    return (Q(status="contradicted") | ~superseded) & Q(retirement=None)


class ClaimQuerySet(models.QuerySet["Claim"]):
    def live(self) -> Self:
        """Those that a gate judges."""
        return self.filter(is_live())

    def open(self) -> Self:
        """Those whose status can still change."""
        return self.live().exclude(status="contradicted")


class Claim(NumberedRow):
    LETTER = "C"

    class Status(models.TextChoices):
        UNVERIFIED = "unverified", _("Unverified")
        VERIFIED = "verified", _("Verified")
        CONTRADICTED = "contradicted", _("Contradicted")

    # What is asserted, and on what evidence. None of it ever changes.
    statement = models.TextField()
    sentence = models.TextField(blank=True)
    paper = models.ForeignKey(Paper, models.PROTECT, null=True, blank=True, related_name="claims")
    locator = models.TextField(blank=True)
    quote = models.TextField(blank=True)
    run = models.ForeignKey(Run, models.PROTECT, null=True, blank=True, related_name="claims")
    metric = models.TextField(blank=True)
    value = models.TextField(blank=True)
    supersedes = models.ForeignKey("self", models.PROTECT, null=True, blank=True, related_name="successors")
    fingerprint = models.CharField(max_length=64, db_index=True)

    # Set once, when its sentence is first found in a manuscript. `covers` is that sentence's identity.
    manuscript = models.ForeignKey(Manuscript, models.PROTECT, null=True, blank=True, related_name="claims")
    covers = models.CharField(max_length=64, blank=True)

    # What the last check found.
    status = models.CharField(max_length=12, choices=Status, default=Status.UNVERIFIED)
    reason = models.CharField(max_length=40)
    message = models.TextField(blank=True)
    next_step = models.TextField(blank=True)
    basis = models.CharField(max_length=20, blank=True)
    anchor = json_field()
    document = models.ForeignKey(Document, models.PROTECT, null=True, blank=True, related_name="claims")
    checked_at = models.DateTimeField(null=True, blank=True)
    checker = models.CharField(max_length=60, blank=True)

    objects = ClaimQuerySet.as_manager()

    class Meta:
        constraints = [
            models.CheckConstraint(
                name="claim_status_is_known", condition=Q(status__in=["unverified", "verified", "contradicted"])
            ),
            models.CheckConstraint(
                name="claim_verified_says_when_and_by_what",
                condition=~Q(status="verified") | (Q(checked_at__isnull=False) & ~Q(checker="")),
            ),
            models.CheckConstraint(
                name="claim_rests_on_a_paper_or_a_run",
                condition=Q(paper__isnull=False, run__isnull=True) | Q(paper__isnull=True, run__isnull=False),
            ),
        ]
        indexes = [
            in_order_of_creation(),
            models.Index(name="claim_by_status", fields=["project", "status", "reason"]),
            models.Index(
                name="claim_that_supersedes", fields=["project", "supersedes"], condition=Q(supersedes__isnull=False)
            ),
        ]

    def __str__(self) -> str:
        return f"{self.public_id} {self.statement[:80]}"

    @property
    def is_live(self) -> bool:
        return Claim.objects.filter(pk=self.pk).live().exists()

    @property
    def is_open(self) -> bool:
        return Claim.objects.filter(pk=self.pk).open().exists()

    def assertion(self) -> Json:
        """What is asserted, as the chain and the export spell it."""
        return {
            "statement": self.statement,
            "sentence": self.sentence,
            "paper_id": Paper.id_for(self.paper_id),
            "locator": self.locator,
            "quote": self.quote,
            "run_id": str(self.run.uid) if self.run else "",
            "metric": self.metric,
            "value": self.value,
            "supersedes": self.id_for(self.supersedes_id),
        }


class Judgement(ProjectRow):
    """Whether a claim's evidence supports it. A person's latest judgement outranks any agent's."""

    class Outcome(models.TextChoices):
        SUPPORTS = "supports", _("The passage supports it")
        READ = "read", _("I read the page, and it supports it")
        UNSUPPORTED = "unsupported", _("The passage does not support it")
        REFUTES = "refutes", _("The source contradicts it")

    claim = models.ForeignKey(Claim, models.PROTECT, related_name="judgements")
    outcome = models.CharField(max_length=11, choices=Outcome)
    by_person = models.BooleanField()
    by_reviewer = models.BooleanField(default=False)  # an owner or an auditor, whom an author cannot overrule
    note = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.outcome}, by {self.created_by}"


class Retirement(ProjectRow):
    """A row of its own, because a contradicted claim's row can never be written again."""

    claim = models.OneToOneField(Claim, models.PROTECT, related_name="retirement")
    reason = models.TextField()
    by_person = models.BooleanField()

    def __str__(self) -> str:
        return self.reason
