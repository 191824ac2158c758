"""Looking one paper up, and following its citations."""

from functools import partial

from pydantic import Field

from ledger.models import Paper
from ledger.services.searches import papers_holding, search_save
from registry.operations.base import Call, Input, Output, operation
from registry.operations.hits import MOST_CHARACTERS, PaperFull, PaperPage, page_of
from retrieval.search.citations import SAVED, Direction, Expansion, expand
from retrieval.search.describing import paper_json, timestamp
from retrieval.search.engine import Hit, Sighting, hits_on
from retrieval.search.pages import Page
from retrieval.search.ranking import Ranked, fused
from retrieval.search.resolving import Identifier, Resolved, resolve
from retrieval.search.sidebyside import watched


class IdentifierInput(Input):
    identifier: str = Field(
        min_length=1,
        max_length=500,
        description="An arXiv id or link, a DOI, an OpenAlex W id, a Semantic Scholar id or a work_id.",
    )


class ResolveResult(Output):
    paper: PaperFull
    fetched_at: str
    cached: bool

    def as_text(self) -> str:
        return self.paper.as_text()[:MOST_CHARACTERS]


def _unranked(hit: Hit) -> Ranked:
    return Ranked(hit, fused(hit), fused(hit))


def described(found: Resolved, identifier: str, own_paper: Paper | None) -> PaperFull:
    hit = Hit(found.work, [Sighting(found.source, identifier, 1, found.fetched_at, found.name)])
    return PaperFull.of(paper_json(_unranked(hit)), own_paper, len(found.work.citation.abstract))


def look_up(call: Call, args: IdentifierInput) -> Resolved:
    identifier = Identifier.read(args.identifier)
    call.actor.require_network()
    return watched(partial(resolve, identifier), partial(call.progress, 0, 1, "looking it up"))


@operation(ask=look_up)
def academic_resolve(call: Call, args: IdentifierInput, found: Resolved) -> ResolveResult:
    """Get one paper's record and whole abstract by its identifier, with any retraction."""
    [own_paper] = papers_holding(call.project, [found.work.citation])
    paper = described(found, args.identifier, own_paper)
    return ResolveResult(paper=paper, fetched_at=timestamp(found.fetched_at), cached=found.cached)


class ExpandInput(IdentifierInput):
    direction: Direction = Field("references", description="What it cites, or what cites it.")
    limit: int = Field(10, ge=1, le=30, description="How many to show. Up to 100 are saved.")
    abstract_chars: int = Field(1000, ge=0, le=5000)


class ExpandResult(PaperPage):
    seed: str
    direction: Direction
    source: str
    total: int | None = Field(description="How many the source knows of, if it says.")
    fetched_at: str
    missing_ids: list[str] = Field(description="References that OpenAlex lists and does not hold.")

    def as_text(self) -> str:
        among = "" if self.total == self.unique_candidates else f" of {self.total or 'more'}"
        found = f"{self.unique_candidates}{among} {self.direction} of {self.seed}, from {self.source}"
        return self.listing([f"{found} (run_id {self.run_id}, {self.status})."])


def follow(call: Call, args: ExpandInput) -> tuple[Expansion, list[Hit]]:
    seed = Identifier.read(args.identifier)
    call.actor.require_network()
    found = watched(partial(expand, seed, args.direction), partial(call.progress, 0, 1, f"listing {args.direction}"))
    return found, hits_on([(found.source, args.identifier, Page(tuple(found.names), fetched_at=found.fetched_at))])


@operation(ask=follow, writes=True)
def academic_expand(call: Call, args: ExpandInput, found: tuple[Expansion, list[Hit]]) -> ExpandResult:
    """List the papers that one paper cites, or that cite it. academic_read and academic_export take its run_id."""
    expansion, hits = found
    about = {
        "subject": f"{args.direction.title()} of {args.identifier}",
        "status": "partial" if expansion.missing_ids or expansion.doubtful else "ok",
        "seed": args.identifier,
        "direction": args.direction,
        "source": expansion.source,
        "total": expansion.total,
        "fetched_at": timestamp(expansion.fetched_at),
        "missing_ids": expansion.missing_ids,
    }
    saved = search_save(call.actor, "academic_expand", about, list(map(_unranked, hits)))
    page = page_of(call.project, saved, 0, args.limit, args.abstract_chars)
    page["truncated"] |= expansion.total is None or expansion.total > SAVED
    return ExpandResult.model_validate(about | page)
