"""What the ledger's codes are called on a page, and the colour of each."""

from typing import Any

from django.utils.translation import gettext_lazy as _

from ledger.models import Judgement, Member, Paper, ReviewComment, Run

GOOD = {
    "VERIFIED": _("Verified"),
    "verified": _("Verified"),
    "passed": _("Passed"),
    "signed": _("Ready to submit"),
    "done": _("Done"),
    "low": _("Low risk"),
    "matched": _("Matched"),
    "finished": Run.Status.FINISHED.label,
    "ADDRESSED": ReviewComment.Status.ADDRESSED.label,
}
DOUBTFUL = {
    "INCONCLUSIVE": _("Inconclusive"),
    "unverified": _("Unverified"),
    "stale": _("Out of date"),
    "to_sign": _("Passed, awaits a signature"),
    "concern": _("Expression of concern"),
    "correction": _("Correction"),
    "warning": _("Warning"),
    "medium": _("Medium risk"),
    "lost": Run.Status.LOST.label,
    "AUTHOR_INPUT_NEEDED": ReviewComment.Status.AUTHOR_INPUT_NEEDED.label,
}
BAD = {
    "MISMATCH": _("Mismatch"),
    "NOT_FOUND": _("Not found"),
    "contradicted": _("Contradicted"),
    "blocked": _("Blocked"),
    "blocking": _("Blocking"),
    "high": _("High risk"),
    "differs": _("Differs"),
    "retracted": _("Retracted"),
    "retraction": _("Retraction"),
    "withdrawal": _("Withdrawal"),
    "different_work": _("The identifier names another work"),
    "failed": _("Failed"),
}
STATES = {
    "ungated": _("Gate not run"),
    "live": _("Live"),
    "retired": _("Retired"),
    "superseded": _("Superseded"),
    "waived": _("Waived"),
    "standing": _("Standing"),
    "withdrawn": _("Withdrawn"),
    "queued": _("Queued"),
    "not_run": _("Not run"),
    "reinstatement": _("Reinstated"),
    "since_published": _("Since published"),
    "paper": _("Paper"),
    "run": _("Run"),
    "reference": _("Reference"),
    "sentence": _("Sentence"),
}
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
FIELDS = {
    "title": _("Title"),
    "authors": _("Authors"),
    "year": _("Year"),
    "venue": _("Venue"),
    "doi": "DOI",
    "arxiv": "arXiv",
    "pmid": "PMID",
    "isbn": "ISBN",
    "url": "URL",
    "note": _("Note"),
}
REASONS = {
    "supported": _("Supported"),
    "not_checked": _("Not checked yet"),
    "needs_judgement": _("Awaits a judgement"),
    "judged_unsupported": _("Judged unsupported"),
    "document_unconfirmed": _("Its PDF awaits confirmation"),
    "no_locator": _("Names no place in the paper"),
    "no_quote": _("Quotes nothing"),
    "no_text": _("No text of the paper is held"),
    "quote_not_found": _("The quotation is not in the text"),
    "quote_elsewhere": _("The quotation is at another place"),
    "figure_not_in_quote": _("A figure is not in the quotation"),
    "notices_unknown": _("Retraction status unknown"),
    "source_in_doubt": _("The paper may be retracted"),
    "source_retracted": _("The paper is retracted"),
    "metric_differs": _("The run produced another number"),
    "metric_missing": _("The run has no such metric"),
    "metric_scale_unclear": _("The figure may lack its percent sign"),
    "ruled_contradicted": _("Ruled contradicted"),
    "run_unfinished": _("The run has not finished"),
    "run_failed": _("The run failed"),
    "run_cancelled": _("The run was cancelled"),
    "run_lost": _("The run was lost"),
    "run_dry": _("It was a dry run"),
}
BASES = {
    "verbatim": _("Word for word"),
    "person": _("Judged by a person"),
    "person_read": _("A person read the page"),
    "agent": _("Judged by an agent"),
    "unjudged": _("Not judged"),
}
BLOCKERS = {
    "claim_unverified": _("Claim unverified"),
    "claim_contradicted": _("Claim contradicted"),
    "claim_needed": _("Sentence needs a claim"),
    "sentence_changed": _("Sentence changed"),
    "sentence_abandoned": _("Sentence lost its claim"),
    "no_claims": _("No claim to judge"),
    "undefined_key": _("Undefined key"),
    "missing_include": _("Missing file"),
    "reference_mismatch": _("Reference differs from the record"),
    "reference_not_found": _("Reference not found"),
    "reference_inconclusive": _("Reference could not be checked"),
    "reference_retracted": _("Reference retracted"),
    "reference_notices_unknown": _("Retraction status unknown"),
}
DEEDS = {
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
for group in (GOOD, DOUBTFUL, BAD, STATES, STAGES, FIELDS, REASONS, BASES, BLOCKERS, DEEDS, PARTS):
    LABELS.update(group)


def label(code: str) -> str:
    return str(LABELS.get(code) or code.replace("_", " ").capitalize())


def tone(code: str) -> str:
    return "good" if code in GOOD else "doubtful" if code in DOUBTFUL else "bad" if code in BAD else "plain"
