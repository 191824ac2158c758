"""A manuscript's page: its text with the evidence beside it, its report, its references and its versions."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ledger.models import Claim, Manuscript, ManuscriptVersion
from ledger.services.actors import Actor
from ledger.services.audit_records import version_audit
from registry.reports.manuscript_view import render_view
from registry.web.admin.access import own_row
from registry.web.admin.card_actions import CardActions
from registry.web.admin.gates import report_view
from registry.web.admin.jobs import call, perform
from registry.web.admin.pages import address_of, done, onward, page, paged, posted
from registry.web.admin.references import reference_row
from registry.web.admin.standing import Standing, standing_of, state_now
from retrieval.records import Json

SEVERITIES = ("error", "warning", None)


def manuscript_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects.select_related("project", "latest"), pk)
    version, standing, tab = manuscript.latest, standing_of(manuscript), request.GET.get("tab")
    assert version
    shown: dict[str, Any]
    if tab == "report":
        shown = report_view(request, standing)
    elif tab == "references":
        shown = {"page": paged(request, _references(version))}
    elif tab == "versions":
        versions = manuscript.versions.defer("sentences", "tables", "problems").order_by("-number")
        shown = {"page": paged(request, versions)}
    else:
        tab, shown = "text", {"view": _view(request, actor, manuscript, standing)}
    context = {"manuscript": manuscript, "version": version, "standing": standing, "tab": tab}
    return page(request, actor, "manuscript", **context | shown)


def _view(request: HttpRequest, actor: Actor, manuscript: Manuscript, standing: Standing) -> str:
    version = manuscript.latest
    assert version
    earlier = manuscript.versions.filter(number=version.number - 1).first()
    return render_view(
        version_audit(version),
        report=standing.report,
        claims=_verified_claims(manuscript),
        earlier=version_audit(earlier) if earlier else None,
        actions=CardActions(request, actor, manuscript, standing.blockers),
    )


def _verified_claims(manuscript: Manuscript) -> list[Json]:
    state, claims = state_now(manuscript), []
    covered = [(unit, claim) for unit in state.units for claim in state.verified_on(unit)]
    anchors = dict(Claim.objects.filter(pk__in=[claim.id[1:] for _unit, claim in covered]).values_list("pk", "anchor"))
    for unit, claim in covered:
        sentence_index, table, row = unit.place
        place = {"file": unit.file, "line": unit.line, "sentence_index": sentence_index, "table": table, "row": row}
        stated = {"claim_id": claim.id, "statement": claim.statement, "basis": claim.basis, "metric": claim.metric}
        claims.append(place | stated | {"anchor": anchors[int(claim.id[1:])]})
    return claims


def _references(version: ManuscriptVersion) -> list[Json]:
    rows = [reference_row(row) | {"address": address_of(row)} for row in version.citations.order_by("pk")]
    return sorted(rows, key=lambda row: SEVERITIES.index(row["severity"]))


@require_POST
def take_in(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    then = onward(request, f"{reverse('admin:ledger_paper_changelist')}?project={actor.project.slug}")
    keys = request.POST.getlist("key")
    return perform(request, actor, "submission_take_in", then=then, manuscript=manuscript.name, keys=keys)


@require_POST
def rename(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    call(actor, "manuscript_rename", manuscript=manuscript.name, name=posted(request, "name"))
    return done(request, _("The manuscript is renamed."), address_of(manuscript))


@require_POST
def archive(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    archived = "restore" not in request.POST
    call(actor, "manuscript_archive", manuscript=manuscript.name, archived=archived)
    told = _("The manuscript is archived.") if archived else _("The manuscript is in use again.")
    return done(request, told, address_of(manuscript))
