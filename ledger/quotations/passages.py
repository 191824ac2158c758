"""Reading a held text: what stands at a place, and which sentences bear on a statement."""

import heapq
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ledger.quotations.locators import Locator, locator_of, spans_of
from ledger.quotations.outline import in_bibliography
from ledger.quotations.texts import LONGEST_SENTENCE, Span, Text
from retrieval.formats.layout import ASIDE
from retrieval.matching.terms import K1, TermFrequencies, terms

LENGTH_WEIGHT = 0.3  # BM25's b: a long sentence is less often beside the point than a long document
RELATED_WEIGHT, RELATED_PREFIX = 0.5, 5  # for "metabolism" where "metabolize" was asked
NUDGE = 0.2  # the most that a sentence's manner, or its place in an abstract, adds to a best match of 1
DECIMAL = re.compile(r"(?<!\d)\d++(?:[.,]\d++)+")
REPORTS = re.compile(
    r"\b(?:we (?:show|f[io]u?nd|demonstrate|report|observe)|here|significant|associated|increase|decrease|reduce"
    r"|higher|lower)|\d%|\d\.\d"
)
ASKS = re.compile(
    r"\b(?:whether|unknown|unclear|aim|objective|to (?:determine|assess|evaluate|investigate|examine|compare))"
    r"|^(?:(?:methods|design|purpose)\b|to )"
)


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    page: int | None
    locator: str
    score: float = 0.0  # orders the passages of one reply, and says nothing about support


def _passage(text: Text, span: Span, words: str, score: float = 0.0) -> Passage:
    return Passage(words, None if text.is_abstract else text.page_at(span.start), locator_of(text, span), score)


def _terms(words: str) -> list[str]:
    return [*terms(words), *DECIMAL.findall(words)]


class _Sentences:
    def __init__(self, text: Text) -> None:
        self.spans = [piece for span in text.sentences(Span(0, len(text.string))) for piece in _cut(text, span)]
        self.of_bibliography = {number for number, span in enumerate(self.spans) if in_bibliography(text, span)}
        self.lengths: list[int] = []
        self.holders: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for number, span in enumerate(self.spans):
            found = _terms(text.readable(*span))
            self.lengths.append(len(found))
            for term in found:
                self.holders[term][number] += 1

    def counts(self, term: str) -> dict[int, float]:
        """How often each sentence holds the term, or else one related to it."""
        related = (
            [other for other in self.holders if _are_related(term, other)] if len(term) > 3 and term.isalpha() else []
        )
        return {number: RELATED_WEIGHT for other in related for number in self.holders[other]} | self.holders.get(
            term, {}
        )

    def relevance(self, asked: set[str]) -> tuple[dict[int, float], float]:
        """BM25 for each sentence that has any, and the largest share of the question that one sentence holds."""
        counts = {term: self.counts(term) for term in sorted(asked)}
        rarity = TermFrequencies(len(self.spans), {term: len(found) for term, found in counts.items()})
        usual = sum(self.lengths) / max(len(self.lengths), 1)
        scores: defaultdict[int, float] = defaultdict(float)
        for term, found in counts.items():
            for number, count in found.items():
                damping = K1 * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * self.lengths[number] / usual)
                scores[number] += rarity.of(term) * count / (count + damping)
        shared = Counter(number for term in asked for number in self.holders.get(term, ()))
        return scores, max(shared.values(), default=0) / max(len(asked), 1)


_sentences = lru_cache(maxsize=64)(_Sentences)


def _are_related(term: str, other: str) -> bool:
    return len(other) > 3 and (term[:RELATED_PREFIX] == other[:RELATED_PREFIX] or term in other or other in term)


def _cut(text: Text, span: Span) -> list[Span]:
    """A table has no full stops, and is offered row by row."""
    if span.end - span.start <= LONGEST_SENTENCE:
        return [span]
    rows = re.compile(rf"\S(?:.{{0,{LONGEST_SENTENCE}}}(?!\S)|.{{0,{LONGEST_SENTENCE}}})").finditer(text.string, *span)
    return [Span(*row.span()) for row in rows]


def best_passages(
    text: Text, statement: str, limit: int = 3, within: Locator | None = None, *, skip_bibliography: bool = False
) -> list[Passage]:
    sentences = _sentences(text)
    scores, coverage = sentences.relevance(set(_terms(statement)))
    if within:
        places = spans_of(text, within, either_page=False)
        scores = {n: score for n, score in scores.items() if any(map(sentences.spans[n].overlaps, places))}
    if skip_bibliography:
        scores = {n: score for n, score in scores.items() if n not in sentences.of_bibliography}
    best = max(scores.values(), default=1)

    def rank(number: int) -> float:
        span = sentences.spans[number]
        words = text.string[span.start : span.end].lower()
        # A claim rests on a finding more often than on a question, and an abstract ends with its findings.
        manner = bool(REPORTS.search(words)) - bool(ASKS.search(words))
        place = number / len(sentences.spans) if text.is_abstract else 0
        nudge = NUDGE * (manner + place) if coverage < 1 else 0
        return (scores[number] / best + nudge) * (0.5 if number in sentences.of_bibliography else 1)

    candidates = heapq.nlargest(10 * limit + 20, scores, key=scores.__getitem__)
    ranked = sorted(((rank(number), sentences.spans[number]) for number in candidates), key=lambda pair: -pair[0])
    return [_passage(text, span, text.readable(*span), round(score, 3)) for score, span in ranked[:limit]]


def read_at(text: Text, locator: Locator | None) -> list[Passage]:
    """What stands there, or in the whole text: one passage a page."""
    places = spans_of(text, locator, either_page=False) if locator else [Span(0, len(text.string))]
    by_page: defaultdict[int, list[Span]] = defaultdict(list)
    for place in places:
        for page in text.pages_of(place) if locator else range(1, len(text.pages) + 1):
            for part in filter(place.overlaps, text.page_spans(page)):
                by_page[page].append(Span(max(place.start, part.start), min(place.end, part.end)))
    read = [(spans[0], _paragraphs(text, spans)) for _, spans in sorted(by_page.items())]
    return [_passage(text, span, words) for span, words in read if words]


def _paragraphs(text: Text, spans: Sequence[Span]) -> str:
    paragraph = re.compile(rf"(?:[^\n{ASIDE}]++\n?)+")
    found = (text.readable(*each.span()).strip() for span in spans for each in paragraph.finditer(text.string, *span))
    return "\n\n".join(filter(None, found))
