"""A reference beside the record that it was judged against."""

from typing import Any

from django.http import HttpRequest, HttpResponse

from ledger.models import CheckedReference, Citation
from registry.web.admin.access import held
from registry.web.admin.pages import page
from retrieval.records import Record, Reference

FIELDS = ("title", "authors", "year", "venue", "doi", "arxiv", "pmid", "isbn", "url", "note")


def _stated(item: Reference | Record | None, name: str) -> str:
    value = getattr(item, name, "")
    return "; ".join(value) if isinstance(value, tuple) else str(value or "")


def reference_view(row: CheckedReference) -> dict[str, Any]:
    reference, finding = row.reference, row.finding
    compared = {each.name: each for each in (*finding.agreed, *finding.fields)}
    fields = []
    for name in FIELDS:
        pair = compared.get(name)
        cited = pair.cited if pair else _stated(reference, name)
        record = pair.record if pair else _stated(finding.record, name)
        if cited or (record and name != "url"):
            differs, source = pair in finding.fields, pair.source if pair else ""
            fields.append({"name": name, "cited": cited, "record": record, "differs": differs, "source": source})
    return {"checked": row, "reference": reference, "finding": finding, "fields": fields}


def citation_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, citation = held(request, Citation.objects.select_related("version__manuscript"), pk)
    version = citation.version
    citing = [sentence for sentence in version.sentences if citation.key in sentence["keys"]]
    return page(request, actor, "citation", version=version, citing=citing, **reference_view(citation))
