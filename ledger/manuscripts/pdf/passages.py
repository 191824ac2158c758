"""The body of a PDF as passages: its title, headings, paragraphs, captions and footnotes."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from retrieval.formats.layout import PrintedLine, same_size

Kind = Literal["title", "heading", "prose", "caption", "footnote", "unread"]
ENDED = re.compile(r"[.!?:。][\"'”’)\]]*[⁰-⁹¹²³⁻,– ]*$")
NUMBERED_HEADING = re.compile(r"(?:\d{1,2}(?:\.\d{1,2})*|[IVX]{1,4}|[A-H](?:\.\d)*)\.? +\|? ?[A-Z]")
USUAL_HEADING = re.compile(
    r"abstract|a b s t r a c t|summary|introduction|background|(?:materials and )?methods?|results(?: and discussion)?"
    r"|discussion|conclusions?|acknowledge?ments?|摘 ?要",
    re.I,
)
RUN_IN_ABSTRACT = re.compile(r"(?:Abstract|ABSTRACT|摘 ?要)\b[\s.:：—–-]*(?=[^\sa-z])")
FIGURE = re.compile(r"(?<!\S)[(<>−-]?\d[\d.,%–-]*\)?(?!\S)")
LONGEST_HEADING = 120  # characters
FURTHEST_PASSAGES = 150  # that may come between the halves of a sentence


@dataclass
class PrintedPassage:
    kind: Kind
    lines: list[PrintedLine]
    place: int  # of its first line, among the paper's

    @property
    def is_unfinished(self) -> bool:
        return not ENDED.search(self.lines[-1].text[-60:])


def passages_of(lines: Sequence[PrintedLine], left_out: set[int]) -> list[PrintedPassage]:
    """A paragraph that a column, a page or a float cuts in two comes as one passage."""
    numbered = [(at, line) for at, line in enumerate(lines) if at not in left_out and not _is_a_row(line.text)]
    sizes = Counter[float]()
    for _, line in numbered:
        sizes[line.size] += len(line.text)
    body_size = max(sizes, key=sizes.__getitem__, default=0.0)
    passages: list[PrintedPassage] = []
    for place, block in _blocks(numbered, body_size):
        passage = PrintedPassage(_kind(block, body_size), block, place)
        if first_half := _first_half(passages[-FURTHEST_PASSAGES:], passage):
            first_half.lines += block
        else:
            passages.append(passage)
    _mark_title(passages, body_size)
    return passages


def _is_a_row(text: str) -> bool:
    """A table's rows may share a block with its notes. Figures in a sentence have commas or words between them."""
    figures = len(FIGURE.findall(text))
    return figures >= 3 and 2 * figures > len(text.split()) and not re.search(r"[,;] |[.!?]$", text)


def _blocks(numbered: Sequence[tuple[int, PrintedLine]], body_size: float) -> Iterator[tuple[int, list[PrintedLine]]]:
    """The lines of a title in large type come as blocks of their own, and are put together again."""
    place, block = 0, list[PrintedLine]()
    for at, line in numbered:
        if block and line.block != block[-1].block and not _continues_large_type(block[-1], line, body_size):
            yield place, block
            block = []
        place = place if block else at
        block.append(line)
    if block:
        yield place, block


def _continues_large_type(above: PrintedLine, line: PrintedLine, body_size: float) -> bool:
    is_alike = line.size > 1.1 * body_size and same_size(above.size, line.size) and above.page == line.page
    return is_alike and 0 < above.baseline - line.baseline < 1.45 * line.size and not NUMBERED_HEADING.match(line.text)


def _kind(block: Sequence[PrintedLine], body_size: float) -> Kind:
    first, text = block[0], " ".join(line.text for line in block)
    if first.role == "caption":
        return "caption"
    is_short = len(text) < LONGEST_HEADING and len(block) <= 2 and not ENDED.search(text)
    is_large = first.size > body_size and not same_size(first.size, body_size)
    if USUAL_HEADING.fullmatch(text) or (is_short and first.size > 0.85 * body_size and NUMBERED_HEADING.match(text)):
        return "heading"
    if first.role == "other" and not _is_an_ending(block, body_size):
        return "unread"
    if is_short and not text[0].islower() and (is_large or (same_size(first.size, body_size) and not first.runs_on)):
        return "heading"
    if first.size < 0.95 * body_size and not any(ENDED.search(line.text) or ". " in line.text for line in block):
        return "prose" if first.runs_on and first.role == "text" and len(block) > 1 else "unread"
    return "footnote" if first.role == "aside" else "prose"


def _is_an_ending(block: Sequence[PrintedLine], body_size: float) -> bool:
    """The last words of a paragraph may be mostly figures, as in "al., 2019; 2020)." """
    return same_size(block[0].size, body_size) and bool(ENDED.search(block[-1].text))


def _first_half(before: Sequence[PrintedPassage], passage: PrintedPassage) -> PrintedPassage | None:
    first = passage.lines[0]
    if passage.kind not in ("prose", "footnote") or RUN_IN_ABSTRACT.match(first.text):
        return None
    for distance, other in enumerate(reversed(before)):
        last = other.lines[-1]
        if other.kind in ("prose", "footnote") and same_size(last.size, first.size):
            is_wrapped = last.runs_on and (distance == 0 or first.role != "aside")
            has_turned = first.page > last.page or first.baseline > last.baseline
            if other.is_unfinished and (is_wrapped or has_turned or not first.text[0].isupper()):
                return other
            if is_wrapped and not first.text[0].isupper():  # after "et al." or "Fig."
                return other
            if len(other.lines) > 2 or first.text[0].isupper():
                return None
        elif other.kind == "heading" and first.text[0].isupper():
            return None
    return None


def _mark_title(passages: Sequence[PrintedPassage], body_size: float) -> None:
    opening = [each for each in passages if each.lines[0].page == 1 and each.lines[0].text.count(" ") >= 2]
    largest = max(opening, key=lambda each: each.lines[0].size, default=None)
    if largest and largest.lines[0].size > 1.1 * body_size:
        largest.kind = "title"
