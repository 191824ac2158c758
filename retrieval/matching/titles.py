"""When two titles are the same title."""

import re
import unicodedata
from functools import lru_cache

GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron pi rho sigma sigma tau"
GREEK += " upsilon phi chi psi omega"
SPELLED = {chr(ord("α") + n): name for n, name in enumerate(GREEK.split())} | {"∞": "infty", "×": "x", "√": "sqrt"}
SPELLED |= {"ł": "l", "ø": "o", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ʼ": ""}
MARKUP = re.compile(
    r"</?(?:i|b|em|su[bp]|scp|tt|span)\b[^<>]*>|\\(?:math|text)[a-z]+|\\(?:emph|rm|it|bf|cal|left|right)\b"
)
TEX_SYMBOLS = {r"\times": "x", r"\ell": "l", r"\varepsilon": "epsilon", "&amp;": "&"}
NOTICE_LABEL = re.compile(r"^\W*(?:retracted|withdrawn|removed)(?: article| chapter| paper)?\s*[:\]]\s*", re.I)
SUBTITLE_BREAK = re.compile(r":\s|：|(?<=[?!])\s|(?<=\w{3})\.\s|\s[-–]+\s|—|\s[(\[]")
STOP_WORDS = frozenset(
    {"a", "an", "and", "as", "at", "by", "for", "from", "in", "is", "of", "on", "or", "the", "to", "via", "with"}
)
FOREIGN_WORDS = frozenset(
    {"bei", "dans", "das", "del", "della", "der", "des", "die", "eine", "einer", "fur", "les", "pour", "revista"}
    | {"sobre", "sur", "uber", "und", "une", "zum", "zur"}
)
SHORT_FOREIGN_WORDS = frozenset({"di", "dos", "du", "ed", "el", "em", "en", "et", "la", "las", "los"})  # in lower case
ENGLISH_WORDS = frozenset({"and", "for", "of", "on", "the", "to", "with"})
BRITISH = [
    (re.compile(r"(?<=\w{3})([iy])s(?=(?:e[sdr]?|ers|ing|ations?|able)$)"), r"\1z"),
    (re.compile(r"(?<=\w{3})our(?=(?:s|al|ed|ing|hoods?|ful|able)?$)"), "or"),
    (re.compile(r"(?<=\w{2}[ae])ll(?=(?:ed|ing|ers?)$)"), "l"),
    (re.compile(r"(?<=\w{2}[tb])re(?=s?$)"), "er"),
    (re.compile(r"(?<=\w)ae(?=[mdts]\w)|(?<![a-eg-z])oe(?=[dst]\w)"), "e"),
    (re.compile(r"(?<=log)ue(?=s?$)"), ""),
    (re.compile(r"(?<=fen)c(?=es?$)"), "s"),
    (re.compile(r"(?<=dg)e(?=ment)|(?<=^ag)e(?=ing$)|(?<=gram)me(?=s?$)|(?<=^mo)u(?=l[dt])"), ""),
    (re.compile(r"(?<=sul)ph"), "f"),
    (re.compile(r"(?<=^dis)c(?=s?$)|(?<=^s)c(?=eptic)"), "k"),
    (re.compile(r"(?<=^art)e(?=fact)"), "i"),
    (re.compile(r"(?<=^gr)e(?=y)"), "a"),
]


class _Folding(dict[int, str]):
    """What each character becomes, worked out when it is first met."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        if 0x2B9 <= code <= 0x36F or unicodedata.category(character) == "Cf" or character in "'’{}$^":
            folded = ""
        elif character in "&+":
            folded = " and " if character == "&" else " plus "
        else:  # the vowel signs of Indic scripts are marks, and belong to their word
            folded = SPELLED.get(character, character if unicodedata.category(character)[0] in "LNM" else " ")
        self[code] = folded
        return folded


FOLDING = _Folding()


def words(text: str) -> list[str]:
    """The words of a text in any script, without case, accents, punctuation or markup."""
    if "\\" in text or "<" in text or "&" in text:
        text = MARKUP.sub("", text)
        for command, symbol in TEX_SYMBOLS.items():
            text = text.replace(command, symbol)
    return unicodedata.normalize("NFKD", text).casefold().translate(FOLDING).split()


def title_key(title: str) -> str:
    """Equal for titles that differ only in case, accents, spacing, punctuation or markup."""
    return "".join(words(without_notice_label(title)))


def without_notice_label(title: str) -> str:
    """Publishers put "RETRACTED:" before the title of a retracted paper."""
    return NOTICE_LABEL.sub("", title) or title


@lru_cache(maxsize=65536)
def spellings(title: str) -> frozenset[str]:
    """Keys of a title, of which two spellings of it share at least one."""
    plain = words(without_notice_label(title))
    german = (
        words(title.lower().replace("ä", "ae").replace("ö", "oe").replace("ü", "ue")) if not title.isascii() else plain
    )
    return frozenset({"".join(plain), "".join(map(american, plain)), "".join(german)} - {""})


def same_title(one: str, other: str) -> bool:
    return one == other != "" or not spellings(one).isdisjoint(spellings(other))


def main_titles(title: str) -> list[str]:
    """What is left of a title when a subtitle is dropped."""
    title = without_notice_label(title)
    return [title[: found.start()] for found in SUBTITLE_BREAK.finditer(title) if found.start()]


def is_main_title(short: str, full: str) -> bool:
    return any(same_title(short, main) for main in main_titles(full))


@lru_cache(maxsize=65536)
def keywords(title: str) -> frozenset[str]:
    """The words that carry a title's meaning. Scripts without spaces give pairs of characters instead."""
    found: set[str] = set()
    for word in words(title):
        unspaced = "\u2e80" <= word[-1] <= "\ud7ff"
        found.update([word[n : n + 2] for n in range(len(word) - 1)] if unspaced else [word.removesuffix("s")])
    return frozenset(found - STOP_WORDS - {"", "i"})


def overlap(one: str, other: str) -> float:
    """The share of keywords in common, from 0 to 1. It picks candidates and never decides that titles agree."""
    first, second = keywords(one), keywords(other)
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def is_latin(text: str) -> bool:
    """Whether most of the letters are. Texts in different scripts may be translations of one another."""
    letters = [character for character in text if character.isalpha()]
    return 2 * sum(letter < "\u0250" or "\u1e00" <= letter <= "\u1eff" for letter in letters) >= len(letters)


def is_foreign(text: str) -> bool:
    """Whether it seems to be in another language than English."""
    said = set(words(text))
    has_foreign_words = said & FOREIGN_WORDS or not SHORT_FOREIGN_WORDS.isdisjoint(text.replace("et al", "").split())
    return not is_latin(text) or bool(has_foreign_words and not said & ENGLISH_WORDS)


@lru_cache(maxsize=65536)
def american(word: str) -> str:
    for pattern, replacement in BRITISH:
        word = pattern.sub(replacement, word)
    return word
