"""DataCite: the DOIs that arXiv registers (10.48550/arXiv.ID), and works whose agency it is."""

import re

from .store import ARXIV_DOI, Store, Work, split_name, words
from .wire import Json, Reply, Request, Unsupported, as_json, only

PAGING = ("page[size]", "page[number]")
NOT_FOUND = {"errors": [{"status": "404", "title": "The resource you are looking for doesn't exist."}]}


def lookup(store: Store, doi: str) -> Work | None:
    work = store.by_doi(doi)
    return work if work and (ARXIV_DOI.fullmatch(doi) or work.agency == "DataCite") else None


def handle(request: Request, store: Store) -> Reply:
    if request.path.startswith("/dois/"):
        request.allow("mailto")
        work = lookup(store, request.path.removeprefix("/dois/"))
        return as_json({"data": render(work)}) if work else as_json(NOT_FOUND, 404)
    if request.path != "/dois":
        raise Unsupported("endpoint")
    request.allow("ids", "query", "client-id", "prefix", "sort", "fields[dois]", "disable-facets", "mailto", *PAGING)
    only(request.listed("sort"), ("relevance",), "sort")
    only(request.listed("client-id") + request.listed("prefix"), ("arxiv.content", "10.48550"), "repository")
    if ("ids" in request.params) == ("query" in request.params):
        raise Unsupported("list with both, or neither, of ids and a query")
    if "ids" in request.params:
        works = [work for doi in request.listed("ids") if (work := lookup(store, doi))]
    else:
        works = [
            work for work in search(store, request.params["query"]) if work.arxiv or "prefix" not in request.params
        ]
    size, page = max(1, min(request.number("page[size]", 25), 1000)), max(1, request.number("page[number]", 1))
    data = [render(work) for work in works[(page - 1) * size : page * size]]
    if selected := request.listed("fields[dois]"):
        for item in data:
            only(selected, item["attributes"], "field")
            item["attributes"] = {name: item["attributes"][name] for name in selected}
    meta = {"total": len(works), "totalPages": -(-len(works) // size), "page": page}
    return as_json({"data": data, "meta": meta, "links": {}})


def search(store: Store, query: str) -> list[Work]:
    """field:"a" OR field:"b", or field:("a" OR "b"), where field is doi or titles.title."""
    phrase, field = r'"((?:[^"\\]|\\.)*)"', query.partition(":")[0]
    if field not in ("doi", "titles.title") or re.sub(rf"{phrase}|{field}:|OR|[()\s]", "", query):
        raise Unsupported("query other than OR-ed phrases on doi or titles.title")
    values = re.findall(phrase, query)
    if field == "doi":
        return [work for doi in values if (work := lookup(store, doi))]
    phrases = " OR ".join('"' + " ".join(words(text)) + '"' for text in values)
    return (
        store.matching("words", f"title: ({phrases})", "(arxiv IS NOT NULL OR body ->> 'agency' = 'DataCite')")
        if phrases
        else []
    )


def render(work: Work) -> Json:
    doi = f"10.48550/arxiv.{work.arxiv}" if work.arxiv else work.doi.lower()
    year = work.arxiv_month[0] if work.arxiv else work.year
    creators = [
        {"name": f"{family}, {given}".strip(", "), "nameType": "Personal", "givenName": given, "familyName": family}
        for given, family in map(split_name, work.authors)
    ]
    attributes = {
        "doi": doi,
        "identifiers": [{"identifier": work.arxiv, "identifierType": "arXiv"}] if work.arxiv else [],
        "creators": creators,
        "titles": [{"title": work.title}],
        "publisher": "arXiv" if work.arxiv else work.publisher,
        "container": {},
        "publicationYear": year,
        "dates": [{"date": str(year), "dateType": "Issued"}],
        "types": {
            "bibtex": "misc",
            "resourceType": "Article",
            "resourceTypeGeneral": "Preprint" if work.arxiv else "Software",
        },
        "relatedIdentifiers": [],
        "descriptions": [{"description": work.abstract, "descriptionType": "Abstract"}] if work.abstract else [],
        "url": f"https://arxiv.org/abs/{work.arxiv}" if work.arxiv else work.url,
        "version": str(len(work.arxiv_titles)),
        "state": "findable",
    }
    return {"id": doi, "type": "dois", "attributes": attributes, "relationships": {}}
