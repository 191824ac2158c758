"""A page's characters, as PDFium gives them, gathered into runs."""

import math
import unicodedata
from collections.abc import Iterator
from ctypes import c_double
from dataclasses import dataclass
from typing import Any

from pypdfium2 import raw

from retrieval.formats.layout import UNKNOWN

ACCENTS = dict(
    zip("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328", strict=True)
)
ACCENTS["€"] = "\u0308"  # what one common typeface calls its diaeresis
ACCENT_REACH = 100  # PDFium may give an accent as late as the end of its line
SPACE = 0.17  # the narrowest, as a share of the size of the type
SMALLEST_TYPE = 0.1  # points; lengths are divided by the size
LINE_END_HYPHEN = "\x02"


@dataclass(slots=True)
class GlyphRun:
    """Characters on one baseline with no space between them. `left` and `right` are along the direction of writing."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int  # of the writing, in degrees
    spaced: bool  # a space stands before it


def runs_of(textpage: Any) -> list[GlyphRun]:
    return list(_Glyphs(textpage).runs())


class _Glyphs:
    def __init__(self, textpage: Any) -> None:
        self.page, self.rectangle, self.matrix = textpage, raw.FS_RECTF(), raw.FS_MATRIX()
        points = (raw.FPDFText_GetUnicode(textpage, index) for index in range(raw.FPDFText_CountChars(textpage)))
        self.characters = [chr(point) if point < 0x110000 else UNKNOWN for point in points]
        for index, character in enumerate(self.characters):
            if character in ACCENTS:
                self._place_accent(index)
            elif character == LINE_END_HYPHEN and raw.FPDFText_IsHyphen(textpage, index):
                self.characters[index] = "-"

    def _box(self, index: int) -> tuple[float, float, float, float]:
        box = self.rectangle
        raw.FPDFText_GetLooseCharBox(self.page, index, box)
        return box.left, box.bottom, box.right, box.top

    def _place_accent(self, index: int) -> None:
        """TeX draws an accent as a glyph of its own, over its letter."""
        left, bottom, right, top = self._box(index)
        x, y = (left + right) / 2, (bottom + top) / 2
        for other in (index + 1, *range(index - 1, max(-1, index - ACCENT_REACH), -1)):
            letter = self.characters[other] if other < len(self.characters) else ""
            if letter[:1].isalpha() and letter not in ACCENTS:
                left, bottom, right, top = self._box(other)
                if left < x < right and bottom < y < top + (top - bottom) / 2:
                    self.characters[other] = letter.replace("ı", "i") + ACCENTS[self.characters[index]]
                    self.characters[index] = ""
                    return

    def runs(self) -> Iterator[GlyphRun]:
        x, y = c_double(), c_double()
        first = last = -1
        spaced, cosine, sine, size, baseline, along = False, 1.0, 0.0, 0.0, 0.0, 0.0
        for index, character in enumerate([*self.characters, "\n"]):
            if not character:
                continue
            is_space = character in " \r\n\t" or (character >= "\xa0" and character.isspace())
            if not is_space:
                raw.FPDFText_GetCharOrigin(self.page, index, x, y)
                was, along = along, x.value * cosine + y.value * sine
                level = abs(y.value * cosine - x.value * sine - baseline) < size / 10
                if first >= 0 and level and self._follows(last, index, abs(along - was), size):
                    last = index
                    continue
            if first >= 0:
                edges = [
                    a * cosine + b * sine for box in (self._box(first), self._box(last)) for a, b in (box[:2], box[2:])
                ]
                text, angle = _clean(self.characters[first : last + 1]), round(math.degrees(math.atan2(sine, cosine)))
                yield GlyphRun(text, min(edges), max(edges), baseline, size, angle, spaced)
                first, spaced = -1, False
            if is_space:
                spaced = spaced or character not in "\r\n"
            else:
                first = last = index
                cosine, sine, size = self._setting(index)
                baseline, along = y.value * cosine - x.value * sine, x.value * cosine + y.value * sine

    def _follows(self, last: int, index: int, advance: float, size: float) -> bool:
        """Asking the box and the size of every glyph would double the time, so it is done only where in doubt."""
        pair = self.characters[last] + self.characters[index]
        if advance > 1.5 * size:
            return False
        if pair.isupper() and pair.isalpha():
            return abs(self._setting(index)[2] - size) < size / 10  # small capitals
        # PDFium misses a narrow space, most often where the typeface changes.
        is_wide = advance > (0.33 if pair[0] in ".,;:" else 0.55) * size and not pair.isdigit()
        return not is_wide or self._box(index)[0] - self._box(last)[2] < SPACE * size

    def _setting(self, index: int) -> tuple[float, float, float]:
        """The cosine and sine of the direction of writing, and the size of the type as drawn."""
        matrix = self.matrix
        raw.FPDFText_GetMatrix(self.page, index, matrix)
        width = math.hypot(matrix.a, matrix.b) or 1
        height = abs(matrix.a * matrix.d - matrix.b * matrix.c) / width
        size = abs(raw.FPDFText_GetFontSize(self.page, index)) * height or 1
        return matrix.a / width, matrix.b / width, max(size, SMALLEST_TYPE)


def _clean(characters: list[str]) -> str:
    text = "".join(characters)
    if not text.isprintable():
        # PDFium may give a character beyond U+FFFF as its two halves.
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = "".join(UNKNOWN if unicodedata.category(each) in ("Cc", "Co", "Cn") else each for each in text)
    return unicodedata.normalize("NFC", text)
