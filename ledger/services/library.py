"""Matching a heap of PDFs to the entries of a bibliography, and keeping those that match."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ledger.models import Document, Paper
from ledger.rules.works import records_of
from ledger.services.actors import Actor
from ledger.services.documents import document_upload
from ledger.services.events import locked
from ledger.services.papers import paper_ingest
from ledger.services.references import Answer
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.fulltext.identity import Likeness, likeness
from retrieval.fulltext.pdfs import ExtractedText, text_of
from retrieval.records import Reference

MOST_PDFS = 500


@dataclass(frozen=True, slots=True)
class LibraryMatch:
    name: str
    data: bytes
    extracted: ExtractedText
    reference: Reference
    finding: Finding


@dataclass(frozen=True, slots=True)
class MatchedLibrary:
    matches: list[LibraryMatch]  # at most one for each entry
    unmatched: dict[str, str]  # why, by name


def library_match(
    references: Sequence[Reference],
    findings: Sequence[Finding],
    library: Mapping[str, bytes],
    progress: Progress = unwatched,
) -> MatchedLibrary:
    """The slow half. A file's name counts for nothing: only what its opening pages show."""
    names = sorted(name for name in library if name.lower().endswith(".pdf") and not name.startswith("__MACOSX/"))
    if len(names) > MOST_PDFS:
        raise TooLarge(
            "library_too_large", _("There are more than {most} PDFs.", most=MOST_PDFS), _("Give only the cited ones.")
        )
    best: dict[str, tuple[tuple[int, int], LibraryMatch]] = {}
    unmatched = {}
    for done, name in enumerate(names):
        progress(done, len(names), "reading the library")
        try:
            data = library[name]
            extracted = text_of(data)
        except Refusal as refusal:
            unmatched[name] = refusal.message
            continue
        alike = [
            (likeness(extracted.text, records_of(finding) or [reference]), reference, finding)
            for reference, finding in zip(references, findings, strict=True)
        ]
        closest = max((found for found, _reference, _finding in alike), default=Likeness.NONE)
        if closest < Likeness.SAME:
            unmatched[name] = _("Its opening pages do not show the title and authors of any entry.")
            continue
        # Of a paper and its supplement, the paper has the identifier, or else more text.
        rank = (closest, sum(map(len, extracted.text.pages)))
        for found, reference, finding in alike:
            if found == closest and (reference.key not in best or rank > best[reference.key][0]):
                best[reference.key] = rank, LibraryMatch(name, data, extracted, reference, finding)
    matches = [match for _rank, match in best.values()]
    for name in sorted(set(names) - set(unmatched) - {match.name for match in matches}):
        unmatched[name] = _("Another of the PDFs is the same work.")
    return MatchedLibrary(matches, unmatched)


def library_keep(actor: Actor, matches: Sequence[LibraryMatch]) -> list[tuple[LibraryMatch, Document]]:
    """Takes each work in and pins its PDF, which is trusted if a person handed it in."""
    kept = []
    with locked(actor.project):
        for match in matches:
            paper, _created = paper_ingest(actor, match.reference, Answer(match.finding))
            if paper.evidence_level != Paper.Level.METADATA_ONLY:
                name = match.name.rpartition("/")[2]
                kept.append((match, document_upload(actor, paper, match.data, match.extracted, name)))
    return kept
