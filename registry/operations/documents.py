"""Fetching and uploading the PDFs of papers, and what a person can do with one."""

import binascii
from base64 import b64decode
from typing import Any, Self

from pydantic import Field

from ledger.models import Document, Paper
from ledger.services import documents
from ledger.services.downloads import FetchedPdf, pdf_download
from ledger.services.papers import paper_ingest
from registry.links import document_address, document_link
from registry.operations.academic_graph import described
from registry.operations.base import Call, Input, Output, operation
from registry.operations.hits import PaperFull
from registry_common.errors import Refusal
from retrieval.fulltext.pdfs import ExtractedText, text_of
from retrieval.matching.identifiers import split_arxiv
from retrieval.records import Json
from retrieval.search.resolving import Identifier, Resolved, resolve


class DocumentRow(Output):
    document_id: str
    paper_id: str
    evidence_level: str
    sha256: str
    bytes: int
    pages: int
    pages_without_text: list[int]
    trusted: bool = Field(description="Whether a quotation from it can verify a claim.")
    doubt: str
    rejected: bool
    licence: str = Field(description="Of a fetched PDF, where its archive says.")
    link: str = Field(description="Where a person confirms it.")
    source: str = Field(description="Where a member's token downloads the PDF.")
    manifest_path: str = Field(description="Where a member's token downloads its manifest.")

    @classmethod
    def of(cls, document: Document, **more: Any) -> Self:
        return cls(
            document_id=document.public_id,
            paper_id=document.paper.public_id,
            evidence_level=document.paper.evidence_level,
            **{name: document.manifest[name] for name in ("sha256", "bytes", "pages", "pages_without_text")},
            trusted=document.trusted,
            doubt="" if document.trusted else document.doubt,
            rejected=bool(document.rejected_by),
            licence=document.manifest.get("licence", ""),
            link=document_link(document.pk),
            source=document_address(document),
            manifest_path=f"{document_address(document)}/manifest",
            **more,
        )

    def as_text(self) -> str:
        lines = [f"Pinned {self.document_id} for {self.paper_id}: {self.pages} pages, SHA-256 {self.sha256}."]
        if self.pages_without_text:
            lines.append(f"{len(self.pages_without_text)} of its pages have no text.")
        if self.rejected:
            lines.append("A member has found that this PDF is not the paper, so nothing reads it.")
        elif not self.trusted:
            lines.append(f"{self.doubt} It verifies nothing until a member confirms it: {self.link}")
        return "\n".join(lines)


class FetchInput(Input):
    identifier: str = Field(
        min_length=1, max_length=500, description="An arXiv id, a DOI, a link to either, or a work_id."
    )
    expected_title: str = Field("", max_length=500, description="Nothing is fetched if the paper's title is another.")


class Fetched(DocumentRow):
    paper: PaperFull
    arxiv_version: int | None
    url: str
    fetched_at: str
    identity_validation: str
    reader_next: Json

    def as_text(self) -> str:
        return f"{self.paper.title} ({self.url})\n{super().as_text()}\nRead it with paper_passages."


def download(call: Call, args: FetchInput) -> tuple[FetchedPdf, Resolved]:
    call.actor.require_network()
    found = pdf_download(call.project, args.identifier, args.expected_title, call.progress)
    doi = found.reference.doi
    return found, resolve(Identifier("doi", doi) if doi else Identifier("arxiv", found.record.source_id))


@operation(ask=download, writes=True)
def academic_fetch(call: Call, args: FetchInput, answer: tuple[FetchedPdf, Resolved]) -> Fetched:
    """Download a paper's PDF from arXiv (by default its latest version), PubMed Central or the ACL Anthology, and
    pin it by SHA-256. The paper is taken into the project, so paper_passages can read it and claims can quote it.
    """
    found, resolved = answer
    paper, _created = paper_ingest(call.actor, found.reference, found.answer)
    document = documents.document_fetch(call.actor, paper, found.pdf, found.extracted)
    checked = "doi" if found.reference.doi else "arxiv_id"
    return Fetched.of(
        document,
        paper=described(resolved, args.identifier, document.paper),
        arxiv_version=split_arxiv(found.pdf.source_id)[1],
        url=found.pdf.url,
        fetched_at=document.manifest["pinned_at"],
        identity_validation=f"{checked}_and_expected_title" if args.expected_title.strip() else checked,
        reader_next={"tool": "paper_passages", "arguments": {"paper_id": document.paper.public_id}},
    )


class UploadInput(Input):
    paper_id: str
    base64: str = Field(description="The PDF.")
    name: str = Field("", max_length=255, description="The file's name, for the manifest.")


def read_upload(call: Call, args: UploadInput) -> tuple[Paper, bytes, ExtractedText]:
    paper = Paper.named(call.project, args.paper_id)
    try:
        data = b64decode(args.base64.encode(), validate=True)
    except binascii.Error:
        raise Refusal("invalid_arguments", "base64: it is not base64.") from None
    return paper, data, text_of(data)


@operation(ask=read_upload, writes=True, listed=False)
def document_upload(call: Call, args: UploadInput, read: tuple[Paper, bytes, ExtractedText]) -> DocumentRow:
    """Pin a PDF of a held paper, for this project alone."""
    return DocumentRow.of(documents.document_upload(call.actor, *read, name=args.name))


class DocumentInput(Input):
    document_id: str


@operation(writes=True, listed=False)
def document_confirm(call: Call, args: DocumentInput) -> DocumentRow:
    """Confirm that an uploaded PDF is the paper. Only a person can."""
    return DocumentRow.of(documents.document_confirm(call.actor, Document.named(call.project, args.document_id)))


@operation(writes=True, listed=False)
def document_unconfirm(call: Call, args: DocumentInput) -> DocumentRow:
    """Put a trusted PDF in doubt, and check its claims again. Only a person can."""
    return DocumentRow.of(documents.document_unconfirm(call.actor, Document.named(call.project, args.document_id)))


@operation(writes=True, listed=False)
def document_reject(call: Call, args: DocumentInput) -> DocumentRow:
    """Say that a PDF is not the paper, and check its claims again. Only a person can."""
    return DocumentRow.of(documents.document_reject(call.actor, Document.named(call.project, args.document_id)))


class Removed(Output):
    paper_id: str


@operation(writes=True, listed=False)
def document_remove(call: Call, args: DocumentInput) -> Removed:
    """Erase a PDF and its text, and check its claims again. Only a person can."""
    document = Document.named(call.project, args.document_id)
    documents.document_remove(call.actor, document)
    return Removed(paper_id=Paper.id_for(document.paper_id))


class PaperInput(Input):
    paper_id: str


@operation(writes=True, listed=False)
def paper_remove(call: Call, args: PaperInput) -> Removed:
    """Remove a paper that was taken in by mistake, and on which no claim rests. Only a person can."""
    paper = Paper.named(call.project, args.paper_id)
    documents.paper_remove(call.actor, paper)
    return Removed(paper_id=paper.public_id)
