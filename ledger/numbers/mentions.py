"""Each number of a manuscript, with where it stands."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from hashlib import sha256
from itertools import groupby
from typing import Protocol

from ledger.manuscripts.parts import Cell, Sentence, Table
from ledger.numbers.findings import NumberEvidence
from ledger.text.figures import Number


class ManuscriptText(Protocol):
    @property
    def sentences(self) -> Sequence[Sentence]: ...

    @property
    def tables(self) -> Sequence[Table]: ...


@dataclass(frozen=True, slots=True, eq=False)
class Mention:
    id: str
    slot_id: str  # stays the same when only the number is changed
    number: Number
    within: Sentence | Cell
    index: int  # of its sentence or table
    position: int  # among the numbers of its sentence or cell
    value: float
    margin: float  # of rounding
    digits: float  # that are significant

    @property
    def line(self) -> int:
        return self.number.line or self.within.line

    @property
    def cell(self) -> Cell:
        assert isinstance(self.within, Cell)
        return self.within

    @property
    def is_count(self) -> bool:
        number = self.number
        return number.precision == 0 and not (number.unit or number.scale or number.sign or number.relation)

    @property
    def evidence(self) -> NumberEvidence:
        return NumberEvidence(self.within.file, self.number.text, self.line)


def mentions_in(manuscript: ManuscriptText) -> list[Mention]:
    """In reading order. The same words may stand twice, and each time has its own ids."""
    tables = manuscript.tables
    places: list[tuple[int, int, Sentence | Cell, object]] = [
        (sentence.paragraph, index, sentence, "") for index, sentence in enumerate(manuscript.sentences)
    ]
    for index, table in enumerate(tables):
        for cell in (cell for row in table.rows for cell in row if not cell.is_header):
            labels = (table.label or table.caption, cell.row_labels, cell.column_labels)
            places.append((table.paragraph, index, cell, labels))
    seen = Counter[str]()

    def identity(*parts: object) -> str:
        digest = sha256(repr(parts).encode()).hexdigest()
        seen[digest] += 1
        return f"{digest[:20]}-{seen[digest]}"

    return [
        Mention(
            id=identity(labels, within.text, position),
            slot_id=identity(labels, within.text[: number.start], within.text[number.end :], number.unit, number.scale),
            number=number,
            within=within,
            index=index,
            position=position,
            value=float(number.value),
            margin=float(number.margin),
            digits=_significant_digits(number),
        )
        for _paragraph, index, within, labels in sorted(places, key=lambda place: place[0])
        for position, number in enumerate(within.numbers)
    ]


def _significant_digits(number: Number) -> float:
    """Trailing zeros count for half, since 0.50 and 100 are found everywhere."""
    digits = "".join(map(str, Decimal(number.value).as_tuple().digits)).lstrip("0")
    telling = digits.rstrip("0")
    return len(telling) + min(1.0, (len(digits) - len(telling)) / 2) if telling not in ("", "1") else 0.5


def by_sentence(mentions: Iterable[Mention]) -> list[list[Mention]]:
    return _gathered(mention for mention in mentions if isinstance(mention.within, Sentence))


def by_table(mentions: Iterable[Mention]) -> list[list[Mention]]:
    return _gathered(mention for mention in mentions if isinstance(mention.within, Cell))


def _gathered(mentions: Iterable[Mention]) -> list[list[Mention]]:
    return [list(group) for _index, group in groupby(mentions, key=lambda mention: mention.index)]
