"""Europe PMC: the life sciences by PMID, PMCID or title, with MEDLINE's retractions."""

import re
from collections.abc import Iterator, Sequence

from retrieval.http import Reply, Request, ask
from retrieval.records import Json, Notice, NoticeKind, Record
from retrieval.sources.text import distinct, person, plain, search_words, years

NAME = "europepmc"
NOTICES: dict[str, NoticeKind] = {"erratum in": "correction", "expression of concern in": "concern"}
SEARCH = "/europepmc/webservices/rest/search"
RESULTS_FOR_A_TITLE = 5


def by_pmids(pmids: Sequence[str]) -> dict[str, list[Record]]:
    terms = [f"(EXT_ID:{pmid} AND SRC:MED)" for pmid in pmids]
    found = {record.pmid: [record] for record in _any_of(terms, 2 * len(terms))}  # one id can match twice
    return {pmid: found.get(pmid, []) for pmid in pmids}


def by_pmcids(pmcids: Sequence[str]) -> dict[str, list[Record]]:
    terms = [f"PMCID:{pmcid}" for pmcid in pmcids]
    found = {record.pmcid: [record] for record in _any_of(terms, 2 * len(terms))}
    return {pmcid: found.get(pmcid, []) for pmcid in pmcids}


def by_titles(phrases: Sequence[str]) -> list[Record]:
    """The works whose titles hold one of these."""
    terms = [f'TITLE:"{" ".join(search_words(phrase))}"' for phrase in phrases]
    return _any_of(terms, max(25, RESULTS_FOR_A_TITLE * len(terms)))


def _any_of(terms: Sequence[str], page_size: int) -> list[Record]:
    params: dict[str, str | int] = {"query": " OR ".join(terms), "format": "json", "resultType": "core"}
    return ask(Request(NAME, SEARCH, params | {"pageSize": page_size}), parse)


def parse(reply: Reply) -> list[Record]:
    return [_record(result) for result in reply.json()["resultList"]["result"]]


def _record(result: Json) -> Record:
    issue = result.get("journalInfo") or {}
    journal = issue.get("journal") or {}
    title = plain(result.get("title")).removesuffix(".")
    translated = re.fullmatch(r"\[(.*)\]", title)
    people = (result.get("authorList") or {}).get("author", [])
    return Record(
        source=NAME,
        source_id=f"{result['source']}/{result['id']}",
        title=translated[1] if translated else title,
        translated=bool(translated),
        kind="preprint" if result["source"] == "PPR" else "article",
        authors=tuple(filter(None, map(_name, people))),
        years=years(
            [result.get("pubYear"), result.get("electronicPublicationDate"), result.get("firstPublicationDate")]
        ),
        date=result.get("firstPublicationDate", ""),
        venues=distinct([journal.get("title"), journal.get("medlineAbbreviation"), result.get("journalTitle")]),
        volume=plain(issue.get("volume")),
        pages=plain(result.get("pageInfo")),
        doi=result.get("doi", "").lower(),
        pmid=result.get("pmid", ""),
        pmcid=result.get("pmcid", ""),
        url=f"https://europepmc.org/article/{result['source']}/{result['id']}",
        abstract=plain(result.get("abstractText")),
        citation_count=result.get("citedByCount"),
        notices=tuple(_notices(result)),
    )


def _name(author: Json) -> str:
    given = author.get("firstName") or author.get("initials")
    return person(given, author.get("lastName")) or plain(author.get("collectiveName") or author.get("fullName"))


def _notices(result: Json) -> Iterator[Notice]:
    # The notice itself has the type "Retraction of Publication".
    if "retracted publication" in map(str.lower, (result.get("pubTypeList") or {}).get("pubType", [])):
        yield Notice("retraction", NAME)
    for link in (result.get("commentCorrectionList") or {}).get("commentCorrection", []):
        if kind := NOTICES.get(link.get("type", "").lower()):
            yield Notice(kind, NAME, detail=plain(link.get("reference")))
