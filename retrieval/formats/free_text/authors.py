"""The list of authors with which a typed reference begins, in the handful of forms that styles share."""

import re
from functools import cache
from typing import NamedTuple

from retrieval.matching.names import PARTICLES

CAPITAL = r"[^\W\d_a-zß-ÿа-я一-鿿]"
WORD = rf"(?:[dl]['’]|al-)?{CAPITAL}[\w'’´¨‐-]++"
PARTICLE = rf"(?:{'|'.join(sorted(PARTICLES))})\b"
FAMILY = rf"(?:{PARTICLE} ){{0,2}}{WORD}(?: (?:{PARTICLE} ){{0,2}}{WORD}){{0,2}}?"
INITIALS = rf"{CAPITAL}(?:-\w)?\.(?: ?{CAPITAL}\.|-\w\.){{0,4}}"
LOOSE_INITIALS = rf"(?:{CAPITAL} )?{INITIALS}"
BARE_INITIALS = rf"{CAPITAL}{{1,4}}(?:[ -]{CAPITAL}\b|-[a-z]\b){{0,3}}"
NO_INITIALS = r"(?![A-Z]-?[A-Z]{1,2}\b)"
JUNIOR = r"(?:,? (?:[JS]r\b\.?|II+\b|3rd))?"
TRAILING = rf"(?: {PARTICLE}){{0,2}}{JUNIOR}"
INITIALS_FIRST = rf"{INITIALS}(?: {PARTICLE} {INITIALS})? ?{FAMILY}{JUNIOR}"
BARE_INITIALS_FIRST = rf"{CAPITAL}{{1,3}} {FAMILY}"
INITIAL_AS_FAMILY = rf"{WORD}(?: {WORD})? {CAPITAL}\.(?=, (?:and )?{WORD} )"
GIVEN_FIRST = rf"{WORD}(?: {WORD})?(?: {INITIALS}| {BARE_INITIALS})? {NO_INITIALS}{FAMILY}{JUNIOR}"
FAMILY_FIRST = rf"{FAMILY}{JUNIOR}, {LOOSE_INITIALS}{TRAILING}"
CHINESE = "[一-鿿]{2,4}"
FULL_NAME = rf"{GIVEN_FIRST}|{INITIAL_AS_FAMILY}|{INITIALS_FIRST}|{BARE_INITIALS_FIRST}"
GIVEN = rf"(?:{INITIALS} )?{WORD}(?: {WORD})?(?: {INITIALS})?"
INITIALS_LAST = rf"{FAMILY}{JUNIOR} {BARE_INITIALS}{TRAILING}"
# A group or an unusual name is passed over when the list goes on.
ODD_NAME = r"(?:[^,.:(“\"]|\b\w{1,2}\.){1,30}?"
ODD_NAMES = rf"(?:, {ODD_NAME}){{0,2}}?"
# Where a comma may also end the list, only the "and" of its last name shows that it goes on.
ODD_BEFORE_AND = rf"(?:, {ODD_NAME}(?=(?:, {ODD_NAME}){{0,30}}?,? (?:and|&) (?:{FULL_NAME})[.,]))??"
FORMS = (  # of the first name, of the others, and of what may come between them. Of equals the first wins.
    (INITIALS_FIRST, INITIALS_FIRST, ""),  # A. B. Smith, C. Jones
    (FAMILY_FIRST, FAMILY_FIRST, ODD_NAMES),  # Smith, A. B., Jones, C.
    (FAMILY_FIRST, FULL_NAME, ""),  # Smith, A. B., and C. Jones
    (INITIALS_LAST, INITIALS_LAST, ODD_NAMES),  # Smith AB, Jones C
    (rf"{FAMILY} {INITIALS}", rf"{FAMILY} {INITIALS}", ODD_NAMES),  # Smith A. B., Jones C.
    (FULL_NAME, FULL_NAME, ODD_BEFORE_AND),  # Ann B. Smith and Carl Jones
    (rf"{FAMILY}, {GIVEN}{TRAILING}", FULL_NAME, ODD_BEFORE_AND),  # Smith, Ann B., and Carl Jones
    (CHINESE, CHINESE, ""),
)
SEPARATOR = r"(?:[,;] (?:and |& |… ?|\. ?\. ?\. )?| and | & |[,，、])"
END_OF_NAME = r"(?=[,.;:，．。、]| and | & | et al| ?\(|(?<=\.) |$)"
ET_AL = re.compile(r"[,;]? (?:et\.? al\b|(?:and )?others\b)\.?|[,，] ?等|…|\. \. \.")
EDITORS = re.compile(r",? \(?(?:[Ee]ds?\b\.?|editors?\b)\)?")


class Authors(NamedTuple):
    names: tuple[str, ...]
    end: int


@cache
def _forms() -> list[tuple[re.Pattern[str], re.Pattern[str]]]:
    """Compiled when first needed, which a BibTeX file never does."""
    return [
        (re.compile(f"({first}){END_OF_NAME}"), re.compile(f"{odd}{SEPARATOR}({other}){END_OF_NAME}"))
        for first, other, odd in FORMS
    ]


def leading_authors(text: str) -> Authors:
    """The reading that explains the most of the text. It has no names when the text begins in another way."""
    readings = [_read(text, *form) for form in _forms()]
    # In "Smith J. Review: A Book" the word before the colon is no family name.
    doubtful = [reading for reading in readings if re.match(r"\S+ \w\. [^,]+:$", text[: reading.end + 1])]
    return max(readings, key=lambda reading: (bool(reading.names), reading not in doubtful, reading.end))


def _read(text: str, first: re.Pattern[str], other: re.Pattern[str]) -> Authors:
    names, end = [], 0
    found = first.match(text)
    while found:
        names.append(found[1])
        end = found.end()
        found = None if re.match(r"[,;]? (?:and|&) ", found[0]) else other.match(text, end)
    for addition in (ET_AL, EDITORS) if names else ():
        end = added.end() if (added := addition.match(text, end)) else end
    return Authors(tuple(names), end)
