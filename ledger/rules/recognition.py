"""Which of a project's manuscripts an upload is a version of. Many papers are called main.tex, so content decides."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal, Self

from retrieval.matching.titles import title_key, words

# Shares of the pairs of neighbouring words that two texts have in common.
SURELY_THE_SAME = 0.6  # of the longer text
RELATED = 0.3  # of the shorter one. Two papers of one team on one subject share about a tenth

Likeness = Literal["same", "unsure", "different"]


@dataclass(frozen=True, slots=True)
class ManuscriptProfile:
    main: str
    title: str
    word_pairs: frozenset[tuple[str, str]]

    @classmethod
    def of(cls, main: str, title: str, sentences: Iterable[str]) -> Self:
        pairs = frozenset(pair for text in sentences for pair in pairwise(["", *words(text)]))
        return cls(main, title_key(title), pairs)


def _likeness(new: ManuscriptProfile, old: ManuscriptProfile) -> Likeness:
    same_file = new.main == old.main
    if not new.word_pairs or not old.word_pairs:  # a bibliography has nothing but its name to go by
        return "same" if same_file else "different"
    shared = len(new.word_pairs & old.word_pairs)
    shorter, longer = sorted([len(new.word_pairs), len(old.word_pairs)])
    is_related = shared >= RELATED * shorter
    if shared >= SURELY_THE_SAME * longer:
        return "same"
    if new.title and old.title and new.title != old.title:
        return "unsure" if is_related else "different"
    if same_file:
        has_same_title = bool(new.title and old.title)
        return "same" if has_same_title or is_related else "unsure"
    return "unsure" if is_related else "different"  # a supplement may bear its paper's title


def recognise(new: ManuscriptProfile, known: Mapping[str, ManuscriptProfile]) -> tuple[Likeness, list[str]]:
    """The names that it may go by, the likeliest first. It is the "same" only as exactly one."""
    ranked = sorted(known, key=lambda name: -len(new.word_pairs & known[name].word_pairs))
    likeness = {name: _likeness(new, known[name]) for name in ranked}
    same = [name for name in ranked if likeness[name] == "same"]
    if len(same) > 1:
        same = [name for name in same if (known[name].main, known[name].title) == (new.main, new.title)] or same
    if len(same) == 1:
        return "same", same
    candidates = same or [name for name in ranked if likeness[name] == "unsure"]
    return ("unsure" if candidates else "different"), candidates
