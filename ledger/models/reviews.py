"""Our own rounds of review, and what outside reviewers wrote."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import ProjectRow, json_field
from ledger.models.manuscripts import ManuscriptVersion


class ReviewRound(ProjectRow):
    number = models.PositiveIntegerField()
    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, null=True, related_name="rounds")
    report = json_field()

    class Meta:
        constraints = [models.UniqueConstraint(name="round_once_in_a_project", fields=["project", "number"])]

    def __str__(self) -> str:
        return f"Round {self.number}"


class ReviewComment(ProjectRow):
    """A piece of a pasted review. One with no number, such as a heading or a score, asks for no answer."""

    class Status(models.TextChoices):
        AUTHOR_INPUT_NEEDED = "AUTHOR_INPUT_NEEDED", _("Author input needed")
        IN_PROGRESS = "IN_PROGRESS", _("In progress")
        ADDRESSED = "ADDRESSED", _("Addressed")
        DECLINED = "DECLINED", _("Declined")
        NO_RESPONSE_NEEDED = "NO_RESPONSE_NEEDED", _("No response needed")
        WITHDRAWN = "WITHDRAWN", _("Withdrawn")

    reviewer = models.CharField(max_length=8)  # R1, or E1 for an editor
    reviewer_name = models.TextField(blank=True)
    number = models.PositiveIntegerField(null=True)
    section = models.TextField(blank=True)
    text = models.TextField()

    status = models.CharField(max_length=19, choices=Status, default=Status.AUTHOR_INPUT_NEEDED)
    response = models.TextField(blank=True)
    location = models.TextField(blank=True)
    claim_ids = json_field(list)
    run_ids = json_field(list)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="comment_once_in_a_project", fields=["project", "reviewer", "number"])
        ]

    def __str__(self) -> str:
        return self.public_id or self.text[:80]

    @property
    def public_id(self) -> str:
        return "" if self.number is None else f"{self.reviewer}.{self.number}"
