"""A reference beside the record that it was judged against."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from ledger.models import CheckedReference, Citation
from registry.operations.references import ReferenceRow
from registry.web.admin.access import own_row
from registry.web.admin.pages import page
from retrieval.records import Json


def reference_row(row: CheckedReference) -> Json:
    return ReferenceRow.of(row.reference, row.finding).model_dump(mode="json")


def reference_view(row: CheckedReference) -> dict[str, Any]:
    return {"checked": row, "reference": reference_row(row)}


def citation_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, citation = own_row(request, Citation.objects.select_related("version__manuscript"), pk)
    version = citation.version
    citing = [sentence for sentence in version.sentences if citation.key in sentence["keys"]]
    return page(request, actor, "citation", version=version, citing=citing, **reference_view(citation))
