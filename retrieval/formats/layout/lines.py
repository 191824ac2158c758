"""A page's runs as lines: without the numbers in its margins, and one column after the other."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from math import inf
from statistics import median

from retrieval.formats.layout import SEAM
from retrieval.formats.layout.glyphs import SPACE, GlyphRun

RAISED = str.maketrans("0123456789+-−–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻")
LOWERED = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")
NUMERALS = re.compile(r"[-−–+]?[\d,–-]*\d,?|[-−–]")
ACCENT_OR_LIGATURE = re.compile("(?:[À-žﬀ-ﬄ]|f[il]) | [À-ž]")
FEWEST_LINE_NUMBERS = 3
WIDE_GAP = 1.4  # times the size of the type
GUTTERS = ((WIDE_GAP, 2), (0.9, 6))  # a width, and the rows that must show it: a narrow one may be a stretched space
PROSE_LETTERS = 20  # a line of a column has more, and a cell of a table seldom does


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    left: float
    right: float
    baseline: float
    size: float
    angle: int
    has_cells: bool  # it has gaps far wider than a space


def lines_of(runs: list[GlyphRun]) -> list[Line]:
    lines = (_line(row) for row in _by_column(_without_line_numbers(_rows(runs))))
    return [line for line in lines if line.text]  # a row may be nothing but spaces of no width


def _rows(runs: list[GlyphRun]) -> list[list[GlyphRun]]:
    rows: list[list[GlyphRun]] = []
    largest = None
    for run in runs:
        # A PDF that draws down the page may go from the right column back to the left, at nearly the same height.
        goes_back = largest is not None and run.right < rows[-1][0].left - 5 * run.size
        if largest is None or goes_back or abs(run.baseline - largest.baseline) > 0.6 * max(run.size, largest.size):
            rows.append([])
            largest = run
        elif run.size > largest.size:
            largest = run
        rows[-1].append(run)
    return rows


def _without_line_numbers(rows: list[list[GlyphRun]]) -> list[list[GlyphRun]]:
    """Line numbers count evenly down a strip of the page in which nothing else stands."""
    numbers = [run for row in rows for run in _standing_apart(row) if run.text.isdecimal() and len(run.text) < 6]
    strips: list[list[GlyphRun]] = []
    for run in sorted(numbers, key=lambda run: run.left):
        if not strips or run.left > strips[-1][-1].right:
            strips.append([])
        strips[-1].append(run)
    dropped = {id(run) for strip in strips if _counts_lines(strip, rows) for run in strip}
    return [kept for row in rows if (kept := [run for run in row if id(run) not in dropped])]


def _standing_apart(row: list[GlyphRun]) -> Iterator[GlyphRun]:
    ordered = sorted(row, key=lambda run: run.left)
    gaps = [
        True,
        *(right.left - left.right > 0.45 * min(left.size, right.size) for left, right in pairwise(ordered)),
        True,
    ]
    return (run for run, (before, after) in zip(ordered, pairwise(gaps), strict=True) if before and after)


def _counts_lines(strip: list[GlyphRun], rows: list[list[GlyphRun]]) -> bool:
    downward = sorted(strip, key=lambda run: -run.baseline)
    values = [int(run.text) for run in downward]
    steps = Counter(after - before for before, after in pairwise(values))
    if len(values) < FEWEST_LINE_NUMBERS or max(steps[1], steps[5]) < 0.8 * (len(values) - 1):
        return False
    # The entries of a list are numbered evenly too, but several lines apart.
    if steps[1] > steps[5] and _usual_drop(downward) > 1.7 * _usual_drop([row[-1] for row in rows]):
        return False
    left, right, own = min(run.left for run in strip), max(run.right for run in strip), set(map(id, strip))
    crossing = sum(any(run.left < right and left < run.right and id(run) not in own for run in row) for row in rows)
    # Numbered rows of a table count evenly too, but what stands beside them is cells and not prose.
    rests = [rest for row in rows if (rest := [run for run in row if id(run) not in own])]
    return crossing <= len(values) // 8 and 2 * sum(_letters(rest) > PROSE_LETTERS for rest in rests) >= len(rests) > 0


def _usual_drop(runs: list[GlyphRun]) -> float:
    drops = (above.baseline - below.baseline for above, below in pairwise(runs))
    return median([drop for drop in drops if drop > 0] or [inf])


def _letters(runs: list[GlyphRun]) -> int:
    """A character of Chinese or Japanese is as wide as two."""
    return sum(2 if character > "\u2e7f" else 1 for run in runs for character in run.text if character.isalpha())


def _gaps(row: list[GlyphRun], least: float = WIDE_GAP) -> list[int]:
    return [n for n in range(1, len(row)) if row[n].left - row[n - 1].right > least * max(row[n].size, row[n - 1].size)]


def _by_column(rows: list[list[GlyphRun]]) -> list[list[GlyphRun]]:
    """Most PDFs draw one column and then the next. This parts the columns of those that draw across the page."""
    for least, fewest_rows in GUTTERS:
        starts = Counter(x for row in rows for x in _column_starts(row, least))
        for gutter in sorted((x - 2 for x, count in starts.items() if count >= fewest_rows), reverse=True):
            rows = list(_parted(rows, gutter, least))
    return rows


def _column_starts(row: list[GlyphRun], least: float) -> Iterator[int]:
    gaps = _gaps(row, least)
    for start, cut, end in zip([0, *gaps], gaps, [*gaps[1:], len(row)], strict=False):
        if min(_letters(row[start:cut]), _letters(row[cut:end])) > PROSE_LETTERS:
            yield round(row[cut].left)


def _parted(rows: list[list[GlyphRun]], gutter: float, least: float) -> Iterator[list[GlyphRun]]:
    waiting: list[list[GlyphRun]] = []
    for row in rows:
        cut = sum(run.left < gutter for run in row)
        spans = cut > 0 and (row[cut - 1].right > gutter or (cut < len(row) and cut not in _gaps(row, least)))
        if spans:
            yield from waiting
            waiting = []
        if spans or cut == len(row) or not (cut or waiting):
            yield row
        else:
            if cut:
                yield row[:cut]
            waiting.append(row[cut:])
    yield from waiting


def _is_spaced(before: GlyphRun, run: GlyphRun, size: float) -> bool:
    """PDFium also puts spaces of no width where the size changes, and beside an accent or a ligature."""
    gap = max(run.left - before.right, before.left - run.right) / size
    resized = abs(run.size - before.size) > size / 10
    is_false = gap < 0.1 and (resized or ACCENT_OR_LIGATURE.search(f"{before.text[-2:]} {run.text[0]}"))
    return gap > SPACE or (run.spaced and not is_false)


def _line(row: list[GlyphRun]) -> Line:
    weights: defaultdict[float, int] = defaultdict(int)
    for run in row:
        weights[round(run.size, 1)] += len(run.text)
    # In a short line the exponents may outnumber what they stand on.
    size = max(size for size, weight in weights.items() if 4 * weight >= max(weights.values()))
    baseline = next(run.baseline for run in row if round(run.size, 1) == size)
    parts = []
    for before, run in zip([None, *row], row, strict=False):
        text = run.text
        if run.size < 0.9 * size and NUMERALS.fullmatch(text):
            lift = (run.baseline - baseline) / size
            text = text.translate(RAISED) if lift > 0.15 else text.translate(LOWERED) if lift < -0.08 else text
        if before:
            parts.append(" " if _is_spaced(before, run, size) else SEAM)
        parts.append(text)
    text = re.sub(rf"(?<![^\W\d⁰-⁹¹²³₀-₉]){SEAM}|{SEAM}(?![^\W\d⁰-⁹¹²³₀-₉])", "", "".join(parts))
    left, right = min(run.left for run in row), max(run.right for run in row)
    return Line(text, left, right, baseline, size, row[0].angle, bool(_gaps(row)))
