"""Crossref: only works with a publisher's DOI. A search returns its nearest records, however poor."""

import json
from html import escape

from .store import Store, Work, split_name
from .venues import containers
from .wire import Json, Reply, Request, Unsupported, as_json, only, present

SCOPE = "doi IS NOT NULL AND coalesce(body ->> 'agency', 'Crossref') = 'Crossref'"
CSL = "application/vnd.citationstyles.csl+json"
QUERIES = ("query", "query.bibliographic", "query.title", "query.author", "query.container-title")
SELECTABLE = [
    "DOI",
    "ISBN",
    "ISSN",
    "URL",
    "abstract",
    "author",
    "container-title",
    "created",
    "editor",
    "event",
    "funder",
    "is-referenced-by-count",
    "issue",
    "issued",
    "license",
    "link",
    "member",
    "original-title",
    "page",
    "prefix",
    "published",
    "published-online",
    "published-print",
    "publisher",
    "reference",
    "references-count",
    "relation",
    "score",
    "short-container-title",
    "short-title",
    "subject",
    "subtitle",
    "title",
    "type",
    "update-to",
    "updated-by",
    "volume",
    "article-number",
    "indexed",
]
NOT_SELECTABLE = ("language", "institution", "reference-count", "subtype")  # in records, but refused in select


def lookup(store: Store, doi: str) -> Work | None:
    work = store.get("doi", doi.lower())
    return work if work and work.agency == "Crossref" else None


def handle(request: Request, store: Store) -> Reply:
    path = request.path.removeprefix("/v1")
    if path.rstrip("/") == "/works":
        return search(request, store)
    path, as_csl = path.removesuffix(f"/transform/{CSL}"), path.endswith(f"/transform/{CSL}")
    if not path.startswith("/works/") or path.endswith(("/agency", "/transform")) or "/transform/" in path:
        raise Unsupported("endpoint")
    request.allow("mailto")
    work = lookup(store, path.removeprefix("/works/").removeprefix("https://doi.org/"))
    if work is None:
        return Reply("Resource not found.", 404)
    record = render(work)
    if not as_csl:
        return envelope("work", record)
    strings = {"title": record["title"][0], "container-title": next(iter(record["container-title"]), [])}
    return Reply(json.dumps(record | strings), content_type=CSL)


def search(request: Request, store: Store) -> Reply:
    request.allow(*QUERIES, "filter", "rows", "offset", "select", "mailto", "sort", "order")
    only(request.listed("sort"), ("score", "relevance"), "sort")
    only(request.listed("order"), ("desc",), "order")
    selected = request.listed("select")
    if refused := [name for name in selected if name in NOT_SELECTABLE]:
        return invalid("select-not-available", refused[0], f"Select '{refused[0]}' is not available for this route")
    only(selected, SELECTABLE, "select")
    if (rows := request.number("rows", 20)) > 1000:
        return invalid("integer-not-valid", str(rows), "rows must be at most 1000")
    filters: dict[str, list[str]] = {}
    for part in request.listed("filter"):
        name, _, value = part.partition(":")
        filters.setdefault(name, []).append(value)
    only(filters, ("doi", "issn", "from-pub-date", "until-pub-date", "type"), "filter")
    first, last = filters.get("from-pub-date", ["0"])[0][:4], filters.get("until-pub-date", ["9999"])[0][:4]
    if not (first + last).isdecimal():
        raise Unsupported("date filter that does not start with a year")

    text = " ".join(request.params[name] for name in QUERIES if name in request.params)
    if "issn" in filters and not text:
        works = [work for issn in filters["issn"] for work in store.where("body ->> 'issn' = ?", issn) if work.doi]
        hits = [(0.0, work) for work in works if int(first) <= work.year <= int(last)]
    elif "doi" in filters and not text:
        # Repeated filters are OR-ed. Unknown DOIs are left out, and the order is not the order asked for.
        found = {work.hash: work for doi in filters["doi"] if (work := lookup(store, doi))}
        hits = [(0.0, found[key]) for key in sorted(found) if int(first) <= found[key].year <= int(last)]
    elif text and "doi" not in filters:
        hits = store.nearest(text, f"{SCOPE} AND year BETWEEN {int(first)} AND {int(last)}")
    else:
        raise Unsupported("list with both, or neither, of a query and a doi filter")
    hits = [hit for hit in hits if kind(hit[1]) in filters.get("type", [kind(hit[1])])]
    return listing(request, [render(work) | {"score": round(60 * score, 5)} for score, work in hits])


def listing(request: Request, found: list[Json]) -> Reply:
    rows, offset = request.number("rows", 20), request.number("offset", 0)
    items = found[offset : offset + rows]
    if selected := request.listed("select"):
        items = [{name: item[name] for name in selected if name in item} for item in items]
    echo = {"start-index": offset, "search-terms": request.params.get("query")}
    page = {"facets": {}, "total-results": len(found), "items": items, "items-per-page": rows, "query": echo}
    return envelope("work-list", page)


def invalid(problem: str, value: str, message: str) -> Reply:
    problems = [{"type": problem, "value": value, "message": message}]
    return as_json({"status": "failed", "message-type": "validation-failure", "message": problems}, 400)


def envelope(message_type: str, message: Json) -> Reply:
    return as_json({"status": "ok", "message-type": message_type, "message-version": "1.0.0", "message": message})


def kind(work: Work) -> str:
    if work.type == "preprint":
        return "posted-content"
    if work.type == "book":
        return "book"
    if work.type == "journal" or work.venue == "AAAI":  # AAAI deposits its proceedings as a journal
        return "journal-article"
    return "book-chapter" if work.venue == "ECCV" else "proceedings-article"


def render(work: Work) -> Json:
    assert work.doi
    doi, date = work.doi.lower(), {"date-parts": [[work.year]]}
    # ACM deposited what follows a colon as a subtitle until about 2021.
    split = doi.startswith("10.1145/") and work.year <= 2020
    title, _, subtitle = work.title.partition(": ") if split else (work.title, "", "")
    authors: list[Json] = [
        present({"given": given or None, "family": family, "sequence": "additional" if n else "first"})
        | {"affiliation": []}
        for n, (given, family) in enumerate(map(split_name, work.authors))
    ]
    references = [{"key": f"ref{n}", "DOI": cited} for n, cited in enumerate(work.references, 1)]
    has_abstract = work.abstract and not doi.startswith(("10.1109/", "10.18653/", "10.1145/", "10.1007/978"))
    return present(
        {
            "DOI": doi,
            "URL": f"https://doi.org/{doi}",
            "prefix": doi.split("/")[0],
            "source": "Crossref",
            "type": kind(work),
            "title": [escape(title, quote=False)],
            "subtitle": [escape(subtitle, quote=False)] if subtitle else [],
            "author": authors,
            "container-title": [escape(name, quote=False) for name in containers(work)],
            "institution": [{"name": work.venue}] if work.type == "preprint" and work.venue else None,
            "publisher": work.publisher,
            "volume": work.volume,
            "page": work.pages,
            "issued": date,
            "published": date,
            "posted" if work.type == "preprint" else "published-print": date,
            "abstract": f"<jats:p>{escape(work.abstract or '', quote=False)}</jats:p>" if has_abstract else None,
            "references-count": len(references),
            "reference": references or None,
            "is-referenced-by-count": 0,
            "relation": {},
            "updated-by": [notice(work.retracted)] if work.retracted else None,
            "published-online": work.year_online and {"date-parts": [[work.year_online]]},
            "score": 1,
        }
        | work.crossref
    )


def notice(retracted: Json) -> Json:
    what, date = retracted.get("kind", "retraction"), retracted.get("date")
    updated = date and {"date-parts": [[int(part) for part in date.split("-")]], "date-time": f"{date}T00:00:00Z"}
    source = "retraction-watch" if what == "retraction" else "publisher"
    return present(
        {"DOI": retracted.get("notice"), "type": what, "label": what.title(), "source": source, "updated": updated}
    )
