"""What a paper calls each of its numbers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from ledger.manuscripts.parts import Cell, Sentence, Table
from ledger.numbers.mentions import ManuscriptText, Mention
from ledger.numbers.words import (
    FAMILIES,
    SPLITS,
    STATISTICS,
    Words,
    clash,
    heading_spellings,
    label_words,
    spellings,
    words_in_order,
)
from ledger.text.figures import Number, numbers_in

CLAUSE_END = re.compile(r"[;:，；]|,\s|\s[—–]\s|\b(?:and|but|while|whereas|versus|vs|than|compared|against|or)\b")
PHRASE_END = re.compile(rf"{CLAUSE_END.pattern}|[()\[\].=]|\b(?:with|which|when|to)\b")
EQUATED = re.compile(r"[=≈<>≤≥]\s*\Z")
JOINS_A_LIST = re.compile(r"[\s,/–-]*(?:and|or|to|vs\.?|versus)?\s*")
CHANGED_BY = re.compile(r"\b(?:by|(?:gain|drop|increase|decrease|improvement|decline) of) \Z")
SPREAD_BEFORE = re.compile(r"(?:±|\+/-|\+-)[\s{]*\Z")
INTERVAL_OPENS = re.compile(r"(?:[(\[]|\bCI\b[\s:=,]*[(\[]?)\s*\Z")
INTERVAL_DIVIDER = re.compile(r"\s*(?:[,;–—-]|to)\s*")
SPREAD = frozenset({"spread", "sd", "se"})
NOT_A_SPLIT = re.compile(r"\b(?:[tzUFχ]²?|rank|exact|statistical|permutation|Wilcoxon|squared?|we)[- ]test", re.I)


@dataclass(frozen=True, slots=True, eq=False)
class Wording:
    """Rings of words around a number, each with those within it."""

    kind: Words  # what it is called, in the words that exclude others: "test", "f1", "median"
    own: Words  # those beside it, or its column's
    near: Words  # its sentence's, or its row's and its column's
    far: Words  # its paragraph's and its section's, or its caption's
    role: Words  # if it is a spread, or an end of an interval
    phrase: str  # the text that `own` is from
    subject: Words  # those of its row's names, or of its stretch of the sentence between other figures


def labels_fit(name: str, text: str, number: Number) -> bool:
    """False if the words around a number call it something else than `name` does: a recall, or a test accuracy."""
    numbers = numbers_in(text)
    kinds = zip(numbers, _kinds(text, numbers, _own_texts(text, numbers)), strict=True)
    kind = next((kind for other, kind in kinds if other.start == number.start), frozenset())
    whole = label_words(NOT_A_SPLIT.sub("", text))
    for family in FAMILIES[:2]:
        if family.isdisjoint(kind):
            kind |= family & whole
    return not clash(kind, label_words(name))


def wordings_of(manuscript: ManuscriptText, mentions: Sequence[Mention]) -> dict[Mention, Wording]:
    wordings: dict[Mention, Wording] = {}
    for _place, group in groupby(mentions, key=lambda mention: id(mention.within)):
        together = list(group)
        within, index = together[0].within, together[0].index
        if isinstance(within, Cell):
            found = _cell_wordings(within, manuscript.tables[index])
        else:
            found = _sentence_wordings(within, manuscript.sentences[max(0, index - 3) : index])
        wordings.update(zip(together, found, strict=True))
    return wordings


def _sentence_wordings(sentence: Sentence, earlier: Sequence[Sentence]) -> Iterator[Wording]:
    text, numbers = sentence.text, sentence.numbers
    above = [other.text for other in earlier if other.paragraph == sentence.paragraph]
    near = spellings(text)
    far = near.union(*map(spellings, [sentence.section, *above]))
    own_texts = _own_texts(text, numbers)
    for position, kind in enumerate(_kinds(text, numbers, own_texts)):
        role = role_of(text, numbers, position)
        number, phrase = numbers[position], own_texts[position]
        itself = spellings(number.text) - {"%"}  # a value is no label of its own
        own = spellings(phrase)
        if number.percent:
            own |= {"%"}
        if CHANGED_BY.search(text[: number.start][-30:]):
            own |= {"delta"}
        subject = label_words(_stretch(text, numbers, position))
        yield _wording(kind, own, near - itself, far - itself, role, phrase, subject)


def _stretch(text: str, numbers: Sequence[Number], position: int) -> str:
    own = numbers[position]
    figures = [other for other in numbers if other.precision > 0 and other is not own]
    start = max((other.end for other in figures if other.end <= own.start), default=0)
    end = min((other.start for other in figures if other.start >= own.end), default=len(text))
    return (
        f"{text[start : own.start]} {CLAUSE_END.split(text[own.end : end])[0] if end < len(text) else text[own.end :]}"
    )


def _cell_wordings(cell: Cell, table: Table) -> Iterator[Wording]:
    column = frozenset().union(*map(heading_spellings, cell.column_labels))
    row = frozenset().union(*map(heading_spellings, row_names(cell, table)))
    caption = spellings(table.caption) | spellings(table.section)
    split = label_words(NOT_A_SPLIT.sub("", table.caption)).intersection(SPLITS)
    for position, own_text in enumerate(_own_texts(cell.text, cell.numbers)):
        inner = spellings(own_text)
        kind = frozenset().union(*(family & inner or family & column or family & (row | split) for family in FAMILIES))
        role = role_of(cell.text, cell.numbers, position)
        if position and not role and not inner and cell.text[: cell.numbers[position].start].endswith("("):
            role = frozenset() if cell.numbers[position].percent else SPREAD
        yield _wording(kind, inner | column, row, caption, role, own_text, label_words(" ".join(cell.row_labels)))


def _wording(kind: Words, own: Words, near: Words, far: Words, role: Words, phrase: str, subject: Words) -> Wording:
    own |= role
    return Wording(
        _as_spread(kind) if role == SPREAD else kind, own, own | near, own | near | far, role, phrase, subject
    )


def _as_spread(kind: Words) -> Words:
    return kind.difference(STATISTICS) | {"sd", "se"}


def row_names(cell: Cell, table: Table) -> list[str]:
    """A row that only a number names, such as a sample's size, is also named by that number's column."""
    first = table.rows[cell.row][0] if cell.row < len(table.rows) else cell
    names = list(cell.row_labels)
    if first is not cell and first.column == 0 and not re.search(r"[^\W\d]", first.text):
        names += [first.text, *first.column_labels]
    return list(dict.fromkeys(names))


def role_of(text: str, numbers: Sequence[Number], position: int) -> Words:
    if SPREAD_BEFORE.search(text[: numbers[position].start][-8:]):
        return SPREAD
    if opens_interval(text, numbers, position):
        return frozenset({"ci", "low"})
    if position and opens_interval(text, numbers, position - 1):
        return frozenset({"ci", "high"})
    return frozenset()


def opens_interval(text: str, numbers: Sequence[Number], position: int) -> bool:
    """Whether this number and the next are the two ends of one: [0.1, 0.3], or CI 0.1 to 0.3."""
    if position + 1 >= len(numbers):
        return False
    low, high = numbers[position : position + 2]
    opening = INTERVAL_OPENS.search(text[: low.start][-12:])
    if not opening:
        return False
    is_closed = "CI" in opening[0] or text[high.end :].lstrip()[:1] in (")", "]", ";")
    return is_closed and bool(INTERVAL_DIVIDER.fullmatch(text[low.end : high.start]))


def _own_texts(text: str, numbers: Sequence[Number]) -> list[str]:
    """Its clause up to each number, and the phrase after it. The numbers of a list share theirs."""
    texts: list[str] = []
    for run in number_lists(text, numbers):
        start = numbers[run[0] - 1].end if run[0] else 0
        end = numbers[run[-1] + 1].start if run[-1] + 1 < len(numbers) else len(text)
        before, after = text[start : numbers[run[0]].start], text[numbers[run[-1]].end : end]
        if EQUATED.search(before):
            before, after = " ".join(re.split(r"[(\[]", CLAUSE_END.split(before)[-1])[-1].split()[-5:]), ""
        elif len(run) == 1:
            before = CLAUSE_END.split(before)[-1]
        phrase = PHRASE_END.split(after)[0]
        if phrase == after and end < len(text):  # it leads up to the next number
            phrase = " ".join(phrase.split()[:2])
        words = " ".join([*before.split()[-10:], *phrase.split()[:5]])
        if texts and SPREAD_BEFORE.search(before):
            words = texts[-1]
        texts += [words] * len(run)
    return texts


def number_lists(text: str, numbers: Sequence[Number]) -> list[list[int]]:
    """The positions of the numbers, in runs such as "0.91, 0.88 and 0.85"."""
    runs: list[list[int]] = []
    for position, number in enumerate(numbers):
        if position and JOINS_A_LIST.fullmatch(text[numbers[position - 1].end : number.start]):
            runs[-1].append(position)
        else:
            runs.append([position])
    return runs


def _kinds(text: str, numbers: Sequence[Number], own_texts: Sequence[str]) -> list[Words]:
    """In "precision and recall of 0.9 and 0.8", the first name goes with the first number."""
    kinds = []
    for run in number_lists(text, numbers):
        words = words_in_order(NOT_A_SPLIT.sub("", own_texts[run[0]]))
        named = [list(dict.fromkeys(word for word in words if word in family)) for family in FAMILIES]
        for place, position in enumerate(run):
            chosen = (members[place : place + 1] if len(members) == len(run) else members for members in named)
            kind = frozenset().union(*chosen)
            kinds.append(_as_spread(kind) if role_of(text, numbers, position) == SPREAD else kind)
    return kinds
