"""Open Library: books, by ISBN or by the words of their title."""

from .store import Store, Work, every_word
from .wire import Json, Reply, Request, Unsupported, as_json


def handle(request: Request, store: Store) -> Reply:
    if request.path == "/api/books.json":
        request.allow("bibkeys", "jscmd")
        asked = {key: key.removeprefix("ISBN:") for key in request.listed("bibkeys")}
        return as_json(
            {key: edition(w) for key, isbn in asked.items() for w in store.where("body ->> 'isbn' = ?", isbn)}
        )
    if request.path == "/search.json":
        request.allow("title", "author", "fields", "limit")
        books = store.matching("words", f"title: {every_word(request.params['title'])}", "body ->> 'type' = 'book'")
        return as_json({"numFound": len(books), "start": 0, "docs": [document(work) for work in books]})
    raise Unsupported("endpoint")


def edition(work: Work) -> Json:
    return {
        "key": f"/books/OL{work.id}M",
        "title": work.title,
        "authors": [{"name": name} for name in work.authors],
        "publish_date": f"March {work.year}",
        "publishers": [{"name": work.publisher}] if work.publisher else [],
    }


def document(work: Work) -> Json:
    years = {"first_publish_year": work.year, "publish_year": [work.year]}
    return {"key": f"/works/OL{work.id}W", "title": work.title, "author_name": work.authors} | years
