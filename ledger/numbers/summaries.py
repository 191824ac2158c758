"""Means, medians and the like over seeds or rows, which a paper prints and no file stores."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations, islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ledger.numbers.stacks import Floats, Integers, LabelColumn, Stack, grouped
from ledger.numbers.words import Words, label_words
from ledger.results.frames import PATH

REPEAT = r"(?:seeds?|runs?|folds?|reps?|repeat|replicate|repetition|trial|version|rs|s)"
# What tells one repeat of an experiment from the next: a seed, a tracker's id, a folder that is only a number.
REPEAT_MARK = re.compile(
    rf"run-\d{{8}}_\d{{6}}-\w+|events\.out\.tfevents.*|[0-9a-f]{{32}}|[0-9a-f-]{{36}}"
    rf"|(?<![a-z]){REPEAT}[ _=-]?\d+|(?<![^/])\d+(?![^/.])",
    re.IGNORECASE,
)
REPEAT_NAME = re.compile(rf"(?:.*[_ ])?{REPEAT}(?:[_ ]?(?:id|idx|index|name))?", re.IGNORECASE)
FEW_GROUPS = 60
MOST_GROUPS = 20_000
MOST_FACTORS = 8
MOST_GROUPINGS = 48
MOST_VALUES_SUMMED_UP = 12_000_000  # over all groupings of all stacks


class Grouping(NamedTuple):
    labels: list[LabelColumn]
    rows: Integers  # group after group
    starts: Integers  # of each group, in `rows`


def summaries_of(stacks: Sequence[Stack], vocabulary: Words) -> Iterator[Stack]:
    """Only of what the manuscript's `vocabulary` could name, and of the smaller stacks first."""
    allowance = MOST_VALUES_SUMMED_UP + 3 * sum(stack.values.size for stack in stacks)
    for stack in sorted(stacks, key=lambda stack: stack.values.size):
        is_few = len(stack.names) <= 3
        named = [n for n, name in enumerate(stack.names) if is_few or label_words(name) & vocabulary]
        for grouping in _groupings(stack, vocabulary) if stack.length > 1 and named else ():
            measured = [n for n in named if all(label.name != stack.names[n] for label in grouping.labels)]
            allowance -= len(grouping.rows) * len(measured)
            if allowance < 0:
                return
            yield _summary(stack, measured, grouping, vocabulary)


def _groupings(stack: Stack, vocabulary: Words) -> Iterator[Grouping]:
    """By file and by a few labels at a time. Of very many groups, only those that the manuscript names are kept."""
    files, *others = map(_without_repeats, stack.labels)
    others = [label for label in others if len(label.texts) <= MOST_GROUPS and not REPEAT_NAME.fullmatch(label.name)]
    mentioned = {label: _mentioned(label, vocabulary) for label in [files, *others]}
    factors = [label for label in others if _is_factor(label, int(mentioned[label].sum()), vocabulary)]
    factors = sorted(factors, key=lambda label: (label.name != PATH, not label.is_balanced))[:MOST_FACTORS]
    choices = (chosen for size in (0, 1, 2, 3) for chosen in combinations(factors, size))
    all_but_repeats = [label for label in factors if label.is_balanced]
    seen = set()
    for chosen in [*islice(choices, MOST_GROUPINGS), all_but_repeats]:
        labels = [files, *chosen]
        groups, count = grouped(labels)
        partition = np.unique(groups, return_index=True)[1][groups].tobytes()
        if count == stack.length or partition in seen:
            continue
        seen.add(partition)
        rows = np.argsort(groups, kind="stable")
        if count > FEW_GROUPS:
            rows = rows[np.all([mentioned[label][label.codes[rows]] for label in labels], axis=0)]
        starts = np.flatnonzero(np.diff(groups[rows], prepend=-1))
        if 0 < len(starts) <= MOST_GROUPS:
            yield Grouping(labels, rows, starts)


def _without_repeats(label: LabelColumn) -> LabelColumn:
    if label.is_setting or len(label.texts) > MOST_GROUPS or all(text.isdigit() for text in label.texts):
        return label
    merged = LabelColumn.of(label.name, (REPEAT_MARK.sub("*", text) for text in label.texts))
    return replace(merged, codes=merged.codes[label.codes])


def _mentioned(label: LabelColumn, vocabulary: Words) -> NDArray[np.bool_]:
    """For each of its texts, whether the manuscript has a word that tells it from the others."""
    words = list(map(label_words, label.texts))
    common = frozenset.intersection(*words)
    return np.array([own == common or not vocabulary.isdisjoint(own - common) for own in words])


def _is_factor(label: LabelColumn, levels_mentioned: int, vocabulary: Words) -> bool:
    if label.is_setting:
        return levels_mentioned > 1 and label.is_balanced and not label_words(label.name).isdisjoint(vocabulary)
    can_be_named = len(set(map(label_words, label.texts))) > 1  # as "+" and "-" cannot
    return can_be_named and levels_mentioned > 0


def _summary(stack: Stack, columns: list[int], grouping: Grouping, vocabulary: Words) -> Stack:
    labels, rows, starts = grouping
    sizes = np.diff(starts, append=len(rows))
    names, statistics, lines = [""], ["n"], [sizes[np.newaxis].astype(np.float64)]
    values = stack.values[np.ix_(np.array(columns, dtype=np.int64), rows)]
    for statistic, found in _statistics(values, starts, sizes, vocabulary):
        names += [stack.names[column] for column in columns]
        statistics += [statistic] * len(columns)
        lines.append(found)
    summed_up = np.concatenate(lines)
    summed_up[:, sizes < 2] = np.nan
    group_labels = [replace(label, codes=label.codes[rows[starts]]) for label in labels]
    return Stack(stack.frames, group_labels, names, summed_up, statistics, np.split(rows, starts[1:]))


def _statistics(values: Floats, starts: Integers, sizes: Integers, vocabulary: Words) -> list[tuple[str, Floats]]:
    """NumPy's deviation divides by n, and pandas' and R's by n - 1. A paper may have either."""
    with np.errstate(all="ignore"):
        counts = np.add.reduceat(~np.isnan(values), starts, axis=1, dtype=np.int64)
        totals = np.add.reduceat(np.nan_to_num(values), starts, axis=1)
        means = totals / counts
        squares = np.add.reduceat(np.nan_to_num(values - np.repeat(means, sizes, axis=1)) ** 2, starts, axis=1)
        deviations = np.sqrt(squares / (counts - 1))
        found = [("mean", means), ("sd", deviations), ("population sd", np.sqrt(squares / counts))]
        if_mentioned: dict[str, Callable[[], Floats]] = {
            "se": lambda: deviations / np.sqrt(counts),
            "total": lambda: totals,
            "max": lambda: np.fmax.reduceat(values, starts, axis=1),
            "min": lambda: np.fmin.reduceat(values, starts, axis=1),
            "median": lambda: _medians(values, starts, sizes, counts),
        }
        words = vocabulary | {"max", "min"} if "best" in vocabulary else vocabulary
        return found + [(statistic, compute()) for statistic, compute in if_mentioned.items() if statistic in words]


def _medians(values: Floats, starts: Integers, sizes: Integers, counts: Integers) -> Floats:
    ordered = np.concatenate([np.sort(group, axis=1) for group in np.split(values, starts[1:], axis=1)], axis=1)
    lower = np.take_along_axis(ordered, starts + np.maximum(counts - 1, 0) // 2, axis=1)  # what is missing sorts last
    upper = np.take_along_axis(ordered, starts + np.minimum(counts // 2, sizes - 1), axis=1)
    return np.asarray((lower + upper) / 2)
