"""What the places of a list's lines say about where its entries begin."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median_low

from retrieval.formats.layout import PrintedLine

LEAST_INDENT, MOST_INDENT = 0.3, 5  # times the size of the type
DOUBLE_SPACED = 3.2  # likewise, from baseline to baseline
SAMPLE = 25  # lines, which show how a list is set


def drop(above: PrintedLine, below: PrintedLine) -> float:
    """From baseline to baseline, in sizes of the type. It is infinite if they are not in one column."""
    is_beneath = above.page == below.page and above.baseline - below.baseline > -1.2 * max(
        above.size, below.size
    )  # as after a root's sign
    overlaps = (
        below.left < above.right + MOST_INDENT * below.size and above.left < below.right + MOST_INDENT * below.size
    )
    return (above.baseline - below.baseline) / max(above.size, below.size) if is_beneath and overlaps else float("inf")


def leading(lines: Sequence[PrintedLine]) -> float:
    """The drop from one line of an entry to the next."""
    drops = sorted(each for pair in pairwise(lines[:SAMPLE]) if 0.8 < (each := drop(*pair)) < DOUBLE_SPACED)
    return median_low(drops[: len(drops) // 2 + 1] or [1.2])


def shift(above: PrintedLine, below: PrintedLine) -> int | None:
    """1 if the lower line stands further in, -1 if further out, and None if they are too far apart to say."""
    distance = (below.left - above.left) / below.size
    if drop(above, below) > 2 * DOUBLE_SPACED or abs(distance) > MOST_INDENT:
        return None
    if abs(distance) < LEAST_INDENT:
        return 0
    return 1 if distance > 0 else -1


def first_lines(lines: Sequence[PrintedLine]) -> list[bool | None]:
    """Whether each line is indented as the list's first is, or None where indentation does not tell."""
    shifts = [None, *(shift(*pair) for pair in pairwise(lines))]
    changes = [each for each in shifts[:SAMPLE] if each]
    if len(changes) < max(1, min(len(lines), SAMPLE) // 6) or not any(shifts[1:8]):
        return [None] * len(lines)
    # The first change is from an entry's first line to its second: inward for a hanging indent, else outward.
    into_entry = changes[0]
    firsts: list[bool | None] = []
    for each in shifts:
        if each == 0:
            firsts.append(firsts[-1])
        else:
            firsts.append(None if each is None else each != into_entry)
    # At the top of a column, only the next change tells.
    for at in reversed(range(len(lines) - 1)):
        if firsts[at] is None and shifts[at + 1] is not None:
            firsts[at] = firsts[at + 1] if shifts[at + 1] == 0 else shifts[at + 1] == into_entry
    return firsts
