"""What counts in a piece of text: its words, numbers and signs. Case, most punctuation and layout do not."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

from retrieval.formats.layout import ASIDE, UNKNOWN

# A "minus" changes the meaning, as in -3, 10-20 and CD4-. A "dash" only joins or parts words.
Kind = Literal["word", "number", "raised", "sign", "minus", "dash"]

# Scripts that put no spaces between words, in which each character is a token.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3005-\u3007\u3041-\u3096\u30a1-\u30fa\u30fc-\u30ff"
    "\u3400-\u9fff\uac00-\ud7a3\uf900-\ufaff\uff66-\uff9d\U00020000-\U0003ffff"
)
RAISED, LOWERED, FRACTIONS = "⁰¹²³⁴-⁹", "₀-₉", "¼-¾⅐-⅞"
HYPHENS = "-‐‑\u00ad－"
MINUSES = "−⁻₋"
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u09e5\u0b82-\u0bd7\u1100-\u11ff"
LETTER = rf"[^\W\d_ˆˇʼ{UNSPACED}{RAISED}{LOWERED}{FRACTIONS}]"
TOKEN = re.compile(
    rf"(?P<unit>(?<=[\d\s])[mM](?:[MmWVJLlgsSAbB]|Pa|Hz|eV)\b)"
    rf"|(?P<word>{LETTER}++(?>[{MARKS}]++{LETTER}*+)*+|[{UNSPACED}][\u3099\u309a\uff9e\uff9f]?)"
    rf"|(?P<number>(?:(?<![\w.)\]”’\"%])\.)?\d++(?>[.．·]\d++)*+|[{LOWERED}]++)"
    rf"|(?P<raised>[⁻⁺]?[{RAISED}]++)"
    rf"|(?P<dash>[{HYPHENS}‒–—―{MINUSES}]++)"
    rf"|(?P<sign>[<>!]=|[<>=]\u0338|\+/-|(?<=[\d{RAISED}])[,:](?=\s*+[\d{RAISED}])"
    rf"|[{FRACTIONS}{ASIDE}]|[^\w\s.,;:!?'\"()\[\]{{}}])"
)
SPELLED: dict[str | None, Kind] = {"word": "word", "number": "number", "raised": "raised"}
SAME_SIGN = {"<=": "≤", "⩽": "≤", "≦": "≤", ">=": "≥", "⩾": "≥", "≧": "≥", "!=": "≠", "+/-": "±", "×": "x"}
SAME_SIGN |= {"∼": "~", "⁄": "/", "∕": "/", "◦": "°", "∆": "δ", "∗": "", "⋆": "", "©": "", "®": "", "™": ""}
COUNTED_PUNCTUATION = frozenset(f"%‰‱/&,:{ASIDE}")
DIGIT_NEXT = re.compile(r"\s{0,3}[$€£]?\.?\d")
DIGIT_LAST = re.compile(r"[\d%]\s{0,3}\Z")


class TextToken(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def _folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold().replace("·", ".").replace("−", "-")


@lru_cache(maxsize=1 << 10)
def _sign(mark: str) -> str:
    if mark in SAME_SIGN:
        return SAME_SIGN[mark]
    if mark != ASIDE and unicodedata.category(mark[0]) in ("Cc", "Co"):
        return UNKNOWN
    plain = unicodedata.normalize("NFKC", mark)
    counts = unicodedata.category(plain[0]) in ("Sm", "Sc", "So", "Nd") or plain in COUNTED_PUNCTUATION
    return plain if counts and mark not in "，：" else ""


def _is_minus(text: str, start: int, end: int) -> bool:
    dash, before, after = text[start:end], text[start - 1 : start], text[end : end + 1]
    if dash[-1] in MINUSES:
        return True
    if DIGIT_NEXT.match(text, end):
        if DIGIT_LAST.search(text, max(0, start - 4), start):
            return True
        in_a_name = dash in HYPHENS and re.match(LETTER, before)  # GPT-3
        return not in_a_name and dash not in ("—", "―", "——", "---")
    return dash in ("-", "‐") and before.isalnum() and after in (" ", ")", ",", "/", ".", ";")


def tokens(text: str, start: int = 0, end: int | None = None) -> list[TextToken]:
    found = []
    for match in TOKEN.finditer(text, start, len(text) if end is None else end):
        kind, (first, last) = match.lastgroup, match.span()
        if kind in SPELLED:
            found.append(TextToken(SPELLED[kind], _folded(match[0]), first, last))
        elif kind == "unit":  # mW is not MW
            is_unit = DIGIT_LAST.search(text, max(0, first - 4), first)
            found.append(TextToken("word", match[0] if is_unit else _folded(match[0]), first, last))
        elif kind == "dash":
            found.append(TextToken("minus" if _is_minus(text, first, last) else "dash", "-", first, last))
        elif sign := _sign(match[0]):
            found.append(TextToken("sign", sign, first, last))
    return found


class Sieve(dict[int, str]):
    """A table for `str.translate` that keeps bare letters, and digits if asked. It only ever finds candidates."""

    def __init__(self, *, digits: bool) -> None:
        self.digits = digits

    def __missing__(self, point: int) -> str:
        parts = unicodedata.normalize("NFKD", "".join(token.text for token in tokens(chr(point))))
        self[point] = "".join(part for part in parts if part.isalpha() or (self.digits and part.isdigit()))
        return self[point]


LETTERS, LETTERS_AND_DIGITS = Sieve(digits=False), Sieve(digits=True)


def letters(text: str) -> str:
    return text.translate(LETTERS)
