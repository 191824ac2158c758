"""Hits and sources' answers as the JSON in which they are saved and shown."""

from datetime import UTC, datetime
from functools import lru_cache

from retrieval.failures import SourceFailure
from retrieval.records import Json, Record
from retrieval.search.engine import Sighting
from retrieval.search.pages import Outcome
from retrieval.search.queries import Query
from retrieval.search.ranking import Ranked
from retrieval.search.works import Work

EXPECTED = ("authors", "abstract", "published_at", "venue", "pdf_url", "citation_count")
# A paper's name for each field that is taken from whichever record has it, and the record's name.
GATHERED = {
    "updated_at": "updated",
    "pdf_url": "pdf_url",
    "citation_count": "citation_count",
    "categories": "categories",
}


@lru_cache(maxsize=256)
def timestamp(seconds: float) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds")


def paper_json(ranked: Ranked) -> Json:
    work, cited = ranked.hit.work, ranked.hit.work.citation
    ids = {name: work.value(name) for name in ("arxiv", "arxiv_version", "pmid")}
    ids |= {"doi": cited.doi, **{source: work.id_at(source) for source in ("openalex", "semanticscholar")}}
    paper: Json = {
        "work_id": work.work_id,
        "title": cited.title,
        "ids": {kind: value for kind, value in ids.items() if value},
        "url": cited.url or work.value("url") or None,
        "published_at": _date(cited),
        "sources": list(dict.fromkeys(seen.source for seen in ranked.hit.sightings)),
        "score": round(ranked.score, 6),
        "relevance": ranked.relevance and vars(ranked.relevance),
        "retracted": work.retracted,
        "authors": list(cited.authors),
        "abstract": cited.abstract or None,
        "year": cited.year,
        "venue": work.venue[0] or None,
        "publication_status": "published" if work.published else "preprint" if cited.kind == "preprint" else "unknown",
        **{name: work.value(own) if work.field(own)[1] else None for name, own in GATHERED.items()},
        "source": cited.source,
        "rrf_score": round(ranked.rrf_score, 6),
        "source_records": [_sighting_json(work, seen) for seen in ranked.hit.sightings],
        "notices": list(work.notices),
    }
    paper["categories"] = list(paper["categories"] or ())
    missing = [name for name in EXPECTED if paper[name] in (None, [])]
    return paper | {"missing_fields": missing, "field_sources": _field_sources(work, paper)}


def _field_sources(work: Work, paper: Json) -> dict[str, str]:
    cited = work.citation
    given = {name: work.field(own)[1] for name, own in (GATHERED | {"abstract": "abstract", "arxiv": "arxiv"}).items()}
    for name in ("title", "authors"):
        given[name] = cited.source if getattr(cited, name) == getattr(work.records[0], name) else work.field(name)[1]
    given |= dict.fromkeys(("published_at", "year", "doi"), cited.source) | {"venue": work.venue[1]}
    return {
        name: source for name, source in given.items() if source and (paper | paper["ids"]).get(name) not in (None, [])
    }


def _sighting_json(work: Work, seen: Sighting) -> Json:
    record = next(row.record for row in work.rows if row.name == seen.name)
    ids = {name: getattr(record, name) for name in ("doi", "arxiv", "arxiv_version", "pmid")}
    if record.source in ("openalex", "semanticscholar"):
        ids[record.source] = record.source_id
    return {
        "source": seen.source,
        "query": seen.query,
        "rank": seen.rank,
        "fetched_at": timestamp(seen.fetched_at),
        "ids": {kind: value for kind, value in ids.items() if value},
        "url": record.url or None,
        "published_at": _date(record),
    }


def _date(record: Record) -> str | None:
    return record.date or (str(record.year) if record.year else None)


def outcome_json(source: str, query: Query, outcome: Outcome) -> Json:
    asked = {"source": source, "query": query.text, "optional_terms": list(query.optional)}
    if isinstance(outcome, SourceFailure):
        wait = outcome.retry_after and round(outcome.retry_after, 1)
        failed = {"error": outcome.message, "http_status": outcome.http_status, "retry_after": wait}
        return asked | failed | {"status": outcome.kind, "executed_query": query.keywords}
    returned = len(outcome.names)
    return asked | {
        "status": "ok" if returned else "ok_zero_results",
        "executed_query": outcome.executed_query,
        "returned": returned,
        "total": outcome.total,
        "truncated": outcome.total is None or outcome.total > returned,
        "url": outcome.url or None,
        "cached": outcome.cached,
        "fetched_at": timestamp(outcome.fetched_at),
        "elapsed_ms": round(outcome.elapsed * 1000),
        "pooled": outcome.pooled,
        "relaxed": outcome.relaxed,
        "query_suggestion": None if returned else _suggestion(query),
    }


def _suggestion(query: Query) -> str:
    if query.required:
        return "Move a required concept to the optional ones."
    return "Try it without the quotation marks." if query.phrases else "Try fewer words, other words or wider dates."
