"""Finding a known title in a typed reference, which then needs no guess at where its title begins and ends."""

import re
from collections.abc import Iterator
from functools import lru_cache

from retrieval.formats.free_text.authors import split_names
from retrieval.formats.free_text.parts import ANY_YEAR, Parts, is_only_names
from retrieval.matching.titles import keywords, title_key, without_notice_label

BEFORE_A_TITLE = re.compile(r"(?:[.,:;)“”\"‘'«。．，]|\d{4}[a-z]?|\b[A-Z]{1,3}|et al)[\s“\"‘'«\[(]*$|^\W*$")
AFTER_A_TITLE = re.compile(r"[”\"’'»)\]]* ?(?:[.?!;。．，(\[]|,(?! [a-z]+ [a-z])|, in |$)|[”\"’»]| in:? [A-Z\d]| [A-Z]")
DATE_IN_A_BYLINE = re.compile(rf"[ ,]*(?:\([^()]*\d{{4}}[^()]*\)|{ANY_YEAR.pattern}).*")
LIGATURE = re.compile("ffi|ffl|ff|fi|fl")


def around_title(text: str, title: str) -> Iterator[Parts]:
    """Each reading in which the title stands whole between marks of punctuation, with only names before it."""
    key, offsets = _keyed(text)
    for start, end in _occurrences(key, title, keywords(text)):
        byline, rest = text[: offsets[start]], text[offsets[end - 1] + 1 :]
        names = DATE_IN_A_BYLINE.sub("", byline).rstrip(" .,:;“\"‘'«[(")
        if BEFORE_A_TITLE.search(byline[-20:]) and AFTER_A_TITLE.match(rest) and is_only_names(names, odd_words=2):
            after_date = re.split(r"\d{4}[a-z]?(?:,[^()]*\))?", byline)[1:]
            if not any(re.search(r"[^\W\d]{4}", piece) for piece in after_date):
                yield Parts(split_names(names), byline, title, rest.lstrip("”\"’'»)]?!"))


@lru_cache(maxsize=1024)
def _keyed(text: str) -> tuple[str, list[int]]:
    """The text as titles are compared, and the place in it of each character of that."""
    pieces = list(map(_key_of, text))
    return "".join(pieces), [at for at, piece in enumerate(pieces) for _ in piece]


@lru_cache(maxsize=4096)
def _key_of(character: str) -> str:
    return title_key(character)


def _occurrences(key: str, title: str, words: frozenset[str]) -> list[tuple[int, int]]:
    wanted = title_key(title)
    if wanted and (start := key.find(wanted)) >= 0:
        return [(start, start + len(wanted))]
    if 3 * len(keywords(title) & words) < 2 * len(keywords(title)) or len(wanted) < 20:
        return []
    # A PDF may give another letter, or none, for a ligature, a Greek letter or a symbol.
    pieces = (_key_of(each) if each.isascii() else _any_of(_key_of(each)) for each in without_notice_label(title))
    pattern = LIGATURE.sub(lambda found: _any_of(found[0]), "".join(pieces))
    found = re.search(pattern, key) if pattern.count("(") <= 8 else None
    return [found.span()] if found and found[0] else []


def _any_of(letters: str) -> str:
    return f"(?:{letters}|.?)"
