"""Whether one sentence is an edited form of another.

Likeness only ever adds a blocker or points at a line. No score lets anything pass.
"""

import re
from collections.abc import Iterable

from rapidfuzz import fuzz, process

from ledger.quotations.quotes import wording
from ledger.rules.units import TextUnit

LOOKS_EDITED = 80  # of 100
FEWEST_WORDS = 2  # that a longer sentence can be said to have grown from
MOST_GROWTH = 4  # times as many words; a far longer sentence holds a few common words by chance


def _without_figures(words: str) -> tuple[str, ...]:
    return tuple(re.sub(r"[\d.,]+", "", words).split())


def _grew_into(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    if old == new:
        return True
    if len(old) < FEWEST_WORDS or len(new) > MOST_GROWTH * len(old):
        return False
    rest = iter(new)
    return all(word in rest for word in old)


def is_edit_of(old: str, new: str) -> bool:
    """True of equal sentences too."""
    before, after = wording(old), wording(new)
    return fuzz.ratio(before, after) >= LOOKS_EDITED or _grew_into(_without_figures(before), _without_figures(after))


class EditFinder:
    """Finds what a sentence has become, among many."""

    def __init__(self, units: Iterable[TextUnit]) -> None:
        self.units = list(units)
        self.wordings = [unit.wording for unit in self.units]
        self.words = [_without_figures(words) for words in self.wordings]
        self.vocabularies = [frozenset(words) for words in self.words]

    def containing(self, text: str) -> list[TextUnit]:
        """Those that have all of its words in their order, whatever their figures."""
        words = _without_figures(wording(text))
        vocabulary = frozenset(words)
        return [
            self.units[index]
            for index, other in enumerate(self.vocabularies)
            if vocabulary <= other and _grew_into(words, self.words[index])
        ]

    def nearest(self, text: str) -> TextUnit | None:
        words = wording(text)
        if containing := self.containing(text):
            return max(containing, key=lambda unit: fuzz.ratio(words, unit.wording))
        found = process.extractOne(words, self.wordings, scorer=fuzz.ratio, score_cutoff=LOOKS_EDITED)
        return self.units[found[2]] if found else None
