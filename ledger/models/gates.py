"""Gate results, their signatures, and what was submitted on them."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import NumberedRow, ProjectRow, in_order_of_creation, json_field
from ledger.models.manuscripts import AuditRecord, ManuscriptVersion


class Gate(NumberedRow):
    LETTER = "G"

    class Status(models.TextChoices):
        PASSED = "passed", _("Passed")
        BLOCKED = "blocked", _("Blocked")

    version = models.ForeignKey(ManuscriptVersion, models.PROTECT, null=True, related_name="gates")
    audit = models.ForeignKey(AuditRecord, models.PROTECT, null=True, related_name="gates")
    status = models.CharField(max_length=7, choices=Status)
    judged = models.CharField(max_length=64)  # one hash of everything that it judged
    seq = models.PositiveBigIntegerField()  # the chain's length when it judged
    report = json_field()
    receipt = json_field()

    # Set by ledger.services.gates.with_signatures.
    signed_by: str
    signature_id: int | None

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


class SubmittedVersion(ProjectRow):
    """Which version was submitted, on which pass and on whose signature."""

    gate = models.ForeignKey(Gate, models.PROTECT, related_name="submissions")
    signature = models.ForeignKey(Signature, models.PROTECT, related_name="submissions")

    def __str__(self) -> str:
        return f"{self.gate.public_id}, signed by {self.signature}"
