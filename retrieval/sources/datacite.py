"""DataCite: data sets, software, some proceedings, and a copy of every arXiv record."""

from collections.abc import Sequence

from retrieval.http import Reply, Request, ask
from retrieval.matching.identifiers import ARXIV_DOI_PREFIX
from retrieval.records import Json, Record
from retrieval.sources.arxiv import withdrawal
from retrieval.sources.text import distinct, doi_and_arxiv, person, plain, printed, search_words, years

NAME = "datacite"
FIELDS = "doi,titles,creators,publicationYear,publisher,container,dates,types,descriptions,version"
KINDS = {"Preprint": "preprint"} | dict.fromkeys(("Software", "ComputationalNotebook", "Model", "Workflow"), "software")
KINDS |= dict.fromkeys(("Dataset", "Collection", "Service", "InteractiveResource"), "dataset")


def by_dois(dois: Sequence[str]) -> dict[str, list[Record]]:
    listed = [doi for doi in dois if "," not in doi]
    params: dict[str, str | int] = {"ids": ",".join(listed), "page[size]": len(listed), "fields[dois]": FIELDS}
    records = ask(Request(NAME, "/dois", params | {"disable-facets": "true"}), parse) if listed else []
    for doi in set(dois) - set(listed):
        records += ask(Request(NAME, f"/dois/{doi}", answers=(404,)), parse)
    found = {record.source_id: [record] for record in records}
    return {doi: found.get(doi, []) for doi in dois}


def by_arxiv_ids(ids: Sequence[str]) -> dict[str, list[Record]]:
    """Only the latest version of each."""
    found = by_dois([ARXIV_DOI_PREFIX + arxiv for arxiv in ids])
    return {arxiv: found[ARXIV_DOI_PREFIX + arxiv] for arxiv in ids}


def by_titles(phrases: Sequence[str]) -> list[Record]:
    """The arXiv papers whose latest title holds one of these."""
    return _titled(phrases, {"prefix": "10.48550"})


def releases_by_titles(phrases: Sequence[str]) -> list[Record]:
    """Software and data sets, most of which OpenAlex leaves out of its searches."""
    return [record for record in _titled(phrases, {}) if record.is_a_release]


def _titled(phrases: Sequence[str], scope: dict[str, str | int]) -> list[Record]:
    wanted = " OR ".join(f'"{" ".join(search_words(phrase))}"' for phrase in phrases)
    params = scope | {"query": f"titles.title:({wanted})", "sort": "relevance"}
    params |= {"page[size]": 100, "fields[dois]": FIELDS, "disable-facets": "true"}
    return ask(Request(NAME, "/dois", params), parse)


def parse(reply: Reply) -> list[Record]:
    data = [] if reply.status == 404 else reply.json()["data"]
    return [_record(item["attributes"]) for item in (data if isinstance(data, list) else [data])]


def _record(item: Json) -> Record:
    doi, arxiv = doi_and_arxiv(item["doi"])
    named = [(title.get("titleType"), printed(title.get("title"))) for title in item.get("titles") or []]
    titles = [text for kind, text in sorted(named, key=lambda pair: bool(pair[0])) if kind != "Subtitle"]
    described = {text.get("descriptionType"): plain(text.get("description")) for text in item.get("descriptions") or []}
    dates = [date.get("date") for date in item.get("dates") or [] if date.get("dateType") in ("Issued", "Submitted")]
    types, publisher, version = item.get("types") or {}, item.get("publisher"), str(item.get("version"))
    comment = described.get("Other", "") if arxiv else ""
    return Record(
        source=NAME,
        source_id=item["doi"].lower(),
        title=": ".join(titles[:1] + [text for kind, text in named if kind == "Subtitle"][:1]),
        other_titles=tuple(titles[1:]),
        kind="preprint" if arxiv else KINDS.get(types.get("resourceTypeGeneral", ""), types.get("bibtex") or "misc"),
        authors=tuple(filter(None, map(_name, item.get("creators") or []))),
        years=years([item.get("publicationYear"), *dates]),
        venues=("arXiv",) if arxiv else distinct([(item.get("container") or {}).get("title")]),
        publisher=plain(publisher.get("name") if isinstance(publisher, dict) else publisher),
        doi=doi,
        arxiv=arxiv,
        arxiv_version=int(version) if arxiv and version.isdecimal() else None,
        url=f"https://arxiv.org/abs/{arxiv}" if arxiv else f"https://doi.org/{doi}",
        abstract=described.get("Abstract", ""),
        comment=comment,
        notices=withdrawal(comment),
    )


def _name(creator: Json) -> str:
    return (
        person(creator.get("givenName"), creator["familyName"])
        if creator.get("familyName")
        else plain(creator.get("name"))
    )
