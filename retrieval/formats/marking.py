"""Marking a passage on a PDF's page before the page is drawn. The file itself is never changed."""

import unicodedata
from typing import Any

YELLOW = (255, 233, 140, 255)
MARGIN = 1.5  # points


def letters(text: str) -> str:
    """What survives line breaks, hyphens and ligatures."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def mark(page: Any, passage: str) -> None:
    """Only where its letters stand whole and in order: no mark is better than one on other words."""
    from pypdfium2 import raw

    textpage, wanted = page.get_textpage(), letters(passage)
    codes = (raw.FPDFText_GetUnicode(textpage, index) for index in range(textpage.count_chars()))
    found = [(letter, index) for index, code in enumerate(codes) if code < 0x110000 for letter in letters(chr(code))]
    start = "".join(letter for letter, _ in found).find(wanted)
    if start < 0 or not wanted:
        return
    first, last = found[start][1], found[start + len(wanted) - 1][1]
    for number in range(textpage.count_rects(first, last - first + 1)):
        left, bottom, right, top = textpage.get_rect(number)
        box = raw.FPDFPageObj_CreateNewRect(
            left - MARGIN, bottom - MARGIN, right - left + 2 * MARGIN, top - bottom + 2 * MARGIN
        )
        raw.FPDFPageObj_SetFillColor(box, *YELLOW)
        raw.FPDFPath_SetDrawMode(box, raw.FPDF_FILLMODE_WINDING, False)
        raw.FPDFPageObj_SetBlendMode(box, b"Darken")
        raw.FPDFPage_InsertObject(page, box)
