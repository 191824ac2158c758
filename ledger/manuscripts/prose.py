"""Running text whose references are typed out: finds the list, and ties "[3]" and "(Smith, 2020)" to its entries."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from retrieval.formats.entries import Entry
from retrieval.formats.free_text.appearance import YEAR
from retrieval.formats.free_text.guessing import opens_with_names
from retrieval.formats.free_text.splitting import (
    HEADING,
    LATER_HEADING,
    Line,
    looks_like_references,
    typed_entries,
)
from retrieval.matching.names import family_name

RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
NAME = r"[^\W\da-z_][\w'’-]{0,40}+"
AUTHORS = rf"(?P<first>{NAME})(?:,? et\s+al\.?|(?:,\s{NAME}){{0,4}}?,?\s(?:and|&)\s{NAME}|等)?"
TYPED_CITATION = re.compile(
    r"[\[［](?P<numbers>\d{1,3}(?:\s?[-–,，;]\s?\d{1,3}){0,50})(?:, pp?\. ?[\d–-]+)?[\]］]"
    rf"|(?:(?<=[a-z]{{3}})|(?<=[.,;:”)一-鿿]))(?P<raised>[{RAISED}]{{1,3}}(?:[,⁻–][{RAISED}]{{1,3}}){{0,50}})"
    rf"|\b{AUTHORS}(?:['’]s)?(?P<date>(?:\s?(?P<bracket>[(（])|,?\s)(?P<year>{YEAR})(?P<letter>[a-z]?)\b"
    r"(?:[,:] ?(?:pp?\. ?)?\d{1,3}(?:[–-]\d+)?\b)?(?(bracket)[)）]))"
)


class Block(NamedTuple):
    kind: str  # "heading", "row" or "paragraph"
    text: str
    line: int


def separate_references(file: str, blocks: Sequence[Block], key_uses: Counter[str]) -> tuple[list[Block], list[Entry]]:
    """The blocks of the text proper, and the entries under any heading such as "References"."""
    body: list[Block] = []
    listed: list[Block] = []
    inside = False
    for block in blocks:
        if len(block.text) < 60 and HEADING.fullmatch(block.text):
            inside = True
            continue
        inside = inside and block.kind != "heading" and not LATER_HEADING.fullmatch(block.text)
        inside = inside and not re.match(r"(?:Table|Figure|Fig\.) S?\d", block.text)
        (listed if inside else body).append(block)
    if not listed and sum(is_reference(block.text) for block in body) > 0.7 * len(
        body
    ):  # the document is nothing but a list
        body, listed = [], [block for block in body if block.kind != "heading"]
    lines = [
        Line(block.line + offset, text) for block in listed for offset, text in enumerate([*block.text.split("\n"), ""])
    ]
    return (body, typed_entries(file, lines, key_uses)) if looks_like_references(lines) else (list(blocks), [])


def is_reference(text: str) -> bool:
    text = re.sub(r"^\W*\d*\W*", "", text)
    return opens_with_names(text) and looks_like_references([Line(None, text)])


class Prose:
    """Writes text into a draft, line by line, with its typed citations taken as citations."""

    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.draft = draft
        self.numbers: set[str] = set()
        self.works: dict[tuple[str, str], list[str]] = {}

    def add_list(self, entries: Iterable[Entry]) -> None:
        for entry in entries:
            self.draft.add_printed_entries([entry])
            reference = entry.read()[0]
            if entry.key.isdigit():
                self.numbers.add(entry.key)
            if reference and reference.authors:
                work = family_name(reference.authors[0]), str(reference.year)
                self.works.setdefault(work, []).append(entry.key)

    def write(self, text: str, place: Place) -> Place:
        """Returns the place at which the text ends."""
        written = 0
        for found in TYPED_CITATION.finditer(text) if self.numbers or self.works else ():
            if keys := self._keys(found):
                start = found.start("date") if found["bracket"] else found.start()
                place = self._write_lines(text[written:start], place)
                self.draft.cite(keys, place)
                place, written = Place(place.file, place.line + text.count("\n", start, found.end())), found.end()
        return self._write_lines(text[written:], place)

    def _write_lines(self, text: str, place: Place) -> Place:
        for offset, line in enumerate(text.split("\n")):
            self.draft.write(" " * bool(offset) + line, Place(place.file, place.line + offset))
        return Place(place.file, place.line + text.count("\n"))

    def _keys(self, found: re.Match[str]) -> list[str]:
        if found["first"]:
            keys = self.works.get((family_name(re.sub("['’]s$", "", found["first"])), found["year"]), [])
            position = ord(found["letter"] or "a") - ord("a")
            return keys[position : position + 1] if found["letter"] and position < len(keys) else keys[:20]
        typed = unicodedata.normalize("NFKC", found["numbers"] or found["raised"])
        ranges = re.findall(r"(\d+)(?:\s?[-–−]\s?(\d+))?", typed)
        keys = [str(number) for low, high in ranges for number in range(int(low), int(high or low) + 1)]
        # "[0, 1]" is an interval, while a lone "[41]" beside a list of 40 is a citation with no entry.
        dangling = self.numbers and found["numbers"] and len(keys) == 1 and keys != ["0"]
        return keys if dangling or self.numbers.issuperset(keys) else []
