"""Each source's way of being searched: the request for one query or several, and the reading of its reply."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import NamedTuple

from retrieval.http import Reply, Request
from retrieval.http.client import MISSHAPEN
from retrieval.records import Json, Record
from retrieval.search.queries import SYNTAX, Query, SearchScope
from retrieval.sources import arxiv, crossref, openalex, semanticscholar

Params = dict[str, str | int]
RELAXED_PAGE = 50  # many hits on any one word are then passed over
ARXIV_POOL_PAGE = 200


class SourceListing(NamedTuple):
    records: list[Record]
    total: int
    whole: bool  # the page holds every match


@dataclass(frozen=True, slots=True)
class Dialect:
    # The request, and the query as it was sent. Only a source that pools is given more than one query.
    request: Callable[[Sequence[Query], SearchScope], tuple[Request, str]]
    read: Callable[[Reply], SourceListing]
    pools_after: float | None = None  # seconds into a search, from which the remaining queries share one request
    needs_every_word: bool = True
    at_once: int = 1


def readable(parse: Callable[[Json], Record], items: Iterable[Json]) -> list[Record]:
    """One bad record costs only itself. A page of nothing else is not an empty page."""
    records, given = [], list(items)
    for item in given:
        with suppress(*MISSHAPEN):
            records.append(parse(item))
    if given and not records:
        raise ValueError("no record could be read")
    return [record for record in records if record.title]


def _longest(query: Query, count: int) -> list[str]:
    """A query's most telling parts, in their order. Length stands in for rarity, which only the source knows."""
    chosen = sorted(dict.fromkeys(query.wanted), key=len, reverse=True)[:count]
    return [part for part in dict.fromkeys(query.wanted) if part in chosen]


def _arxiv_expression(query: Query) -> str:
    if query.is_fielded:
        return query.keywords
    if query.relaxed:
        return " OR ".join('all:"{}"'.format(part.strip('"')) for part in _longest(query, 16))
    written: list[str] = []
    for part in query.expression:
        follows_term = bool(written) and written[-1] not in ("AND", "OR", "ANDNOT", "(")
        if follows_term and (part == "(" or part not in SYNTAX):
            written.append("AND")
        written.append(part.replace("NOT", "ANDNOT") if part in SYNTAX else 'all:"{}"'.format(part.strip('"')))
    return " ".join(written)


def _ask_arxiv(queries: Sequence[Query], scope: SearchScope) -> tuple[Request, str]:
    several = len(queries) > 1
    text = " OR ".join(("({})" if several else "{}").format(_arxiv_expression(query)) for query in queries)
    if scope.date_from or scope.date_to:
        first, last = (day.replace("-", "") for day in (scope.date_from or "1991-01-01", scope.date_to or "2999-12-31"))
        text = f"({text}) AND submittedDate:[{first}0000 TO {last}2359]"
    size = ARXIV_POOL_PAGE if several else RELAXED_PAGE if queries[0].relaxed else scope.size
    return arxiv.query({"search_query": text, "max_results": size, "sortBy": "relevance"}), text


def _read_arxiv(reply: Reply) -> SourceListing:
    records, total = arxiv.parse_feed(reply)
    return SourceListing([record for record in records if record.title], total, len(records) >= total)


def _whole_years(scope: SearchScope) -> bool:
    return scope.date_from[4:] in ("", "-01-01") and scope.date_to[4:] in ("", "-12-31")


def _ask_openalex(queries: Sequence[Query], scope: SearchScope) -> tuple[Request, str]:
    [query] = queries
    if scope.semantic:
        text = query.text
    elif query.relaxed:  # past five operators a search is held to a stricter limit
        text = " OR ".join(part if part[0] == '"' or " " not in part else f'"{part}"' for part in _longest(query, 6))
    else:
        text = " ".join(query.expression)
    params: Params = {"search.semantic" if scope.semantic else "search": text, "select": openalex.SELECT}
    params["per_page"] = RELAXED_PAGE if query.relaxed else scope.size
    bounds = {"from_publication_date": scope.date_from, "to_publication_date": scope.date_to}
    if any(bounds.values()) and _whole_years(scope):
        params["filter"] = f"publication_year:{scope.date_from[:4] or 1000}-{scope.date_to[:4] or 2999}"
    elif any(bounds.values()):
        params["filter"] = ",".join(f"{name}:{day}" for name, day in bounds.items() if day)
    return Request(openalex.NAME, "/works", params), text


def read_openalex(reply: Reply) -> SourceListing:
    page = reply.json()
    total = int(page["meta"]["count"])
    return SourceListing(readable(openalex.parse_work, page["results"]), total, len(page["results"]) >= total)


def _ask_semanticscholar(queries: Sequence[Query], scope: SearchScope) -> tuple[Request, str]:
    params: Params = {"fields": semanticscholar.FIELDS}
    if len(queries) > 1:  # only the bulk search has a syntax, and it has no ranking
        path, text = "search/bulk", " | ".join(f"({' '.join(query.expression)})" for query in queries)
    else:
        [query] = queries
        parts = _longest(query, max(2, len(query.wanted) // 2)) if query.relaxed else query.wanted
        path, text, params["limit"] = "search", " ".join(parts).replace('"', ""), scope.size
    if (scope.date_from or scope.date_to) and _whole_years(scope):
        params["year"] = f"{scope.date_from[:4]}-{scope.date_to[:4]}"
    elif scope.date_from or scope.date_to:
        params["publicationDateOrYear"] = f"{scope.date_from}:{scope.date_to}"
    return Request(semanticscholar.NAME, f"{semanticscholar.PAPERS}/{path}", {"query": text} | params), text


def _read_semanticscholar(reply: Reply) -> SourceListing:
    page = reply.json()
    total, papers = int(page["total"]), page.get("data") or []
    return SourceListing(readable(semanticscholar.parse_paper, papers), total, len(papers) >= total)


def _ask_crossref(queries: Sequence[Query], scope: SearchScope) -> tuple[Request, str]:
    text = " ".join(queries[0].wanted).replace('"', "")
    params: Params = {"query.bibliographic": text, "rows": scope.size, "select": crossref.SELECT}
    bounds = {"from-pub-date": scope.date_from, "until-pub-date": scope.date_to}
    if any(bounds.values()):
        params["filter"] = ",".join(f"{name}:{day}" for name, day in bounds.items() if day)
    return Request(crossref.NAME, "/works", params), text


def _read_crossref(reply: Reply) -> SourceListing:
    page = reply.json()["message"]
    total, papers = (
        int(page["total-results"]),
        [item for item in page["items"] if item.get("type") not in crossref.ECHOES],
    )
    return SourceListing(readable(crossref.parse_work, papers), total, len(page["items"]) >= total)


DIALECTS = {
    "arxiv": Dialect(_ask_arxiv, _read_arxiv, pools_after=0),
    "openalex": Dialect(_ask_openalex, read_openalex, at_once=3),
    "semanticscholar": Dialect(_ask_semanticscholar, _read_semanticscholar, pools_after=2),
    "crossref": Dialect(_ask_crossref, _read_crossref, needs_every_word=False),
}
