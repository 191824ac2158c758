"""Pinning a paper's PDF: fetched from arXiv or uploaded, and confirmed by a person where it is in doubt."""

import hashlib
import re
from dataclasses import dataclass
from datetime import UTC, datetime

from django.core.files.base import ContentFile

from ledger.models import Document, Paper, Project
from ledger.quotations.anchors import DocumentText
from ledger.rules.works import records_of
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from ledger.services.papers import paper_ingest, paper_look_up
from ledger.services.references import Answer
from ledger.services.texts import texts_held
from ledger.text.tokens import RAISED
from registry_common.errors import Conflict, Missing, Refusal
from registry_common.progress import Progress, unwatched
from registry_common.version import VERSION
from retrieval.extraction import extract_text
from retrieval.formats.pdf import PdfText
from retrieval.matching.identifiers import identify, split_arxiv
from retrieval.matching.titles import main_titles, same_title, title_key
from retrieval.records import Json, Record, Reference
from retrieval.search.resolving import WORK_ID
from retrieval.search.works import work_named
from retrieval.sources import arxiv

OPENING_PAGES = 3  # a library's cover sheet and a blank page may come first
OPENING_CHARACTERS = 1500  # of each; further down, a title is more likely that of a work which the paper cites
NOT_BY_A_PERSON = "It was uploaded with a token or the command, not by a person in the admin."
TITLE_ABSENT = "Its opening pages do not show the paper's title."


@dataclass(frozen=True, slots=True)
class Pdf:
    data: bytes
    text: PdfText

    @property
    def sha256(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True, slots=True)
class Download:
    record: Record
    reference: Reference
    answer: Answer
    pdf: Pdf


def pdf_read(data: bytes) -> Pdf:
    """The slow half of an upload."""
    return Pdf(data, extract_text(data))


def document_bytes(document: Document) -> bytes:
    if not document.file:
        raise Missing("no_file", f"{document.public_id} is an abstract, and has no PDF.")
    with document.file.open("rb") as stream:
        return bytes(stream.read())


def arxiv_download(project: Project, identifier: str, expected_title: str, progress: Progress = unwatched) -> Download:
    """The slow half of a fetch. A version that the project holds is neither downloaded nor read again."""
    record = _arxiv_record(identifier)
    if expected_title.strip() and not same_title(expected_title, record.title):
        message = f"arXiv:{record.source_id} is {record.title!r}, not {expected_title!r}. Nothing was fetched."
        raise Conflict("title_mismatch", message, "Check the identifier. Versions of a paper can differ in title.")
    reference = Reference(arxiv=record.arxiv)
    answer = paper_look_up(reference, progress)
    if held := project.documents.filter(kind=Document.Kind.ARXIV, manifest__source_id=record.source_id).first():
        return Download(record, reference, answer, Pdf(document_bytes(held), PdfText(held.pages, held.labels)))
    progress(0, 2, "downloading the PDF")
    data = arxiv.download_pdf(record)
    progress(1, 2, "reading its text")
    return Download(record, reference, answer, pdf_read(data))


def _arxiv_record(identifier: str) -> Record:
    searched = WORK_ID.fullmatch(identifier.strip())
    if not (named := work_named(identifier).citation.arxiv if searched else identify(identifier).get("arxiv")):
        hint = "Only arXiv's PDFs are fetched. Give any other paper's to `research-registry upload`."
        raise Refusal("invalid_identifier", f"{identifier!r} names no paper on arXiv.", hint)
    if not (record := arxiv.record_of(*split_arxiv(named))):
        raise Missing("not_found", f"arXiv has no paper {named}.", "Check the id and its version.")
    return record


def document_fetch(actor: Actor, download: Download) -> Document:
    """Takes the paper in, if it is new, and pins the version that was downloaded."""
    record = download.record
    origin = {"source": record.source, "source_id": record.source_id, "url": record.pdf_url, "title": record.title}
    with locked(actor.project):
        paper, _ = paper_ingest(actor, download.reference, download.answer)
        document = _pin(actor, paper, download.pdf, Document.Kind.ARXIV, origin, doubt="")
        _confirm(actor, document, f"arXiv, whose {record.source_id} is the same file")
    return document


def document_upload(actor: Actor, paper: Paper, pdf: Pdf, name: str = "") -> Document:
    """The same file twice gives the same document."""
    with locked(actor.project):
        paper = Paper.named(actor.project, paper.public_id)
        doubts = [NOT_BY_A_PERSON] * (not actor.is_person) + [TITLE_ABSENT] * (not _shows_title(pdf.text, paper))
        document = _pin(actor, paper, pdf, Document.Kind.UPLOAD, {"source": "upload", "name": name}, " ".join(doubts))
        if not doubts:
            _confirm(actor, document, actor.name)
    return document


def document_confirm(actor: Actor, document: Document) -> Document:
    """A person's word that an uploaded PDF is the paper."""
    actor.require_person("confirm that a PDF is the paper")
    with locked(actor.project):
        document = Document.named(actor.project, document.public_id)
        _confirm(actor, document, actor.name)
    return document


def text_to_read(paper: Paper, document_id: str = "") -> DocumentText:
    """The one named, or else the best: a PDF before the abstract, and a trusted PDF before one in doubt."""
    texts = texts_held([paper.pk])[paper.pk]
    if document_id:
        named = Document.named(paper.project, document_id)
        texts = [held for held in texts if held.document_id == named.pk]
    if not texts:
        message = f"The project holds no {f'document {document_id}' if document_id else 'text'} of {paper.public_id}."
        raise Missing("no_text", message, "Fetch the paper with `academic_fetch`, or upload its PDF.")
    return texts[0]


def _shows_title(text: PdfText, paper: Paper) -> bool:
    records = records_of(paper.finding)
    titles = [title for record in records for title in (record.title, *record.other_titles)] or [paper.title]
    titles += [main for title in titles for main in main_titles(title) if len(main.split()) > 3]
    tops = [_unmarked_key(page[:OPENING_CHARACTERS]) for page in text.pages[:OPENING_PAGES]]
    return any(key in top for title in titles if (key := _unmarked_key(title)) for top in tops)


def _unmarked_key(text: str) -> str:
    return title_key(re.sub(f"[{RAISED}]", "", text))


def _pin(actor: Actor, paper: Paper, pdf: Pdf, kind: str, origin: Json, doubt: str) -> Document:
    if paper.evidence_level == Paper.Level.METADATA_ONLY:
        raise Conflict(
            "metadata_only",
            f"{paper.public_id} is metadata_only: its title, authors or year is unknown, so it cannot hold a PDF.",
            "Take it in again with `paper_ingest`, giving its identifier or all three.",
        )
    sha256 = pdf.sha256
    if held := paper.documents.filter(sha256=sha256).first():
        return held
    manifest = origin | {
        "sha256": sha256,
        "bytes": len(pdf.data),
        "pages": len(pdf.text.pages),
        "pages_without_text": [number for number, page in enumerate(pdf.text.pages, 1) if not page.strip()],
        "pinned_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "extractor": f"research-registry@{VERSION}",
    }
    document = Document.objects.create(
        project=actor.project,
        paper=paper,
        kind=kind,
        sha256=sha256,
        file=ContentFile(pdf.data, f"{actor.project.pk}-{paper.pk}-{sha256}.pdf"),
        pages=pdf.text.pages,
        labels=pdf.text.labels,
        manifest=manifest,
        doubt=doubt,
        created_by=actor.name,
    )
    paper.evidence_level = Paper.Level.FULL_TEXT
    paper.save(update_fields=["evidence_level"])
    pinned = {"paper": paper.public_id, "kind": kind, "sha256": sha256, "source": origin["source"], "doubt": doubt}
    events_append(actor, Change("document.pinned", document.public_id, pinned))
    _assess_again(actor, document)
    return document


def _confirm(actor: Actor, document: Document, by: str) -> None:
    if document.trusted:
        return
    document.confirmed_by = by
    document.save(update_fields=["confirmed_by"])
    events_append(actor, Change("document.confirmed", document.public_id, {"sha256": document.sha256, "by": by}))
    _assess_again(actor, document)


def _assess_again(actor: Actor, document: Document) -> None:
    """A claim that was never checked waits for `claim_check`, which first renews a stale reference."""
    claims_assess(actor, actor.project.claims.filter(paper=document.paper_id).exclude(reason="not_checked"))
