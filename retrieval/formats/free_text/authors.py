"""The list of authors with which a typed reference begins, in the handful of forms that styles share."""

import re
from functools import cache
from typing import NamedTuple

from retrieval.matching.names import PARTICLES, is_group

CAPITAL = r"[^\W\d_a-zß-ÿа-я一-鿿]"
WORD = rf"(?:[dl]['’]|al-)?{CAPITAL}[\w'’´¨‐-]++"
PARTICLE = rf"(?:{'|'.join(sorted(PARTICLES))})\b"
FAMILY = rf"(?:{PARTICLE} ){{0,2}}{WORD}(?: (?:{PARTICLE} ){{0,2}}{WORD}){{0,2}}?"
INITIALS = rf"{CAPITAL}(?:-\w)?\.(?: ?{CAPITAL}\.|[-‐] ?\w\.){{0,4}}"
LOOSE_INITIALS = rf"(?:{CAPITAL} )?{INITIALS}"
BARE_INITIALS = rf"{CAPITAL}{{1,5}}(?:[ -]{CAPITAL}\b|-[a-z]\b){{0,3}}"
NO_INITIALS = r"(?![A-Z]-?[A-Z]{1,2}\b)"
JUNIOR = r"(?:,? (?:[JS]r\b\.?|II+\b|3rd))?"
TRAILING = rf"(?: {PARTICLE}){{0,2}}{JUNIOR}"
INITIALS_FIRST = rf"{INITIALS}(?: {PARTICLE} {INITIALS})? ?{FAMILY}{JUNIOR}"
BARE_INITIALS_FIRST = rf"{CAPITAL}{{1,3}} {FAMILY}"
INITIAL_AS_FAMILY = rf"{WORD}(?: {WORD})? {CAPITAL}\.(?=, (?:and )?{WORD} )"
GIVEN_FIRST = rf"{WORD}(?: {WORD})?(?: {INITIALS}| {BARE_INITIALS})? {NO_INITIALS}{FAMILY}{JUNIOR}"
INITIALS_LAST = rf"{FAMILY}{JUNIOR} {BARE_INITIALS}{TRAILING}"
FAMILY_FIRST = rf"(?!{INITIALS_LAST}, {WORD}[ ,]){FAMILY}{JUNIOR}, (?:{LOOSE_INITIALS}|{BARE_INITIALS}){TRAILING}"
CHINESE = "[一-鿿]{2,4}"
FULL_NAME = rf"{GIVEN_FIRST}|{INITIAL_AS_FAMILY}|{INITIALS_FIRST}|{BARE_INITIALS_FIRST}"
GIVEN = rf"(?:{INITIALS} )?{WORD}(?: {WORD})?(?: {INITIALS}| [A-Z]\b)?"
INVERTED_NAME = rf"(?!{INITIALS_LAST},){FAMILY}, {GIVEN}{TRAILING}"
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
    (INVERTED_NAME, FULL_NAME, ODD_BEFORE_AND),  # Smith, Ann B., and Carl Jones
    (INVERTED_NAME, INVERTED_NAME, ""),  # Smith, Ann B., & Jones, Carl
    (CHINESE, CHINESE, ""),
)
SEPARATOR = r"(?:[,;] (?:and |& |… ?|\. ?\. ?\. )?| and | & |[,，、])"
END_OF_NAME = r"(?=[,.;:，．。、]| and | & | et al| ?\((?![^()]*: )|(?<=\.) | \d{4}|$)"
ET_AL = re.compile(r"[,;]? (?:et\.? al\b|(?:and )?(?:others|Coauthors)\b)\.?|[,，] ?等|…|\. \. \.")
EDITORS = re.compile(r",? \(?(?:[Ee]ds?\b\.?|editors?\b)\)?")
JOURNAL_OF = re.compile(
    r", J\.? (?:[A-Z&][\w&]*+\.? ){0,5}[A-Z]\w*+\.?,? (?:\d{1,3}\b|\d{4}, \d)"
)  # "J. Phys. 12" is no author
COLLABORATION = re.compile(r" ?[(\[][A-Z][^()\d]{1,40}\d{0,3}[)\]](?=[,.])")
CLOSING_GROUP = re.compile(
    r"[,;] (?:(?:for|on behalf of|and) )?(?:the )?((?:(?:[A-Z(][^\s.,]*+|of|for|on|and) ?){2,14})(?=\. )"
)
BETWEEN_NAMES = re.compile(r"\s*(?:[,;，、&·]|\b(?:and|AND|und)\b)\s*")
REST_OF_A_NAME = re.compile(rf"(?:{CAPITAL}{{1,3}}\b[ .‐-]*|(?<=-)[a-z]\b\.? ?|{PARTICLE} ?|[JS]r\b\.?|3rd|2nd)+")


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
    return max(readings, key=lambda reading: (bool(reading.names), not _ends_in_a_title(text, reading), reading.end))


def _ends_in_a_title(text: str, reading: Authors) -> bool:
    """Whether its last name is rather the first words of a title or a journal."""
    byline, after = text[: reading.end], text[reading.end :]
    if re.match(r" (?:and|&) [a-z]", after):  # Smith J. Anxiety and sleep
        return True
    if after.startswith(":"):  # Smith J. Review: A Book
        return bool(re.fullmatch(r"\S+ \w\. [^,]+", byline))
    # J. Smith, Ornis Fennica, 2022
    lacks_initials = re.match(INITIALS, byline) and re.search(rf", {WORD}(?: {WORD})+$", byline[-80:])
    return bool(lacks_initials and not re.match(r"\. (?:\d|\S+ [a-z])", after))


def _read(text: str, first: re.Pattern[str], other: re.Pattern[str]) -> Authors:
    names, end = [], 0
    found = first.match(text)
    while found:
        names.append(found[1])
        end = found.end()
        is_last = re.match(r"[,;]? (?:and|&) ", found[0]) or JOURNAL_OF.match(text, end)
        found = None if is_last else other.match(text, end)
    for addition in (ET_AL, EDITORS, COLLABORATION) if names else ():
        end = added.end() if (added := addition.match(text, end)) else end
    if names and (group := CLOSING_GROUP.match(text, end)) and is_group(group[1]):
        names.append(group[1])
        end = group.end()
    return Authors(_with_initials_apart(names), end)


def split_names(byline: str) -> tuple[str, ...]:
    """The names in a text that is known to hold nothing else, in whatever style."""
    names: list[str] = []
    for piece in filter(None, BETWEEN_NAMES.split(EDITORS.sub("", ET_AL.sub(",", byline)).strip(" .:"))):
        is_lone_family = bool(names) and bool(re.fullmatch(rf"(?:{PARTICLE} )*{WORD}", names[-1]))
        if names and (REST_OF_A_NAME.fullmatch(piece) or (is_lone_family and re.fullmatch(GIVEN, piece))):
            names[-1] += f", {piece}"
        else:
            names.append(piece)
    return _with_initials_apart(names)


def _with_initials_apart(names: list[str]) -> tuple[str, ...]:
    """The last word of "Haddad HAAK" or of "BROMAN KW" would be taken for a family name."""
    in_capitals = all(re.fullmatch(r"[^a-z.,]+ [A-Z]{1,3}", name) for name in names)
    pattern = r"(.+) ([A-Z]{2,3})" if in_capitals else r"(.*[a-z].*?),? ([A-Z]{4,5})"
    found = (None if is_group(name) else re.fullmatch(pattern, name) for name in names)
    return tuple(f"{it[1]}, {'. '.join(it[2])}." if it else name for name, it in zip(names, found, strict=True))
