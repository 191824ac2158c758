"""Gate results, and what people add to them."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import NumberedRow, ProjectRow, in_order_of_creation, json_field
from ledger.models.manuscripts import ManuscriptVersion


class Gate(NumberedRow):
    LETTER = "G"

    class Status(models.TextChoices):
        PASSED = "passed", _("Passed")
        BLOCKED = "blocked", _("Blocked")

    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, null=True, related_name="gates")
    status = models.CharField(max_length=7, choices=Status)
    judged = models.CharField(max_length=64)  # one hash of everything that it judged
    seq = models.PositiveBigIntegerField()  # the chain's length when it judged
    report = json_field()
    receipt = json_field()

    signed_by: str  # set by ledger.services.gates.with_signatures

    class Meta:
        indexes = [in_order_of_creation()]

    def __str__(self) -> str:
        return f"{self.public_id} {self.status}"

    @property
    def stale(self) -> bool:
        manuscript_seq = self.version.manuscript.changed_seq if self.version else 0
        return max(self.project.changed_seq, manuscript_seq) > self.seq


class Signature(ProjectRow):
    gate = models.OneToOneField(Gate, models.PROTECT, related_name="signature")

    def __str__(self) -> str:
        return self.created_by


class Waiver(ProjectRow):
    """Covers one reference or sentence as it stands: `subject` is a hash of it, so any change ends the cover."""

    class Kind(models.TextChoices):
        REFERENCE = "reference", _("Reference")
        SENTENCE = "sentence", _("Sentence")

    kind = models.CharField(max_length=9, choices=Kind)
    subject = models.CharField(max_length=64)
    label = models.TextField()
    reason = models.TextField()
    withdrawn = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.label
