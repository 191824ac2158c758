"""The first page: which manuscripts can go out, what blocks each, and what waits for the viewer."""

from collections import Counter, defaultdict
from typing import Any

from django.db.models import Count, Max
from django.http import HttpRequest, HttpResponse

from ledger.models import Manuscript, Notification
from ledger.services.actors import Actor
from registry.web.admin.access import actors, usual_actor
from registry.web.admin.pages import page, paged
from registry.web.admin.standing import Standing, reference_counts, standings_in
from registry.web.admin.tasks import claims_waiting, tasks_in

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
    standings = standings_in(mine)
    rows, waiting, news = _manuscripts(standings), _waiting(standings, mine), _unread(mine)
    return [
        {"project": actor.project, "manuscripts": rows[pk], "waiting": dict(waiting[pk]), "news": news[pk]}
        for pk, actor in mine.items()
    ]


def _manuscripts(standings: list[Standing]) -> defaultdict[int, list[dict[str, Any]]]:
    references = reference_counts(standing.manuscript.latest_id for standing in standings if standing.manuscript)
    rows = defaultdict(list)
    for standing in standings:
        if manuscript := standing.manuscript:
            rows[manuscript.project_id].append(
                {
                    "manuscript": manuscript,
                    "standing": standing,
                    "blockers": Counter(row["code"] for row in standing.blockers).most_common(),
                    "references": references[manuscript.latest_id or 0],
                }
            )
    return rows


def _waiting(standings: list[Standing], mine: dict[int, Actor]) -> defaultdict[int, Counter[str]]:
    """How many of the queue's items are of each kind, by project."""
    waiting: defaultdict[int, Counter[str]] = defaultdict(Counter)
    for project, count in claims_waiting(mine).values_list("project").annotate(Count("pk")):
        waiting[project]["claim"] = count
    for task in tasks_in(standings, mine):
        assert task.standing
        waiting[task.standing.project_id][task.kind] += 1
    return waiting


def _unread(mine: dict[int, Actor]) -> defaultdict[int, list[Notification]]:
    members = [actor.member for actor in mine.values()]
    unread = Notification.objects.filter(project__in=list(mine)).exclude(read_by__in=members)
    news = defaultdict(list)
    for notification in unread.only("project", "kind", "title").order_by("-pk"):
        news[notification.project_id].append(notification)
    return news
