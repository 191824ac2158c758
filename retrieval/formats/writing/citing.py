"""What an entry says of a record, in whichever format it is written."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from anyascii import anyascii

from retrieval.matching.names import family_name
from retrieval.matching.titles import STOP_WORDS, without_notice_label, words
from retrieval.matching.venues import is_conference
from retrieval.records import Record, Reference

IN_A_VENUE = ("article", "inproceedings", "incollection")
NOTES = {"retraction": "Retracted", "withdrawal": "Withdrawn"}


def as_reference(record: Record) -> Reference:
    """A published version is cited by its DOI, and by its preprint's id only when it has none."""
    kind, on_arxiv = _kind(record), record.kind == "preprint" and bool(record.arxiv)
    arxiv = "" if record.doi else record.arxiv
    link = f"https://doi.org/{record.doi}" if record.doi else f"https://arxiv.org/abs/{arxiv}" if arxiv else record.url
    return Reference(
        kind=kind,
        title=without_notice_label(record.title),
        authors=record.authors,
        year=record.year,
        venue="" if on_arxiv else record.venue,
        volume=record.volume,
        pages=record.pages,
        publisher=record.publisher,
        doi=record.doi,
        arxiv=arxiv,
        isbn=record.isbn,
        url=link,
        note=next((NOTES[notice.kind] for notice in record.notices if notice.kind in NOTES), ""),
    )


def keyed(records: Iterable[Record]) -> Iterator[tuple[Reference, Record]]:
    """With keys such as vaswani2017attention, and vaswani2017attention-2 for the next that would have it."""
    used: Counter[str] = Counter()
    for record in records:
        reference = as_reference(record)
        word = next((word for word in words(reference.title) if word not in STOP_WORDS), "")
        parts = [*map(family_name, record.authors[:1]), str(record.year or ""), anyascii(word).lower()[:20]]
        key = re.sub(r"[^a-z0-9]", "", "".join(parts)) or "work"
        used[key] += 1
        yield replace(reference, key=f"{key}-{used[key]}" if used[key] > 1 else key), record


def page_range(pages: str) -> list[str]:
    return re.split(r"\s*[-–—]+\s*", pages, maxsplit=1)


def _kind(record: Record) -> str:
    if record.kind in ("", "article") and record.venue:  # aggregators call many conference papers articles
        trusted = record.kind and record.source != "openalex"
        return "inproceedings" if not trusted and is_conference(record.venue) else "article"
    return (
        "misc" if record.kind in ("", "preprint") or (record.kind in IN_A_VENUE and not record.venue) else record.kind
    )
