"""The part of a sentence that each of its citations answers for."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from ledger.manuscripts.parts import CitationMark, Sentence

# Where one statement ends and another begins, the surest first.
BOUNDARIES = (
    re.compile(r"[;；。]|\.\s+(?=[A-Z])"),
    re.compile(
        r",?\s+(?=(?:while|whilst|whereas|but|although|though|yet|unlike|versus|vs\.|against"
        r"|compared (?:with|to)|in contrast|as opposed to)\s)"
    ),
    re.compile(r",\s+(?=(?:and|or)\s)"),
    re.compile(r"[,:]\s+|[，：、]"),
    re.compile(r"\s+(?=(?:and|or|than)\s)"),
)
BOUNDARY_NEXT = re.compile(r"[\s)]*(?:[,;，；、]|\s(?=(?:and|or)\s))")
LONGEST_LIST_ITEM = 5  # words


@dataclass(frozen=True, slots=True)
class Clause:
    start: int
    end: int
    keys: tuple[str, ...]
    mark: CitationMark | None = None  # none where the works reach the sentence from outside, as from a list's opening


def clauses_of(sentence: Sentence) -> list[Clause]:
    """One for each place at which the sentence cites. Together they cover it."""
    marks = _merged(sentence)
    cuts = [0, *(_cut_between(sentence.text, one, other) for one, other in pairwise(marks)), len(sentence.text)]
    clauses = [Clause(start, end, mark.keys, mark) for mark, (start, end) in zip(marks, pairwise(cuts), strict=False)]
    marked = {key for mark in marks for key in mark.keys}
    if from_outside := tuple(key for key in sentence.keys if key not in marked):
        clauses.append(Clause(0, len(sentence.text), from_outside))
    return clauses


def is_list_item(sentence: Sentence, clause: Clause) -> bool:
    """As "GPT" is in "BERT [1], GPT [2] and T5 [3] are large": it names something, and says nothing of its own."""
    if clause.mark is None or sentence.text[clause.mark.position : clause.end].strip(" ,;)"):
        return False
    has_figure = any(clause.start <= number.start < clause.end for number in sentence.numbers)
    return not has_figure and len(sentence.text[clause.start : clause.end].split()) <= LONGEST_LIST_ITEM


def statement_of(sentence: Sentence, clause: Clause) -> str:
    """The clause, without what a semicolon, a "but" or a "whereas" sets apart from the citation."""
    start, end = clause.start, clause.end
    for boundary in BOUNDARIES[:2] if clause.mark else ():
        for found in boundary.finditer(sentence.text, start, end):
            position = clause.mark.position if clause.mark else 0
            if found.start() >= position and len(sentence.text[start : found.start()].split()) > LONGEST_LIST_ITEM:
                end = min(end, found.start())
            elif found.start() < position and len(sentence.text[found.end() : end].split()) > LONGEST_LIST_ITEM:
                start = max(start, found.end())
    return sentence.text[start:end].strip(" ,;")


def _merged(sentence: Sentence) -> list[CitationMark]:
    """Marks with no word between them, as in "[1], [2]", are one citation of several works."""
    marks: list[CitationMark] = []
    for mark in sorted(sentence.citations, key=lambda mark: mark.position):
        if marks and not re.search(r"\w", sentence.text[marks[-1].position : mark.position]):
            keys = tuple(dict.fromkeys(marks[-1].keys + mark.keys))
            marks[-1] = replace(marks[-1], keys=keys)
        else:
            marks.append(mark)
    return marks


def _cut_between(text: str, one: CitationMark, other: CitationMark) -> int:
    end = other.position - len(other.authors)
    adjoining = BOUNDARY_NEXT.match(text, one.position, other.position)
    for rank, boundary in enumerate(BOUNDARIES):
        if adjoining and rank == 2:  # only a surer boundary outweighs the one at which the citation stands
            return adjoining.end()
        if found := list(boundary.finditer(text, one.position, other.position)):
            return found[-1].end()
    return max(one.position, end) if one.authors else one.position
