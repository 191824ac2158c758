"""Pinning a paper's PDF, and what a person can say of one that is pinned."""

from datetime import UTC, datetime

from django.core.files.base import ContentFile

from ledger.models import Document, Paper, PaperName, StoredFile
from ledger.quotations.anchors import DocumentText
from ledger.rules.works import records_of
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import Change, events_append, locked
from ledger.services.texts import NOT_BY_A_PERSON, document_changed, pinned_texts
from registry_common.errors import Conflict, Forbidden, Missing, Refusal
from registry_common.messages import message as _
from registry_common.version import VERSION
from retrieval.fulltext.identity import Likeness, likeness
from retrieval.fulltext.pdfs import ExtractedText, text_forget
from retrieval.fulltext.routes import MINING_ONLY, OpenPdf
from retrieval.records import Json
from retrieval.services import label

UNLIKE = {
    Likeness.NONE: _("Its opening pages do not show the paper's title."),
    Likeness.TITLE_ONLY: _("Its opening pages show the paper's title, and not its authors."),
}
UNCONFIRMED = _("A member has withdrawn its confirmation.")


def document_bytes(document: Document) -> bytes:
    if not document.file:
        raise Missing("no_file", _("{id} is an abstract, and has no PDF.", id=document.public_id))
    with document.file.open("rb") as stream:
        return bytes(stream.read())


def document_download(document: Document) -> bytes:
    """Its bytes, for a member to take away."""
    if document.manifest.get("licence") == MINING_ONLY:
        message = _("Its licence lets programs read this PDF, and lets nobody pass it on.")
        raise Forbidden("licence_forbids", message, _("Read it at {url}.", url=document.manifest["url"]))
    return document_bytes(document)


def document_fetch(actor: Actor, paper: Paper, pdf: OpenPdf, extracted: ExtractedText) -> Document:
    """Pins what an archive gave. It confirms an upload of the same file, unless a person has spoken against that."""
    kind = Document.Kind.ARXIV if pdf.source == "arxiv" else Document.Kind.OPEN
    origin = {"source": pdf.source, "source_id": pdf.source_id, "url": pdf.url, "title": paper.title}
    with locked(actor.project):
        document = _pin(actor, paper, pdf.data, extracted, kind, origin | {"licence": pdf.licence}, doubt="")
        if not document.rejected_by and document.doubt != UNCONFIRMED:
            _confirm(actor, document, f"{label(pdf.source)}, whose {pdf.source_id} is the same file")
    return document


def document_upload(actor: Actor, paper: Paper, data: bytes, extracted: ExtractedText, name: str = "") -> Document:
    """The same file twice gives the same document."""
    with locked(actor.project):
        paper = Paper.named(actor.project, paper.public_id)
        unlike = UNLIKE.get(likeness(extracted.text, records_of(paper.finding) or [paper.reference]), "")
        doubt = unlike if actor.is_person else f"{NOT_BY_A_PERSON} {unlike}".strip()
        document = _pin(actor, paper, data, extracted, Document.Kind.UPLOAD, {"source": "upload", "name": name}, doubt)
        if not doubt and not document.rejected_by and document.doubt != UNCONFIRMED:
            _confirm(actor, document, actor.name)
    return document


def document_confirm(actor: Actor, document: Document) -> Document:
    """A person's word that a PDF is the paper. It also undoes a rejection."""
    actor.require_person("confirm that a PDF is the paper")
    with locked(actor.project):
        document = _pdf_named(actor, document)
        _confirm(actor, document, actor.name)
    return document


def document_unconfirm(actor: Actor, document: Document) -> Document:
    """Puts a trusted PDF in doubt, until a person confirms it."""
    actor.require_person("withdraw the confirmation of a PDF")
    with locked(actor.project):
        document = _pdf_named(actor, document)
        if document.trusted:
            _change(actor, document, "document.unconfirmed", doubt=UNCONFIRMED, confirmed_by="")
    return document


def document_reject(actor: Actor, document: Document) -> Document:
    """A person's word that a PDF is not the paper. It is kept, so that the same file stays rejected."""
    actor.require_person("reject a PDF")
    with locked(actor.project):
        document = _pdf_named(actor, document)
        if not document.rejected_by:
            _change(actor, document, "document.rejected", rejected_by=actor.name, confirmed_by="")
    return document


def document_remove(actor: Actor, document: Document) -> None:
    """Erases the file and its text. The chain keeps its hash."""
    actor.require_person("remove a PDF")
    with locked(actor.project):
        _erase(actor, _pdf_named(actor, document))


def paper_remove(actor: Actor, paper: Paper) -> None:
    """For one that was taken in by mistake, and on which nothing was built."""
    actor.require_person("remove a paper")
    with locked(actor.project):
        paper = Paper.named(actor.project, paper.public_id)
        if actor.project.claims.filter(paper=paper).exists() or actor.project.reproplans.filter(paper=paper).exists():
            message = _("{id} cannot be removed, because a claim or a plan rests on it.", id=paper.public_id)
            raise Conflict("paper_in_use", message)
        for document in paper.documents.exclude(kind=Document.Kind.ABSTRACT):
            _erase(actor, document)
        Paper.objects.filter(pk=paper.pk).update(removed_by=actor.name, due_at=None)
        PaperName.objects.filter(paper=paper).delete()
        events_append(actor, Change("paper.removed", paper.public_id))


def texts_to_read(paper: Paper, document_id: str = "") -> list[DocumentText]:
    """The one named, or else all, the best first."""
    texts = pinned_texts([paper.pk])[paper.pk]
    if document_id:
        named = Document.named(paper.project, document_id)
        texts = [text for text in texts if text.document_id == named.pk]
    if not texts:
        message = _("The project holds no such text of {id}.", id=paper.public_id)
        raise Missing("no_text", message, _("Fetch the paper, or upload its PDF."))
    return texts


def _pdf_named(actor: Actor, document: Document) -> Document:
    """Read again under the lock."""
    document = Document.named(actor.project, document.public_id)
    if document.kind == Document.Kind.ABSTRACT:
        raise Refusal("no_file", _("{id} is an abstract, and has no PDF.", id=document.public_id))
    return document


def _pin(
    actor: Actor, paper: Paper, data: bytes, extracted: ExtractedText, kind: str, origin: Json, doubt: str
) -> Document:
    if paper.evidence_level == Paper.Level.METADATA_ONLY:
        raise Conflict(
            "metadata_only",
            _("The title, authors or year of {id} is unknown, so it cannot hold a PDF.", id=paper.public_id),
            _("Take the paper in again, with its identifier or with all three."),
        )
    sha256, pages = extracted.sha256, extracted.text.pages
    if pinned := paper.documents.filter(sha256=sha256).first():
        return pinned
    manifest = origin | {
        "sha256": sha256,
        "bytes": len(data),
        "pages": len(pages),
        "pages_without_text": [number for number, page in enumerate(pages, 1) if not page.strip()],
        "pinned_at": datetime.now(UTC).isoformat(timespec="seconds"),
        "extractor": f"research-registry@{VERSION}",
    }
    document = Document.objects.create(
        project=actor.project,
        paper=paper,
        kind=kind,
        sha256=sha256,
        file=ContentFile(data, f"{actor.project.pk}-{paper.pk}-{sha256}.pdf"),
        pages=pages,
        labels=extracted.text.labels,
        manifest=manifest,
        doubt=doubt,
        created_by=actor.name,
    )
    document_changed(actor, document, "document.pinned")
    _assess_again(actor, document)
    return document


def _confirm(actor: Actor, document: Document, by: str) -> None:
    if not document.trusted:
        _change(actor, document, "document.confirmed", confirmed_by=by, rejected_by="")


def _erase(actor: Actor, document: Document) -> None:
    removed_by = f"{actor.name}, {datetime.now(UTC).isoformat()}"
    _change(actor, document, "document.removed", removed_by=removed_by, pages=[])
    StoredFile.objects.filter(name=document.file.name).update(content=b"")
    text_forget(document.sha256)


def _change(actor: Actor, document: Document, event: str, **fields: object) -> None:
    """A gate that passed may have leant on the text, so taking trust away makes it stale."""
    for name, value in fields.items():
        setattr(document, name, value)
    document.save(update_fields=list(fields))
    document_changed(actor, document, event, outdates_gates=event != "document.confirmed")
    _assess_again(actor, document)


def _assess_again(actor: Actor, document: Document) -> None:
    """A claim that was never checked waits for `claim_check`, which first renews a stale reference."""
    claims_assess(actor, actor.project.claims.filter(paper=document.paper_id).exclude(reason="not_checked"))
