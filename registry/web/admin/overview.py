"""The first page: which manuscripts can go out, what blocks each, and what waits for the viewer."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Max
from django.http import HttpRequest, HttpResponse

from ledger.models import Claim, Gate, Manuscript, Notification
from ledger.services.actors import REVIEWERS, Actor
from registry.web.admin.access import actors, usual_actor
from registry.web.admin.pages import page, paged
from registry.web.admin.standing import (
    FOR_A_PERSON,
    by_status,
    latest_gates,
    live_claim_counts,
    reference_counts,
    standing_of,
    tasks_in,
)

PROJECTS_ON_A_PAGE = 10


def overview(request: HttpRequest) -> HttpResponse:
    actor = usual_actor(request)
    mine = {actor.project.pk: actor} if actor and request.GET.get("project") else actors(request)
    manuscripts = Manuscript.objects.filter(project__in=list(mine))
    handed_in = dict(manuscripts.values_list("project").annotate(Max("handed_in_at")))
    by_activity = sorted(mine, key=lambda pk: handed_in.get(pk) or mine[pk].project.created_at, reverse=True)
    shown = paged(request, by_activity, PROJECTS_ON_A_PAGE)
    return page(request, actor, "overview", cards=_cards({pk: mine[pk] for pk in shown}), page=shown)


def _cards(mine: dict[int, Actor]) -> list[dict[str, Any]]:
    gates = list(latest_gates(mine))
    claims = live_claim_counts(list(mine))
    members = [actor.member for actor in mine.values()]
    unread = Notification.objects.filter(project__in=list(mine)).exclude(read_by__in=members)
    news = defaultdict(list)
    for notification in unread.only("project", "kind", "title").order_by("-pk"):
        news[notification.project_id].append(notification)
    tasks = Counter((task.gate.project_id, task.kind) for task in tasks_in(gates, mine))
    rows = _manuscripts(list(mine), gates)
    cards = []
    for pk, actor in mine.items():
        statuses = by_status(claims[pk])
        waiting = {
            "judge": sum(count for (_, reason), count in claims[pk].items() if reason in FOR_A_PERSON),
            "retire": statuses[Claim.Status.CONTRADICTED] if actor.may(REVIEWERS) else 0,
            **{kind: tasks[pk, kind] for kind in ("sentence", "reference", "web", "sign")},
        }
        cards.append(
            {
                "project": actor.project,
                "manuscripts": rows[pk],
                "claims": +statuses,
                "waiting": waiting if any(waiting.values()) else None,
                "news": news[pk],
            }
        )
    return cards


def _manuscripts(projects: list[int], gates: list[Gate]) -> defaultdict[int, list[dict[str, Any]]]:
    manuscripts = Manuscript.objects.filter(project__in=projects).select_related("latest").defer("latest__sentences")
    listed = list(manuscripts.order_by("-handed_in_at"))
    references = reference_counts(manuscript.latest_id for manuscript in listed)
    last = {gate.version.manuscript_id: gate for gate in gates if gate.version}
    rows = defaultdict(list)
    for manuscript in listed:
        gate = last.get(manuscript.pk)
        rows[manuscript.project_id].append(
            {
                "manuscript": manuscript,
                "gate": gate,
                "standing": standing_of(gate),
                "blockers": Counter(row["code"] for row in gate.report["blockers"]).most_common() if gate else [],
                "references": references[manuscript.latest_id or 0],
            }
        )
    return rows
