"""The review queue: what only a person can settle, one item at a time."""

import re
from typing import Any
from urllib.parse import urlencode

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse

from ledger.models import Claim, Manuscript
from ledger.services.actors import Actor
from ledger.services.audit_records import version_audit
from registry.reports.manuscript_view import render_excerpt
from registry.web.admin.access import actor_in
from registry.web.admin.card_actions import CardActions
from registry.web.admin.claims import claim_view, coverage_view
from registry.web.admin.drafts import drafts_on
from registry.web.admin.gates import report_view
from registry.web.admin.pages import page
from registry.web.admin.references import reference_view
from registry.web.admin.standing import Standing, standings_in
from registry.web.admin.tasks import Task, claims_waiting, settled_together, tasks_in
from retrieval.verify.coverage import is_on_the_web


def queue(request: HttpRequest, slug: str) -> HttpResponse:
    """`?manuscript=` keeps to one manuscript. `?at=` names an item; if that has been settled, the first is shown."""
    actor, asked_for = actor_in(request, slug), request.GET.get("at", "")
    manuscript = _manuscript_asked_for(request, actor)
    standings = standings_in([actor.project.pk], manuscript)
    claims = _claim_tasks(actor, standings[0] if manuscript else None)
    tasks = sorted([*claims, *tasks_in(standings, {actor.project.pk: actor})], key=lambda task: task.rank)
    if not tasks:
        return page(request, actor, "queue_empty", standings=[row for row in standings if row.manuscript])

    names = [task.name for task in tasks]
    place = names.index(asked_for) if asked_for in names else 0

    def address(step: int) -> str:
        query = {"manuscript": manuscript.pk} if manuscript else {}
        return f"{request.path}?{urlencode(query | {'at': names[(place + step) % len(names)]})}"

    task, here, after = tasks[place], address(0), address(1)
    around = {"place": place + 1, "count": len(names), "before": address(-1)}
    item = _item_view(request, actor, task, here, after)
    return page(request, actor, "queue", kind=task.kind, queue=around, here=here, after=after, **item)


def _manuscript_asked_for(request: HttpRequest, actor: Actor) -> Manuscript | None:
    if not (number := request.GET.get("manuscript", "")):
        return None
    if re.fullmatch("[0-9]{1,18}", number) and (found := actor.project.manuscripts.filter(pk=number).first()):
        return found
    raise Http404


def _claim_tasks(actor: Actor, only: Standing | None) -> list[Task]:
    claims = claims_waiting({actor.project.pk: actor})
    if only:
        blocking = [row["claim_id"][1:] for row in only.blockers if row["claim_id"]]
        claims = claims.filter(Q(manuscript=only.manuscript) | Q(pk__in=blocking))
    return [Task("claim", Claim.id_for(number)) for number in sorted(claims.values_list("pk", flat=True))]


def _item_view(request: HttpRequest, actor: Actor, task: Task, here: str, after: str) -> dict[str, Any]:
    if task.standing is None:
        claim = Claim.named(actor.project, task.name)
        return claim_view(claim) | coverage_view(claim) | {"manuscript": claim.manuscript}
    if task.kind == "sign":
        return report_view(request, task.standing)
    manuscript, [blocker, *_] = task.standing.manuscript, task.blockers
    assert manuscript and manuscript.latest
    shown = {"manuscript": manuscript, "blocker": blocker, "standing": task.standing}
    if task.kind in ("doubt", "conflict", "untraced"):
        actions = CardActions(request, actor, manuscript, task.standing.blockers, here=here, after=after)
        return shown | {"excerpt": render_excerpt(version_audit(manuscript.latest), blocker, actions)}
    if task.kind == "draft":
        together = settled_together(blocker, task.standing.blockers)
        return shown | {"drafts": drafts_on(manuscript, [blocker]), "together": together}
    if blocker["claim_id"]:
        return shown | claim_view(Claim.named(actor.project, blocker["claim_id"]))
    entries = manuscript.latest.citations.filter(key__in=[row["key"] for row in task.blockers])
    cited = {entry.key: entry for entry in entries}
    if task.kind == "reference":
        return shown | reference_view(cited[blocker["key"]])
    if task.kind == "other":
        return shown
    rows = [(row, cited[row["key"]], is_on_the_web(cited[row["key"]].reference)) for row in task.blockers]
    return shown | {"entries": rows}
