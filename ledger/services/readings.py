"""Reading a manuscript's citations against their works."""

from collections.abc import Mapping, Sequence

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Project
from ledger.readings.citations import CitationToRead, citations_in
from ledger.readings.reading import CitationReading
from ledger.readings.works import CitedWork
from ledger.services.cited_works import source_text, with_open_texts, works_gather
from ledger.services.library import library_match
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.inference.store import ModelsUnavailable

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
    citations, references = citations_in(manuscript), manuscript.references
    if not citations:
        return []
    offline = offline or not project.network
    matches = library_match(references, findings, library or {}, progress).matches
    handed_in = {match.reference.key: source_text(match.extracted, trusted=trust_library) for match in matches}
    found = works_gather(project, references, findings, handed_in=handed_in, offline=offline, progress=progress)
    gathered = {each.work.key: each for each in found}
    works = {key: each.work for key, each in gathered.items()}

    passes = _Passes(citations, offline, progress)
    readings, wanted = passes.read(works)
    fuller = with_open_texts([gathered[key] for key in wanted[:MOST_FULL_TEXTS]], offline=offline, progress=progress)
    if any(work != works[key] for key, work in fuller.items()):
        readings, _wanted = passes.read(works | fuller)
    return readings


class _Passes:
    """Abstracts are read first, and then full texts. Models that could not be had are not sought a second time."""

    def __init__(self, citations: Sequence[CitationToRead], offline: bool, progress: Progress) -> None:
        self.citations, self.offline, self.progress = citations, offline, progress
        self.why_no_models = ""

    def read(self, works: Mapping[str, CitedWork]) -> tuple[list[CitationReading], list[str]]:
        from ledger.readings.reader import Reader  # these import numpy, which other commands can do without
        from retrieval.inference.local import LocalModels

        if not self.why_no_models and any(work.summary for work in works.values()):
            try:
                models = LocalModels.obtain(offline=self.offline, progress=self.progress)
                return Reader(works, models).read(self.citations)
            except ModelsUnavailable as unavailable:
                self.why_no_models = str(unavailable)
        return Reader(works, None, self.why_no_models).read(self.citations)
