"""A number in bold that is not the best of those that it is compared with."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterator, Sequence

from ledger.manuscripts.parts import Cell
from ledger.numbers.judgements import Judgement
from ledger.numbers.mentions import Mention
from ledger.numbers.words import label_words
from registry_common.messages import message as _

HIGHER, LOWER = 1, -1
GOOD = label_words("accuracy precision recall f1 auc aupr bleu rouge speedup throughput psnr ssim iou dice ndcg mrr")
BAD = label_words("error loss perplexity mae mse rmse ece wer cer fid lpips latency time regret nll brier")
ARROWS = {
    HIGHER: re.compile(r"[↑⇑]|(?:higher|larger) is better"),
    LOWER: re.compile(r"[↓⇓]|(?:lower|smaller) is better"),
}
BOLD = re.compile(r"\bbold|加粗|粗体", re.IGNORECASE)
BEST = re.compile(r"\b(?:best|highest|lowest|winn\w+)\b|最[佳优好]", re.IGNORECASE)
MORE_THAN_THE_BEST = re.compile(
    r"signific|\bwithin\b|\btie[sd]\b|\b(?:top|best)[- ](?:two|three|[23])|(?:two|three) best|overlap|indistinguish"
    r"|\b(?:among|excluding|except|outperform|better than|improve)",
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


def bold_marks(mentions: Sequence[Mention], notes: str) -> Iterator[Judgement]:
    """`notes` are the table's caption and footnotes. The table's own bold numbers show what it compares."""
    cells = [one for one in mentions if one.position == 0 and not one.number.is_bound]
    legend = " ".join(sentence for sentence in re.split(r"\.\s", notes) if BOLD.search(sentence))
    says_best = bool(BEST.search(legend))
    if legend and (MORE_THAN_THE_BEST.search(legend) or not says_best):
        return
    bold = [one for one in cells if _is_bold(one) and "p" not in label_words(" ".join(one.cell.column_labels))]
    if not says_best:
        bold = _without_highlighted_lines(bold, cells)
    rivals = _in_competition(cells, bold, notes)
    outcomes = [_beaten(bold, rivals, comparison, notes) for comparison in (*DOWN, *ACROSS)]
    best = max(outcomes, key=lambda outcome: (_wins(outcome), len(outcome)))
    is_the_custom = _wins(best) >= max(2, 0.65 * len(bold))
    equally_good = [outcome for outcome in outcomes if _wins(outcome) == _wins(best)]
    for mention, better in best.items():
        is_stated = (says_best or len(bold) == 1) and _direction(mention.cell, notes)
        is_excused = not says_best and CHOSEN.search(" ".join([*mention.cell.row_labels, *mention.cell.column_labels]))
        is_beaten = all(outcome.get(mention, better) for outcome in equally_good)
        if better and is_beaten and (is_the_custom or (is_stated and not is_excused)):
            message = _(
                "{number} is in bold as the best, but {better} is better.",
                number=mention.number.text,
                better=better.number.text,
            )
            yield Judgement(mention, "conflict", "bold", message, (better,))


def _is_bold(mention: Mention) -> bool:
    return "bold" in mention.cell.emphasis


def _wins(outcome: dict[Mention, Mention | None]) -> int:
    return sum(better is None for better in outcome.values())


def _without_highlighted_lines(bold: list[Mention], cells: list[Mention]) -> list[Mention]:
    """A row or a column that is all in bold is only being pointed out."""
    plain = [one.cell for one in cells if not _is_bold(one)]
    rows, columns = {cell.row for cell in plain}, {cell.column for cell in plain}
    is_one_column = len({one.cell.column for one in cells}) == 1
    return [one for one in bold if (one.cell.row in rows or is_one_column) and one.cell.column in columns]


def _in_competition(cells: list[Mention], bold: list[Mention], notes: str) -> list[Mention]:
    """A row that is never bold, though it beats the bold in most columns, is there for reference."""
    bold_rows = {one.cell.row for one in bold}
    marked = {(one.cell.column, one.cell.group): one for one in bold}
    beats = Counter[int]()
    for one in cells:
        if (other := marked.get((one.cell.column, one.cell.group))) and one.cell.row not in bold_rows:
            beats[one.cell.row] += (_direction(one.cell, notes) or HIGHER) * (one.value - other.value) > 0
    widest = len({column for column, _group in marked})
    return [
        one
        for one in cells
        if one.cell.row in bold_rows
        or not (OUT_OF_COMPETITION.search(" ".join(one.cell.row_labels)) or beats[one.cell.row] >= max(2, widest / 2))
    ]


def _beaten(
    bold: list[Mention], cells: list[Mention], comparison: Comparison, notes: str
) -> dict[Mention, Mention | None]:
    """Each bold number that has rivals, and the best of them if that is better."""
    lines = defaultdict[Hashable, list[Mention]](list)
    for one in cells:
        lines[comparison(one.cell)].append(one)
    outcome: dict[Mention, Mention | None] = {}
    for mention in bold:
        rivals = [one for one in lines[comparison(mention.cell)] if not _is_bold(one) and _are_alike(one, mention)]
        if not rivals:
            continue
        higher, lower = max(rivals, key=lambda one: one.value), min(rivals, key=lambda one: one.value)
        direction = _direction(mention.cell, notes) or _direction_of_the_nearer_end(mention, higher, lower)
        best = higher if direction == HIGHER else lower
        margin = float(max(best.number.margin, mention.number.margin))
        outcome[mention] = best if direction * (best.value - mention.value) > margin else None
    return outcome


def _are_alike(first: Mention, second: Mention) -> bool:
    is_across = first.cell.column != second.cell.column
    if is_across and first.number.precision != second.number.precision:
        return False
    return (first.number.unit, first.number.scale) == (second.number.unit, second.number.scale)


def _direction(cell: Cell, notes: str) -> int:
    """By an arrow or a name, in the nearest text that has one. 0 if none says."""
    for text in (" ".join(cell.column_labels), " ".join(cell.row_labels), notes):
        arrows = [direction for direction, arrow in ARROWS.items() if arrow.search(text)]
        words = label_words(text)
        if not arrows and words & label_words("delta drop reduction gap gain improvement saving") and text is not notes:
            return 0
        if found := arrows or [direction for direction, names in ((HIGHER, GOOD), (LOWER, BAD)) if words & names]:
            return found[0] if len(found) == 1 else 0
    return 0


def _direction_of_the_nearer_end(mention: Mention, highest: Mention, lowest: Mention) -> int:
    if highest is lowest or not lowest.value < mention.value < highest.value:
        return HIGHER if mention.value >= highest.value else LOWER
    return HIGHER if highest.value - mention.value < mention.value - lowest.value else LOWER
