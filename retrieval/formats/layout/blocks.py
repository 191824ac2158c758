"""Lines as paragraphs, with whatever cuts a paragraph in two set aside."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low, mode, multimode

from retrieval.formats.layout import ASIDE, SEAM, PrintedLine, Role, same_size
from retrieval.formats.layout.lines import Line
from retrieval.formats.layout.margins import running_lines
from retrieval.matching.terms import COMMON_WORDS

CAPTION = re.compile(
    r"(?i:table|tab\.|figure|fig\.?|algorithm|listing|box|scheme|[图表図])\s*[A-Z]?[\dIVX]++(?>\.\d+)?+"
    r"(?:\s*(?P<mark>[:.|：–—])|\s+[^\sa-z]|\s*$)"
)
ENDED = re.compile(r"[.!?:。！？：][\"'”’)\]」』）]*(?:[⁰-⁹¹²³][⁰-⁹¹²³⁻,]*)?$")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)}
AS_TYPED = LIGATURES | {ord(SEAM): "", ord("‐"): "-", ord("‑"): "-"}
DOUBLE_SPACED = 2.55  # times the size of the type, at most
FURTHEST_PAGES = 3  # whole pages of floats may come between the halves of a sentence
FURTHEST_BLOCKS = 400


@dataclass
class Block:
    page: int
    lines: list[Line]
    is_caption: bool = False
    aside: bool = False
    runs_on: bool = False  # into the next block of the running text

    @property
    def size(self) -> float:
        return self.lines[0].size

    @cached_property
    def width(self) -> float:
        return max(line.right for line in self.lines) - min(line.left for line in self.lines)

    @cached_property
    def is_prose(self) -> bool:
        text = "".join(line.text for line in self.lines)
        is_table = 2 * sum(line.has_cells for line in self.lines) > len(self.lines)
        return not (is_table or self.is_caption) and 2 * sum(map(str.isalpha, text)) > len(text)

    @property
    def role(self) -> Role:
        if self.is_caption:
            return "caption"
        if not self.is_prose:
            return "other"
        return "aside" if self.aside else "text"

    @property
    def may_go_on(self) -> bool:
        """It is prose whose last line fills the column."""
        unfilled = max(line.right for line in self.lines) - self.lines[-1].right
        return self.width > 12 * self.size and unfilled < self.width / 4 and self.is_prose

    @property
    def may_be_a_heading(self) -> bool:
        text = self.lines[0].text
        return len(self.lines) == 1 and len(text) < 60 and self.is_unfinished and self.is_prose and "/" not in text

    @property
    def is_unfinished(self) -> bool:
        return not ENDED.search(self.lines[-1].text)


def paginated(pages: Sequence[Sequence[Line]]) -> tuple[list[str], list[str]]:
    """The text of each page, and the pages' printed numbers if they have any."""
    running, printed = running_lines(pages)
    texts = []
    for blocks, lines, margin in zip(_blocks_by_page(pages, running), pages, running, strict=True):
        body = "".join(_text(block) + ("\n" if block.runs_on else "\n\n") for block in blocks if not block.aside)
        asides = [_text(block) for block in blocks if block.aside] + [line.text for line in lines if line in margin]
        texts.append(body.removesuffix("\n") + ("\n\n".join([ASIDE, *asides]) if asides else ""))
    return texts, printed


def printed_lines(pages: Sequence[Sequence[Line]]) -> list[PrintedLine]:
    """Every line in reading order, but for running heads and feet."""
    blocks = (block for blocks in _blocks_by_page(pages, running_lines(pages)[0]) for block in blocks)
    return [
        PrintedLine(text, block.page + 1, line.left, line.right, line.baseline, line.size, block.role, n, block.runs_on)
        for n, block in enumerate(blocks)
        for line in block.lines
        if (text := line.text.translate(AS_TYPED).strip())
    ]


def _blocks_by_page(pages: Sequence[Sequence[Line]], running: Sequence[set[Line]]) -> list[list[Block]]:
    """The blocks of each page, without its running heads and feet."""
    bodies = [[line for line in lines if line not in margin] for lines, margin in zip(pages, running, strict=True)]
    by_page = [list(_blocks(page, lines)) for page, lines in enumerate(bodies)]
    _join([block for blocks in by_page for block in blocks])
    return by_page


def _text(block: Block) -> str:
    return "\n".join(line.text for line in block.lines)


def _heads(line: Line, below: Line) -> bool:
    """Whether it is a title or a heading, in a PDF that does not set those apart by size or space."""
    words = line.text.split()
    is_justified = abs(line.right - below.right) < line.size / 4
    if is_justified or not (below.text[0].isupper() and line.text[-1].isalpha()) or words[-1].lower() in COMMON_WORDS:
        return False
    is_short = line.right - line.left < 0.5 * (below.right - below.left) and len(words) < 6
    in_title_case = not any(word[0].islower() and word not in COMMON_WORDS for word in words)
    return not line.text[0].islower() and (is_short or (in_title_case and not re.search(r"[,(]|\w\. ", line.text)))


def _blocks(page: int, lines: Sequence[Line]) -> Iterator[Block]:
    drops = [(above.baseline - below.baseline) / below.size for above, below in pairwise(lines)]
    leading = median_low([drop for drop in drops if 0.9 < drop < DOUBLE_SPACED] or [1.2])
    start = 0
    for n, (above, below) in enumerate(pairwise(lines), 1):
        beneath = 0 < drops[n - 1] < max(1.25 * leading, 1.45) and below.left < above.right and above.left < below.right
        opens = n - 1 == start or ENDED.search(lines[n - 2].text)
        if not (beneath and same_size(above.size, below.size)) or (opens and _heads(above, below)):
            yield Block(page, list(lines[start:n]))
            start = n
    if lines:
        yield Block(page, list(lines[start:]))


def _mark_captions(blocks: list[Block], main_size: float) -> None:
    """A column may open with the end of "see Table 4." That is told by its not being set as the captions are."""
    styled = [(block, (found["mark"], block.size)) for block in blocks if (found := CAPTION.match(block.lines[0].text))]
    usual = multimode(style for _, style in styled)
    for block, style in styled:
        block.is_caption = style in usual or style[0] != "." or not same_size(block.size, main_size)


def _join(blocks: list[Block]) -> None:
    sizes = [line.size for block in blocks for line in block.lines if len(line.text) > 20]
    main_size = mode(sizes or [0.0])
    _mark_captions(blocks, main_size)
    for index, block in enumerate(blocks[:-1]):
        if block.aside:
            continue
        following = blocks[index + 1 : index + FURTHEST_BLOCKS] if block.may_go_on else []
        between = _interruption(block, following, main_size)
        for other in between or ():
            other.aside = True
        following_line = blocks[index + 1 + len(between or ())].lines[0]
        goes_on = between is not None and not (len(block.lines) == 1 and _heads(block.lines[0], following_line))
        block.runs_on = goes_on or (block.is_unfinished and following_line.text[0].islower())


def _interruption(block: Block, following: list[Block], main_size: float) -> list[Block] | None:
    """What stands between a block and the rest of its paragraph, if it has a rest.

    Leaving out a part of the paragraph itself would let a quotation do the same. So only two things are passed over:
    smaller type at the turn of a column, and a float, which is known by its caption.
    """
    for count, other in enumerate(following):
        if _could_continue(block, other):
            between = following[:count]
            if between and between[-1].may_be_a_heading and not block.is_unfinished:
                return None
            turns = other.page > block.page or other.lines[0].baseline > block.lines[-1].baseline
            floats = {each.page for each in between if each.is_caption}
            passable = (each.page in floats or (turns and each.size < 0.95 * block.size) for each in between)
            return between if (turns or floats) and all(passable) else None
        is_a_paragraph = len(other.lines) > 2 and other.is_prose and other.width > 0.75 * block.width
        if (
            is_a_paragraph and other.size > 0.95 * min(main_size, block.size)
        ) or other.page > block.page + FURTHEST_PAGES:
            break
    return None


def _could_continue(block: Block, other: Block) -> bool:
    if not (same_size(block.size, other.size) and other.is_prose):
        return False
    ends_it = len(other.lines) <= 2 and not other.is_unfinished and other.width < 1.15 * block.width
    return ends_it or 0.8 < other.width / block.width < 1.25
