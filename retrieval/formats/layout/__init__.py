"""From glyphs placed on pages to text in reading order: glyphs, then lines, then margins, then blocks."""

from typing import Literal, NamedTuple

# In a page's text, what follows this stands outside the running text: running heads, and the footnotes and floats
# that would cut a sentence in two.
ASIDE = "\f"
# Where the size or the height of type changes inside a word. Other programs may or may not put a space there.
SEAM = "\u200b"
# A glyph whose character the PDF does not name.
UNKNOWN = "\ufffd"

Role = Literal["text", "caption", "aside", "other"]  # the last is for tables, formulas and the labels of figures


class PrintedLine(NamedTuple):
    """A line of a paper, with where it stands and what it is a part of. Lengths are in points."""

    text: str
    page: int  # counted from 1
    left: float
    right: float
    baseline: float
    size: float
    role: Role
    block: int  # a number that the lines of one block share
    runs_on: bool  # its block goes on in the next one that is not set aside


def same_size(one: float, other: float) -> bool:
    return abs(one - other) < 0.05 * max(one, other)
