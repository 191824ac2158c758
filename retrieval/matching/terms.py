"""The terms by which a text is found, and how well a text answers a query."""

import math
import re
import threading
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from Stemmer import Stemmer

from retrieval.matching.titles import words
from retrieval.records import Record

COMMON = """a about an and are as at be been being between but by can could did do does for from had has have how if in
    into is it its may no not of on or our should such than that the their then there these they this those to via was
    we were what when where which while who why will with would"""
COMMON_WORDS = frozenset(COMMON.split())
UNSPACED = re.compile("([\u2e80-\u9fff]+)")  # Chinese and Japanese
LONGEST_TERM = 40
K1, B = 1.2, 0.75  # BM25's customary values
USUAL_LENGTH = 170  # of a title and its abstract, in terms
TITLE_WEIGHT, PAIR_WEIGHT = 3, 0.1

_stemmer, _stemming = Stemmer("english"), threading.Lock()


def terms(text: str) -> list[str]:
    """Stems, in order, without the commonest words. A script without spaces gives pairs of characters."""
    return [term for word in words(text) for term in _terms_of(word)]


@lru_cache(maxsize=200_000)
def _terms_of(word: str) -> tuple[str, ...]:
    if word in COMMON_WORDS:
        return ()
    found: list[str] = []
    for piece in filter(None, UNSPACED.split(word)):
        if UNSPACED.match(piece):
            found += [piece[n : n + 2] for n in range(max(1, len(piece) - 1))]
        else:
            # GPT4 is also written GPT-4, so its letters and its digits are terms too.
            whole = piece[:LONGEST_TERM]
            with _stemming:
                found += _stemmer.stemWords(list(dict.fromkeys([whole, *re.findall(r"\d+|\D+", whole)])))
    return tuple(found)


class RecordTerms(NamedTuple):
    """A record's terms, joined by spaces."""

    title: str
    body: str

    @classmethod
    def of(cls, record: Record) -> "RecordTerms":
        return cls(" ".join(terms(record.title)), " ".join(terms(" ".join([record.abstract, *record.authors[:50]]))))

    @property
    def length(self) -> int:
        return TITLE_WEIGHT * (self.title.count(" ") + 1) + self.body.count(" ") + 1

    def holds(self, phrase: str) -> bool:
        return f" {phrase} " in f" {self.title} | {self.body} "


@dataclass(frozen=True, slots=True)
class TermFrequencies:
    """How many of a collection's texts hold each term."""

    size: int
    holders: Mapping[str, int]

    @classmethod
    def among(cls, texts: Sequence[RecordTerms], asked: Sequence[str]) -> "TermFrequencies":
        return cls(len(texts), {term: sum(text.holds(term) for text in texts) for term in asked})

    def of(self, term: str) -> float:
        holders = self.holders.get(term, 0)
        return math.log(1 + (max(self.size - holders, 0) + 0.5) / (holders + 0.5))


def text_scores(asked: Sequence[str], texts: Sequence[RecordTerms], rarity: TermFrequencies) -> list[float]:
    """BM25 with the title counted several times, and a little more for terms that stand side by side as asked."""
    weights = {f" {term} ": rarity.of(term) for term in asked}
    weights |= {f" {one}  {two} ": PAIR_WEIGHT * (rarity.of(one) + rarity.of(two)) for one, two in pairwise(asked)}

    def score(text: RecordTerms) -> float:
        # With a space of its own on each side, a term is counted by the string's own search.
        title, body = (f" {part.replace(' ', '  ')} " for part in text)
        damping = K1 * (1 - B + B * text.length / USUAL_LENGTH)
        counts = ((weight, TITLE_WEIGHT * title.count(term) + body.count(term)) for term, weight in weights.items())
        return sum(weight * count / (count + damping) for weight, count in counts if count)

    return list(map(score, texts))
