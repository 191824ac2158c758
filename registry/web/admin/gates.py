"""A gate's report, running the gate, and what follows a pass: the signature and the submission."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from ledger.models import Gate
from ledger.services.gates import with_signatures
from registry.reports.manuscript_view import settled_in
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.pages import address_of, done, onward, page, paged, posted
from registry.web.admin.standing import Standing, reference_counts, standing_of, stored_report
from retrieval.records import Json


def report_view(request: HttpRequest, standing: Standing, report: Json | None = None) -> dict[str, Any]:
    """By default the report on the evidence as it now stands."""
    report = report or standing.report
    errors_first = sorted(report["blockers"], key=lambda blocker: blocker["severity"] != "error")
    version = standing.manuscript.latest_id if standing.manuscript else None
    return {
        "manuscript": standing.manuscript,
        "standing": standing,
        "report": report,
        "page": paged(request, errors_first),
        "settled": settled_in(report),
        "references": dict(reference_counts([version])[version or 0]),
    }


def gate_page(request: HttpRequest, pk: int) -> HttpResponse:
    """Only a manuscript's last gate says where it stands. An earlier one is a record."""
    actor, gate = own_row(request, with_signatures(Gate.objects), pk)
    standing = standing_of(gate.version.manuscript) if gate.version else Standing(None, gate)
    view = report_view(request, standing, stored_report(gate))
    is_last = standing.gate == gate
    if not (is_last and standing.is_current):
        view["references"] = gate.report["references"]
    return page(request, actor, "gate", gate=gate, is_current=is_last and standing.is_current, **view)


@require_POST
def run(request: HttpRequest, slug: str) -> HttpResponse:
    actor, manuscript = actor_in(request, slug), posted(request, "manuscript")
    return perform(request, actor, "gate_check", then=onward(request, ""), manuscript=manuscript)


@require_POST
def sign(request: HttpRequest, pk: int) -> HttpResponse:
    actor, gate = own_row(request, Gate.objects, pk)
    call(actor, "gate_sign", gate_id=gate.public_id)
    return done(request, _("You have signed %(gate)s.") % {"gate": gate.public_id}, address_of(gate))


@require_POST
def submit(request: HttpRequest, pk: int) -> HttpResponse:
    """It names the gate that the person saw, so an old tab cannot submit a version that has come since."""
    actor, gate = own_row(request, Gate.objects, pk)
    call(actor, "manuscript_submit", gate_id=gate.public_id)
    return done(request, _("It is marked as submitted."), address_of(gate))


@require_POST
def stage(request: HttpRequest, slug: str) -> HttpResponse:
    actor, move = actor_in(request, slug), {name: posted(request, name) for name in ("stage", "reason")}
    return perform(request, actor, "gate_check", then=onward(request, "/admin/"), **move)
