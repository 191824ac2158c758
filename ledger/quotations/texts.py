"""A held text: its pages as extracted, and the same pages as one string."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ledger.text.sentences import sentence_spans
from ledger.text.tokens import RAISED, UNSPACED, Sieve
from retrieval.formats.layout import ASIDE, SEAM

STRIDE = 48
LONGEST_SENTENCE = 1200  # characters; a longer one is a table or a list, and is cut
SURE = 20
BROKEN_WORD = re.compile(r"(?<![^\W\d_])(-?)([^\W\d_]++)[-‐\u00ad]\n([^\W\d_]+)")
IDLE_BREAK = re.compile(rf"(?<=[-‐–—/])(?<!\s.)\n|(?<=[{UNSPACED}，。、；：])\n(?=[{UNSPACED}])")
NOTE_MARK = re.compile(rf"(?<=[.!?”)])[{RAISED}∗*†‡][{RAISED}⁻,∗*†‡]*")
WALL = f"\n\n{ASIDE}\n\n"  # no quotation and no sentence crosses it


class Span(NamedTuple):
    start: int
    end: int

    def overlaps(self, other: "Span") -> bool:
        return self.start < other.end and other.start < self.end


class Index:
    """What a sieve leaves of a string, and the way back."""

    def __init__(self, string: str, sieve: Sieve) -> None:
        self.string, self.sieve = string, sieve
        strides = [string[at : at + STRIDE].translate(sieve) for at in range(0, len(string), STRIDE)]
        self.key = "".join(strides)
        self._before = [0, *accumulate(map(len, strides))]

    def offset(self, position: int) -> int:
        """Where in the string the key's character at this position comes from."""
        stride = bisect_right(self._before, position) - 1
        offset, seen = stride * STRIDE, self._before[stride]
        while (seen := seen + len(self.sieve[ord(self.string[offset])])) <= position:
            offset += 1
        return offset

    def positions(self, key: str, within: Span | None = None) -> Iterator[int]:
        """Where the key occurs; at least wherever it reaches into `within`."""
        first, last = within or (0, len(self.string))
        at = max(0, self._before[first // STRIDE] - len(key)) - 1
        end = self._before[min(last // STRIDE + 1, len(self._before) - 1)] + len(key)
        while key and (at := self.key.find(key, at + 1, end)) >= 0:
            yield at


class Text:
    """`labels` holds each page's printed number. `string` is the running text, and after it each page's asides."""

    def __init__(self, pages: Sequence[str], labels: Sequence[str] = (), is_abstract: bool = False) -> None:
        self.pages, self.labels, self.is_abstract = pages, labels, is_abstract
        parted = [page.partition(ASIDE) for page in pages]
        parts = [body and f"{body}\n" for body, _, _ in parted] + [
            aside and WALL + aside.lstrip() for _, _, aside in parted
        ]
        self.string = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]
        self.body = Span(0, self._starts[len(pages)])
        self._indexes: dict[bool, Index] = {}

    def index(self, sieve: Sieve) -> Index:
        if sieve.digits not in self._indexes:
            self._indexes[sieve.digits] = Index(self.string, sieve)
        return self._indexes[sieve.digits]

    def page_at(self, offset: int) -> int:
        return (bisect_right(self._starts, offset) - 1) % len(self.pages) + 1

    def pages_of(self, span: Span) -> range:
        return range(self.page_at(span.start), self.page_at(span.end - 1) + 1)

    def page_spans(self, page: int) -> list[Span]:
        """Its part of the running text, and its asides."""
        return [Span(self._starts[at], self._starts[at + 1]) for at in (page - 1, page - 1 + len(self.pages))]

    def sentences(self, within: Span) -> list[Span]:
        plain = NOTE_MARK.sub(lambda mark: " " * len(mark[0]), self.string[within.start : within.end])
        return [Span(within.start + start, within.start + end) for start, end in sentence_spans(plain)]

    def sentences_around(self, span: Span) -> Span:
        """From the start of the sentence in which the span starts to the end of the one in which it ends."""
        for reach in (LONGEST_SENTENCE // 6, LONGEST_SENTENCE):
            near = self.sentences(Span(max(0, span.start - reach), span.end + reach))
            first = bisect_right(near, span.start, key=lambda sentence: sentence.start) - 1
            last = bisect_left(near, span.end, key=lambda sentence: sentence.start) - 1
            # An end is sure only with some text beyond it, which may show that it was an abbreviation's.
            if first > 0 and near[first].start > span.start - reach + SURE and near[last].end < span.end + reach - SURE:
                break
        return Span(min(near[max(first, 0)].start, span.start), max(near[max(last, 0)].end, span.end))

    def readable(self, start: int, end: int) -> str:
        """On one line, with the words that were broken across lines mended."""
        piece = self.string[start:end].replace(SEAM, "")
        if "\n" in piece:
            piece = IDLE_BREAK.sub("", BROKEN_WORD.sub(self._mended, piece))
        return re.sub(r"\s+", " ", piece)

    def _mended(self, broken: re.Match[str]) -> str:
        """Only the rest of the text can tell "meta-data" from "well-known"."""
        in_compound, head, tail = broken.groups()
        whole, hyphenated = head + tail, f"{head}-{tail}"
        if whole.lower() in self._words:
            return in_compound + whole
        both_words = min(len(head), len(tail)) > 2 and {head.lower(), tail.lower()} <= self._words
        return in_compound + (hyphenated if both_words or not (head[-1] + tail[0]).islower() or in_compound else whole)

    @cached_property
    def _words(self) -> frozenset[str]:
        chunks = set(BROKEN_WORD.sub(" ", self.string).lower().split())
        return frozenset(re.findall(r"[^\W\d_]+", " ".join(chunks)))
