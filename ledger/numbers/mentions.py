"""Each number of a manuscript, with where it stands."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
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
    number: Number
    within: Sentence | Cell
    index: int  # of its sentence or table
    position: int  # among the numbers of its sentence or cell

    @property
    def line(self) -> int:
        if isinstance(self.within, Cell):
            return self.within.line
        return self.number.line or self.within.line

    @property
    def evidence(self) -> NumberEvidence:
        return NumberEvidence(self.within.file, self.number.text, self.line)


def mentions_in(manuscript: ManuscriptText) -> list[Mention]:
    """In reading order. The same words may stand twice, and each time has its own id."""
    ordered = sorted(_mentions(manuscript), key=lambda pair: pair[0])
    seen = Counter[str]()
    mentions = []
    for _paragraph, mention in ordered:
        seen[mention.id] += 1
        mentions.append(replace(mention, id=sha256(f"{mention.id}\n{seen[mention.id]}".encode()).hexdigest()[:20]))
    return mentions


def _mentions(manuscript: ManuscriptText) -> Iterator[tuple[int, Mention]]:
    for index, sentence in enumerate(manuscript.sentences):
        for position, number in enumerate(sentence.numbers):
            yield sentence.paragraph, Mention(repr((sentence.text, position)), number, sentence, index, position)
    for index, table in enumerate(manuscript.tables):
        for cell in (cell for row in table.rows for cell in row if not cell.is_header):
            for position, number in enumerate(cell.numbers):
                words = repr((table.label or table.caption, cell.row_labels, cell.column_labels, cell.text, position))
                yield table.paragraph, Mention(words, number, cell, index, position)
