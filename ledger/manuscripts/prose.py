"""Running text whose references are typed out: finds the list, and writes the text with its citations tied to it."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.markers.finder import MarkerFinder
from retrieval.formats.entries import Entry
from retrieval.formats.free_text import recognition
from retrieval.formats.free_text.guessing import guess_reference
from retrieval.formats.free_text.splitting import (
    HEADING,
    LATER_HEADING,
    NUMBERED,
    TypedLine,
    is_closed,
    looks_like_references,
    typed_entries,
)

CAPTION = re.compile(r"(?:Table|Figure|Fig\.) S?\d")
LABEL = re.compile(r"^\W*\d*\W*")
MOSTLY = 0.7


class ProseBlock(NamedTuple):
    kind: str  # "heading", "row" or "paragraph"
    text: str
    line: int


def separate_references(
    file: str, blocks: Sequence[ProseBlock], key_uses: Counter[str]
) -> tuple[list[ProseBlock], list[Entry]]:
    """The blocks of the text proper, and the entries under any heading such as "References"."""
    sections = list(_sections(blocks))
    if not sections and sum(is_reference(block.text) for block in blocks) > MOSTLY * len(blocks):
        sections = [[at for at, block in enumerate(blocks) if block.kind != "heading"]]  # it is nothing but a list
    listed = {at for section in sections for at in _entries_among(blocks, section)}
    lines = [
        TypedLine(blocks[at].line + offset, text)
        for at in sorted(listed)
        for offset, text in enumerate([*blocks[at].text.split("\n"), ""])
    ]
    if not looks_like_references(lines):
        return list(blocks), []
    body = [block for at, block in enumerate(blocks) if at not in listed and not _heads_a_list(block)]
    return body, typed_entries(file, lines, key_uses)


def is_reference(text: str) -> bool:
    """Whether a note or a paragraph surely is a reference, and so may be looked up."""
    return recognition.is_reference(" ".join(LABEL.sub("", text).split()))


def _heads_a_list(block: ProseBlock) -> bool:
    return len(block.text) < 60 and bool(HEADING.fullmatch(block.text))


def _sections(blocks: Sequence[ProseBlock]) -> Iterator[list[int]]:
    """The places of the blocks under each heading of a list."""
    section: list[int] | None = None
    for at, block in enumerate([*blocks, ProseBlock("heading", "", 0)]):
        is_heading = block.kind == "heading" or _heads_a_list(block) or LATER_HEADING.fullmatch(block.text)
        if is_heading or CAPTION.match(block.text):
            if section:
                yield section
            section = [] if _heads_a_list(block) else None
        elif section is not None:
            section.append(at)


def _entries_among(blocks: Sequence[ProseBlock], section: Sequence[int]) -> list[int]:
    """Leaves out what is text: sentences among the entries, and whatever follows the last one."""
    kept: list[int] = []
    doubtful: list[int] = []  # these are entries only if the list goes on after them
    for at in section:
        text = " ".join(blocks[at].text.split())
        before = blocks[kept[-1]].text if kept and kept[-1] == at - 1 else ""
        continues = before and (not is_closed([before]) or (NUMBERED.match(before) and NUMBERED.match(text)))
        if _cites_a_work(text) or (continues and not recognition.is_prose(text)):
            kept += [*doubtful, at]
            doubtful = []
        elif not recognition.is_prose(text) and (kept or NUMBERED.match(text)):
            doubtful.append(at)
    return kept


def _cites_a_work(text: str) -> bool:
    text = text[label.end() :] if (label := NUMBERED.match(text)) else text.lstrip("-*•– ")
    guess = guess_reference(re.sub(r"^\[[^\]]*\] ", "", text), key="", file="", line=None)
    is_identified = guess.doi or guess.arxiv or guess.pmid or guess.url
    may_be_one = is_identified or (guess.year and recognition.opens_with_names(text))
    return bool(guess.title or guess.venue or (may_be_one and not recognition.is_prose(text)))


class Prose:
    """Writes text into a draft, line by line, with its typed citations taken as citations."""

    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.draft, self.markers = draft, MarkerFinder()

    def add_list(self, entries: Iterable[Entry]) -> None:
        listed = list(entries)
        self.draft.add_printed_entries(listed)
        self.markers.add(listed)

    def write(self, text: str, place: Place) -> Place:
        """Returns the place at which the text ends."""
        written = 0
        for marker in self.markers.find(text.replace("\n", " ")):
            # A number in square brackets that the list lacks is cited all the same, and reported as undefined.
            is_surely_cited = text[marker.start] in "[［" and (marker.keys or len(marker.unlisted) == 1)
            undefined = [label for label in marker.unlisted if label.isdecimal() and is_surely_cited]
            if marker.keys or undefined:
                place = self._write_lines(text[written : marker.start], place)
                self.draft.cite([*marker.keys, *undefined], place)
                place, written = Place(place.file, place.line + text.count("\n", marker.start, marker.end)), marker.end
        return self._write_lines(text[written:], place)

    def _write_lines(self, text: str, place: Place) -> Place:
        for offset, line in enumerate(text.split("\n")):
            self.draft.write(f" {line}" if offset else line, Place(place.file, place.line + offset))
        return Place(place.file, place.line + text.count("\n"))
