"""Every value of the results, to be looked up by its size, its labels or its address."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import inf, nextafter

import numpy as np
from numpy.typing import NDArray

from ledger.numbers.findings import NumberEvidence
from ledger.numbers.labels import Wording
from ledger.numbers.sources import RowLabels, Source, essential
from ledger.numbers.stacks import FILE, Floats, Integers, Stack, file_words, stacks_of
from ledger.numbers.summaries import summaries_of
from ledger.numbers.words import STATISTICS, Words, label_words
from ledger.results import ResultSet
from ledger.results.frames import PATH

SHORTLIST = 8
MANY = 400
MOST_RANKED = 30_000
LABELS_RANKED = 6  # of each row
ADDRESS_PART = re.compile(r"[^\W\d_]+|\d+")
ADDRESSES = 1 << 64


class ValueIndex:
    """Values lie stack after stack, and column after column. A value's place in that order is its position.

    A value's address is the sum of the hashes of its labels' words. So three corners of a rectangle in a paper's
    table give the address of the fourth, whether its rows and columns stand for files, keys, rows or columns.
    """

    def __init__(self, results: ResultSet, vocabulary: Words) -> None:
        stored = stacks_of(results.frames)
        self.stacks = [*stored, *summaries_of(stored, vocabulary)]
        self.starts: list[int] = np.cumsum([0, *(stack.values.size for stack in self.stacks)]).tolist()
        self.values = np.concatenate([stack.values.ravel() for stack in self.stacks])
        self.by_value = np.argsort(self.values)  # what is missing sorts last
        self.sorted_values = self.values[self.by_value]

        self._vocabulary = vocabulary
        self._label_ids: dict[Words, int] = {frozenset(): 0}
        self._name_ids = np.concatenate([self._names(stack) for stack in self.stacks])
        self._row_labels = np.concatenate([self._labels(stack) for stack in self.stacks], axis=1)
        first_rows = np.cumsum([0, *(stack.length for stack in self.stacks)])
        self._rows = np.concatenate(
            [
                np.tile(np.arange(first, first + stack.length, dtype=np.int32), len(stack.names))
                for stack, first in zip(self.stacks, first_rows, strict=False)
            ]
        )
        labels_with = defaultdict[str, list[int]](list)
        for words, label_id in self._label_ids.items():
            for word in words:
                labels_with[word].append(label_id)
        self._labels_with = {word: np.array(ids) for word, ids in labels_with.items()}
        self._weights = lru_cache(maxsize=32)(self._label_weights)
        self._row = lru_cache(maxsize=1 << 15)(self._row_labels_of)
        self.source = lru_cache(maxsize=1 << 15)(self._source)

    def between(self, low: float, high: float, wording: Wording, most: int) -> list[Source]:
        first, last = self.sorted_values.searchsorted([low, nextafter(high, inf)])
        return self._best(self.by_value[first:last], wording, most) if last > first else []

    def named_by(self, wording: Wording) -> list[Source]:
        spans = [span for name, spans in self._columns.items() if name <= wording.near for span in spans]
        if not spans or sum(map(len, spans)) > MOST_RANKED:
            return []
        return self._best(self._present(np.concatenate([np.arange(span.start, span.stop) for span in spans])), wording)

    def row_of(self, source: Source) -> list[Source]:
        index, _column, row = self._locate(source.position)
        positions = np.arange(self.starts[index] + row, self.starts[index + 1], self.stacks[index].length)
        return [self.source(position) for position in self._present(positions)[:200].tolist()]

    def column_of(self, source: Source, wording: Wording) -> list[Source]:
        first = source.position - self._locate(source.position)[2]
        if source.column_length > MOST_RANKED:
            return []
        return self._best(self._present(np.arange(first, first + source.column_length)), wording)

    def in_file(self, file: str, words: Words | None) -> list[Source]:
        """The values that a file holds, and their summaries. With `words`, those whose names are among them."""
        found = [np.empty(0, dtype=np.int64)]
        for stack, start in zip(self.stacks, self.starts, strict=False):
            for frame, first, end in zip(stack.frames, stack.starts, stack.starts[1:], strict=False):
                if frame.file != file:
                    continue
                groups = [row for row, members in enumerate(stack.members) if first <= members[0] < end]
                rows = np.array(groups, dtype=np.int64) if stack.statistics else np.arange(first, end)
                for column in range(len(stack.names)):
                    if words is None or essential(_name_words(stack, column)) <= words:
                        found.append(start + column * stack.length + rows)
        return [self.source(position) for position in self._present(np.concatenate(found))[:MOST_RANKED].tolist()]

    def at(self, address: int) -> Source | None:
        """Nothing if several values have it, and differ."""
        addresses, order = self._addresses
        wanted = np.uint64(address % ADDRESSES)
        first, last = (np.searchsorted(addresses, wanted, side, order) for side in ("left", "right"))
        positions = self._present(order[first:last])
        if len(positions) and np.ptp(self.values[positions]) == 0:
            return self.source(int(positions.min()))
        return None

    def evidence(self, source: Source) -> NumberEvidence:
        index, column, row = self._locate(source.position)
        stack, value = self.stacks[index], f"{source.value:.10g}"
        name = stack.names[column]
        if not stack.statistics:
            frame, own_row = stack.frame_row(row)
            place = frame.places[own_row]
            if isinstance(place, int):
                return NumberEvidence(frame.file, value, place, f"line {place}, {name}", frame.origin)
            return NumberEvidence(frame.file, value, None, f"{place}, {name}".removeprefix(", "), frame.origin)
        frame = stack.frame_row(int(stack.members[row][0]))[0]
        terms = [name, f"n={len(stack.members[row])}"]
        terms += [label.text(row) if label.name == PATH else f"{label.name}={label.text(row)}" for label in stack.keys]
        if len(self.files(source)) > 1:
            terms.append(stack.labels[0].text(row))
        place = f"{stack.statistics[column] if name else 'count'}({', '.join(filter(None, terms))})"
        return NumberEvidence(frame.file, value, None, place, frame.origin)

    def files(self, source: Source) -> set[str]:
        index, _column, row = self._locate(source.position)
        stack = self.stacks[index]
        rows = stack.members[row] if stack.statistics else [row]
        return {stack.frames[n - 1].file for n in np.unique(np.searchsorted(stack.starts, rows, side="right"))}

    def _locate(self, position: int) -> tuple[int, int, int]:
        """The stack's index, the column and the row."""
        index = bisect_right(self.starts, position) - 1
        return index, *divmod(position - self.starts[index], self.stacks[index].length)

    def _present(self, positions: Integers) -> Integers:
        return np.compress(~np.isnan(self.values[positions]), positions)

    def _source(self, position: int) -> Source:
        index, column, row = self._locate(position)
        stack = self.stacks[index]
        return Source(
            value=float(self.values[position]),
            name=_name_words(stack, column),
            labels=self._row(index, row),
            row=(index, row),
            column=(index, column),
            row_length=len(stack.names),
            column_length=stack.length,
            shares=stack.shares,
            statistic=stack.statistics[column].split()[-1] if stack.statistics else "",
            position=position,
            address=int(self._addresses[0][position]),
        )

    def _row_labels_of(self, index: int, row: int) -> RowLabels:
        stack = self.stacks[index]
        path = file_words(stack.labels[0].text(row))
        return RowLabels.of(
            keys=tuple(label_words(label.text(row)) for label in stack.keys),
            around=path.union(*(label_words(label.text(row)) for label in stack.labels[1:] if not label.is_setting)),
            file_words=path - stack.common_file_words,
            settings=tuple(label_words(label.name) for label in stack.keys if label.is_setting),
        )

    def _best(self, positions: Integers, wording: Wording, most: int = SHORTLIST) -> list[Source]:
        """A rough ranking of many values at once. The few that it leaves are weighed with care."""
        if len(positions) > most:
            weights = self._weights(wording)
            scores = 2 * weights[self._name_ids[positions]]
            if len(positions) > MANY:  # among so many, a value with no fitting name could not be told from the others
                named = np.flatnonzero(scores >= scores.max() / 2)[:MOST_RANKED]
                positions, scores = positions[named], scores[named]
            rows = self._rows[positions]
            for labels in self._row_labels:
                scores += weights[labels[rows]]
            scores -= positions * (0.5 / len(self.values))  # stored values come before summaries
            positions = positions[np.argpartition(-scores, min(most, len(scores) - 1))[:most]]
        return [self.source(position) for position in sorted(positions.tolist())]

    def _label_weights(self, wording: Wording) -> Floats:
        ids = [np.zeros(0, dtype=np.int64)]
        for ring, weight in ((wording.own, 1), (wording.near, 3), (wording.far, 1)):  # in fifths, which add up
            ids += [self._labels_with[word] for word in ring if word in self._labels_with] * weight
        return np.bincount(np.concatenate(ids), minlength=len(self._label_ids)) / 5

    def _label_id(self, words: Words) -> int:
        """Only the words that the manuscript has can rank a value."""
        return self._label_ids.setdefault(words & self._vocabulary, len(self._label_ids))

    def _names(self, stack: Stack) -> NDArray[np.int32]:
        ids = [self._label_id(_name_words(stack, column)) for column in range(len(stack.names))]
        return np.repeat(np.array(ids, dtype=np.int32), stack.length)

    def _labels(self, stack: Stack) -> NDArray[np.int32]:
        ids = np.zeros((LABELS_RANKED, stack.length), dtype=np.int32)
        words = [label for label in stack.labels[1:] if not label.is_setting and label not in stack.keys]
        words.sort(key=lambda label: len(label.texts) == 1)
        for position, label in enumerate([stack.labels[0], *stack.keys, *words][:LABELS_RANKED]):
            read = file_words if label.name == FILE else label_words
            ids[position] = np.array([self._label_id(read(text)) for text in label.texts])[label.codes]
        return ids

    @cached_property
    def _columns(self) -> dict[Words, list[range]]:
        """The positions of the stored values, and of their means, by name."""
        columns = defaultdict[Words, list[range]](list)
        for stack, start in zip(self.stacks, self.starts, strict=False):
            for column in range(len(stack.names)):
                name = essential(_name_words(stack, column))
                is_plain = not stack.statistics or stack.statistics[column] == "mean"
                if name and is_plain and name <= self._vocabulary:
                    columns[name].append(range(start + column * stack.length, start + (column + 1) * stack.length))
        return columns

    @cached_property
    def _addresses(self) -> tuple[NDArray[np.uint64], Integers]:
        addresses = np.concatenate([_addresses(stack) for stack in self.stacks])
        return addresses, np.argsort(addresses)


def _name_words(stack: Stack, column: int) -> Words:
    words = label_words(stack.names[column])
    if not stack.statistics:
        return words
    return words.difference(STATISTICS) | {stack.statistics[column].split()[-1]}


def _addresses(stack: Stack) -> NDArray[np.uint64]:
    rows = np.zeros(stack.length, dtype=np.uint64)
    for label in [stack.labels[0], *stack.keys]:
        rows += _hashes(label.name, label.texts)[label.codes]
    statistics = stack.statistics or [""] * len(stack.names)
    columns = _hashes("", (f"{name}/{statistic}" for name, statistic in zip(stack.names, statistics, strict=True)))
    return np.ravel(columns[:, np.newaxis] + rows)


def _hashes(label_name: str, texts: Iterable[str]) -> NDArray[np.uint64]:
    sums = (sum(hash((label_name, *part)) for part in _address_parts(text)) % ADDRESSES for text in texts)
    return np.fromiter(sums, dtype=np.uint64)


def _address_parts(text: str) -> Sequence[tuple[int, str]]:
    return [(depth, word) for depth, step in enumerate(text.split("/")) for word in ADDRESS_PART.findall(step)]
