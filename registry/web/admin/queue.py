"""The review queue: the exceptions that only a person can settle, one at a time."""

import re
from typing import Any

from django.db.models import Q
from django.http import HttpRequest, HttpResponse

from ledger.models import Claim, Gate
from ledger.services.actors import REVIEWERS, Actor
from registry.web.admin.access import actor_in
from registry.web.admin.claims import claim_view
from registry.web.admin.drafts import sentence_view
from registry.web.admin.pages import page
from registry.web.admin.references import reference_view
from registry.web.admin.standing import FOR_A_PERSON, Task, latest_gates, standing_of, tasks_in


def queue(request: HttpRequest, slug: str) -> HttpResponse:
    """`?at=` names an item. If somebody has settled it meanwhile, the first is shown."""
    actor = actor_in(request, slug)
    gates = list(latest_gates([actor.project.pk]))
    tasks = {task.name: task for task in tasks_in(gates, {actor.project.pk: actor})}
    names = [*_claims_waiting(actor, request.GET.get("at", "")), *tasks]
    if not names:
        return page(request, actor, "queue_empty", rows=_standings(actor, gates))
    place = names.index(request.GET["at"]) if request.GET.get("at") in names else 0
    name = names[place]
    item = _task_view(actor, tasks[name]) if name in tasks else claim_view(Claim.named(actor.project, name))
    here, before, after = (f"{request.path}?at={names[(place + step) % len(names)]}" for step in (0, -1, 1))
    kind = tasks[name].kind if name in tasks else "claim"
    around = {"place": place + 1, "count": len(names), "here": here, "before": before, "after": after}
    return page(request, actor, "queue", kind=kind, queue=around, **item)


def _claims_waiting(actor: Actor, asked_for: str) -> list[str]:
    """A claim that is asked for is shown whatever it lacks, so that whoever has just added it learns that it failed."""
    wanted = Q(status=Claim.Status.UNVERIFIED, reason__in=FOR_A_PERSON)
    if actor.may(REVIEWERS):
        wanted |= Q(status=Claim.Status.CONTRADICTED)
    if re.fullmatch("C[0-9]{1,18}", asked_for):
        wanted |= Q(status=Claim.Status.UNVERIFIED, pk=asked_for[1:])
    unsettled = (Claim.Status.UNVERIFIED, Claim.Status.CONTRADICTED)  # lets the index skip the verified
    claims = Claim.objects.filter(wanted, project=actor.project, status__in=unsettled).live()
    return [Claim.id_for(pk) for pk in sorted(claims.values_list("pk", flat=True))]


def _task_view(actor: Actor, task: Task) -> dict[str, Any]:
    gate, version = task.gate, task.gate.version
    shown: dict[str, Any] = {"gate": gate, "manuscript": version and version.manuscript}
    if task.kind == "sign" or version is None:
        return shown | {"standing": standing_of(gate)}
    [blocker, *_] = task.blockers
    if task.kind == "sentence":
        place = (blocker["sentence"], blocker["file"], blocker["line"])
        number = [(each["text"], each["file"], each["line"]) for each in version.sentences].index(place)
        return shown | sentence_view(actor, version, number) | {"blocker": blocker}
    cited = {row.key: row for row in version.citations.filter(key__in=[each["key"] for each in task.blockers])}
    if task.kind == "web":
        return shown | {"pages": [(each, cited[each["key"]].reference) for each in task.blockers]}
    return shown | reference_view(cited[blocker["key"]]) | {"blocker": blocker}


def _standings(actor: Actor, gates: list[Gate]) -> list[dict[str, Any]]:
    last = {gate.version.manuscript_id: gate for gate in gates if gate.version}
    return [
        {"manuscript": manuscript, "standing": standing_of(last.get(manuscript.pk))}
        for manuscript in actor.project.manuscripts.order_by("-handed_in_at")
    ]
