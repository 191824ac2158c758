"""Verifying references against the scholarly sources.

`plan` says what to ask about one reference, `inquiry` asks for many at once, `versions` picks out the cited work among
the answers, and `verdict` concludes. Nothing here may be called inside a transaction.
"""

from collections.abc import Sequence
from datetime import date

from registry_common.progress import Progress, unwatched
from retrieval import cache
from retrieval.findings import Finding
from retrieval.formats.entries import check_references
from retrieval.records import Reference
from retrieval.verify.dumps import DumpRecords
from retrieval.verify.evidence import CitedEntry, SourceAnswers
from retrieval.verify.free_text import with_whole_doi
from retrieval.verify.inquiry import Inquiry
from retrieval.verify.verdict import conclude


def verify(
    references: Sequence[Reference],
    *,
    offline: bool = False,
    fresh: bool = False,
    for_ledger: bool = False,
    progress: Progress = unwatched,
) -> list[Finding]:
    """One finding for each, in order. `offline` uses only what is held here, and `fresh` none of it.

    `for_ledger` asks each identifier's registry even when a dump holds the work: a publisher's own retraction may be in
    no dump, and a gate must not miss it.
    """
    check_references(len(references))
    evidence, today = SourceAnswers(), date.today()
    if not fresh:
        evidence.dumps = DumpRecords.about(references, spare_registries=offline or not for_ledger)
        evidence.answers |= cache.answers(evidence.dumps.registry_questions)  # they are newer than any dump
    entries = [CitedEntry(reference, evidence, today) for reference in references]
    by_entry = Inquiry(entries, evidence, offline=offline, fresh=fresh).run(progress)
    evidence.dumps.look_up(best.record for gathered in by_entry.values() if (best := gathered.ranking.best))
    findings = [conclude(by_entry[entry]) for entry in entries]
    if mended := _with_whole_dois(references, findings):
        again = verify(list(mended.values()), offline=offline, fresh=fresh, for_ledger=for_ledger, progress=progress)
        for place, finding in zip(mended, again, strict=True):
            findings[place] = finding
    return findings


def _with_whole_dois(references: Sequence[Reference], findings: Sequence[Finding]) -> dict[int, Reference]:
    """By their places, the typed entries whose DOIs a line break spoiled, as their records now show."""
    wholes = (
        with_whole_doi(reference, finding.record) if finding.record and finding.severity else reference
        for reference, finding in zip(references, findings, strict=True)
    )
    return {place: whole for place, whole in enumerate(wholes) if whole is not references[place]}
