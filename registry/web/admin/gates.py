"""A gate's report, and what a person adds to it: waivers, a signature and the stage."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST

from ledger.models import Citation, Gate, Manuscript, Waiver
from ledger.services.actors import Actor
from ledger.services.gates import gate_sign, waiver_withdraw, waivers_grant, with_signatures
from registry.web.admin.access import actor_in, own_row
from registry.web.admin.jobs import call, perform
from registry.web.admin.labels import label
from registry.web.admin.pages import address_of, done, onward, page, paged, posted
from registry.web.admin.standing import standing_of, tasks_in
from registry_common.errors import Refusal


def report_view(request: HttpRequest, actor: Actor, gate: Gate | None) -> dict[str, Any]:
    """Each blocker comes with the cited entry that it is about, and the queue's item that settles it, if any."""
    if gate is None:
        return {"standing": standing_of(gate)}
    shown = paged(request, gate.report["blockers"])
    entries = Citation.objects.filter(version=gate.version_id or 0, key__in=[row["key"] for row in shown])
    cited = {row.key: row for row in entries.only("key")}
    tasks = {row["waivable"]: task for task in tasks_in([gate], {gate.project_id: actor}) for row in task.blockers}
    blockers = [row | {"citation": cited.get(row["key"]), "task": tasks.get(row["waivable"])} for row in shown]
    return {"gate": gate, "standing": standing_of(gate), "blockers": blockers, "page": shown}


def gate_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, gate = own_row(request, with_signatures(Gate.objects), pk)
    manuscript = gate.version and gate.version.manuscript
    return page(request, actor, "gate", manuscript=manuscript, **report_view(request, actor, gate))


@require_POST
def run(request: HttpRequest, slug: str) -> HttpResponse:
    """With the network off, it judges what the ledger already holds."""
    actor = actor_in(request, slug)
    tool = "submission_recheck" if actor.project.network else "gate_check"
    return perform(actor, tool, then=onward(request, ""), manuscript=posted(request, "manuscript"))


@require_POST
def sign(request: HttpRequest, pk: int) -> HttpResponse:
    actor, gate = own_row(request, Gate.objects, pk)
    gate_sign(actor, gate)
    return done(request, _("You have signed %(gate)s.") % {"gate": gate.public_id}, address_of(gate))


@require_POST
def stage(request: HttpRequest, slug: str) -> HttpResponse:
    actor = actor_in(request, slug)
    moved = call(actor, "gate_check", **{name: posted(request, name) for name in ("manuscript", "stage", "reason")})
    return done(request, _("The stage is now: %(stage)s.") % {"stage": label(moved["stage"])}, "admin:index")


@require_POST
def waive(request: HttpRequest, pk: int) -> HttpResponse:
    actor, manuscript = own_row(request, Manuscript.objects, pk)
    count = len(waivers_grant(actor, manuscript, request.POST.getlist("subject"), posted(request, "reason")))
    if not count:
        raise Refusal("nothing_chosen", _("Tick at least one entry."))
    told = ngettext("%(count)d blocker is waived.", "%(count)d blockers are waived.", count) % {"count": count}
    return done(request, told, address_of(manuscript))


def waiver_page(request: HttpRequest, pk: int) -> HttpResponse:
    actor, waiver = own_row(request, Waiver.objects, pk)
    return page(request, actor, "waiver", waiver=waiver)


@require_POST
def withdraw(request: HttpRequest, pk: int) -> HttpResponse:
    actor, waiver = own_row(request, Waiver.objects, pk)
    waiver_withdraw(actor, waiver)
    return done(request, _("The waiver is withdrawn."), address_of(waiver))
