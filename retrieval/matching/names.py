"""When two ways of writing a name can be the same person."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

from retrieval.matching.damage import GARBLED, are_near_spellings, is_damaged_copy, without_accented_letters
from retrieval.matching.given_names import plain_spelling, same_given_name

PARTICLES = frozenset(
    {"al", "ben", "bin", "da", "das", "de", "del", "della", "den", "der", "di", "do", "dos", "du", "el", "la", "le"}
    | {"st", "ten", "ter", "van", "von", "y", "zu"}
)
SUFFIX = re.compile(
    r"(?<=\w)[\s,]+(?:[JS]r|II|III|IV|2nd|3rd|\d{4}|Ph\.?D)\b\.?|\s*\([^()]*\)|^(?:The|Dr\.?|Prof\.?|Sir) "
)
GROUP = re.compile(
    r"\b(?:collaborat\w+|consortium|team|group|committee|project|network|initiative|association|society|institute|"
    r"university|organi[sz]ation|council|investigators|contributors|developers|community|foundation|laboratory|labs?|"
    r"cent(?:er|re)|agency|commission|inc|corporation|research|workshop|study|program(?:me)?|task ?force|panel|survey|"
    r"department|ministry|college|school|hospital|academy|alliance|federation|office|bureau(?!,)|administration|trialists|"
    r"(?-i:\w*[a-z][- ]?AI))\b",
    re.I,
)
LONG_FAMILY_NAME = 8  # letters; two such names that are one letter apart are seldom two people's


class PersonName(NamedTuple):
    given: tuple[str, ...]  # an initial is a word of one letter
    family: tuple[str, ...]


def family_name(name: str) -> str:
    """The main word of the family name, in lower-case ASCII."""
    return parse(name).family[-1] if parse(name).family else ""


@lru_cache(maxsize=65536)
def is_group(name: str) -> bool:
    return bool(GROUP.search(name))


@lru_cache(maxsize=65536)
def parse(name: str) -> PersonName:
    """Reads "Family, Given", "Given Family" and "Family GI"."""
    name = SUFFIX.sub("", name.strip()) or name
    family, comma, given = name.partition(",")
    if comma and _words(family):
        return PersonName(_words(given, initials=not family.isupper() or len(given.strip()) < 3), _words(family))
    parts = _romanised(name).split()
    initials = not name.isupper()
    cut = len(parts)
    while cut > 1 and all(len(word) == 1 for word in _words(parts[cut - 1], initials=initials)):
        cut -= 1
    if cut < len(parts) and any(len(word) > 1 for word in _words(parts[0])):
        return PersonName(_words(" ".join(parts[cut:]), initials=initials), _words(" ".join(parts[:cut])))
    return PersonName(_words(" ".join(parts[:-1]), initials=initials), _words(" ".join(parts[-1:])))


@lru_cache(maxsize=65536)
def same_person(one: str, other: str) -> bool:
    if one == other:
        return True
    first, second = parse(one), parse(other)
    if not first.family or not second.family:
        return False
    if "".join(first.given + first.family) in {
        "".join(second.given + second.family),
        "".join(second.family + second.given),
    }:
        return True
    if _agree(first, second) or _agree(second, first):
        return True
    # Either may have been written family name first. Initials are too weak to support that guess.
    if any(_turned_agrees(*pair) for pair in ((first, second), (second, first))):
        return True
    if _is_scrambled(first, second) or _is_scrambled(second, first):
        return True
    return _is_damaged_name(one, other) or _is_damaged_name(other, one)


def is_one_letter_off(one: str, other: str) -> bool:
    """Whether they differ only by one letter of a long family name."""
    first, second = parse(one), parse(other)
    families = "".join(first.family), "".join(second.family)
    is_long = min(map(len, families)) >= LONG_FAMILY_NAME
    return is_long and _given_agree(first.given, second.given) and are_near_spellings(*families)


def is_misspelling(one: str, other: str) -> bool:
    """Whether one name may be a slip of the pen for the other, and not another person's."""
    first, second = parse(one), parse(other)
    ours, theirs = family_name(one), family_name(other)
    if not ours or not theirs:
        return False
    given, other_given = "".join(first.given[:1]), "".join(second.given[:1])
    if plain_spelling(ours) == plain_spelling(theirs):
        return given[:1] == other_given[:1] and _are_close(given, other_given)
    if _given_agree(first.given, second.given) and (_are_close(ours, theirs) or given == other_given != given[:1]):
        return min(len(ours), len(theirs)) > 2 or (given == other_given and len(given) > 3)
    # Where people have no family name, either part may be cut to its initial.
    return (given[:1], other_given[:1]) == (theirs[0], ours[0])


def _are_close(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    return long.startswith(short) or are_near_spellings(one, other, most_edits=1 if len(long) < 6 else 2)


def _is_scrambled(broken: PersonName, sound: PersonName) -> bool:
    """A deposit may take an initial for the family name, or deal the words out to the wrong parts."""
    parts, whole = [*broken.given, *broken.family], [*sound.given, *sound.family]
    spelled = [part for part in parts if len(part) > 1]
    if not spelled or not set(spelled) <= set(whole):
        return False
    if len(spelled) >= 2 and set(spelled) == {word for word in whole if len(word) > 1}:
        return True
    initials = {word[0] for word in whole if word not in spelled}
    return all(len(word) == 1 and word in initials for word in broken.family)


def _is_damaged_name(broken: str, sound: str) -> bool:
    first, second = parse(broken), parse(sound)
    if not sound.isascii() and _agree(first, parse(without_accented_letters(sound))):
        return True
    unnumbered = re.sub(r"(?<=[a-z]{2})\d\b", "", broken)  # without the number of an affiliation
    if unnumbered != broken and _agree(parse(unnumbered), second):
        return True
    if GARBLED.search(broken):
        family = broken.partition(",")[0] if "," in broken else broken.split()[-1]
        given = parse(GARBLED.sub("", broken)).given
        initials_fit = not given or not second.given or given[0][0] == second.given[0][0] or GARBLED.search(broken[:1])
        return bool(initials_fit) and is_damaged_copy(family, "".join(second.family))
    # A program that splits a list at "and" also splits Andres and Fernandez.
    letters = "".join(second.given + second.family)
    return "and" in letters and letters.replace("and", "") == "".join(first.given + first.family)


def _agree(first: PersonName, second: PersonName) -> bool:
    """Whether the family name of `first` is in `second`, and the rest of the two names fit."""
    family = [word for word in first.family if word not in PARTICLES] or list(first.family)
    theirs = second.given + second.family
    for start in range(1 if second.given and theirs[0] not in PARTICLES else 0, len(theirs)):
        tail = theirs[start:]
        whole = plain_spelling("".join(tail)) in (
            plain_spelling("".join(first.family)),
            plain_spelling("".join(family)),
        )
        # A double surname is often cited by one of its halves.
        half = plain_spelling(tail[0]) in map(plain_spelling, family) and len(tail[0]) > 1 and tail[0] not in PARTICLES
        if (whole or (half and (len(family) == 1 or len(tail) == 1))) and _given_agree(first.given, theirs[:start]):
            return True
    return False


def _turned_agrees(first: PersonName, second: PersonName) -> bool:
    words = first.given + first.family
    if len(words) < 2 or len(words[0]) == 1 or plain_spelling(words[0]) != plain_spelling("".join(second.family)):
        return False
    return bool(second.given) and ("".join(words[1:]) == "".join(second.given) or _initials_of(second.given, words[1:]))


def _initials_of(initials: tuple[str, ...], words: tuple[str, ...]) -> bool:
    return all(len(initial) == 1 for initial in initials) and initials[0] == words[0][0]


def _given_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if not one or not other or "".join(one) == "".join(other):
        return True
    if same_given_name(one[0], other[0]):
        return len(one) == 1 or len(other) == 1 or not _two_syllables_differ(one[1], other[1])
    if "md" in (one[0], other[0]):  # for Muhammad, which many put before the name that they go by
        return _given_agree(*(given[1:] if given[0] == "md" else given for given in (one, other)))
    return _is_middle_name(one[0], other) or _is_middle_name(other[0], one)


def _is_middle_name(name: str, given: tuple[str, ...]) -> bool:
    """Some people go by it: C. Lawrence Zitnick is Larry Zitnick."""
    if name in given[1:] and (len(name) > 1 or len(given[0]) == 1):
        return True
    return len(given) > 1 and len(given[0]) == 1 and len(given[1]) > 1 and same_given_name(name, given[1])


def _two_syllables_differ(one: str, other: str) -> bool:
    return len(one) > 1 and len(other) > 1 and one[0] != other[0] and not {one, other} & PARTICLES


def _romanised(text: str) -> str:
    if text.isascii():
        return text
    # Each Chinese or Korean character is a syllable, and the family name comes first.
    syllables = re.fullmatch(r"([\u4e00-\u9fff\uac00-\ud7a3])\s?([\u4e00-\u9fff\uac00-\ud7a3]{1,2})", text.strip())
    if syllables:
        return f"{anyascii(syllables[2]).title()} {anyascii(syllables[1])}"
    return anyascii(unicodedata.normalize("NFC", text))


def _words(text: str, initials: bool = False) -> tuple[str, ...]:
    found: list[str] = []
    for word in re.findall(r"[A-Za-z0-9]+", re.sub(r"['`\"]", "", _romanised(text))):
        found += word.lower() if initials and word.isupper() and len(word) <= 3 else [word.lower()]
    return tuple(found)
