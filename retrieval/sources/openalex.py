"""OpenAlex: nearly everything, by DOI or title. Some records bear another paper's title, so it only confirms."""

import re
from collections.abc import Sequence

from retrieval.http import Reply, Request, ask
from retrieval.matching.identifiers import split_arxiv
from retrieval.records import Json, Notice, Record
from retrieval.sources.text import distinct, doi_and_arxiv, plain, printed, search_words, years

NAME = "openalex"
BRIEF = (
    "id,doi,title,publication_year,publication_date,ids,type,primary_location,locations,authorships,biblio,is_retracted"
)
SELECT = f"{BRIEF},best_oa_location,cited_by_count,abstract_inverted_index"
KINDS = {
    "article": "article",
    "review": "article",
    "conference-paper": "inproceedings",
    "book-chapter": "incollection",
    "book": "book",
    "preprint": "preprint",
    "dissertation": "phdthesis",
    "report": "techreport",
}
PAGE = 100


def by_dois(dois: Sequence[str]) -> dict[str, list[Record]]:
    listed = [doi for doi in dois if not re.search("[,|]", doi)]  # both are syntax in a filter
    params: dict[str, str | int] = {"filter": f"doi:{'|'.join(listed)}", "per_page": PAGE, "select": SELECT}
    records = ask(Request(NAME, "/works", params), parse_list) if listed else []
    return {doi: [record for record in records if record.doi == doi] for doi in dois}


def by_titles(titles: Sequence[str]) -> list[Record]:
    """Works whose titles hold every word of one of these. They share one page, so only a lone title's miss counts."""
    wanted = "|".join(map(searchable, titles))
    params: dict[str, str | int] = {"filter": f"title.search:{wanted}", "select": BRIEF}
    return ask(Request(NAME, "/works", params | {"per_page": PAGE if len(titles) > 1 else 50}), parse_list)


def journals_named(name: str) -> list[Record]:
    """For each journal with a name like this, a record with no title: its names are `venues`, its ISSNs `source_id`."""

    def parse(reply: Reply) -> list[Record]:
        return [_journal(source) for source in reply.json()["results"] if source.get("issn")]

    return ask(Request(NAME, "/sources", {"search": searchable(name), "per_page": 25}), parse)


def _journal(source: Json) -> Record:
    names = [source.get("display_name"), source.get("abbreviated_title"), *(source.get("alternate_titles") or [])]
    return Record(NAME, "", source_id=" ".join(source["issn"]), venues=distinct(names))


def searchable(text: str) -> str:
    """A comma would begin another filter, so a number that holds one is left out."""
    return " ".join(word for word in search_words(text) if "," not in word)


def parse_list(reply: Reply) -> list[Record]:
    return [parse_work(work) for work in reply.json()["results"]]


def parse_work(work: Json) -> Record:
    doi, arxiv = doi_and_arxiv(work.get("doi"))
    places = [place for place in [work.get("primary_location"), *(work.get("locations") or [])] if place]
    linked = (split_arxiv(place.get("landing_page_url") or "")[0] for place in places)
    biblio = work.get("biblio") or {}
    return Record(
        source=NAME,
        source_id=work["id"].rpartition("/")[2],
        title=printed(work.get("title")),
        kind="preprint" if arxiv else KINDS.get(work.get("type", ""), "misc"),
        authors=tuple(filter(None, map(_name, work.get("authorships") or []))),
        years=years([work.get("publication_year")]),
        date=work.get("publication_date") or "",
        venues=distinct(name for place in places[:1] for name in _venues(place)),
        volume=plain(biblio.get("volume")),
        pages="-".join(distinct([biblio.get("first_page"), biblio.get("last_page")])),
        doi=doi,
        arxiv=arxiv or next(filter(None, linked), ""),
        pmid=((work.get("ids") or {}).get("pmid") or "").rstrip("/").rpartition("/")[2],
        url=work.get("doi") or work["id"],
        abstract=_abstract(work.get("abstract_inverted_index") or {}),
        pdf_url=(work.get("best_oa_location") or {}).get("pdf_url") or "",
        citation_count=work.get("cited_by_count"),
        notices=(Notice("retraction", NAME),) if work.get("is_retracted") else (),
    )


def _name(authorship: Json) -> str:
    """As printed on the paper: the profile that OpenAlex links it to is sometimes another person's."""
    return plain(authorship.get("raw_author_name") or (authorship.get("author") or {}).get("display_name"))


def _venues(place: Json) -> list[str | None]:
    return [(place.get("source") or {}).get("display_name"), place.get("raw_source_name")]


def _abstract(places_of: dict[str, list[int]]) -> str:
    placed = sorted((place, word) for word, places in places_of.items() for place in places)
    return plain(" ".join(word for _, word in placed))
