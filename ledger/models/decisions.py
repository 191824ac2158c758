"""What people decide about the findings of an audit."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import ProjectRow


class Waiver(ProjectRow):
    """Sets one blocker aside. `subject` is a hash of what blocks, so any change to that ends the waiver."""

    class Kind(models.TextChoices):
        REFERENCE = "reference", _("Reference")
        SENTENCE = "sentence", _("Sentence")
        OTHER = "other", _("Other")

    kind = models.CharField(max_length=9, choices=Kind)
    subject = models.CharField(max_length=64)
    # The subject under which the chain knows a waiver of stored format 1, which hashed keys and not works.
    former_subject = models.CharField(max_length=64, blank=True)
    label = models.TextField()
    reason = models.TextField()
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.label


class Decision(ProjectRow):
    """A member's word on a doubted citation, or on untraced numbers. The latest on a subject holds."""

    class Kind(models.TextChoices):
        CITATION = "citation", _("Citation")
        NUMBERS = "numbers", _("Numbers")

    class Outcome(models.TextChoices):
        ACCEPTED = "accepted", _("Accepted")
        REJECTED = "rejected", _("Rejected")

    kind = models.CharField(max_length=8, choices=Kind)
    subject = models.CharField(max_length=64)
    outcome = models.CharField(max_length=8, choices=Outcome)
    key = models.TextField(blank=True)  # of the cited work, as it was then
    work = models.CharField(max_length=64, blank=True)  # its fingerprint
    label = models.TextField()  # the sentence, or the table's caption
    note = models.TextField(blank=True)
    by_reviewer = models.BooleanField()

    def __str__(self) -> str:
        return f"{self.outcome}, by {self.created_by}"


class NumberPin(ProjectRow):
    """A member's pointer from a number to its source. The latest for a number holds."""

    number_id = models.CharField(max_length=64)
    file = models.TextField(blank=True)  # empty to take an earlier pin away
    place = models.TextField(blank=True)

    def __str__(self) -> str:
        return f"{self.file} {self.place}".strip()
