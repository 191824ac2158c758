"""CSL-JSON, as Zotero and Pandoc write it and as Word's citation fields carry it."""

import html
import json
import re
from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any, NamedTuple

from registry_common.messages import message as _
from retrieval.formats.edits import Correction, Edit, family_and_given, margin_before, take_correction
from retrieval.formats.entries import Entry, Outcome, broken_entry, year_in
from retrieval.records import Json, Problem, Reference

KINDS = {
    **dict.fromkeys(["article-journal", "journal-article", "review", "review-book"], "article"),
    **dict.fromkeys(["paper-conference", "proceedings-article"], "inproceedings"),
    **dict.fromkeys(["chapter", "entry-encyclopedia", "entry-dictionary"], "incollection"),
    **dict.fromkeys(["webpage", "post", "post-weblog", "article-newspaper", "article-magazine"], "online"),
    "thesis": "phdthesis",
    "report": "techreport",
    "manuscript": "unpublished",
    **{kind: kind for kind in ("book", "software", "dataset", "patent", "standard")},
}
MARKUP = re.compile(r"</?(?:i|b|em|strong|sub|sup|sc|scp|span)\b[^<>]{0,80}>")
LIST_OPENING = re.compile(r'\s*(?:\{(?:[^\[]|\[(?!\s*\{)){0,5000}?"(?:items|references)"\s*:\s*)?\[')
NEXT_ITEM = re.compile(r"[\s,\ufeff]*+(?=[^\]])")
MEMBER = re.compile(r'[\s,]*+"((?>[^"\\]|\\.)*+)"\s*+:\s*+')
VENUE_FIELDS = ("container-title", "event-title", "event", "container-title-short", "journalAbbreviation")
IDENTIFYING_FIELDS = ("DOI", "doi", "URL", "url", "PMID", "PMCID", "ISBN", "number", "note")


class CslItem(NamedTuple):
    fields: Any  # the reason, as a ValueError, when it is not JSON
    line: int
    start: int
    end: int


def scan_csl(name: str, text: str) -> Iterator[Entry | Problem]:
    for item in items(text):
        if isinstance(item.fields, ValueError):
            yield broken_entry("", _("it is not JSON ({error})", error=item.fields), name, item.line)
        else:
            yield csl_entry(item.fields, name, item.line)


def items(text: str) -> Iterator[CslItem]:
    """Decoded one by one, so that each has its line and a broken one spoils no other."""
    opening = LIST_OPENING.match(text)
    position, line, counted = opening.end() if opening else 0, 1, 0
    while gap := NEXT_ITEM.match(text, position):
        start = gap.end()
        line, counted = line + text.count("\n", counted, start), start
        fields, position = _decode(text, start)
        yield CslItem(fields, line, start, position)


def _decode(text: str, start: int) -> tuple[Any, int]:
    size = 4096
    while True:  # json counts lines from the start of its input to report a fault, so it is given no more than it needs
        try:
            fields, length = json.JSONDecoder(strict=False).raw_decode(text[start : start + size])
        except (ValueError, RecursionError) as error:
            cut_short = isinstance(error, json.JSONDecodeError) and (error.pos > size - 9 or "Unterm" in error.msg)
            if cut_short and start + size < len(text):
                size *= 4
                continue
            margin = re.search(r"\n[ \t]*\Z", text[max(0, start - 40) : start])
            following = text.find(margin[0] + "{", start) if margin else -1
            reason = error.msg if isinstance(error, json.JSONDecodeError) else _("it is too deep or too long")
            return ValueError(reason), following if following > 0 else len(text)
        return fields, start + length


def csl_entry(fields: Any, file: str, line: int | None, key: str = "") -> Entry:
    if not isinstance(fields, dict):
        fields = {}
    key = key or plain(fields.get("id")) or plain(fields.get("citation-key")) or f"line-{line}"
    return Entry(key, file, line, partial(_read, fields, key, file, line))


def _read(fields: Json, key: str, file: str, line: int | None) -> Outcome:
    def text(*names: str) -> str:
        return next((value for name in names if (value := plain(fields.get(name)))), "")

    if not text("title", "DOI", "doi", "URL", "url", "PMID", "ISBN", "container-title") and not fields.get("author"):
        return None, [broken_entry(key, _("it has no title, author or identifier"), file, line)]
    people = fields.get("author") or (fields.get("editor") if text("type") == "book" else None) or []
    names = [name for person in (people if isinstance(people, list) else [people]) if (name := _name(person))]
    authors = tuple(name for name in names if name.rstrip(".") not in ("others", "et al"))
    reference = Reference(
        key=key,
        kind=KINDS.get(text("type"), "misc"),
        title=": ".join(filter(None, [text("title"), text("subtitle")])),
        authors=authors,
        et_al=len(authors) < len(names),
        year=year_in(_date(fields.get("issued"))),
        venue=text(*VENUE_FIELDS),
        volume=text("volume"),
        pages=text("page"),
        publisher=text("publisher"),
        doi=text("DOI", "doi"),
        arxiv=text("number") if text("number").lower().startswith("arxiv:") else "",
        pmid=text("PMID", "PMCID"),
        isbn=text("ISBN"),
        url=text("URL", "url"),
        note=text("note"),
        file=file,
        line=line,
    )
    return reference, []


def plain(value: Any) -> str:
    """A value as plain text. Crossref gives a title as a list of one."""
    if isinstance(value, list) and value:
        value = value[0]
    if not isinstance(value, str | int | float):
        return ""
    text = html.unescape(MARKUP.sub("", str(value))) if "://" not in str(value) else str(value)
    return " ".join(text.encode(errors="replace").decode().replace("\0", "").split())


def _name(person: Any) -> str:
    if not isinstance(person, dict):
        return plain(person)
    parts = (plain(person.get(part)) for part in ("dropping-particle", "non-dropping-particle", "family"))
    named = ", ".join(filter(None, [" ".join(filter(None, parts)), plain(person.get("given"))]))
    return named or plain(person.get("literal")) or plain(person.get("name"))


def csl_name(name: str) -> Json:
    family, given = family_and_given(name)
    return {"family": family, "given": given} if given else {"literal": family}


def _date(date: Any) -> str:
    if isinstance(date, list) and date:
        date = date[0]
    if not isinstance(date, dict):
        return plain(date)
    parts = date.get("date-parts")
    first = parts[0] if isinstance(parts, list) and parts else None
    return plain(first) or plain(date.get("year")) or plain(date.get("raw")) or plain(date.get("literal"))


def correct_csl(text: str, corrections: Mapping[str, Correction], charset: str) -> Iterator[Edit]:
    waiting = dict(corrections)
    text = re.sub(r"\r(?!\n)", "\n", text)  # of the same length, so the positions hold
    for item in items(text):
        key = csl_entry(item.fields, "", item.line).key
        if isinstance(item.fields, dict) and (correction := take_correction(waiting, key, item.line)):
            yield from _edits(text, item, _new_values(item.fields, correction), charset)


def _new_values(fields: Json, correction: Correction) -> Json:
    identifying = [name for name in IDENTIFYING_FIELDS if isinstance(fields.get(name), str)]
    values: Json = {name: correction.with_right_identifiers(fields[name]) for name in identifying}
    if correction.title:
        values |= {"title": correction.title, "subtitle": ""}
    if correction.authors:
        values["author"] = list(map(csl_name, [*correction.authors, *(["others"] if correction.et_al else [])]))
    if correction.year:
        values["issued"] = {"date-parts": [[int(correction.year)]]}
    if correction.volume:
        values |= {"volume": correction.volume, "page": correction.pages}
    if correction.venue:
        values[next((name for name in VENUE_FIELDS if plain(fields.get(name))), "")] = correction.venue
    return {name: value for name, value in values.items() if fields.get(name, value) != value}


def _edits(text: str, item: CslItem, values: Json, charset: str) -> Iterator[Edit]:
    """Replaces the values of the item's members, each laid out as the old one was."""
    source, position = text[item.start : item.end], 1
    while member := MEMBER.match(source, position):
        position = json.JSONDecoder(strict=False).raw_decode(source, member.end())[1]
        if member[1] in values:
            margin = margin_before(source, member.start(1) - 1)
            indent = ("\t" if "\t" in margin else 2) if "\n" in source[member.end() : position] else None
            value = json.dumps(values[member[1]], indent=indent, ensure_ascii=not charset.startswith("utf"))
            yield Edit(item.start + member.end(), item.start + position, value.replace("\n", margin))
