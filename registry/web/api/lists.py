"""Paged lists of what a project holds, oldest first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema
from pydantic import BaseModel, create_model

from ledger.compiled_queries import compiled
from ledger.models import Claim, Event, Gate, Paper, Project, Run
from ledger.models.claims import is_live
from ledger.services.gates import with_signatures
from ledger.services.units import standing_units
from registry.operations.claims import ClaimRow
from registry.operations.gates import GateResult
from registry.operations.papers import PaperRow
from registry.operations.runs import RunRow
from registry.web.api.calls import ERRORS, actor_in, json_reply

router = Router(tags=["lists"])


class Paging(Schema):
    limit: int = Field(100, ge=1, le=1000)
    offset: int = Field(0, ge=0, le=10**9)


class ListedClaim(ClaimRow):
    live: bool = True


class EventRow(BaseModel):
    seq: int
    at: str
    actor: str
    kind: str
    subject: str
    data: dict[str, Any]
    previous: str
    hash: str


def _claims(project: Project, claims: list[Any]) -> list[BaseModel]:
    units = standing_units(project)
    rows = [ListedClaim.of(claim, covers_a_sentence=claim.covers in units) for claim in claims]
    return [row.model_copy(update={"live": claim.live}) for row, claim in zip(rows, claims, strict=True)]


@dataclass(frozen=True)
class Listing:
    name: str  # in the address
    item: type[BaseModel]
    rows: Callable[[], QuerySet[Any]]  # of all projects
    show: Callable[[Project, list[Any]], list[BaseModel]]


LISTINGS = (
    Listing("papers", PaperRow, lambda: Paper.objects.order_by("pk"), lambda _, rows: list(map(PaperRow.of, rows))),
    Listing(
        "claims",
        ListedClaim,
        lambda: Claim.objects.select_related("run").annotate(live=is_live()).order_by("pk"),
        _claims,
    ),
    Listing("runs", RunRow, lambda: Run.objects.order_by("pk"), lambda _, rows: list(map(RunRow.of, rows))),
    Listing(
        "gates",
        GateResult,
        lambda: with_signatures(Gate.objects).order_by("pk"),
        lambda _, rows: list(map(GateResult.of, rows)),
    ),
    Listing(
        "events",
        EventRow,
        lambda: Event.objects.order_by("seq"),
        lambda _, rows: [EventRow(**row.as_json()) for row in rows],
    ),
)


@compiled
def _page(listing: Listing, project_id: int, offset: int, limit: int) -> QuerySet[Any]:
    return listing.rows().filter(project=project_id)[offset : offset + limit]


@compiled
def _count(listing: Listing, project_id: int) -> QuerySet[Any, int]:
    rows = listing.rows().model.objects.filter(project=project_id)
    return rows.values("project").annotate(count=Count("*")).values_list("count", flat=True)  # type: ignore[no-any-return]


def add_listing(router: Router, listing: Listing) -> None:
    def page(request: HttpRequest, slug: str, paging: Query[Paging]) -> HttpResponse:
        project = actor_in(request, slug).project
        items = listing.show(project, _page(listing, project.pk, paging.offset, paging.limit))
        count = sum(_count(listing, project.pk))
        return json_reply({"items": [item.model_dump(mode="json") for item in items], "count": count})

    schema = create_model(f"{listing.name.title()}Page", items=(list[listing.item], ...), count=(int, ...))  # type: ignore[name-defined]
    router.add_api_operation(
        f"/projects/{{slug}}/{listing.name}",
        ["GET"],
        page,
        operation_id=f"list_{listing.name}",
        url_name=listing.name,
        summary=f"List {listing.name}",
        response={200: schema, **ERRORS},
    )


for each in LISTINGS:
    add_listing(router, each)
