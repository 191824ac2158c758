"""Europe PMC: works that have a PMID, by that id, PMCID, DOI or title."""

import re

from .store import Store, Work, split_name, words
from .wire import Json, Reply, Request, Unsupported, as_json, present


def handle(request: Request, store: Store) -> Reply:
    if request.path != "/europepmc/webservices/rest/search":
        raise Unsupported("endpoint")
    request.allow("query", "format", "resultType", "pageSize", "cursorMark")
    query = request.params.get("query", "")
    works = [work for pmid in re.findall(r"EXT_ID:(\d+)", query) for work in store.where("body ->> 'pmid' = ?", pmid)]
    works += [work for doi in re.findall(r'DOI:"([^"]+)"', query) if (work := store.by_doi(doi)) and work.pmid]
    works += [
        work for pmcid in re.findall(r"PMCID:(\w+)", query) for work in store.where("body ->> 'pmcid' = ?", pmcid)
    ]
    for phrase in re.findall(r'TITLE:"([^"]+)"', query):
        works += [work for work in store.matching("words", f'title: "{" ".join(words(phrase))}"') if work.pmid]
    page = [render(work) for work in works[: request.number("pageSize", 25)]]
    return as_json({"version": "6.9", "hitCount": len(works), "resultList": {"result": page}})


def render(work: Work) -> Json:
    authors = [{"firstName": given, "lastName": family} for given, family in map(split_name, work.authors)]
    journal = {"yearOfPublication": work.year, "journal": {"title": work.venue_full or work.venue}}
    return present(
        {
            "id": work.pmid,
            "source": "MED",
            "pmid": work.pmid,
            "pmcid": work.pmcid,
            "doi": work.doi,
            "title": f"{work.title}.",
            "authorList": {"author": authors},
            "journalInfo": journal,
            "pubYear": str(work.year),
            "abstractText": work.abstract,
            "pubTypeList": {"pubType": ["Journal Article", *(["Retracted Publication"] if work.retracted else [])]},
        }
    )
