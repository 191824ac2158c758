"""Rows as a CSV file that is safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

STARTS_A_FORMULA = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
SIGNED_NUMBER = re.compile(r"[-+](?:[0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?%?")


def csv_chunks(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> Iterator[str]:
    yield "\N{BYTE ORDER MARK}"  # without it, Excel does not read UTF-8
    remaining = iter(rows)
    batch: list[Sequence[object]] = [headings]
    while batch:
        text = io.StringIO()
        csv.writer(text).writerows(map(_never_a_formula, row) for row in batch)
        yield text.getvalue()
        batch = list(islice(remaining, 1000))


def _never_a_formula(cell: object) -> object:
    """A spreadsheet takes a leading apostrophe to mean text. A number such as -0.52 is harmless, and stays a number."""
    if isinstance(cell, str) and cell.lstrip().startswith(STARTS_A_FORMULA) and not SIGNED_NUMBER.fullmatch(cell):
        return f"'{cell}"
    return cell
