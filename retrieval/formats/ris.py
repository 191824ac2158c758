"""RIS, as reference managers and databases export it."""

import re
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import pairwise
from typing import NamedTuple

from registry_common.messages import message as _
from retrieval.formats.edits import Correction, Edit, family_first
from retrieval.formats.entries import Entry, Outcome, broken_entry, year_in
from retrieval.records import Problem, Reference

TAG = re.compile(r"^[ \t]*+([A-Z][A-Z0-9])[ \t]{1,3}[-–](?:[ \t]++|$)", re.M)
EDGE = re.compile(r"^[ \t]*+(TY|ER)[ \t]{1,3}[-–](?=\s|\Z)", re.M)
ID = re.compile(r"^[ \t]*+ID[ \t]{1,3}[-–][ \t]++(\S.*)", re.M)
TAGS = {  # for each field, the tags that may hold it, the usual one first
    "title": ("TI", "T1", "CT", "BT"),
    "authors": ("AU", "A1"),
    "year": ("PY", "Y1", "DA"),
    "venue": ("T2", "JF", "JO", "BT", "JA", "J2", "J1"),
    "doi": ("DO", "DI"),
}
KINDS = {
    **dict.fromkeys(["JOUR", "EJOUR", "JFULL", "INPR", "ABST"], "article"),
    **dict.fromkeys(["CONF", "CPAPER"], "inproceedings"),
    **dict.fromkeys(["BOOK", "EBOOK", "EDBOOK"], "book"),
    **dict.fromkeys(["CHAP", "ECHAP", "ENCYC"], "incollection"),
    **dict.fromkeys(["ELEC", "WEB", "BLOG", "NEWS", "MGZN"], "online"),
    "THES": "phdthesis",
    "RPRT": "techreport",
    "COMP": "software",
    "DATA": "dataset",
    "UNPB": "unpublished",
    "PAT": "patent",
    "STAND": "standard",
}


class RisRecord(NamedTuple):
    key: str
    line: int
    start: int
    end: int


class Tagged(NamedTuple):
    tag: str
    value: str
    start: int  # of the value
    end: int


def scan_ris(name: str, text: str) -> Iterator[Entry | Problem]:
    for record in ris_records(text):
        yield Entry(record.key, name, record.line, partial(_read, name, text, record))


def ris_records(text: str) -> Iterator[RisRecord]:
    """Each record, even one that lacks its first or last tag. Exports number their IDs afresh, so one may repeat."""
    cuts = [edge.start() if edge[1] == "TY" else edge.end() for edge in EDGE.finditer(text)]
    line, counted, keys = 1, 0, set()
    for start, end in zip([0, *cuts], [*cuts, len(text)], strict=True):
        first = TAG.search(text, start, end)
        if first and first[1] != "ER":
            line, counted = line + text.count("\n", counted, first.start()), first.start()
            own = ID.search(text, start, end)
            key = own[1].strip() if own and own[1].strip() not in keys else f"line-{line}"
            keys.add(key)
            yield RisRecord(key, line, first.start(), end)


def tagged(text: str, record: RisRecord) -> list[Tagged]:
    """A value runs on over the lines that have no tag."""
    tags = list(TAG.finditer(text, record.start, record.end))
    ends = [*(tag.start() for tag in tags[1:]), record.end]
    values = [text[tag.end() : end].rstrip() for tag, end in zip(tags, ends, strict=True)]
    return [Tagged(tag[1], value, tag.end(), tag.end() + len(value)) for tag, value in zip(tags, values, strict=True)]


def _read(name: str, text: str, record: RisRecord) -> Outcome:
    values: dict[str, list[str]] = {}
    for field in tagged(text, record):
        if field.value:
            values.setdefault(field.tag, []).append(field.value)

    def first(*tags: str) -> str:
        return next((" ".join(values[tag][0].split()) for tag in tags if tag in values), "")

    if not values.keys() - {"TY", "ID"}:
        return None, [broken_entry(record.key, _("it has no fields"), name, record.line)]
    kind, title = KINDS.get(first("TY").upper(), "misc"), first(*TAGS["title"])
    names = [line.strip(" ,") for tag in TAGS["authors"] for value in values.get(tag, []) for line in value.split("\n")]
    authors = tuple(author for author in names if author and author.rstrip(".") != "et al")
    venue = first(*TAGS["venue"])
    pmcid = first("C2") if first("C2").startswith("PMC") else ""
    reference = Reference(
        key=record.key,
        kind=kind,
        title=title,
        authors=authors,
        et_al=any(author.startswith("et al") for author in names),
        year=year_in(first(*TAGS["year"])),
        venue="" if kind == "book" or venue == title else venue,  # a book's T2 is its series
        volume=first("VL"),
        pages="–".join(filter(None, [first("SP"), first("EP")])),
        publisher=first("PB"),
        doi=first(*TAGS["doi"]),
        pmid=first("AN") if first("DB").lower() == "pubmed" and first("AN").isdigit() else pmcid,
        isbn=first("SN") if kind in ("book", "incollection") else "",
        url=next((url for url in values.get("UR", []) if "doi.org/" in url), first("UR")),
        file=name,
        line=record.line,
    )
    return reference, []


def correct_ris(text: str, corrections: Mapping[str, Correction], charset: str) -> Iterator[Edit]:
    lined = re.sub(r"\r(?!\n)", "\n", text).replace("\r", " ")  # as long as the text, with one kind of line end
    for record in ris_records(lined):
        if correction := corrections.get(record.key):
            yield from _edits(text, [field for field in tagged(lined, record) if field.value], correction)


def _edits(text: str, fields: list[Tagged], correction: Correction) -> Iterator[Edit]:
    values = {}
    for name, value in ("title", correction.title), ("venue", correction.venue):
        if present := [field for tag in TAGS[name] for field in fields if field.tag == tag and value]:
            values[present[0]] = value
    first_page, _dash, last_page = correction.pages.partition("-")
    has_last_page = any(field.tag == "EP" for field in fields)
    place = {"VL": correction.volume, "SP": first_page if has_last_page else correction.pages, "EP": last_page}
    for field in fields:
        if field.tag in TAGS["year"] and correction.year:
            values[field] = correction.year
        elif field.tag in place and correction.volume:
            values[field] = place[field.tag]
        elif field.tag in (*TAGS["doi"], "UR", "L2", "AN", "C2", "SN"):
            values[field] = correction.with_right_identifiers(field.value)
    yield from (Edit(field.start, field.end, value) for field, value in values.items() if value != field.value)
    authors = [field for field in fields if field.tag in TAGS["authors"]]
    if authors and correction.authors:
        line_end = "\r\n" if "\r\n" in text[:2000] else "\n" if "\n" in text[:2000] else "\r"
        names = [*map(family_first, correction.authors), *(["et al."] if correction.et_al else [])]
        yield Edit(authors[0].start, authors[0].end, f"{line_end}{authors[0].tag}  - ".join(names))
        yield from (Edit(before.end, field.end, "") for before, field in pairwise(fields) if field in authors[1:])
