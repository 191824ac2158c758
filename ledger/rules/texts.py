"""A held text: its pages as extracted, and the same pages as one running text."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate

from ledger.rules.tokens import letters
from ledger.sentences import sentence_spans

STRIDE = 64


class Flow:
    """Pages run together, and indexed by their letters."""

    def __init__(self, pages: Sequence[str]) -> None:
        self.string = "\n".join(pages)
        self.page_starts = [0, *accumulate(len(page) + 1 for page in pages)]
        strides = [letters(self.string[at : at + STRIDE]) for at in range(0, len(self.string), STRIDE)]
        self.letters = "".join(strides)
        self._letters_before = [0, *accumulate(map(len, strides))]

    def page_at(self, offset: int) -> int:
        return bisect_right(self.page_starts, offset)

    def page_span(self, first: int, last: int) -> tuple[int, int]:
        return self.page_starts[first - 1], self.page_starts[last] - 1

    def offset_of(self, letter: int) -> int:
        """Where the letter with this index stands in the string."""
        stride = bisect_right(self._letters_before, letter) - 1
        offset, seen = stride * STRIDE, self._letters_before[stride]
        while (seen := seen + len(letters(self.string[offset]))) <= letter:
            offset += 1
        return offset

    def occurrences(self, key: str) -> Iterator[int]:
        at = -1
        while (at := self.letters.find(key, at + 1)) >= 0:
            yield at

    @cached_property
    def sentences(self) -> list[tuple[int, int]]:
        return sentence_spans(self.string)


class Text:
    """`labels` holds the page numbers that the PDF declares, if it declares any."""

    def __init__(self, pages: Sequence[str], labels: Sequence[str] = (), is_abstract: bool = False) -> None:
        self.pages, self.labels, self.is_abstract = pages, labels, is_abstract

    @cached_property
    def flow(self) -> Flow:
        return Flow(self.pages)
