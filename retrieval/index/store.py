"""Keeping records, and finding those that may belong to the same works."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple, TypeVar

from django.db import connection, transaction

from retrieval.index.models import IndexedRecord, Link
from retrieval.matching.merge import descriptions, identifiers
from retrieval.matching.terms import RecordTerms
from retrieval.records import Record

Item = TypeVar("Item")
VALUES_IN_A_QUERY = 900
MOST_HOPS = 3  # from a preprint to the record that names both versions, and on to the publisher's
# Plain statements, because building a model for each row would take most of the time of a load.
PUT_RECORD = """
    INSERT INTO index_indexedrecord (name, body, title_terms, body_terms, first_day, last_day)
    VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT (name) DO UPDATE SET body = excluded.body,
    title_terms = excluded.title_terms, body_terms = excluded.body_terms,
    first_day = excluded.first_day, last_day = excluded.last_day"""
PUT_LINK = "INSERT INTO index_link (key, name) VALUES (%s, %s) ON CONFLICT DO NOTHING"


class Row(NamedTuple):
    number: int  # the lower, the older
    name: str
    record: Record
    text: RecordTerms


def name_of(record: Record) -> str:
    """The same for every version of an arXiv paper, and for every copy of an entry in a bibliography."""
    own = record.arxiv if record.source == "arxiv" else record.source_id
    described = (record.title, record.authors, record.year, record.venue, record.doi, record.arxiv, record.pmid)
    return _digest(json.dumps([record.source, own or described])).hex()[:20]


def add(records: Iterable[Record]) -> int:
    """Keeps those that have a title, and says how many were new."""
    given = {name_of(record): record for record in records if record.title}
    stored = {row.name: row.record for row in rows_named(list(given))}
    merged = {name: _updated(stored[name], record) if name in stored else record for name, record in given.items()}
    # In one order, so that two writers cannot each wait for the other.
    changed = sorted((name, record) for name, record in merged.items() if record != stored.get(name))
    if changed:
        rows = [(name, record.as_compact_json(), *RecordTerms.of(record), *_days(record)) for name, record in changed]
        links = sorted((key, name) for name, record in changed for key in _keys(record))
        with transaction.atomic(), connection.cursor() as cursor:
            cursor.executemany(PUT_RECORD, rows)
            cursor.executemany(PUT_LINK, links)
    return len(given.keys() - stored.keys())


def rows_named(names: Sequence[str]) -> list[Row]:
    columns = IndexedRecord.objects.values_list("pk", "name", "body", "title_terms", "body_terms")
    return [
        Row(number, name, Record.from_json(json.loads(body)), RecordTerms(*text))
        for batch in _batches(names)
        for number, name, body, *text in columns.filter(name__in=batch)
    ]


def rows_around(names: Iterable[str]) -> list[Row]:
    """These rows, and every other that may describe one of their works."""
    found = {row.name: row for row in rows_named(list(set(names)))}
    latest, followed = list(found.values()), set[int]()
    for _ in range(MOST_HOPS):
        keys = {key for row in latest for key in _keys(row.record)} - followed
        followed |= keys
        links = Link.objects.values_list("name", flat=True)
        linked = {name for batch in _batches(list(keys)) for name in links.filter(key__in=batch)}
        latest = rows_named(list(linked - found.keys()))
        found |= {row.name: row for row in latest}
    return list(found.values())


def _updated(stored: Record, given: Record) -> Record:
    """A look-up may bring an earlier version, or fewer fields than a search does."""
    if (given.arxiv_version or 0) < (stored.arxiv_version or 0):
        return stored
    kept = ("abstract", "pdf_url", "date", "citation_count")
    return replace(given, **{name: getattr(stored, name) for name in kept if getattr(given, name) in ("", None)})


def _days(record: Record) -> tuple[str, str]:
    date = record.date[:10] or str(record.year or "")
    return (date + "0000-01-01"[len(date) :], date + "9999-12-31"[len(date) :]) if date else ("", "")


def _keys(record: Record) -> set[int]:
    return {int.from_bytes(_digest(key)[:8], signed=True) for key in identifiers(record) | descriptions(record)}


def _digest(text: str) -> bytes:
    return hashlib.sha256(text.encode(errors="replace")).digest()


def _batches(values: Sequence[Item]) -> Iterator[Sequence[Item]]:
    return (values[start : start + VALUES_IN_A_QUERY] for start in range(0, len(values), VALUES_IN_A_QUERY))
