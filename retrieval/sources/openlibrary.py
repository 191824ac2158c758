"""Open Library: books by ISBN or title. Anyone can edit it, so it only ever confirms."""

from collections.abc import Sequence

from retrieval.http import Reply, Request, ask
from retrieval.records import Json, Record
from retrieval.sources.text import distinct, plain, search_words, years

NAME = "openlibrary"
FIELDS = "key,title,subtitle,author_name,first_publish_year,publish_year"


def by_isbns(isbns: Sequence[str]) -> dict[str, list[Record]]:
    params = {"bibkeys": ",".join(f"ISBN:{isbn}" for isbn in isbns), "jscmd": "data"}
    found = {record.isbn: [record] for record in ask(Request(NAME, "/api/books.json", params), parse_editions)}
    return {isbn: found.get(isbn, []) for isbn in isbns}


def by_title(title: str, family_name: str) -> list[Record]:
    params: dict[str, str | int] = {"title": " ".join(search_words(title)), "fields": FIELDS, "limit": 10}
    return ask(Request(NAME, "/search.json", params | ({"author": family_name} if family_name else {})), parse_search)


def parse_editions(reply: Reply) -> list[Record]:
    return [
        _record(
            book,
            [author.get("name") for author in book.get("authors", [])],
            [book.get("publish_date")],
            key.removeprefix("ISBN:"),
        )
        for key, book in reply.json().items()
    ]


def parse_search(reply: Reply) -> list[Record]:
    """A work has the years of all its editions."""
    return [
        _record(work, work.get("author_name", []), [work.get("first_publish_year"), *work.get("publish_year", [])])
        for work in reply.json()["docs"]
    ]


def _record(book: Json, authors: list[str], dates: list[object], isbn: str = "") -> Record:
    return Record(
        source=NAME,
        source_id=book["key"],
        title=": ".join(distinct([book.get("title"), book.get("subtitle")])),
        kind="book",
        authors=distinct(authors),
        years=years(dates),
        publisher=plain((book.get("publishers") or [{}])[0].get("name")),
        isbn=isbn,
        url=f"https://openlibrary.org{book['key']}",
    )
