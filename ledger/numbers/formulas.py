"""Columns and rows that are worked out from others: totals, averages, differences, ratios and shares.

A heading says that there is a formula, and the cells show which. A cell is in conflict only where the others keep it.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise, permutations

from ledger.numbers.calculations import (
    CHANGE,
    DIFFERENCE,
    POINTS,
    RATIO,
    RELATIVE,
    SAVING,
    SHARE,
    Calculation,
    Formula,
    RuleFinding,
)
from ledger.numbers.inference import NAMES_AN_INTERVAL, outside
from ledger.numbers.mentions import Mention
from ledger.text.figures import numbers_in

TOTAL = re.compile(r"\b(?:total|sum|overall|all)\b|合计|总计", re.IGNORECASE)
AVERAGE = re.compile(r"\b(?:avg|average|mean|overall|macro)\b|平均", re.IGNORECASE)
COMPARISON = re.compile(
    r"[Δ∆%×/]|\b(?:delta|diff|gain|improv|change|gap|drop|reduc|increas|decreas|rel|ratio|speed-?up|saving|overhead"
    r"|share|rate|percent|propor|frac|[tz]\b)",
    re.IGNORECASE,
)
FORMULAS = (DIFFERENCE, CHANGE, RATIO, SHARE, POINTS, RELATIVE)
SAVINGS = (DIFFERENCE, RATIO, SAVING)  # in which the baseline comes first
MOST_LINES = 16  # that may be a formula's operands

Line = dict[int, Mention]  # a column by row, or a row by column
Candidate = Callable[[int], Calculation | None]  # a formula with its operands, at each place along a line


@dataclass(frozen=True)
class NumberGrid:
    """A table's columns or, turned, its rows. Only a cell's first number counts."""

    lines: dict[int, Line]
    headings: dict[int, str]


def grids_of(mentions: Sequence[Mention]) -> tuple[NumberGrid, NumberGrid]:
    columns, rows = NumberGrid(defaultdict(dict), {}), NumberGrid(defaultdict(dict), {})
    for mention in mentions:
        cell = mention.cell
        if mention.position == 0 and not mention.number.is_bound:
            columns.lines[cell.column][cell.row] = rows.lines[cell.row][cell.column] = mention
            columns.headings[cell.column] = " ".join(cell.column_labels)
            rows.headings[cell.row] = " ".join(cell.row_labels[-1:])
    return columns, rows


def totals_and_averages(mentions: Sequence[Mention]) -> Iterator[RuleFinding]:
    for grid in grids_of(mentions):
        summing = {key for key, heading in grid.headings.items() if TOTAL.search(heading) or AVERAGE.search(heading)}
        for key in summing:
            heading, line = grid.headings[key], grid.lines[key]
            means = [mean for mean, cue in ((False, TOTAL), (True, AVERAGE)) if cue.search(heading)]
            candidates = [_summed(grid, run, mean) for run in _runs(grid, key, summing) for mean in means]
            is_plain_total = re.fullmatch(r"total|sum", heading.strip(), re.IGNORECASE)
            yield from _held_to_best(line, candidates, "total", needed=1 if is_plain_total else 2)
            if is_plain_total and len(line) == 1 and candidates:
                yield from _lone_total(line, candidates)


def _runs(grid: NumberGrid, key: int, summing: set[int]) -> list[list[int]]:
    """The lines next to a total that it may be of: any unbroken run of them, every second one, or the subtotals."""
    keys = sorted(grid.lines)
    earlier, later = [other for other in keys if other < key], [other for other in keys if other > key]
    plain = [other for other in earlier if other not in summing]
    runs = [plain, [other for other in later if other not in summing], [other for other in earlier if other in summing]]
    runs += [earlier[-length:] for length in range(2, min(len(earlier), MOST_LINES) + 1)]
    runs += [later[:length] for length in range(2, min(len(later), MOST_LINES) + 1)]
    runs += [earlier[-step::-step][::-1] for step in (2, 3)]
    return [run for run in runs if len(run) > 1]


def _summed(grid: NumberGrid, run: list[int], mean: bool) -> Candidate:
    def at(place: int) -> Calculation | None:
        parts = [grid.lines[key][place] for key in run if place in grid.lines[key]]
        return Calculation.total(parts, mean=mean) if len(parts) > 1 else None

    return at


def _lone_total(line: Line, candidates: Sequence[Candidate]) -> Iterator[RuleFinding]:
    ((place, total),) = line.items()
    found = [calculation for candidate in candidates if (calculation := candidate(place))]
    if found and not any(calculation.gives(total) for calculation in found) and found[0].distance(total) < 0.15:
        yield found[0].judge(total, "total")


def comparisons(mentions: Sequence[Mention]) -> Iterator[RuleFinding]:
    """A column that compares two others, or each row of another with one row, such as the baseline's."""
    for grid in grids_of(mentions):
        for key, line in grid.lines.items():
            if len(line) < 2 or not COMPARISON.search(grid.headings[key] + next(iter(line.values())).number.unit):
                continue
            nearest = sorted(grid.lines.keys() - {key}, key=lambda other: abs(other - key))[:MOST_LINES]
            others = [grid.lines[other] for other in nearest]
            candidates = [_across(formula, *pair) for pair in permutations(others, 2) for formula in FORMULAS]
            for other in others[:2]:
                bases = [other[place] for place in other if place not in line or line[place].value in (0, 1)]
                candidates += [_against(formula, other, base) for base in bases[:3] for formula in FORMULAS]
                candidates += [_against(formula, other, base, turned=True) for base in bases[:3] for formula in SAVINGS]
            yield from _held_to_best(line, candidates, "formula", needed=2)


def _across(formula: Formula, first: Line, second: Line) -> Candidate:
    def at(place: int) -> Calculation | None:
        return Calculation.of(formula, first[place], second[place]) if place in first and place in second else None

    return at


def _against(formula: Formula, line: Line, base: Mention, *, turned: bool = False) -> Candidate:
    def at(place: int) -> Calculation | None:
        is_beside = place in line and (line[place].cell.group == base.cell.group or base is line[min(line)])
        if not is_beside:
            return None
        return Calculation.of(formula, base, line[place]) if turned else Calculation.of(formula, line[place], base)

    return at


def _held_to_best(line: Line, candidates: Sequence[Candidate], rule: str, needed: int) -> Iterator[RuleFinding]:
    """`needed` is how many cells must keep a formula, with digits enough to show that it is no accident."""
    best: dict[Mention, Calculation] = {}
    most, explained = 0, set[Mention]()
    for candidate in candidates:
        found = _tried(line, candidate)
        kept = [mention for mention, calculation in found.items() if calculation.gives(mention)]
        telling = [mention for mention in kept if _is_telling(mention, found[mention])]
        if len(telling) >= needed and 2 * len(kept) >= len(found):
            explained.update(kept)
            if len(kept) > most:
                best, most = found, len(kept)
    broken = [mention for mention in best if mention not in explained]
    is_clear = len(broken) <= max(1, len(best) // 5)
    for mention, calculation in best.items():
        is_near = calculation.distance(mention) < (0.25 if rule == "total" else 0.6)  # "Total" may hold a mean
        if calculation.gives(mention) or (mention in broken and is_clear and is_near):
            yield calculation.judge(mention, rule)


def _tried(line: Line, candidate: Candidate) -> dict[Mention, Calculation]:
    """Nothing for a formula that fails from the start, as nearly all do."""
    found: dict[Mention, Calculation] = {}
    has_held = False
    for place, mention in line.items():
        if calculation := candidate(place):
            found[mention] = calculation
            has_held = has_held or calculation.gives(mention)
            if len(found) == 3 and not has_held:
                return {}
    return found


def _is_telling(mention: Mention, calculation: Calculation) -> bool:
    is_sharp = calculation.high - calculation.low <= 0.25 * abs(calculation.value)
    is_new = all(operand.value != mention.value for operand in calculation.operands)
    return is_sharp and is_new and (mention.digits >= 1.5 or mention.value >= 10)


def counts_with_shares(mentions: Sequence[Mention]) -> Iterator[RuleFinding]:
    """Cells such as "30 (25%)" under "n = 120". Missing data changes a denominator, so all but one must keep it."""
    columns = defaultdict[int, list[tuple[Mention, Mention]]](list)
    for count, share in pairwise(mentions):
        if count.within is share.within and count.is_count and re.fullmatch(r"[\d,]+ ?\([\d.]+ ?%?\)", count.cell.text):
            columns[count.cell.column].append((count, share))
    for pairs in columns.values():
        heading = re.search(r"\b[nN] ?= ?[\d,]+", " ".join(pairs[0][0].cell.column_labels))
        whole = next((int(float(number.value)) for number in numbers_in(heading[0])), 0) if heading else 0
        if not whole:
            continue
        found = {
            share: Calculation(f"100 × {count.number.text} / {whole}", value, value, value, (count,))
            for count, share in pairs
            for value in [100 * count.value / whole]
        }
        broken = [share for share, calculation in found.items() if not calculation.gives(share)]
        for share, calculation in found.items():
            is_sole_exception = len(broken) == 1 and len(found) > 2 and calculation.distance(share) < 0.5
            if share not in broken or (is_sole_exception and (share.number.percent or "%" in _labels(share))):
                yield calculation.judge(share, "share")


def _labels(mention: Mention) -> str:
    return " ".join([*mention.cell.row_labels, *mention.cell.column_labels])


def interval_columns(mentions: Sequence[Mention]) -> Iterator[RuleFinding]:
    """An interval in a column of its own, or in two, beside the column that it holds in most rows."""
    columns = grids_of(mentions)[0]
    seconds = {(one.cell.row, one.cell.column): one for one in mentions if one.position == 1}
    for key, lows in list(columns.lines.items()):
        heading = columns.headings[key]
        if not (NAMES_AN_INTERVAL.search(heading) or re.search(r"\blow", heading, re.IGNORECASE)):
            continue
        highs = {row: seconds[row, key] for row in lows if len(lows[row].cell.numbers) == 2 and (row, key) in seconds}
        if not highs and re.search(r"\b(?:up|high)", columns.headings.get(key + 1, ""), re.IGNORECASE):
            highs = columns.lines[key + 1]
        options = [
            _held_in(columns.lines[other], lows, highs) for other in (key - 1, key - 2) if other in columns.lines
        ]
        inside, faults = max(options, key=lambda option: option[0], default=(0, []))
        if inside >= 2 * len(faults):
            yield from faults


def _held_in(estimates: Line, lows: Line, highs: Mapping[int, Mention]) -> tuple[int, list[RuleFinding]]:
    rows = [row for row in estimates if row in lows and row in highs]
    inside = sum(lows[row].value <= estimates[row].value <= highs[row].value for row in rows)
    return inside, [fault for row in rows for fault in outside(estimates[row], lows[row], highs[row])]
