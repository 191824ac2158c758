"""Which projects a request may see. Every page finds its rows through here, and another project's read as absent."""

from typing import Any, TypeVar

from django.contrib.auth.models import User
from django.db.models import Manager, Model, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from ledger.models import Member
from ledger.services.actors import Actor

Row = TypeVar("Row", bound=Model)
LAST_PROJECT = "project"  # in the session, for addresses that name none


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)
    return request.user


def actors(request: HttpRequest) -> dict[int, Actor]:
    """The viewer in each of their projects, by the project's key."""
    if "actors" not in vars(request):
        members = Member.objects.filter(user=request.user.pk).select_related("project", "user")
        vars(request)["actors"] = {row.project_id: Actor.of(row, "browser") for row in members.order_by("pk")}
    found: dict[int, Actor] = vars(request)["actors"]
    return found


def actor_in(request: HttpRequest, slug: str) -> Actor:
    for actor in actors(request).values():
        if actor.project.slug == slug:
            return actor
    raise Http404


def usual_actor(request: HttpRequest) -> Actor | None:
    """In the project that `?project=` names, or else in the one last looked at."""
    if slug := request.GET.get("project"):
        return actor_in(request, slug)
    mine = actors(request)
    return mine.get(request.session.get(LAST_PROJECT, 0)) or next(iter(mine.values()), None)


def member_actor(request: HttpRequest) -> Actor:
    """The same, for a page that a user with no project cannot see."""
    if actor := usual_actor(request):
        return actor
    raise Http404


def own_row(request: HttpRequest, rows: "QuerySet[Row] | Manager[Row]", pk: object) -> tuple[Actor, Row]:
    """A row of one of the viewer's projects, and the viewer in that project."""
    row: Any = get_object_or_404(rows, pk=pk, project__in=list(actors(request)))
    return actors(request)[row.project_id], row
