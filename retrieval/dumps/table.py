"""A dump in the database: its records in compressed blocks, and a hash table from their keys to their numbers.

With a row for each record and key, nine million records would be thirty million inserts into indexes, in random order.
This way a load appends about 200,000 rows, never keeps another writer waiting, and holds only 8 bytes for each key.
"""

import hashlib
import json
import struct
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice

from retrieval.matching.titles import main_titles, spellings, title_key
from retrieval.models import Dump, DumpPart
from retrieval.records import Record

BLOCK = 64  # records
BUCKETS = 2**16  # they are the first parts, and the blocks follow
ENTRY = struct.Struct("<II")  # a key's fingerprint, and its record's number
PARTS_AT_ONCE = 500
MOST_WITH_A_KEY = 40  # thousands of works are called "Editorial"
SHORTEST_MAIN_TITLE = 16


def identifier_keys(doi: str = "", arxiv: str = "", pmid: str = "") -> set[str]:
    return {f"{name} {value}" for name, value in (("doi", doi), ("arxiv", arxiv), ("pmid", pmid)) if value}


def title_keys(title: str) -> set[str]:
    """What to look for, given a cited title."""
    return {f"title {spelling}" for spelling in spellings(title)}


def _keys(record: Record) -> set[str]:
    titles = [record.title, *(main for main in main_titles(record.title)[:1] if len(main) >= SHORTEST_MAIN_TITLE)]
    named = {f"title {title_key(title)}" for title in titles if title}
    return named | identifier_keys(record.doi, record.arxiv, record.pmid)


def write(dump: Dump, records: Iterable[Record]) -> None:
    parts = (DumpPart(dump=dump, number=number, body=body) for number, body in _parts(iter(records)))
    while batch := list(islice(parts, PARTS_AT_ONCE)):
        DumpPart.objects.bulk_create(batch)


def _parts(records: Iterator[Record]) -> Iterator[tuple[int, bytes]]:
    buckets, count = defaultdict[int, bytearray](bytearray), 0
    while block := list(islice(records, BLOCK)):
        for number, record in enumerate(block, count):
            for bucket, fingerprint in map(_place, _keys(record)):
                buckets[bucket] += ENTRY.pack(fingerprint, number)
        yield BUCKETS + count // BLOCK, zlib.compress("\n".join(map(Record.as_compact_json, block)).encode())
        count += len(block)
    for bucket in sorted(buckets):
        yield bucket, bytes(buckets.pop(bucket))


def find(dump: Dump, keys: Collection[str]) -> dict[str, list[Record]]:
    """The records that have each key, marked as this dump's."""
    places = {key: _place(key) for key in keys}
    buckets = dict(_read(dump, sorted({bucket for bucket, _ in places.values()})))
    numbers = {
        key: [number for own, number in ENTRY.iter_unpack(buckets.get(bucket, b"")) if own == fingerprint]
        for key, (bucket, fingerprint) in places.items()
    }
    records = _numbered(dump, {number for own in numbers.values() for number in own[:MOST_WITH_A_KEY]})
    # Two keys may share a fingerprint, and a record has the last word on which it has.
    found = {key: [records[n] for n in own[:MOST_WITH_A_KEY] if n in records] for key, own in numbers.items()}
    return {key: [record for record in own if key in _keys(record)] for key, own in found.items() if own}


def _numbered(dump: Dump, numbers: Iterable[int]) -> dict[int, Record]:
    wanted, records = defaultdict[int, list[int]](list), dict[int, Record]()
    for number in numbers:
        wanted[BUCKETS + number // BLOCK].append(number)
    for part, body in _read(dump, sorted(wanted)):
        lines = zlib.decompress(body).splitlines()
        records |= {number: _record(lines[number % BLOCK], str(dump)) for number in wanted[part]}
    return records


def every_record(dump: Dump, source: str) -> Iterator[Record]:
    for _, body in _read(dump, range(BUCKETS, BUCKETS + dump.records // BLOCK + 1)):
        yield from (_record(line, source) for line in zlib.decompress(body).splitlines())


def delete(dump: Dump) -> None:
    while some := list(dump.parts.values_list("pk", flat=True)[:PARTS_AT_ONCE]):
        DumpPart.objects.filter(pk__in=some).delete()
    Dump.objects.filter(pk=dump.pk).delete()


def _record(line: bytes, source: str) -> Record:
    record = Record.from_json(json.loads(line) | {"source": source})
    if not record.notices:
        return record
    return replace(record, notices=tuple(replace(notice, source=source) for notice in record.notices))


def _place(key: str) -> tuple[int, int]:
    fingerprint, bucket = divmod(int.from_bytes(hashlib.sha256(key.encode(errors="replace")).digest()[:6]), BUCKETS)
    return bucket, fingerprint


def _read(dump: Dump, numbers: Sequence[int]) -> Iterator[tuple[int, bytes]]:
    for start in range(0, len(numbers), PARTS_AT_ONCE):
        parts = dump.parts.filter(number__in=numbers[start : start + PARTS_AT_ONCE])
        yield from ((number, bytes(body)) for number, body in parts.values_list("number", "body"))
