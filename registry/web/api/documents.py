"""PDFs in and out, as bytes."""

from base64 import b64encode

from django.http import HttpRequest, HttpResponse
from ninja import Router

from ledger.models import Document, Paper
from ledger.services.documents import document_download
from registry.operations.catalogue import operation_named
from registry.operations.documents import DocumentRow
from registry.web.api.calls import ERRORS, Accepted, actor_in, call_reply, json_reply
from retrieval.formats.pdf import MAX_PDF_BYTES, check_pdf
from retrieval.records import Json

router = Router(tags=["documents"])
PDF = {"application/pdf": {"schema": {"type": "string", "format": "binary"}}}


@router.put(
    "/projects/{slug}/papers/{paper_id}/document",
    response={200: DocumentRow, 202: Accepted, **ERRORS},
    summary="Upload a paper's PDF",
    openapi_extra={"requestBody": {"required": True, "content": PDF}},
)
def upload_document(request: HttpRequest, slug: str, paper_id: str) -> HttpResponse:
    actor = actor_in(request, slug)
    data = request.read(MAX_PDF_BYTES + 1)
    paper = Paper.named(actor.project, paper_id)
    check_pdf(data)
    arguments = {"paper_id": paper.public_id, "base64": b64encode(data).decode()}
    return call_reply(request, actor, operation_named("document_upload"), arguments)


@router.get(
    "/projects/{slug}/documents/{document_id}",
    response={200: None, **ERRORS},
    summary="Download a pinned PDF",
    openapi_extra={"responses": {200: {"description": "The PDF", "content": PDF}}},
)
def download_document(request: HttpRequest, slug: str, document_id: str) -> HttpResponse:
    document = Document.named(actor_in(request, slug).project, document_id)
    headers = {"Content-Disposition": f'attachment; filename="{document.public_id}.pdf"', "Cache-Control": "private"}
    return HttpResponse(document_download(document), content_type="application/pdf", headers=headers)


@router.get(
    "/projects/{slug}/documents/{document_id}/manifest",
    response={200: Json, **ERRORS},
    summary="Where a pinned text came from",
)
def get_manifest(request: HttpRequest, slug: str, document_id: str) -> HttpResponse:
    return json_reply(Document.named(actor_in(request, slug).project, document_id).manifest)
