"""What counts in a piece of text: its words, numbers and signs. Case, punctuation and layout do not."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal, NamedTuple

Kind = Literal["word", "number", "sign"]

UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u2e80-\u2fdf\u3005-\u3007\u3041-\u30fa\u30fc-\u30ff\u3400-\u9fff"
UNSPACED += "\uf900-\ufaff\uff66-\uff9f\U00020000-\U0003ffff"
RAISED = "⁰¹²³⁴⁵⁶⁷⁸⁹"
LOWERED = "₀₁₂₃₄₅₆₇₈₉"
FRACTIONS = "¼-¾⅐-⅞"
HYPHENS = "\\-‐‑\u00ad－"
DASHES = HYPHENS + "‒–"
MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0970-\u0dff\u3099\u309a"
LETTER = rf"[^\W\d_{UNSPACED}{RAISED}{LOWERED}{FRACTIONS}]"
TOKEN = re.compile(
    rf"(?P<word>{LETTER}++(?:[{MARKS}]++{LETTER}*+)*+|[{UNSPACED}][\u3099\u309a\uff9e\uff9f]?)"
    rf"|(?P<number>(?:(?<![\w.)\]”])\.)?\d++(?:[.,．·]\d++)*+|[{RAISED}]++|[{LOWERED}]++)"
    rf"|(?P<minus>[−⁻₋]|[{DASHES}](?=\s*+\.?\d))"
    rf"|(?P<sign>[<>=]\u0338|[^\w\s.,;:!?'\"()\[\]{{}}{DASHES}]|[{FRACTIONS}])"
)
SAME_SIGN = {"⩽": "≤", "⩾": "≥", "≦": "≤", "≧": "≥", "∼": "~", "˜": "~", "⁄": "/", "∕": "/", "◦": "°", "∗": "*"}
SIGNIFICANT_PUNCTUATION = frozenset("%‰‱/&")


class Token(NamedTuple):
    kind: Kind
    text: str
    start: int
    end: int


@lru_cache(maxsize=1 << 16)
def folded(word: str) -> str:
    return unicodedata.normalize("NFKC", word).casefold()


@lru_cache(maxsize=1 << 10)
def _sign(mark: str) -> str:
    plain = unicodedata.normalize("NFKC", SAME_SIGN.get(mark, mark))
    counts = unicodedata.category(plain[0]) in ("Sm", "Sc", "So", "No", "Nd") or plain in SIGNIFICANT_PUNCTUATION
    return plain if counts else ""


def tokens(text: str, start: int = 0, end: int | None = None) -> list[Token]:
    found = []
    for match in TOKEN.finditer(text, start, len(text) if end is None else end):
        kind, (first, last) = match.lastgroup, match.span()
        if kind == "word":
            found.append(Token("word", folded(match[0]), first, last))
        elif kind == "number":
            found.append(Token("number", folded(match[0]).replace("·", "."), first, last))
        elif kind == "minus":
            # The hyphen of "GPT-3" is no sign.
            if match[0] in "−⁻₋" or not text[first - 1 : first].isalpha():
                found.append(Token("sign", "-", first, last))
        elif sign := _sign(match[0]):
            found.append(Token("sign", sign, first, last))
    return found


class _Letters(dict[int, str]):
    def __missing__(self, point: int) -> str:
        is_letter = re.match(rf"{LETTER}|[{UNSPACED}]", chr(point))
        parts = unicodedata.normalize("NFKD", folded(chr(point))) if is_letter else ""
        self[point] = "".join(part for part in parts if part.isalpha())
        return self[point]


_LETTERS = _Letters()


def letters(text: str) -> str:
    """The bare letters: a key that finds candidates quickly, and never decides."""
    return text.translate(_LETTERS)
