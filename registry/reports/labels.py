"""What the ledger's codes are called in a report or on a page, and the colour of each."""

from typing import Any

from django.utils.translation import gettext_lazy as _

GOOD = {
    "VERIFIED": _("Verified"),
    "verified": _("Verified"),
    "passed": _("Passed"),
    "signed": _("Ready to submit"),
    "done": _("Done"),
    "low": _("Low risk"),
    "matched": _("Matched"),
    "finished": _("Finished"),
    "ADDRESSED": _("Addressed"),
    "submitted": _("Submitted"),
    "traced": _("Traced to a result"),
    "claimed": _("Covered by a claim"),
    "references_hold": _("The references hold"),
    "derived": _("Derived from other numbers"),
    "found_word_for_word": _("Found word for word"),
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
    "lost": _("Lost"),
    "AUTHOR_INPUT_NEEDED": _("Author input needed"),
    "unrelated": _("Seemingly unrelated"),
    "conflicts": _("Seemingly in conflict"),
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
    "error": _("Error"),
    "conflict": _("In conflict"),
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
    "table": _("Table"),
    "other": _("Other"),
    "archived": _("Archived"),
    "vouched": _("Vouched for"),
    "ended": _("Ended"),
    "settled": _("Settled by a person"),
    "no_doubt": _("Read, and nothing stood out"),
    "unread": _("Not read"),
    "repeated": _("Repeated from a table"),
    "cited": _("From a cited work"),
    "untraced": _("Not traced"),
}
FIELDS = {
    "title": _("Title"),
    "authors": _("Authors"),
    "year": _("Year"),
    "venue": _("Venue"),
    "volume": _("Volume"),
    "pages": _("Page numbers"),
    "doi": "DOI",
    "arxiv": "arXiv",
    "pmcid": "PMCID",
    "pmid": "PMID",
    "isbn": "ISBN",
    "url": "URL",
    "note": _("Note"),
}
REASONS = {
    "supported": _("Supported"),
    "not_checked": _("Not checked yet"),
    "needs_judgement": _("Awaits a judgement"),
    "needs_auditor": _("Awaits an owner or an auditor"),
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
    "citation_doubt": _("Citation in doubt"),
    "citations_unread": _("Citations not read"),
    "number_conflict": _("Number conflicts with its source"),
    "number_untraced": _("Numbers not traced"),
    "citation_rejected": _("Citation judged wrong"),
    "result_changed": _("A later run gives another result"),
    "ruling_stands": _("Sentence was ruled against"),
    "possible_citation": _("A citation may have been missed"),
    "table_not_read": _("A table was not read"),
    "stale_bbl": _("The compiled bibliography is out of date"),
    "no_claims": _("No claim to judge"),
    "undefined_key": _("Undefined key"),
    "missing_include": _("Missing file"),
    "reference_mismatch": _("Reference differs from the record"),
    "reference_not_found": _("Reference not found"),
    "reference_inconclusive": _("Reference could not be checked"),
    "reference_retracted": _("Reference retracted"),
    "reference_notices_unknown": _("Retraction status unknown"),
}
LABELS: dict[str, Any] = GOOD | DOUBTFUL | BAD | STATES | FIELDS | REASONS | BASES | BLOCKERS


def label(code: str) -> str:
    return str(LABELS.get(code) or code.replace("_", " ").capitalize())


def tone(code: str) -> str:
    for name, codes in (("good", GOOD), ("doubtful", DOUBTFUL), ("bad", BAD)):
        if code in codes:
            return name
    return "plain"
