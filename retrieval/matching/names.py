"""When two ways of writing a name can be the same person."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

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
    r"cent(?:er|re)|agency|commission|inc|corporation|research|workshop|study|program(?:me)?|(?-i:\w*[a-z][- ]?AI))\b",
    re.I,
)
# Familiar forms that are not simply the start of the name. Each group is one name.
FAMILIAR = """alexander aleksandr alexandre sasha, andrew andy drew, anthony tony, charles charlie chuck, daniel danny,
    david dave, edward ed ted eddie, elizabeth liz beth betsy, eugene gene evgeny evgenii, frederick fred, henry harry,
    james jim jimmy jamie, john jack johnny, jacob jake, joseph joe, katherine kathryn catherine kate kathy katie,
    lawrence larry, margaret maggie peggy meg, michael mike mikhail misha, nicholas nicolas nick, rebecca becky,
    richard dick rick, robert bob bobby, stephen steven steve, susan sue, thomas tom tommy, william bill billy,
    dmitry dmitri dmitriy dima, mohammad mohammed mohamed muhammad md, nathan nathaniel nate, zachary zach zack"""
FAMILIAR_GROUPS = {name: n for n, group in enumerate(FAMILIAR.split(",")) for name in group.split()}


class PersonName(NamedTuple):
    given: tuple[str, ...]  # an initial is a word of one letter
    family: tuple[str, ...]


def family_name(name: str) -> str:
    """The main word of the family name, in lower-case ASCII."""
    return parse(name).family[-1] if parse(name).family else ""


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
    garbled = any(re.search(r"[\ufffd?]|[ÃÂÅÄ][^\x00-\x7f]", name) for name in (one, other))
    return garbled and _agree(*(parse(re.sub(r"[^\x00-\x7f]|\?", "", name)) for name in (one, other)))


def _agree(first: PersonName, second: PersonName) -> bool:
    """Whether the family name of `first` is in `second`, and the rest of the two names fit."""
    family = [word for word in first.family if word not in PARTICLES] or list(first.family)
    theirs = second.given + second.family
    for start in range(1 if second.given and theirs[0] not in PARTICLES else 0, len(theirs)):
        tail = theirs[start:]
        whole = _spelling("".join(tail)) in (_spelling("".join(first.family)), _spelling("".join(family)))
        # A double surname is often cited by one of its halves.
        half = _spelling(tail[0]) in map(_spelling, family) and len(tail[0]) > 1 and tail[0] not in PARTICLES
        if (whole or (half and (len(family) == 1 or len(tail) == 1))) and _given_agree(first.given, theirs[:start]):
            return True
    return False


def _turned_agrees(first: PersonName, second: PersonName) -> bool:
    words = first.given + first.family
    if len(words) < 2 or len(words[0]) == 1 or _spelling(words[0]) != _spelling("".join(second.family)):
        return False
    return bool(second.given) and ("".join(words[1:]) == "".join(second.given) or _initials_of(second.given, words[1:]))


def _initials_of(initials: tuple[str, ...], words: tuple[str, ...]) -> bool:
    return all(len(initial) == 1 for initial in initials) and initials[0] == words[0][0]


def _given_agree(one: tuple[str, ...], other: tuple[str, ...]) -> bool:
    if not one or not other or "".join(one) == "".join(other):
        return True
    if _same_given(one[0], other[0]):
        return len(one) == 1 or len(other) == 1 or not _two_syllables_differ(one[1], other[1])
    return _is_middle_name(one[0], other) or _is_middle_name(other[0], one)


def _is_middle_name(name: str, given: tuple[str, ...]) -> bool:
    """Some people go by it: C. Lawrence Zitnick is Larry Zitnick."""
    if len(name) > 1 and name in given[1:]:
        return True
    return len(given) > 1 and len(given[0]) == 1 and len(given[1]) > 1 and _same_given(name, given[1])


def _two_syllables_differ(one: str, other: str) -> bool:
    return len(one) > 1 and len(other) > 1 and one[0] != other[0] and not {one, other} & PARTICLES


def _same_given(one: str, other: str) -> bool:
    short, long = sorted((one, other), key=len)
    if long.startswith(short) and len(short) != 2:
        return True
    return _sound(one) == _sound(other) or FAMILIAR_GROUPS.get(one, -1) == FAMILIAR_GROUPS.get(other)


def _spelling(word: str) -> str:
    """Müller, Mueller and Muller are one name. Xu and Xue are two."""
    return re.sub(r"(?<=[aou])e|(?<=a)a", "", word) if len(word) > 4 else word


def _sound(word: str) -> str:
    """Evens out the ways of romanising one given name: Sergei and Sergey, Aleksei and Alexey."""
    word = _spelling(word).replace("ks", "x").replace("ph", "f").replace("ck", "k")
    return re.sub(r"(.)\1", r"\1", word[0] + re.sub("[yj]", "i", word[1:]))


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
