"""A number in bold that is not the best of those that it is compared with."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import NamedTuple

from ledger.manuscripts.parts import Cell
from ledger.numbers.calculations import RuleFinding
from ledger.numbers.mentions import Mention
from ledger.numbers.words import METRICS, clash, label_words
from registry_common.messages import message as _

HIGHER, LOWER = 1, -1
NAMES = {
    HIGHER: label_words("accuracy precision recall f1 auc aupr bleu rouge speedup throughput psnr ssim iou dice ndcg"),
    LOWER: label_words("error loss perplexity mae mse rmse ece wer cer fid lpips latency time regret nll brier"),
}
REVERSIBLE = label_words("delta drop reduction gap gain improvement saving self")
ARROWS = {HIGHER: re.compile("[↑⇑]"), LOWER: re.compile("[↓⇓]")}
SAYINGS = {
    HIGHER: re.compile(r"(?i)(?:higher|larger) is better"),
    LOWER: re.compile(r"(?i)(?:lower|smaller) is better"),
}
BOLD = re.compile(r"\bbold|加粗|粗体", re.IGNORECASE)
BEST = re.compile(r"\b(?:best|highest|lowest|winn\w+)\b|最[佳优好]", re.IGNORECASE)
BEST_ROW = re.compile(r"\bbest(?:[- ]\w+)? (?:model|configuration|setting|row|overall)|\bselected\b", re.IGNORECASE)
MORE_THAN_THE_BEST = re.compile(
    r"signific|\bwithin \S*\d|\bwithin (?:one|the \w+ (?:error|dev|int))|\b(?:top|best)[- ](?:two|three|[23])"
    r"|(?:two|three) best|overlap|indistinguish|\b(?:among|excluding|non-\w+|except|outperform|better than|improve)",
    re.IGNORECASE,
)
OUT_OF_COMPETITION = re.compile(
    r"oracle|upper[- ]bound|lower[- ]bound|human|ground[- ]truth|ceiling|skyline|reference|teacher|\bfull\b|\bdense\b"
    r"|supervised|uncompressed|original|\bFP(?:16|32)\b",
    re.IGNORECASE,
)
CHOSEN = re.compile(r"\b(?:ours?|proposed|default|total|average|mean|overall)\b", re.IGNORECASE)

Comparison = Callable[[Cell], Hashable]  # cells for which it gives the same are compared
DOWN: tuple[Comparison, ...] = (
    lambda cell: (cell.column, cell.group),
    lambda cell: (cell.column, cell.row_labels[:1] if len(cell.row_labels) > 1 else cell.group),
    lambda cell: cell.column,
)
ACROSS: tuple[Comparison, ...] = (
    lambda cell: cell.row,
    lambda cell: (cell.row, cell.column_labels[:-1]),
    lambda cell: (cell.row, cell.column_labels[-1:]),
)


class Outcome(NamedTuple):
    """Of one way to compare a table's cells."""

    wins: int  # the lines in which the best number, and no other, is bold
    unbeaten: set[Mention]
    beaten_by: dict[Mention, Mention]


def bold_marks(mentions: Sequence[Mention], notes: str) -> Iterator[RuleFinding]:
    """`notes` are the table's caption and footnotes. The table's own bold numbers show what it compares."""
    legend = " ".join(sentence for sentence in re.split(r"\.\s", notes) if BOLD.search(sentence))
    says_best = bool(BEST.search(legend))
    if legend and (MORE_THAN_THE_BEST.search(legend) or not says_best):
        return
    cells = [one for one in mentions if one.position == 0 and not one.number.is_bound]
    bold = [one for one in cells if _is_bold(one) and "p" not in label_words(" ".join(one.cell.column_labels))]
    if not says_best or BEST_ROW.search(legend):
        bold = _without_highlighted_lines(bold, cells)
    if not bold:
        return
    cells = _in_competition(cells, bold, notes)
    columns = {one.cell.column for one in bold}
    compared_across = [one for one in cells if one.cell.column in columns or len(columns) == 1]
    outcomes = [_outcome(bold, cells, comparison, notes, across=False) for comparison in DOWN]
    outcomes += [_outcome(bold, compared_across, comparison, notes, across=True) for comparison in ACROSS]
    best = max(outcomes, key=lambda outcome: (outcome.wins, len(outcome.unbeaten), bool(outcome.beaten_by)))
    if len(best.beaten_by) > max(1, len(bold) // 3):  # then bold means something else
        return
    for mention, better in best.beaten_by.items():
        is_excused = any(mention in outcome.unbeaten for outcome in outcomes if outcome.wins >= best.wins)
        is_chosen = CHOSEN.search(" ".join([*mention.cell.row_labels, *mention.cell.column_labels]))
        is_plain = _direction(mention.cell, notes, across=False) and not is_chosen
        if not is_excused and (says_best or best.wins >= 2 or (best.wins == 1 and is_plain)):
            message = _(
                "{number} is in bold as the best, but {better} is better.",
                number=mention.number.text,
                better=better.number.text,
            )
            yield RuleFinding(mention, "conflict", "bold", message, (better,))


def _is_bold(mention: Mention) -> bool:
    return "bold" in mention.cell.emphasis


def _without_highlighted_lines(bold: list[Mention], cells: list[Mention]) -> list[Mention]:
    """A row or a column that is all in bold is only being pointed out."""
    plain = [one.cell for one in cells if not _is_bold(one)]
    rows, columns = {cell.row for cell in plain}, {cell.column for cell in plain}
    is_one_column = len({one.cell.column for one in cells}) == 1
    mostly_bold = {row for row, count in Counter(one.cell.row for one in bold).items() if count >= 3}
    rows -= {row for row in mostly_bold if sum(cell.row == row for cell in plain) <= 1}
    return [one for one in bold if (one.cell.row in rows or is_one_column) and one.cell.column in columns]


def _in_competition(cells: list[Mention], bold: list[Mention], notes: str) -> list[Mention]:
    """A row that is never bold, though it beats the bold in most columns, is there for reference."""
    bold_rows = {one.cell.row for one in bold}
    marked = {(one.cell.column, one.cell.group): one for one in bold}
    beats = Counter[int]()
    for one in cells:
        if (other := marked.get((one.cell.column, one.cell.group))) and one.cell.row not in bold_rows:
            beats[one.cell.row] += _direction(one.cell, notes, across=False) * (one.value - other.value) > 0
    most = max(2, len({one.cell.column for one in bold}) / 2)

    def is_for_reference(cell: Cell) -> bool:
        return bool(OUT_OF_COMPETITION.search(" ".join(cell.row_labels))) or beats[cell.row] >= most

    return [one for one in cells if one.cell.row in bold_rows or not is_for_reference(one.cell)]


def _outcome(bold: list[Mention], cells: list[Mention], comparison: Comparison, notes: str, *, across: bool) -> Outcome:
    lines = defaultdict[Hashable, list[Mention]](list)
    for one in cells:
        lines[comparison(one.cell)].append(one)
    won, unbeaten, beaten_by = set[Hashable](), set[Mention](), dict[Mention, Mention]()
    for mention in bold:
        line = [one for one in lines[comparison(mention.cell)] if _are_alike(one, mention)]
        if across:
            line = [one for one in line if _is_same_measure(one.cell, mention.cell, notes)]
        if not (rivals := [one for one in line if not _is_bold(one)]):
            continue
        # Nobody marks the worst of many by mistake. That would show only that a name was misread.
        is_at_an_end = not min(one.value for one in rivals) < mention.value < max(one.value for one in rivals)
        direction = _direction(mention.cell, notes, across=across)
        is_excused = is_at_an_end and (not direction or (len(line) > 3 and not _stated_direction(mention.cell, notes)))
        if not is_excused and (better := _better(mention, rivals, direction)):
            beaten_by[mention] = better
        else:
            unbeaten.add(mention)
            if all(one.value == mention.value for one in line if _is_bold(one)):
                won.add(comparison(mention.cell))
    return Outcome(len(won), unbeaten, beaten_by)


def _better(mention: Mention, rivals: list[Mention], direction: int) -> Mention | None:
    """With no direction to go by, the nearer end is taken for the best."""
    highest, lowest = max(rivals, key=lambda one: one.value), min(rivals, key=lambda one: one.value)
    if not direction:
        direction = HIGHER if highest.value - mention.value <= mention.value - lowest.value else LOWER
    best = highest if direction == HIGHER else lowest
    return best if direction * (best.value - mention.value) > max(best.margin, mention.margin) else None


def _are_alike(first: Mention, second: Mention) -> bool:
    if first.cell.column != second.cell.column and first.number.precision != second.number.precision:
        return False
    return (first.number.unit, first.number.scale) == (second.number.unit, second.number.scale)


def _is_same_measure(first: Cell, second: Cell, notes: str) -> bool:
    names = (label_words(" ".join(cell.column_labels)).intersection(METRICS) for cell in (first, second))
    return not clash(*names) and _direction(first, notes, across=False) == _direction(second, notes, across=False)


def _stated_direction(cell: Cell, notes: str) -> int:
    labels = " ".join([*cell.column_labels, *cell.row_labels])
    for text, signs in ((labels, ARROWS), (notes, SAYINGS), (notes, ARROWS)):
        if found := [direction for direction, sign in signs.items() if sign.search(text)]:
            return found[0] if len(found) == 1 else 0
    return 0


def _direction(cell: Cell, notes: str, *, across: bool) -> int:
    """By an arrow, or else by the name of what is compared. 0 if neither tells."""
    if stated := _stated_direction(cell, notes):
        return stated
    for text in (" ".join(cell.row_labels) if across else "", " ".join(cell.column_labels), notes):
        words = label_words(text)
        if words & REVERSIBLE:
            return 0
        if found := [direction for direction, names in NAMES.items() if words & names]:
            return found[0] if len(found) == 1 else 0
    return 0
