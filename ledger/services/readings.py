"""Reading a manuscript's citations against their works."""

from collections.abc import Mapping, Sequence

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Project
from ledger.readings.reading import CitationReading
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding


def read_citations(
    project: Project,
    manuscript: ParsedManuscript,
    findings: Sequence[Finding],
    *,
    library: Mapping[str, bytes] | None = None,
    offline: bool = False,
    progress: Progress = unwatched,
) -> list[CitationReading]:
    """One for each sentence and work that it cites. `findings` has one for each of the manuscript's references.

    It is slow, holds no lock, and writes only to caches.
    """
    known = {reference.key for reference in manuscript.references}
    message = _("No text of the work could be had.")
    return [
        CitationReading(
            sentence.file, sentence.line, sentence.text, key, "unread", "no_text", message, sentence_index=n
        )
        for n, sentence in enumerate(manuscript.sentences)
        for key in sentence.keys
        if key in known
    ]
