"""Searching the literature."""

import re
import time
from datetime import date
from typing import Annotated, Literal, NamedTuple, Self, get_args
from uuid import UUID

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from ledger.services.searches import FILES, search_named, search_save
from registry.links import search_address
from registry.operations.base import Call, Input, Output, operation
from registry.operations.hits import PaperPage, page_of
from registry_common.errors import Conflict
from registry_common.version import VERSION
from retrieval.failures import Status
from retrieval.records import Json
from retrieval.search.describing import outcome_json
from retrieval.search.engine import LOCAL, search
from retrieval.search.queries import Query, SearchScope
from retrieval.search.ranking import Ranked, Ranking, by_meaning, rank

Source = Literal["arxiv", "openalex", "semanticscholar", "crossref", "local"]
SCOPE = "Metadata and abstracts of a bounded sample. It is no exhaustive review, and no hit is evidence until taken in."


def _searchable(text: str) -> str:
    if not any(map(str.isalnum, text)):
        raise ValueError("it has no word to search for")
    return text.strip()


def _distinct(items: list[str]) -> list[str]:
    if len(set(items)) < len(items):
        raise ValueError("an item is given twice")
    return items


def _written_as_a_day(given: object) -> object:
    if not (isinstance(given, str) and re.fullmatch(r"[0-9]{4}-[0-9]{2}-[0-9]{2}", given)):
        raise ValueError("a date is written YYYY-MM-DD")
    return given


QueryText = Annotated[str, Field(min_length=1, max_length=800), AfterValidator(_searchable)]
Concepts = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=100), AfterValidator(_searchable)]],
    Field(max_length=8),
    AfterValidator(_distinct),
]
Day = Annotated[date, BeforeValidator(_written_as_a_day)]


class DetailInput(Input):
    limit: int = Field(20, ge=1, le=100, description="How many to show. All are saved.")
    detail: Literal["summary", "full"] = Field("summary", description="full adds authors, venue and abstract.")
    abstract_chars: int = Field(1000, ge=0, le=5000, description="Giving it implies detail: full.")

    @property
    def abstract_shown(self) -> int | None:
        return self.abstract_chars if self.detail == "full" or "abstract_chars" in self.model_fields_set else None


class QueryPlan(Input):
    required: Concepts = Field(min_length=1, description="Concepts that a hit must hold, each searched as a phrase.")
    optional: Concepts = Field([], description="Concepts that only raise a hit's rank.")


class SearchInput(DetailInput):
    queries: Annotated[list[QueryText], Field(min_length=1, max_length=6), AfterValidator(_distinct)] = Field(
        description='Keywords, a title or a sentence each. "Quoted phrases", AND, OR, NOT and arXiv\'s ti: or au: work.'
    )
    sources: Annotated[list[Source], Field(min_length=1, max_length=4), AfterValidator(_distinct)] = Field(
        ["arxiv", "openalex", "semanticscholar"],
        description="local is what the team has already fetched or loaded, and needs no network.",
    )
    per_source: int = Field(10, ge=1, le=30, description="Hits from each source for each query.")
    mode: Literal["keyword", "semantic"] = Field("keyword", description='semantic needs sources: ["openalex"].')
    date_from: Day | None = None
    date_to: Day | None = None
    ranking: Ranking | None = Field(None, description="By default balanced; relevance with a plan; rrf if semantic.")
    query_plan: QueryPlan | None = Field(None, description="Needs exactly one query.")

    @model_validator(mode="after")
    def _fits_together(self) -> Self:
        if self.mode == "semantic" and self.sources != ["openalex"]:
            raise ValueError('mode semantic needs sources: ["openalex"]')
        if self.date_from and self.date_to and self.date_from > self.date_to:
            raise ValueError("date_from is after date_to")
        if self.query_plan and len(self.queries) != 1:
            raise ValueError("query_plan needs exactly one query")
        return self


class SourceResult(Output):
    source: str
    query: str
    executed_query: str
    optional_terms: list[str]
    status: Literal["ok", "ok_zero_results"] | Status
    returned: int = 0
    total: int | None = None
    truncated: bool = False
    url: str | None = None
    cached: bool = False
    fetched_at: str | None = None
    elapsed_ms: int | None = None
    pooled: bool = Field(False, description="It shared one request with other queries, to save the source's turns.")
    relaxed: bool = Field(False, description="Nothing held every word, so hits that lack some were accepted.")
    query_suggestion: str | None = None
    error: str | None = None
    http_status: int | None = None
    retry_after: float | None = None


class SearchResult(PaperPage):
    truncation_reason: Literal["display_limit"] | None
    source_results: list[SourceResult]
    arguments: Json
    version: str
    created_at: str
    elapsed_ms: int
    scope: str

    def as_text(self) -> str:
        heading = [f"{self.unique_candidates} works found (run_id {self.run_id}, {self.status})."]
        for source in dict.fromkeys(row.source for row in self.source_results):
            rows = [row for row in self.source_results if row.source == source]
            if failed := [row for row in rows if row.error]:
                heading.append(f"{source}: {failed[0].status} for {len(failed)} of {len(rows)}. {failed[0].error}")
        if self.status == "partial":
            heading.append("The same search again asks only for what is missing.")
        if any(row.relaxed and row.returned for row in self.source_results):
            heading.append("Where nothing held every word, hits that lack some are shown.")
        if not self.unique_candidates:
            heading += [row.query_suggestion for row in self.source_results if row.query_suggestion][:1]
        return self.listing(heading)


class Found(NamedTuple):
    ranked: list[Ranked]
    about: Json


def find(call: Call, args: SearchInput) -> Found:
    if args.sources != [LOCAL]:
        call.actor.require_network()
    started, plan, semantic = time.monotonic(), args.query_plan, args.mode == "semantic"
    queries = [Query(text, *((tuple(plan.required), tuple(plan.optional)) if plan else ())) for text in args.queries]
    scope = SearchScope(args.per_source, str(args.date_from or ""), str(args.date_to or ""), semantic)
    hits, outcomes = search(queries, args.sources, scope, call.progress)
    ranking = args.ranking or ("relevance" if plan else "rrf" if semantic else "balanced")
    ranked, rows = rank(hits, queries, ranking), [outcome_json(*asked, said) for asked, said in outcomes.items()]
    if args.sources == [LOCAL] and ranking == "balanced":
        ranked = by_meaning(ranked, queries)
    about = {
        "subject": f"Search: {'; '.join(args.queries)}",
        "status": "partial" if any("error" in row for row in rows) else "ok",
        "arguments": args.model_dump(mode="json", exclude_none=True) | {"ranking": ranking},
        "source_results": rows,
        "version": VERSION,
        "elapsed_ms": round((time.monotonic() - started) * 1000),
        "scope": SCOPE,
    }
    return Found(ranked, about)


def _saved(call: Call, tool: str, found: Found, limit: int, abstract_chars: int | None) -> SearchResult:
    saved = search_save(call.actor, tool, found.about, found.ranked)
    page = page_of(call.project, saved, 0, limit, abstract_chars)
    reason: Literal["display_limit"] | None = "display_limit" if page["truncated"] else None
    return SearchResult(**found.about, **page, truncation_reason=reason, created_at=saved.created_at.isoformat())


@operation(ask=find, writes=True)
def academic_search(call: Call, args: SearchInput, found: Found) -> SearchResult:
    """Search scholarly sources with up to six queries at once. A preprint and its published version are one hit. Each
    hit says whether it is retracted and whether the project holds it, and paper_ingest takes its work_id. Status
    partial means that a source failed, so absence proves nothing.
    """
    return _saved(call, "academic_search", found, args.limit, args.abstract_shown)


class PaperSearchInput(Input):
    query: QueryText = Field(description="Keywords, a title or a sentence.")
    limit: int | None = Field(None, ge=1, le=100, description="At most the project's max_hits, which is the default.")

    def most(self, call: Call) -> int:
        return min(self.limit or call.project.max_hits, call.project.max_hits)


def find_by_policy(call: Call, args: PaperSearchInput) -> Found:
    sources = list(dict.fromkeys(source for source in call.project.sources if source in get_args(Source)))
    if not sources:
        raise Conflict("no_sources", "The project's policy names no source.", "An owner can add one in the admin.")
    # The policy's bounds are wider than those of academic_search's arguments.
    most = args.most(call)
    return find(call, SearchInput.model_construct(queries=[args.query], sources=sources, per_source=most, limit=most))


@operation(ask=find_by_policy, writes=True)
def paper_search(call: Call, args: PaperSearchInput, found: Found) -> SearchResult:
    """Find candidate papers for one query, in the sources that the project has chosen. paper_ingest takes a hit's
    work_id. academic_search has more options.
    """
    return _saved(call, "paper_search", found, args.most(call), 200)


class SavedSearchInput(Input):
    run_id: UUID = Field(description="From academic_search, paper_search or academic_expand.")


class ReadInput(DetailInput, SavedSearchInput):
    offset: int = Field(0, ge=0, le=10_000)


class ReadResult(PaperPage):
    saved_candidates: int

    def as_text(self) -> str:
        return self.listing([f"Run {self.run_id} ({self.status}) has {self.saved_candidates} works."])


@operation()
def academic_read(call: Call, args: ReadInput) -> ReadResult:
    """Page through everything that a saved search or expansion found. It asks no source."""
    saved = search_named(call.project, args.run_id)
    page = page_of(call.project, saved, args.offset, args.limit, args.abstract_shown)
    return ReadResult(**page, status=saved.result["status"], saved_candidates=page["unique_candidates"])


class Exported(Output):
    """Each file is the address at which a member's token downloads it."""

    run_id: str
    markdown: str
    json_: str = Field(alias="json")  # pydantic has a method of that name
    bibtex: str
    ris: str
    csl: str

    model_config = {"serialize_by_alias": True}


@operation()
def academic_export(call: Call, args: SavedSearchInput) -> Exported:
    """Export everything that a saved search or expansion found, as Markdown, JSON, BibTeX, RIS and CSL-JSON."""
    saved = search_named(call.project, args.run_id)
    addresses = {kind: search_address(saved, name) for kind, (name, _) in FILES.items()}
    return Exported.model_validate(addresses | {"run_id": str(saved.uid)})
