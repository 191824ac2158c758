"""Crossref: publishers' records by DOI or by citation, with their retractions and corrections."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from retrieval.http import Reply, Request, ask
from retrieval.records import Json, Notice, NoticeKind, Record
from retrieval.sources.text import distinct, person, plain, printed, without_footnote, years

NAME = "crossref"
SELECT = (
    "DOI,title,subtitle,original-title,author,editor,issued,published-print,published-online,container-title,"
    "short-container-title,event,volume,page,article-number,type,publisher,abstract,relation,updated-by,update-to,"
    "is-referenced-by-count,created"
)
KINDS = {
    "journal-article": "article",
    "article-journal": "article",
    "proceedings-article": "inproceedings",
    "paper-conference": "inproceedings",
    "book-chapter": "incollection",
    "chapter": "incollection",
    "posted-content": "preprint",
    "dissertation": "phdthesis",
    "report": "techreport",
    "proceedings": "proceedings",
    "dataset": "dataset",
    "software": "software",
} | dict.fromkeys(("book", "monograph", "edited-book", "reference-book"), "book")
ECHOES = ("component", "peer-review")  # figures and reviews, which repeat a paper's title
NOTICES: dict[str, NoticeKind] = {
    "retraction": "retraction",
    "withdrawal": "withdrawal",
    "removal": "withdrawal",
    "partial_retraction": "concern",
    "expression_of_concern": "concern",
    "reinstatement": "reinstatement",
    "correction": "correction",
    "corrigendum": "correction",
    "erratum": "correction",
}
SEARCH_ROWS = 8
LONGEST_DELAY = 3  # years from acceptance to print
YEAR_IN_A_DOI = re.compile(r"(?<=[./(])(?:19|20)\d\d(?=[.)-])")


def by_dois(dois: Sequence[str]) -> dict[str, list[Record]]:
    """A miss means only that the DOI is not Crossref's."""
    listed = [doi for doi in dois if "," not in doi]  # a comma would end the filter
    params: dict[str, str | int] = {"filter": ",".join(f"doi:{doi}" for doi in listed), "rows": len(listed)}
    records = ask(Request(NAME, "/works", params | {"select": SELECT}), parse_list) if listed else []
    found = {record.doi: [record] for record in records}
    return {doi: found.get(doi, []) if "," not in doi else by_doi(doi) for doi in dois}


def by_doi(doi: str) -> list[Record]:
    """Unlike the filter, this route follows an alias to the DOI that replaced it."""
    request = Request(NAME, f"/works/{doi}", answers=(404,))
    return ask(request, lambda reply: [parse_work(reply.json()["message"])] if reply.status == 200 else [])


def by_citation(citation: str) -> list[Record]:
    """The nearest records, however far they are."""
    request = Request(NAME, "/works", {"query.bibliographic": citation, "rows": SEARCH_ROWS, "select": SELECT})
    return ask(request, lambda reply: parse_list(reply, without=ECHOES))


def of_journal(issns: Sequence[str], year: int) -> list[Record]:
    """One record without a title if the journal has registered anything of that year, or else none."""
    wanted = [*(f"issn:{issn}" for issn in issns), f"from-pub-date:{year}", f"until-pub-date:{year}"]
    return ask(Request(NAME, "/works", {"filter": ",".join(wanted), "rows": 1, "select": "DOI"}), parse_list)


def parse_list(reply: Reply, without: Sequence[str] = ()) -> list[Record]:
    return [parse_work(item) for item in reply.json()["message"]["items"] if item.get("type") not in without]


def parse_work(item: Json, source: str = NAME) -> Record:
    """Also reads CSL JSON, which is the same but for strings in place of lists."""
    doi, titles = item["DOI"].lower(), tuple(map(printed, _texts(item.get("title"))))
    subtitles = [subtitle for subtitle in _texts(item.get("subtitle"))[:1] if subtitle not in "".join(titles[:1])]
    dates = [_date(item.get(name)) for name in ("published-print", "issued", "published-online")]
    event = item["event"] if isinstance(item.get("event"), dict) else {"name": item.get("event")}
    # A chapter lists its series before its book.
    venues = [*reversed(_texts(item.get("container-title"))), *_texts(item.get("short-container-title"))]
    people = item.get("author") or item.get("editor") or []
    return Record(
        source=source,
        source_id=doi,
        title=": ".join([*titles[:1], *subtitles]),
        other_titles=titles[1:] + _texts(item.get("original-title")) + _unmarked(item.get("title")),
        kind=KINDS.get(item.get("type", ""), "misc"),
        authors=tuple(filter(None, map(_name, people))),
        years=years([*dates, _date(event.get("start")), *_early_access(item, dates)]),
        volume_years=_volume_years(item),
        date=dates[1] or dates[0],
        venues=distinct([*venues, event.get("name"), event.get("acronym")]),
        volume=plain(str(item.get("volume") or "")),
        pages=plain(str(item.get("page") or item.get("article-number") or "")),
        publisher=plain(item.get("publisher")),
        doi=doi,
        url=f"https://doi.org/{doi}",
        abstract=plain(item.get("abstract")),
        citation_count=item.get("is-referenced-by-count"),
        notices=tuple(dict.fromkeys(_notices(item, source))),
    )


def _unmarked(titles: Any) -> tuple[str, ...]:
    marked = titles if isinstance(titles, list) else []
    return tuple(printed(bare) for title in marked if title and (bare := without_footnote(title)) != title)


def _early_access(item: Json, dates: Sequence[str]) -> list[int]:
    """The year in which a DOI was made is often the only trace that the paper was online before its issue.

    A later year tells only when the journal's back issues were scanned.
    """
    first = min(years(dates), default=0)
    return [year for year in years([_date(item.get("created"))]) if first - LONGEST_DELAY <= year < first]


def _volume_years(item: Json) -> tuple[int, ...]:
    printed_on, issued_on = _date(item.get("published-print")), _date(item.get("issued"))
    if not (dated := years([printed_on, issued_on])):
        return ()
    year, month = dated[0], int((printed_on or issued_on)[5:7] or 0)
    if not month and (created_on := _date(item.get("created"))).startswith(str(year)):
        month = int(created_on[5:7] or 0)
    possible = [*range(min(dated), year)]  # from online to print
    if not printed_on:  # the record was not brought up to date when the issue came out
        possible += [year + 1, year + 2]
    elif month >= 10:  # issues come out ahead of their date, and behind it
        possible.append(year + 1)
    elif 1 <= month <= 3 and printed_on[5:]:
        possible.append(year - 1)
    possible += [named for named in map(int, YEAR_IN_A_DOI.findall(item["DOI"])) if abs(named - year) <= LONGEST_DELAY]
    return tuple(sorted(set(possible) - set(dated)))


def _notices(item: Json, source: str) -> Iterator[Notice]:
    doi, updates = item["DOI"].lower(), item.get("updated-by") or []
    # Some publishers deposit both directions, so that a notice looks retracted by the paper that it retracts.
    targets = {update.get("DOI", "").lower(): update for update in item.get("update-to") or [] if _is_curated(update)}
    both_ways = {update.get("DOI", "").lower() for update in item.get("update-to") or []} - {doi}
    titled_as_notice = (
        "".join(_texts(item.get("title"))[:1]).lower().startswith(("retraction", "notice of", "withdrawal"))
    )
    # Retraction Watch appends a revised verdict under the same record id.
    latest = {update.get("record-id"): update for update in sorted(updates, key=lambda u: _date(u.get("updated")))}
    for update in updates:
        other, kind = update.get("DOI", "").lower(), NOTICES.get(update.get("type", "").lower().replace("-", "_"))
        reversed_ = other in both_ways and not _is_curated(update) and (other in targets or titled_as_notice)
        revised = update.get("record-id") and _date(latest[update["record-id"]].get("updated")) > _date(
            update.get("updated")
        )
        if kind and not reversed_ and not revised:
            yield Notice(kind, source, _date(update.get("updated")), other, plain(update.get("label")))
    for related in (item.get("relation") or {}).get("is-preprint-of", []):
        if related.get("id-type") == "doi":
            yield Notice("since_published", source, doi=related["id"].lower())


def _is_curated(update: Json) -> bool:
    return update.get("source") == "retraction-watch"


def _name(author: Json) -> str:
    return person(author.get("given"), author.get("family")) or plain(author.get("name") or author.get("literal"))


def _texts(value: Any) -> tuple[str, ...]:
    return distinct([value] if isinstance(value, str) else value or [])


def _date(value: Json | None) -> str:
    parts = ((value or {}).get("date-parts") or [[]])[0]
    return "-".join(f"{part:0>2}" for part in parts if part)
