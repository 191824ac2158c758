"""A cited work, as far as its texts are at hand."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from ledger.quotations.locators import Locator, Part, locator_of, spans_of
from ledger.quotations.texts import Text
from ledger.readings.reading import Extent, SourcePassage
from retrieval.matching.terms import terms

MOST_SUMMARY_SENTENCES = 30
NO_SENTENCE = re.compile(r"[\W\d]*[A-Za-z]*\W*")  # a heading, or a stray number
FEWEST_ABSTRACT_TERMS = 6  # fewer are a publisher's "No abstract is available"


@dataclass(frozen=True, slots=True)
class SourceText:
    text: Text
    sha256: str
    # A PDF that no person has vouched for may raise a doubt. It can neither settle one nor bear out a quotation.
    trusted: bool = True


@dataclass(frozen=True, slots=True)
class Excerpt:
    text: str
    locator: str
    sha256: str

    @property
    def passage(self) -> SourcePassage:
        return SourcePassage(self.text, self.locator)


@dataclass(frozen=True, eq=False)
class CitedWork:
    key: str
    title: str
    authors: Sequence[str] = ()
    abstract: SourceText | None = None
    full_texts: Sequence[SourceText] = ()  # the best first
    links: tuple[str, ...] = ()

    @property
    def texts(self) -> list[SourceText]:
        return [*([self.abstract] if self.abstract else []), *self.full_texts]

    @property
    def extent(self) -> Extent:
        if self.full_texts:
            return "full_text"
        if self.abstract:
            return "abstract"
        return "title" if self.title else ""

    @cached_property
    def summary(self) -> list[Excerpt]:
        """The sentences of its abstract, as a source gives it or else as the PDF does."""
        for source in self.texts:
            text = source.text
            spans = [span for part in spans_of(text, Locator((Part("abstract"),))) for span in text.sentences(part)]
            excerpts = [Excerpt(text.readable(*span).strip(), locator_of(text, span), source.sha256) for span in spans]
            excerpts = [excerpt for excerpt in excerpts if not NO_SENTENCE.fullmatch(excerpt.text)]
            if sum(len(terms(excerpt.text)) for excerpt in excerpts) >= FEWEST_ABSTRACT_TERMS:
                return excerpts[:MOST_SUMMARY_SENTENCES]
        return []

    @cached_property
    def title_terms(self) -> frozenset[str]:
        return frozenset(terms(self.title))

    @cached_property
    def summary_terms(self) -> frozenset[str]:
        return self.title_terms.union(*(terms(excerpt.text) for excerpt in self.summary))
