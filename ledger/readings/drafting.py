"""The claims that would bear out a sentence's cited figures and quotations, each with the passage that it needs."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from ledger.quotations.passages import best_passages
from ledger.readings.attribution import CitedFigure
from ledger.readings.quoting import find_quotation, quoted_in
from ledger.readings.wording import excerpt_at, excerpt_with_figures
from ledger.readings.works import CitedWork, Excerpt
from ledger.text.figures import Number, all_numbers_in, numbers_in

LEFT_OUT = "[…]"
MOST_OFFERED = 3


class CitingText(Protocol):
    """A sentence, or a row of a table."""

    @property
    def text(self) -> str: ...
    @property
    def keys(self) -> tuple[str, ...]: ...
    @property
    def cited_figures(self) -> tuple[CitedFigure, ...]: ...
    @property
    def quotes(self) -> bool: ...


@dataclass(frozen=True, slots=True)
class Draft:
    key: str
    statement: str  # the sentence, without the figures that this claim does not answer for
    figures: tuple[str, ...]
    excerpts: tuple[Excerpt, ...]
    is_complete: bool  # the first excerpt gives all of these figures, or is the quotation


def drafts_of(citing: CitingText, works: Mapping[str, CitedWork]) -> list[Draft]:
    """Each figure goes to the work that gives it. One that no text at hand gives is drafted for each that may."""
    cited = [works[key] for key in citing.keys if key in works]
    owed = {
        number: figure.keys
        for figure in citing.cited_figures
        for number in all_numbers_in(citing.text)
        if number.text == figure.number.text
    }
    drafts = list(_of_quotations(citing.text, cited)) if citing.quotes else []
    while found := _best_excerpt(citing.text, owed, cited):
        work, excerpt, figures = found
        drafts.append(_draft(citing.text, work, figures, excerpt))
        owed = {number: keys for number, keys in owed.items() if number not in figures}
    for work in cited:
        if figures := [number for number, keys in owed.items() if work.key in keys]:
            drafts.append(_draft(citing.text, work, figures))
    return drafts or [_draft(citing.text, work, []) for work in cited]


def _best_excerpt(
    text: str, owed: Mapping[Number, tuple[str, ...]], works: Sequence[CitedWork]
) -> tuple[CitedWork, Excerpt, list[Number]] | None:
    found = []
    for work in works:
        wanted = [number for number, keys in owed.items() if work.key in keys]
        excerpt, figures = excerpt_with_figures(wanted, text, text, work.texts)
        if excerpt:
            found.append((work, excerpt, figures))
    return max(found, key=lambda each: len(each[2]), default=None)


def _of_quotations(text: str, works: Sequence[CitedWork]) -> Iterator[Draft]:
    for quotation in quoted_in(text) or [text]:
        places = ((work, source, find_quotation(source.text, quotation)) for work in works for source in work.texts)
        if standing := next((place for place in places if place[2].found), None):
            work, source, anchor = standing
            yield _draft(text, work, [], excerpt_at(anchor, source))
        else:
            yield from (_draft(text, work, []) for work in works)


def _draft(text: str, work: CitedWork, figures: Sequence[Number], excerpt: Excerpt | None = None) -> Draft:
    statement = text
    for number in reversed(numbers_in(text)):
        if number not in figures:
            statement = statement[: number.start] + LEFT_OUT + statement[number.end :]
    sources = [*work.full_texts, *work.texts]
    best = next((source for source in sources if source.trusted), next(iter(sources), None))
    others = [Excerpt(each.text, each.locator, best.sha256) for each in best_passages(best.text, text)] if best else []
    excerpts = list(dict.fromkeys([excerpt, *others] if excerpt else others))[:MOST_OFFERED]
    return Draft(work.key, statement, tuple(figure.text for figure in figures), tuple(excerpts), excerpt is not None)
