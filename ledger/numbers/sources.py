"""A value that a printed number may have come from, and how well its labels fit that number's words."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from decimal import Decimal
from functools import lru_cache
from math import log10
from typing import NamedTuple, Protocol

from ledger.numbers.findings import NumberEvidence
from ledger.numbers.labels import SPREAD, Wording
from ledger.numbers.mentions import Mention
from ledger.numbers.words import METRICS, SPLITS, STATISTICS, Words, clash, is_numeral
from ledger.text.figures import Number

# A name may have these or lack them, and be the same name.
INCIDENTAL = frozenset({"%", "mean", "s", "ms", "sec", "final", "eval", "overall", "95"})
IN_LABELS = frozenset(SPLITS | METRICS) - {"p", "r"}  # a row or a file may say this of its values
CHANGING_UNITS = frozenset(
    "time latenc s sec second ms ns min minut h hour kb mb gb byte memori size param paramet flop"  # noqa: SIM905
    " k m b million thousand billion kg g mg km cm mm nm kev mev gev tev hz khz mhz ghz".split()
)


class RowLabels(NamedTuple):
    keys: tuple[Words, ...]  # the labels that tell the row from others in its file
    settings: tuple[Words, ...]  # the names of the keys that are only numbers
    key_words: Words
    identity: Words  # with the words of its path that tell its file from others of the same kind
    words: Words  # with all its other labels
    kind: Words  # what they say that its values are

    @classmethod
    def of(
        cls, keys: tuple[Words, ...], around: Words, file_words: Words = frozenset(), settings: tuple[Words, ...] = ()
    ) -> "RowLabels":
        key_words = frozenset[str]().union(*keys)
        identity = key_words | file_words
        return cls(keys, settings, key_words, identity, identity | around, identity & IN_LABELS)


@dataclass(slots=True, eq=False)
class Source:
    value: float
    name: Words
    labels: RowLabels
    row: Hashable
    column: Hashable
    row_length: int
    column_length: int
    shares: Mapping[str, float]  # of the rows in its column that have each word
    statistic: str = ""  # if it is worked out from stored values
    position: int = -1  # in its store
    address: int = 0  # see ValueIndex
    margin: float = 0.0  # if it is itself rounded


class ValueStore(Protocol):
    """The values of the results, or the manuscript's own."""

    def between(self, low: float, high: float, wording: Wording, most: int) -> Iterable[Source]:
        """The best labelled, if there are many."""

    def named_by(self, wording: Wording) -> Iterable[Source]:
        """The best labelled, whatever their values."""

    def row_of(self, source: Source) -> Iterable[Source]: ...

    def column_of(self, source: Source, wording: Wording) -> Iterable[Source]:
        """The best labelled, if there are many."""

    def evidence(self, source: Source) -> NumberEvidence: ...


class Fit(NamedTuple):
    name: float  # the share of its name that the number's words have
    row: float  # how many powers of ten its labels narrow its column by
    rivals: float  # the power of ten of the rows that are labelled as well
    score: float  # only to rank by
    row_words: Words  # those of its labels that stand near the number
    is_misnamed: bool
    is_called: bool  # the paper has its whole name, and some of it right beside the number


class SourceMatch(NamedTuple):
    source: Source
    scale: float  # what the stored value is multiplied by, to be in the printed number's unit
    fit: Fit

    @property
    def expected(self) -> float:
        return self.source.value * self.scale


def fit_of(source: Source, wording: Wording) -> Fit:
    name, labels = essential(source.name), source.labels
    in_name, in_labels = name & wording.far, labels.words & wording.far
    rivals, score, named = float(source.column_length), 0.0, 0.0
    for word in in_labels | source.name & wording.far:
        credit = 1.0 if word in wording.own else 0.8 if word in wording.near else 0.4
        score += 0.6 * credit if is_numeral(word) else credit
        if word in in_name:
            named += credit
        if word in in_labels:
            rivals *= source.shares.get(word, 1.0)
    score -= 0.3 * (len(name) - len(in_name)) + 0.2 * len(labels.key_words - in_labels)
    if source.statistic:
        score -= 0.7
    if _numerals(name) - wording.near and _numerals(wording.own) - name:  # top-5 for top-1
        score -= 1.5
    subjects = _subjects(name)
    if subjects.isdisjoint(in_name) and (subjects or source.statistic):  # "max" alone names nothing
        named = 0.0
    rivals = max(1.0, rivals)
    return Fit(  # rounded, so that the order of a set never decides a tie
        name=round(named / len(name), 3) if named else 0.0,
        row=round(log10(source.column_length / rivals), 3),
        rivals=round(log10(rivals), 3),
        score=round(score, 3),
        row_words=in_labels & wording.near,
        is_misnamed=_is_misnamed(source, wording),
        is_called=in_name == name and not wording.own.isdisjoint(name - _numerals(name)),
    )


def _is_misnamed(source: Source, wording: Wording) -> bool:
    is_an_unwanted_spread = not SPREAD.isdisjoint(source.name) and SPREAD.isdisjoint(wording.far)
    is_the_wrong_end = "spread" in source.name and not wording.role
    return (
        is_an_unwanted_spread
        or is_the_wrong_end
        or clash(wording.kind, source.name | source.labels.kind)
        or not _is_asked_for(source, wording)
    )


@lru_cache(maxsize=1 << 12)
def _numerals(words: Words) -> Words:
    return frozenset(filter(is_numeral, words))


@lru_cache(maxsize=1 << 12)
def _subjects(name: Words) -> Words:
    return name.difference(STATISTICS, _numerals(name))


@lru_cache(maxsize=1 << 12)
def essential(name: Words) -> Words:
    return name - INCIDENTAL or name


def _is_asked_for(source: Source, wording: Wording) -> bool:
    """Some statistic of some group rounds to almost anything, so the paper must name both."""
    if not source.statistic:
        return True
    synonyms = {"max": {"max", "best", "worst"}, "min": {"min", "best", "worst"}, "mean": set()}
    wanted = synonyms.get(source.statistic, {source.statistic})
    is_named = not wanted or not wanted.isdisjoint(wording.far)
    is_other = not wording.kind.isdisjoint(STATISTICS) and source.statistic not in wording.kind
    telling = [frozenset(word for word in key if source.shares.get(word, 1) < 1) for key in source.labels.keys]
    return (
        is_named and not is_other and all(not key or key & wording.far for key in (*telling, *source.labels.settings))
    )


def names_row(source: Source, wording: Wording) -> bool:
    """Whether the paper has every word that tells the source's row from others."""
    if words := source.labels.key_words:
        is_spelt_out = all(word in wording.near for word in words if is_numeral(word)) and words <= wording.far
        return (
            is_spelt_out and bool(words & wording.near) and all(name & wording.far for name in source.labels.settings)
        )
    fit = fit_of(source, wording)
    return fit.row > 0 and fit.rivals < 0.1 and any(source.shares.get(word, 1) < 1 for word in fit.row_words)


def names_column(source: Source, wording: Wording) -> bool:
    name = essential(source.name)
    return bool(name) and name <= wording.far and not clash(wording.kind, source.name)


def scales_of(number: Number, wording: Wording) -> list[float]:
    """A fraction may be shown as a percentage, and a time or a size in another unit."""
    if number.scale:
        return [10.0**-number.scale, 1.0]
    if number.percent or number.unit in ("pp", "pts") or "point" in number.unit:
        return [100.0, 1.0]
    if number.unit == "×":
        return [1.0]
    scales, size = [1.0], abs(float(number.value))
    if number.precision <= 0 and size < 10 and not number.unit:
        return scales
    if not number.unit:
        scales += [100.0] if "%" in wording.own or 1 <= size <= 100 else [0.01] if size < 1 else []
    if number.unit or wording.own & CHANGING_UNITS or {"10", "x"} <= wording.own:
        scales += [1e3, 1e-3, 1e6, 1e-6, 1e-9, 1 / 60, 1 / 3600, 2.0**-10, 2.0**-20, 2.0**-30]
    return scales


def allows_scale(source: Source, scale: float, mention: Mention, wording: Wording) -> bool:
    number = mention.number
    stored_in_percent = "%" in source.name and (source.margin or not any(map(is_numeral, source.name)))
    printed_in_percent = number.percent or "%" in wording.own
    if number.unit == "×":
        return not stored_in_percent
    if number.scale and scale == 1:  # 84M is 84 only under a name that says so
        return not source.name.isdisjoint(("m", "b", "k", "million", "billion", "param", "paramet"))
    if scale == 100:
        return not stored_in_percent and (printed_in_percent or 0.01 <= abs(source.value) <= 1)
    if scale == 0.01:
        return not printed_in_percent and bool(stored_in_percent or (mention.digits >= 3 and 10 < source.value <= 100))
    if scale == 1 and number.percent and not stored_in_percent and 0 < abs(source.value) <= 1:
        return mention.digits >= 3  # 0.9238 is not 0.9%
    return True


def agrees(mention: Mention, expected: float, margin: float = 0.0) -> bool:
    """A value that was rounded twice, as 0.8449 to 0.845 and then 0.85, still agrees."""
    number = mention.number
    if number.is_bound:
        return number.admits(Decimal(str(expected)))
    return abs(expected - float(number.value)) <= mention.margin * 1.101 + margin
