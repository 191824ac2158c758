"""Paged lists of what a project holds, oldest first."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from ninja import Field, Query, Router, Schema
from pydantic import BaseModel, create_model

from ledger.models import Claim, Event, Project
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


def _claims(project: Project) -> QuerySet[Claim]:
    covering = Q(covers__in=list(standing_units(project)))
    return project.claims.select_related("run").annotate(live=is_live(), covering=covering).order_by("pk")


def _claim(claim: Any) -> ListedClaim:
    return ListedClaim.of(claim, covers_a_sentence=claim.covering).model_copy(update={"live": claim.live})


def _event(event: Event) -> EventRow:
    return EventRow(**event.as_json())


@dataclass(frozen=True)
class Listing:
    name: str  # in the address, and of the project's relation
    item: type[BaseModel]
    rows: Callable[[Project], QuerySet[Any]]
    show: Callable[[Any], BaseModel]


LISTINGS = (
    Listing("papers", PaperRow, lambda project: project.papers.order_by("pk"), PaperRow.of),
    Listing("claims", ListedClaim, _claims, _claim),
    Listing("runs", RunRow, lambda project: project.runs.order_by("pk"), RunRow.of),
    Listing("gates", GateResult, lambda project: with_signatures(project.gates).order_by("pk"), GateResult.of),
    Listing("events", EventRow, lambda project: project.events.order_by("seq"), _event),
)


def add_listing(router: Router, listing: Listing) -> None:
    def page(request: HttpRequest, slug: str, paging: Query[Paging]) -> HttpResponse:
        project = actor_in(request, slug).project
        rows = listing.rows(project)
        items = [listing.show(row).model_dump(mode="json") for row in rows[paging.offset :][: paging.limit]]
        return json_reply({"items": items, "count": getattr(project, listing.name).count()})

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
