"""The numbers of a manuscript's tables, as a store that its prose can be traced to."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from heapq import nlargest

from ledger.manuscripts.parts import Cell, Table
from ledger.numbers.findings import NumberEvidence
from ledger.numbers.labels import Wording, row_names
from ledger.numbers.matching import Wordings
from ledger.numbers.mentions import Mention
from ledger.numbers.sources import RowLabels, Source, names_row
from ledger.numbers.words import METRICS, Words, clash, label_words

SHORTLIST = 24


class CellStore:
    def __init__(self, mentions: Sequence[Mention], tables: Sequence[Table], wordings: Wordings) -> None:
        self.cells = [one for one in mentions if isinstance(one.within, Cell) and not one.number.is_bound]
        keys = [tuple(map(label_words, row_names(one.cell, tables[one.index]))) for one in self.cells]
        rows = Counter((one.index, one.cell.row) for one in self.cells)
        columns, counts = Counter[Hashable](), defaultdict[Hashable, Counter[str]](Counter)
        for one, names in zip(self.cells, keys, strict=True):
            columns[_column(one)] += 1
            counts[_column(one)].update(frozenset().union(*names))
        shares = {key: {word: n / columns[key] for word, n in words.items()} for key, words in counts.items()}
        self.sources = [
            Source(
                value=float(one.number.amount * (100 if one.number.percent else 1)),
                name=_name(one, wordings[one]),
                labels=RowLabels.of(names, around=label_words(tables[one.index].caption)),
                row=(one.index, one.cell.row),
                column=_column(one),
                row_length=rows[one.index, one.cell.row],
                column_length=columns[_column(one)],
                shares=shares[_column(one)],
                position=position,
                margin=one.margin * 10**one.number.scale,
            )
            for position, (one, names) in enumerate(zip(self.cells, keys, strict=True))
        ]
        self.by_value = sorted(self.sources, key=lambda source: source.value)
        self.rows, self.columns = defaultdict[Hashable, list[Source]](list), defaultdict[Hashable, list[Source]](list)
        self.rows_with = defaultdict[str, set[Hashable]](set)
        for source in self.sources:
            self.rows[source.row].append(source)
            self.columns[source.column].append(source)
            for word in source.labels.key_words:
                self.rows_with[word].add(source.row)

    def between(self, low: float, high: float, wording: Wording, most: int = SHORTLIST) -> list[Source]:
        first = bisect_left(self.by_value, low, key=lambda source: source.value)
        last = bisect_right(self.by_value, high, key=lambda source: source.value)
        return _best(self.by_value[first:last], wording, most)

    def named_by(self, wording: Wording) -> list[Source]:
        rows = sorted({row for word in wording.near for row in self.rows_with.get(word, ())}, key=repr)
        return _best([one for row in rows if names_row(self.rows[row][0], wording) for one in self.rows[row]], wording)

    def row_of(self, source: Source) -> list[Source]:
        return self.rows[source.row]

    def column_of(self, source: Source, wording: Wording) -> list[Source]:
        return _best(self.columns[source.column], wording)

    def evidence(self, source: Source) -> NumberEvidence:
        return self.cells[source.position].evidence


def _column(mention: Mention) -> Hashable:
    return mention.index, mention.cell.column, mention.position


def _name(mention: Mention, wording: Wording) -> Words:
    words = label_words(" ".join(mention.cell.column_labels))
    words = frozenset(word for word in words if not clash(frozenset([word]), wording.kind))
    return words | wording.role | wording.kind.intersection(METRICS) | ({"%"} if mention.number.percent else set())


def _best(sources: list[Source], wording: Wording, most: int = SHORTLIST) -> list[Source]:
    def overlap(source: Source) -> int:
        return len(wording.near & source.name) + len(wording.near & source.labels.key_words)

    return sources if len(sources) <= most else nlargest(most, sources, key=overlap)
