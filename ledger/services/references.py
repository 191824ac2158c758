"""Asking the sources about references that the ledger holds, and keeping what they say."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from datetime import timedelta

from django.utils import timezone

from ledger.models import CheckedReference
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding, Verdict
from retrieval.matching.identifiers import identifiers_of
from retrieval.records import Json, Record, Reference, is_dump, origin_of
from retrieval.verify import verify

FRESH_FOR = timedelta(hours=24)
DUE_AFTER = timedelta(days=7)
RETRY_AFTER = timedelta(hours=1)
# OpenAlex holds wrong records, and arXiv marks a withdrawal only in free text: they raise a doubt and no more.
TOO_UNSURE_TO_CONTRADICT = ("openalex", "arxiv", "semanticscholar", "s2")


@dataclass(frozen=True, slots=True)
class Answer:
    finding: Finding
    contradiction: str = ""  # one that a second, uncached answer agreed on
    abstract: Record | None = None


def suspected_contradiction(finding: Finding) -> str:
    if finding.different_work:
        return "different_work"
    found = finding.verdict in (Verdict.VERIFIED, Verdict.MISMATCH)
    sure = any(origin_of(source) not in TOO_UNSURE_TO_CONTRADICT for source in finding.retracted_by)
    return "retracted" if found and sure else ""


def answers_for(
    references: Sequence[Reference], *, fresh: bool = False, progress: Progress = unwatched
) -> list[Answer]:
    """Verifies, and asks again about whatever would contradict a claim, since that cannot be undone."""
    answers = [Answer(finding) for finding in verify(references, fresh=fresh, for_ledger=True, progress=progress)]
    suspects = {n: why for n, answer in enumerate(answers) if (why := suspected_contradiction(answer.finding))}
    seconds = verify([references[n] for n in suspects], fresh=True, progress=progress) if suspects else []
    for (n, why), second in zip(suspects.items(), seconds, strict=True):
        if suspected_contradiction(second) == why:
            answers[n] = Answer(second, why)
        # A dump's retraction that Crossref lacks stays on the finding, where it blocks and contradicts nothing.
        elif not second.unasked and not any(map(is_dump, answers[n].finding.retracted_by)):
            answers[n] = Answer(second)
    return answers


def awaits_a_source(reference: Reference, finding: Finding) -> bool:
    """Whether an outage left it unsettled, so that it is to be asked about again and not to be waived.

    arXiv settles every id of its own. Stored format 1 has such entries as `not_indexed` when arXiv was down.
    """
    return bool(finding.unasked) or (finding.reason == "not_indexed" and bool(identifiers_of(reference).arxiv))


def summary(finding: Finding) -> Json:
    """What of a finding a gate depends on, and so what the chain records."""
    return {
        "verdict": str(finding.verdict),
        "reason": finding.reason,
        "retracted": bool(finding.retracted_by),
        "complete": not finding.unasked,
        "notices": sorted({notice.kind for notice in finding.notices} - {"since_published"}),
    }


def is_news(finding: Finding, known: Finding) -> bool:
    """An outage changes nothing: an answer with sources missing replaces a whole one only to bring a retraction."""
    if known.retracted_by and finding.record and finding.record.is_dumped and not finding.retracted_by:
        return False  # nor does a dump's silence undo what a registry has said
    if not finding.unasked:
        return True
    if known.retracted_by or known.different_work:
        return False
    return bool(finding.retracted_by) or (bool(known.unasked) and finding.verdict != Verdict.INCONCLUSIVE)


def finding_keep(row: CheckedReference, finding: Finding) -> bool:
    """Sets the row's fields, without saving it. Says whether anything that matters has changed."""
    now, known = timezone.now(), row.finding if row.finding_json else None
    row.due_at = now + (RETRY_AFTER if finding.unasked else DUE_AFTER)
    if known and not is_news(finding, known):
        return False
    row.finding_json, row.checked_at = asdict(_without_abstracts(finding)), now
    row.verdict, row.retracted = finding.verdict, bool(finding.retracted_by)
    row.title = row.reference_json["title"] or (finding.record.title if finding.record else "")
    return known is not None and summary(known) != summary(finding)


def _without_abstracts(finding: Finding) -> Finding:
    """One copy is enough, and the other versions' would multiply the size of every row."""
    return replace(finding, other_records=tuple(replace(record, abstract="") for record in finding.other_records))
