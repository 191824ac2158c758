"""Corrections to an entry, and the changes of text that carry them out."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from retrieval.formats.entries import repeat_key
from retrieval.matching.identifiers import identify
from retrieval.matching.names import PARTICLES, is_group


@dataclass(slots=True)
class Correction:
    """New values for an entry. What is left empty stays as it is."""

    title: str = ""
    authors: tuple[str, ...] = ()
    et_al: bool = False
    year: str = ""
    venue: str = ""
    volume: str = ""
    pages: str = ""
    kind: str = ""  # "article" or "inproceedings", to go with the new venue
    identifiers: dict[str, tuple[str, str]] = field(default_factory=dict)  # by kind: the cited one, and the right one

    def with_right_identifiers(self, value: str) -> str:
        """An identifier may sit in any field, as part of a link or a note, and with TeX's backslashes.

        A wrong one with no right one to take its place is removed, where it is all that the field holds.
        """
        alone = {re.sub(r"v\d+$", "", found) for found in identify(value.replace("\\", "")).values()}
        for cited, right in self.identifiers.values():
            if not right:
                value = "" if cited in alone else value
                continue
            typed = r"[\\{}]*".join(map(re.escape, cited))
            value = re.sub(rf"(?<!\d){typed}(?:v\d+)?(?![a-z\d])", right.replace("\\", r"\\"), value, flags=re.I)
        return value


def take_correction(waiting: dict[str, Correction], key: str, line: int) -> Correction | None:
    """Entries ask in the order of the file, so that a key's correction goes to the first that has it."""
    return waiting.pop(key, None) or waiting.pop(repeat_key(key, line), None)


class Edit(NamedTuple):
    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    pieces, position = [], 0
    for edit in sorted(edits):
        pieces += [text[position : edit.start], edit.text]
        position = max(position, edit.end)
    return "".join([*pieces, text[position:]])


def margin_before(text: str, position: int) -> str:
    """The line end and the indentation before a field, so that a new one can be set out like it."""
    before = text[max(0, position - 100) : position]
    margin = before[len(before.rstrip()) :]
    own_line = re.search(r"(?:\r\n?|\n)[ \t]*\Z", margin)
    return own_line[0] if own_line else margin


def family_and_given(name: str) -> tuple[str, str]:
    """For the formats that keep the two apart. A group's name is all family."""
    family, comma, given = name.partition(",")
    words = name.split()
    if comma or is_group(name) or len(words) < 2:
        return family.strip(), given.strip()
    has_suffix = len(words) > 2 and re.fullmatch(r"[JS]r\.?|II+|IV", words[-1])
    last = len(words) - (2 if has_suffix else 1)
    cut = next((index for index, word in enumerate(words) if index and word in PARTICLES), last)
    return " ".join(words[cut:]), " ".join(words[:cut])


def family_first(name: str) -> str:
    return ", ".join(filter(None, family_and_given(name)))
