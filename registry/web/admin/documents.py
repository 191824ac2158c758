"""A paper's pinned texts: adding a PDF, looking at its pages, and confirming that it is the paper."""

from base64 import b64encode

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.cache import cache_control
from django.views.decorators.http import require_POST

from ledger.models import Claim, Document, Paper
from ledger.services.documents import document_bytes, document_download
from registry.operations.papers import PaperRow
from registry.web.admin.access import own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.pages import address_of, done, onward, page, paged
from registry_common.errors import Refusal
from retrieval.extraction import render_page
from retrieval.formats.pdf import MAX_PDF_BYTES, check_pdf

WITHOUT_TEXT = Document.objects.defer("pages", "labels")


def document_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, document = own_row(request, Document.objects.select_related("paper"), pk)
    shown = paged(request, document.pages, size=1)
    return page(request, actor, "document", document=document, page=shown, known=PaperRow.of(document.paper))


@cache_control(private=True, max_age=3600)  # a document never changes, and drawing a page takes a process
def picture(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    """With `?claim=`, that claim's passage is marked."""
    actor, document = own_row(request, WITHOUT_TEXT, pk)
    anchor = Claim.named(actor.project, request.GET["claim"]).anchor if "claim" in request.GET else {}
    return HttpResponse(
        render_page(document_bytes(document), number, anchor.get("passage", "")), content_type="image/png"
    )


def pdf(request: HttpRequest, pk: int) -> HttpResponse:
    _actor, document = own_row(request, WITHOUT_TEXT, pk)
    named = {"Content-Disposition": f'attachment; filename="{document.public_id}.pdf"'}
    return HttpResponse(document_download(document), content_type="application/pdf", headers=named)


@require_POST
def upload(request: HttpRequest, pk: int) -> HttpResponse:
    actor, paper = own_row(request, Paper.objects, pk)
    files = request.FILES.getlist("file")
    if not files:
        raise Refusal("files_required", _("Choose at least one file."))
    data = files[0].read(MAX_PDF_BYTES + 1)
    check_pdf(data)
    arguments = {"paper_id": paper.public_id, "name": files[0].name, "base64": b64encode(data).decode()}
    return perform(request, actor, "document_upload", then=onward(request, address_of(paper)), **arguments)


@require_POST
def fetch(request: HttpRequest, pk: int) -> HttpResponse:
    actor, paper = own_row(request, Paper.objects, pk)
    identifier = f"arXiv:{PaperRow.of(paper).arxiv}"
    return perform(request, actor, "academic_fetch", then=onward(request, ""), identifier=identifier)


@require_POST
def confirm(request: HttpRequest, pk: int) -> HttpResponse:
    actor, document = own_row(request, WITHOUT_TEXT, pk)
    call(actor, "document_confirm", document_id=document.public_id)
    return done(request, _("You have confirmed that this PDF is the paper."), address_of(document))


@require_POST
def reject(request: HttpRequest, pk: int) -> HttpResponse:
    actor, document = own_row(request, WITHOUT_TEXT, pk)
    call(actor, "document_reject", document_id=document.public_id)
    return done(request, _("This PDF is set aside, and its claims are checked again."), address_of(document))


@require_POST
def unconfirm(request: HttpRequest, pk: int) -> HttpResponse:
    actor, document = own_row(request, WITHOUT_TEXT, pk)
    call(actor, "document_unconfirm", document_id=document.public_id)
    return done(request, _("The confirmation is taken back, and its claims are checked again."), address_of(document))


@require_POST
def remove(request: HttpRequest, pk: int) -> HttpResponse:
    actor, document = own_row(request, WITHOUT_TEXT.select_related("paper"), pk)
    call(actor, "document_remove", document_id=document.public_id)
    return done(request, _("The PDF is removed, and its claims are checked again."), address_of(document.paper))
