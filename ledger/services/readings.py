"""Reading a manuscript's citations against their works."""

from collections.abc import Mapping, Sequence

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Project
from ledger.readings.citations import Citation, citations_in
from ledger.readings.reading import CitationReading
from ledger.readings.works import CitedWork
from ledger.services.cited_works import source_text, with_open_text, works_gather
from ledger.services.library import library_match
from registry_common.errors import Unavailable
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding

MOST_FULL_TEXTS = 30  # that one audit fetches. arXiv allows one every three seconds


def read_citations(
    project: Project,
    manuscript: ParsedManuscript,
    findings: Sequence[Finding],
    *,
    library: Mapping[str, bytes] | None = None,
    trust_library: bool = False,
    offline: bool = False,
    progress: Progress = unwatched,
) -> list[CitationReading]:
    """One for each sentence and work that it cites. `findings` has one for each of the manuscript's references.

    It is slow, holds no lock, and writes only to caches. Without `trust_library`, those PDFs can raise doubts and
    cannot settle any, since an agent could have written them.
    """
    citations = citations_in(manuscript)
    if not citations:
        return []
    offline = offline or not project.network
    matches = library_match(manuscript.references, findings, library or {}, progress).matches
    handed_in = {match.reference.key: source_text(match.extracted, trusted=trust_library) for match in matches}
    gathered = works_gather(
        project, manuscript.references, findings, handed_in=handed_in, offline=offline, progress=progress
    )
    works = {each.work.key: each.work for each in gathered}
    readings, wanting = _read(citations, list(works.values()), offline, progress)

    by_key = {each.work.key: each for each in gathered}
    fuller = {
        key: with_open_text(by_key[key], offline=offline, report=progress)
        for key in sorted(wanting, key=lambda key: -wanting[key])[:MOST_FULL_TEXTS]
    }
    if any(work.full_texts for work in fuller.values()):
        readings, _ = _read(citations, list((works | fuller).values()), offline, progress)
    return readings


def _read(
    citations: Sequence[Citation], works: Sequence[CitedWork], offline: bool, progress: Progress
) -> tuple[list[CitationReading], dict[str, float]]:
    """The readings, and the works whose full text might change theirs."""
    from ledger.readings.reader import Reader  # these import numpy, which other commands can do without
    from retrieval.inference.local import LocalModels

    try:
        is_needed = any(work.summary for work in works)
        reader = Reader(works, LocalModels.obtain(offline=offline, progress=progress) if is_needed else None)
        return reader.read(citations), reader.wanting_full_text
    except Unavailable as unavailable:
        if unavailable.code != "models_unavailable":
            raise
        reader = Reader(works, None, unavailable.message)
        return reader.read(citations), reader.wanting_full_text
