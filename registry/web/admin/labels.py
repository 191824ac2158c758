"""The names of codes that only the admin shows. Those that reports show too are in registry.reports.labels."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from ledger.models import Judgement, Member, Paper, ReviewComment, Run
from registry.reports import labels as report_labels

STAGES = {
    "scoping": _("Scoping"),
    "reading": _("Reading"),
    "reproducing": _("Reproducing"),
    "drafting": _("Drafting"),
    "review": _("In review"),
    "submitted": _("Submitted"),
    "revision": _("In revision"),
    "accepted": _("Accepted"),
}
ACTIONS = {
    "claim.added": _("Added"),
    "claim.checked": _("Checked"),
    "claim.judged": _("Judged"),
    "claim.retired": _("Retired"),
    "claim.tied": _("Tied to its sentence"),
    "submission_hand_in": _("Checking the manuscript"),
    "submission_recheck": _("Running the gate"),
    "submission_take_in": _("Taking in papers"),
    "paper_ingest": _("Taking in papers"),
    "claim_check": _("Checking claims"),
    "academic_fetch": _("Fetching the PDF"),
    "document_upload": _("Reading the PDF"),
}
PARTS = {
    "manuscript": _("Manuscript"),
    "references": _("References"),
    "claims": _("Claims"),
    "waivers": _("Waivers"),
    "policy": _("Policy"),
    "problem": _("Problem"),
    "method": _("Method"),
    "evidence": _("Evidence"),
    "limits": _("Limits"),
}
CHOICES = (Judgement.Outcome, Member.Role, Paper.Level, ReviewComment.Status, Run.Status)
LABELS: dict[str, Any] = {value: name for choices in CHOICES for value, name in choices.choices}
LABELS |= report_labels.LABELS | STAGES | ACTIONS | PARTS


def label(code: str) -> str:
    return str(LABELS.get(code) or report_labels.label(code))
