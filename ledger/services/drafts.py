"""Claims that the gate wants, drafted as far as the ledger can take them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

from ledger.models import Document, Paper, Project
from ledger.quotations.passages import Passage
from ledger.readings.drafting import drafts_of
from ledger.rules.gate.citations import unclaimed_figures
from ledger.rules.gate.state import GateState
from ledger.rules.units import TextUnit
from ledger.rules.works import records_of
from ledger.services.actors import Actor
from ledger.services.cited_works import with_open_texts, works_gather
from ledger.services.documents import document_fetch
from ledger.services.papers import paper_ingest, paper_look_up
from ledger.services.references import Answer
from registry_common.progress import Progress, unwatched
from retrieval.findings import Finding
from retrieval.fulltext.abstracts import abstracts_for, first
from retrieval.fulltext.pdfs import ExtractedText, open_pdf, open_text
from retrieval.fulltext.routes import OpenPdf
from retrieval.records import Reference
from retrieval.search.sidebyside import watched

MOST_DRAFTS = 50


@dataclass(frozen=True, slots=True)
class ClaimDraft:
    sentence: str
    file: str
    line: int
    key: str
    paper_id: str  # empty until the work is taken in
    identifier: str
    title: str
    passages: Sequence[Passage]
    statement: str = ""  # the sentence, without the figures that this claim does not answer for
    figures: Sequence[str] = ()
    is_complete: bool = False  # the first passage gives all of those figures, or is the quotation


@dataclass(frozen=True, slots=True)
class DraftSource:
    reference: Reference
    answer: Answer
    pdf: tuple[OpenPdf, ExtractedText] | None = None


def drafts_for(project: Project, state: GateState, units: Sequence[TextUnit]) -> list[ClaimDraft]:
    """For sentences and rows that need a claim. It asks no source, and uses the texts that an audit has left."""
    citing = [replace(unit, cited_figures=unclaimed_figures(unit, state)) for unit in units[:MOST_DRAFTS]]
    keys = {key for each in citing for key in each.keys}
    entries = [entry for entry in state.cited if entry.reference.key in keys]
    references, findings = [entry.reference for entry in entries], [entry.finding for entry in entries]
    gathered = {each.work.key: each for each in works_gather(project, references, findings, handed_in={}, offline=True)}
    works = with_open_texts(list(gathered.values()), offline=True)
    titles = {reference.key: reference.title for reference in references}
    return [
        ClaimDraft(
            sentence=place.text,
            file=place.file,
            line=place.line,
            key=draft.key,
            paper_id=gathered[draft.key].paper_id,
            identifier=first(gathered[draft.key].versions, "doi") or first(gathered[draft.key].versions, "arxiv"),
            title=titles[draft.key] or works[draft.key].title,
            passages=[Passage(each.text, _page_of(each.locator), each.locator) for each in draft.excerpts],
            statement=draft.statement,
            figures=draft.figures,
            is_complete=draft.is_complete,
        )
        for place in citing
        for draft in drafts_of(place, works)
    ]


def source_look_up(
    project: Project, reference: Reference, finding: Finding, offline: bool = False, progress: Progress = unwatched
) -> DraftSource:
    """The slow half of accepting a draft. It fetches the open PDF only if an audit has read that."""
    if offline or not project.network:
        [abstract] = abstracts_for([records_of(finding)], offline=True)
        return DraftSource(reference, Answer(finding, abstract=abstract))
    answer = paper_look_up(reference, progress)
    versions = [*records_of(answer.finding), *filter(None, [answer.abstract])]
    read = open_text(versions, offline=True) if versions else None
    if read is None or project.documents.filter(sha256=read.sha256).exclude(kind=Document.Kind.UPLOAD).exists():
        return DraftSource(reference, answer)
    return DraftSource(
        reference, answer, watched(partial(open_pdf, versions), partial(progress, 0, 1, "downloading the PDF"))
    )


def source_keep(actor: Actor, source: DraftSource) -> Paper:
    """Takes the work in, and pins the texts that the draft's passages come from."""
    paper, _created = paper_ingest(actor, source.reference, source.answer)
    if source.pdf:
        document_fetch(actor, paper, *source.pdf)
    return paper


def _page_of(locator: str) -> int | None:
    page = re.search(r"\d+", locator)
    return int(page[0]) if page else None
