"""The reference list of a typeset paper, where footnotes and floats break into it and an appendix follows it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from retrieval.formats.entries import Entry
from retrieval.formats.free_text.authors import leading_authors
from retrieval.formats.free_text.guessing import NOT_A_NAME, opens_with_byline, opens_with_names, split_parts
from retrieval.formats.free_text.splitting import (
    HEADING,
    LABELLED,
    LATER_HEADING,
    NUMBERED,
    Line,
    is_closed,
    is_dated,
    typed_entries,
    vocabulary,
)
from retrieval.formats.layout import ASIDE, SEAM

INTRUSION = re.compile(
    r"(?:Table|TABLE|Figure|FIG\.|Fig\.|Algorithm|Box) [A-Z]?[\dIVX]+[.:]? |[⁰¹²³⁴-⁹∗†‡]+ ?[A-Za-z]{3}"
)
APPENDIX = re.compile(r"A(?:\.1)?\.? [A-Z][^,.]{2,80}")
RAISED_LABEL = re.compile(r"^[⁰¹²³⁴-⁹]+")
LIGATURES = {code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)} | {ord(SEAM): ""}
MOST_LISTS = 500  # a book may have one for each chapter
LONGEST_ENTRY = 400  # lines
LONGEST_BYLINE = 30
LONGEST_ENDING = 8  # lines from an entry's year to its end
NEARBY = 3  # pages that may be filled with floats in the middle of a list


def printed_entries(file: str, pages: Sequence[str]) -> list[Entry]:
    """The place of each entry is the number of its page."""
    paper, key_uses = PrintedPaper(pages), Counter[str]()
    lists, words = [list(paper.listed(*span)) for span in paper.sections()], vocabulary(paper.lines)
    return [entry for lines in lists for entry in typed_entries(file, lines, key_uses, words)]


def _running_text(page: str) -> str:
    """Small type at the foot of a column is set aside as a footnote, which a reference list is not."""
    body, _, aside = page.partition(ASIDE)
    blocks = [block for block in aside.split("\n\n") if not INTRUSION.match(block)]
    opened = [
        text
        for text in aside.split("\n")
        if LABELLED.match(text) or NUMBERED.match(text) or leading_authors(text).names
    ]
    if len(opened) < 3 and not any(HEADING.fullmatch(block[:60]) for block in blocks):
        return body.removesuffix("\n")
    while blocks and "\n" not in blocks[-1] and not (blocks[-1].endswith(".") or HEADING.fullmatch(blocks[-1][:60])):
        blocks.pop()  # running heads come last
    return "\n\n".join([body, *blocks])


class PrintedPaper:
    def __init__(self, pages: Sequence[str]) -> None:
        self.lines: list[Line] = []
        self.gaps: set[int] = set()  # the lines that have a space above them
        self._opens_entry = cache(self._begins_as_entry)
        for number, page in enumerate(pages, 1):
            for line in _running_text(page.translate(LIGATURES)).split("\n"):
                if line.strip():
                    self.lines.append(Line(number, line.strip()))
                else:
                    self.gaps.add(len(self.lines))

    def sections(self) -> Iterator[tuple[int, int]]:
        headed = [at + 1 for at, line in enumerate(self.lines) if len(line.text) < 60 and HEADING.fullmatch(line.text)]
        # A table of contents has the heading too, and physics journals print none.
        starts = [at for at in headed[:MOST_LISTS] if self._opens_list(at)] or [
            at for at, line in enumerate(self.lines) if line.text.startswith("[1] ") and self._opens_entry(at)
        ]
        return pairwise([*starts, len(self.lines)])

    def listed(self, start: int, limit: int) -> Iterator[Line]:
        """Leaves the list at anything foreign to it, and comes back where the entries clearly go on."""
        self._lower_labels(start, limit)
        numbered, labelled = self._number(start) is not None, bool(LABELLED.match(self.lines[start].text))
        while start < limit:
            count, furthest = self._number(start) if numbered else None, min(limit, start + LONGEST_ENTRY)
            ends = (
                at for at in range(start + 1, furthest) if self._is_foreign(at) or self._is_next(at, count, labelled)
            )
            end = following = next(ends, furthest)
            if end == furthest or self._is_foreign(end) or self._runs_on(start, end):
                end = self._true_end(start, end)
                following = self._resumption(end, limit, count)
            for at in range(start, end):
                if not numbered and not labelled and self._is_set_apart(start, at, end):
                    yield Line(None, "")
                yield self.lines[at]
            start = following

    def _lower_labels(self, start: int, limit: int) -> None:
        """Some journals raise the numbers of their entries."""
        for at in range(start, limit) if RAISED_LABEL.match(self.lines[start].text) else ():
            text = RAISED_LABEL.sub(lambda found: f"[{unicodedata.normalize('NFKC', found[0])}] ", self.lines[at].text)
            self.lines[at] = self.lines[at]._replace(text=text)

    def _text(self, start: int, end: int) -> str:
        return " ".join(line.text[:300] for line in self.lines[start:end]).replace("- ", "")

    def _number(self, at: int) -> int | None:
        found = NUMBERED.match(self.lines[at].text)
        return int(found[1] or found[2]) if found else None

    def _follows_end(self, at: int) -> bool:
        return is_closed(self.lines[max(0, at - 2) : at])

    def _opens_list(self, at: int) -> bool:
        if at < len(self.lines) and re.match(r"\[1\]|1\.|¹", self.lines[at].text):
            return is_dated(self._text(at, at + LONGEST_BYLINE))
        return any(self._opens_entry(later) for later in range(at, at + 5))

    def _begins_as_entry(self, at: int) -> bool:
        if at + 1 in self.gaps and not re.search("[,.]", self._text(at, at + 1)):  # a heading
            return False
        text = self._text(at, at + LONGEST_BYLINE)
        label = NUMBERED.match(text) or LABELLED.match(text)
        text = text[label.end() if label else 0 :]
        end = leading_authors(text).end
        return opens_with_byline(text) or (opens_with_names(text) and is_dated(text[end : end + 400]))

    def _is_next(self, at: int, count: int | None, labelled: bool = False) -> bool:
        if count is not None:
            return self._number(at) in (count + 1, count + 2)
        return (
            bool(LABELLED.match(self.lines[at].text)) if labelled else self._follows_end(at) and self._opens_entry(at)
        )

    def _is_set_apart(self, start: int, at: int, end: int) -> bool:
        """Whether an entry that begins in no usual way is shown to be one by the space above it."""
        if at == start or at not in self.gaps or not self._is_whole(start, at):
            return False
        text = self._text(at, min(end, at + LONGEST_ENDING))
        return text[0].isupper() and is_dated(text) and not NOT_A_NAME.match(text)

    def _is_whole(self, start: int, end: int) -> bool:
        text = self._text(start, min(end, start + LONGEST_BYLINE))
        return self._follows_end(end) and is_dated(text) and bool(split_parts(text).rest)

    def _heads_entries(self, at: int) -> bool:
        nearby = range(at + 1, min(at + 2 * LONGEST_ENDING, len(self.lines)))
        return sum(self._is_next(later, None) for later in nearby) >= 2

    def _is_foreign(self, at: int) -> bool:
        text = self.lines[at].text
        if INTRUSION.match(text) or LATER_HEADING.fullmatch(text) or HEADING.fullmatch(text[:60]):
            return True
        # "A Proofs" heads an appendix, and "A Survey of Proofs" may be a title.
        is_apart = at in self.gaps or self.lines[at].number != self.lines[at - 1].number
        return is_apart and bool(APPENDIX.fullmatch(text)) and self._follows_end(at) and not self._heads_entries(at)

    def _first_dated(self, start: int, end: int) -> int:
        return next((at for at in range(start, end) if is_dated(self.lines[at].text)), end)

    def _runs_on(self, start: int, end: int) -> bool:
        return end > self._first_dated(start, end) + 2 * LONGEST_ENDING

    def _true_end(self, start: int, end: int) -> int:
        """Cuts off a heading or a paragraph that nothing but its place sets apart from the entry."""
        dated = self._first_dated(start, end)
        ends = [at for at in range(dated + 1, min(dated + LONGEST_ENDING, end)) if self._follows_end(at)]
        for at in ends:
            goes_on = at not in self.gaps and re.search(r"[\d/]|[.,]$", self.lines[at].text)
            if not goes_on and self._is_whole(start, at):
                return at
        return max(ends, default=dated + 1) if self._runs_on(start, end) else end

    def _resumption(self, start: int, limit: int, count: int | None) -> int:
        """Where a list that was broken off goes on. Numbers may go on after a whole section, as they do in Nature."""
        for at in range(start, limit):
            if count is not None:
                if self._number(at) == count + 1 and (self.lines[at].text[0] == "[" or self._opens_entry(at)):
                    return at
            elif (self.lines[at].number or 0) > (self.lines[start].number or 0) + NEARBY:
                break
            elif (LABELLED.match(self.lines[at].text) and self.lines[at].text[0] == "[") or (
                self._could_resume(at) and (INTRUSION.match(self.lines[start].text) or self._heads_entries(at))
            ):
                return at
        return limit

    def _could_resume(self, at: int) -> bool:
        return (at in self.gaps or self._follows_end(at)) and not self._is_foreign(at) and self._opens_entry(at)
