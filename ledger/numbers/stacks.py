"""Result files of one shape, stacked, with the labels that tell their rows apart."""

import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from ledger.numbers.words import Words, label_words, number_word
from ledger.results.frames import PATH, Frame

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]
FILE = "file/"  # the name of the label that holds a row's file
NAMES_METRICS = re.compile(r"metric(?:_name)?|measure|stat(?:istic)?|quantity", re.IGNORECASE)
UNNAMED = re.compile(r"#\d+|(?:metric_)?value|score|mean|std|sd", re.IGNORECASE)
MOST_METRICS = 300
MOST_LEVELS = 60  # of a setting, such as a sample's size


@dataclass(frozen=True, eq=False)
class LabelColumn:
    name: str
    texts: Sequence[str]  # each once
    codes: Integers  # each row's text
    is_setting: bool = False  # a column of numbers that names rows

    @classmethod
    def of(cls, name: str, cells: Iterable[str]) -> Self:
        codes: dict[str, int] = {}
        coded = np.array([codes.setdefault(cell, len(codes)) for cell in cells], dtype=np.int64)
        return cls(name, list(codes), coded)

    def text(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    @cached_property
    def is_balanced(self) -> bool:
        """As the factors of an experiment are, and its outcomes are not."""
        counts = np.bincount(self.codes)
        return bool(counts.max() <= 3 * counts.min())


@dataclass(frozen=True, eq=False)
class Stack:
    frames: Sequence[Frame]
    labels: Sequence[LabelColumn]  # the first holds the files
    names: Sequence[str]
    values: Floats  # a line for each name
    # Of a summary: the statistic under each name, and the rows of `frames` that each row sums up.
    statistics: Sequence[str] = ()
    members: Sequence[Integers] = field(default_factory=list)

    @property
    def length(self) -> int:
        return int(self.values.shape[1])

    @cached_property
    def starts(self) -> Integers:
        return np.cumsum([0, *(len(frame.places) for frame in self.frames)])

    def frame_row(self, row: int) -> tuple[Frame, int]:
        index = int(np.searchsorted(self.starts, row, side="right")) - 1
        return self.frames[index], row - int(self.starts[index])

    @cached_property
    def keys(self) -> list[LabelColumn]:
        """Few labels that together tell the rows of one file apart. A row has the same in the next run's file."""
        files, *others = self.labels
        if self.statistics:
            return others
        keys = [label for label in others if label.name == PATH]
        groups, count = grouped([files, *keys])
        for label in sorted(others, key=lambda label: (not label.is_balanced, label.is_setting)):
            if count < self.length and len(label.texts) > 1:
                finer, finer_count = _refined(groups, label)
                if finer_count > count:
                    keys.append(label)
                    groups, count = finer, finer_count
        return keys

    @cached_property
    def common_file_words(self) -> Words:
        return frozenset.intersection(*(file_words(file) for file in self.labels[0].texts))

    @cached_property
    def shares(self) -> dict[str, float]:
        """Of the rows that have each word."""
        shares: dict[str, float] = {}
        for label in self.labels:
            counts = Counter[str]()
            for text, count in zip(label.texts, np.bincount(label.codes).tolist(), strict=False):
                for word in label_words(text) if count else ():
                    counts[word] += count
            shares |= {word: max(count / self.length, shares.get(word, 0)) for word, count in counts.items()}
        return shares


@lru_cache(maxsize=1 << 15)
def file_words(path: str) -> Words:
    return label_words(re.sub(r"[0-9a-f]{32}|\d{4}-\d\d-\d\d[\dT_-]*|events\.out.*", " ", posixpath.splitext(path)[0]))


def grouped(labels: Sequence[LabelColumn]) -> tuple[Integers, int]:
    """Each row's group, and the number of groups."""
    groups, count = labels[0].codes, len(labels[0].texts)
    for label in labels[1:]:
        groups, count = _refined(groups, label)
    return groups, count


def _refined(groups: Integers, label: LabelColumn) -> tuple[Integers, int]:
    if len(label.texts) == 1:
        return groups, int(groups.max()) + 1
    distinct, finer = np.unique(groups * len(label.texts) + label.codes, return_inverse=True)
    return finer, len(distinct)


def stacks_of(frames: Iterable[Frame]) -> list[Stack]:
    shapes: dict[tuple[frozenset[str], ...], list[Frame]] = {}
    for frame in chain.from_iterable(map(_by_metric, frames)):
        shapes.setdefault((frozenset(frame.labels), frozenset(frame.values)), []).append(frame)
    return [_stack(alike) for alike in shapes.values()]


def _by_metric(frame: Frame) -> list[Frame]:
    """A table of `metric,value` names its values in its rows, and gives a frame for each name."""
    naming = [name for name in frame.labels if NAMES_METRICS.fullmatch(name)]
    if not naming and len(frame.labels) == len(frame.values) == 1 and UNNAMED.fullmatch(next(iter(frame.values))):
        naming = [name for name in frame.labels if name != PATH]
    if not naming or not any(map(UNNAMED.fullmatch, frame.values)):
        return [frame]
    rows_by_metric: dict[str, list[int]] = {}
    for row, metric in enumerate(frame.labels[naming[0]]):
        rows_by_metric.setdefault(metric, []).append(row)
    if len(rows_by_metric) > MOST_METRICS:
        return [frame]
    return [
        replace(
            frame,
            places=[frame.places[row] for row in rows],
            labels={name: [texts[row] for row in rows] for name, texts in frame.labels.items() if name != naming[0]},
            values={
                f"{metric} {name}" if UNNAMED.fullmatch(name) else name: [values[row] for row in rows]
                for name, values in frame.values.items()
            },
        )
        for metric, rows in rows_by_metric.items()
    ]


def _stack(frames: Sequence[Frame]) -> Stack:
    names = list(frames[0].values)
    values = np.array([np.concatenate([frame.values[name] for frame in frames]) for name in names], dtype=np.float64)
    values[~np.isfinite(values)] = np.nan
    labels = [LabelColumn.of(FILE, chain.from_iterable([frame.file] * len(frame.places) for frame in frames))]
    for name in frames[0].labels:
        labels.append(LabelColumn.of(name, chain.from_iterable(frame.labels[name] for frame in frames)))
    for position, name in enumerate(names):
        if setting := _setting(name, values[position], leads=position == 0):
            labels.append(setting)
    return Stack(frames, labels, names, values)


def _setting(name: str, column: Floats, leads: bool) -> LabelColumn | None:
    """A column of a few round numbers that recur, or one that leads the table, names its rows."""
    if len(column) < 2 or len(set(column[: 4 * MOST_LEVELS].tolist())) > MOST_LEVELS:
        return None
    levels, codes = np.unique(column, return_inverse=True)
    if not 1 < len(levels) <= MOST_LEVELS or np.isnan(levels).any():
        return None
    is_round = all(float(f"{level:.2g}") == level or level.is_integer() for level in levels.tolist())
    if is_round and (leads or 2 * len(levels) <= len(column)):
        return LabelColumn(name, [number_word(level) for level in levels.tolist()], codes, is_setting=True)
    return None
