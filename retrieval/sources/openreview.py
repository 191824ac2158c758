"""OpenReview: the papers that its venues have accepted, months before any index has them."""

import re
from datetime import UTC, datetime

from retrieval.http import Reply, Request, ask
from retrieval.records import Json, Record
from retrieval.sources.text import plain, printed, search_words

NAME = "openreview"
# Rejected and withdrawn papers, and copies from other indexes, are listed too, under longer or other ids.
ACCEPTED = re.compile(r"(?:[\w.-]+/)?(\w+)(?:\.cc)?/(\d{4})/(?:Conference|\w+_Track|Track/[A-Za-z]+_and_\w+)|(TMLR)")


def by_title(title: str) -> list[Record]:
    """The accepted papers with the nearest titles."""
    params: dict[str, str | int] = {"term": " ".join(search_words(title)), "content": "title", "source": "forum"}
    return ask(Request(NAME, "/notes/search", params | {"limit": 25}), parse)


def parse(reply: Reply) -> list[Record]:
    return [record for note in reply.json()["notes"] if (record := _record(note))]


def _record(note: Json) -> Record | None:
    content = {name: field.get("value") for name, field in note["content"].items() if isinstance(field, dict)}
    accepted = ACCEPTED.fullmatch(content.get("venueid") or "")
    if not accepted:
        return None
    conference, year, journal = accepted.groups()
    if journal and note.get("pdate"):
        year = str(datetime.fromtimestamp(note["pdate"] / 1000, UTC).year)
    names = (name.get("fullname") if isinstance(name, dict) else name for name in content.get("authors") or [])
    return Record(
        source=NAME,
        source_id=note["id"],
        title=printed(content.get("title")),
        kind="article" if journal else "inproceedings",
        authors=tuple(filter(None, map(plain, names))),
        years=(int(year),) if year else (),
        venues=(conference or journal,),
        url=f"https://openreview.net/forum?id={note['id']}",
        abstract=plain(content.get("abstract")),
    )
