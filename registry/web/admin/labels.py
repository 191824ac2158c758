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
    "gate_check": _("Checking the manuscript"),
    "submission_take_in": _("Taking in papers"),
    "paper_ingest": _("Taking in papers"),
    "draft_accept": _("Adding the claim"),
    "manuscript_audit": _("Checking the manuscript"),
    "claim_check": _("Checking claims"),
    "academic_fetch": _("Fetching the PDF"),
    "document_upload": _("Reading the PDF"),
}
PARTS = {
    "manuscript": _("Manuscript"),
    "references": _("References"),
    "citations": _("Citations"),
    "numbers": _("Numbers"),
    "claims": _("Claims"),
    "waivers": _("Waivers"),
    "policy": _("Policy"),
    "problem": _("Problem"),
    "method": _("Method"),
    "evidence": _("Evidence"),
    "limits": _("Limits"),
}
ARGUMENTS = {
    "statement": _("Statement"),
    "paper_id": _("Paper"),
    "locator": _("Place"),
    "quote": _("Quotation"),
    "run_id": _("Run"),
    "metric": _("Metric"),
    "value": _("Figure"),
    "identifier": _("Identifier"),
    "reason": _("Reason"),
    "name": _("Name"),
}
CHOICES = (Judgement.Outcome, Member.Role, Paper.Level, ReviewComment.Status, Run.Status)
LABELS: dict[str, Any] = {value: name for choices in CHOICES for value, name in choices.choices}
LABELS |= report_labels.LABELS | STAGES | ACTIONS | PARTS | ARGUMENTS


def label(code: str) -> str:
    return str(LABELS.get(code) or report_labels.label(code))
