"""Rows and columns as people save them: CSV, TSV and Excel's workbooks."""

import csv
import io
import re
import warnings
import zipfile
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, zip_longest
from math import nan

from ledger.results.cells import MISSING, stored_numbers
from ledger.results.frames import LONGEST_LABEL, PATH, Frame
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.decoding import read_text

Line = tuple[int, Sequence[str]]  # its number, and its cells
DELIMITERS = "\t;,|"
DECIMAL_COMMA = re.compile(r"[-−+]?(?:0,\d+|[\d.]+,(?:\d\d?|\d{4,}))(?:[eE][-+]?\d+)? ?%?")
FORCED_TEXT = re.compile(r'(?<![^,;\t\n])=(?=")')  # Stata writes ="0.45", to keep Excel from changing it
MOST_HEADER_ROWS = 3
MOST_UNPACKED_BYTES = 100_000_000
MOST_SHEET_CELLS = 2_000_000


def read_delimited(name: str, data: bytes) -> list[Frame]:
    text = FORCED_TEXT.sub("", read_text(name, data))
    reader = csv.reader(io.StringIO(text), delimiter=_delimiter(text), skipinitialspace=True)
    try:
        return grid_frames(name, ((reader.line_num, cells) for cells in reader))
    except csv.Error as error:
        raise Refusal("broken_csv", _("Line {line} is not valid CSV.", line=reader.line_num)) from error


def _delimiter(text: str) -> str:
    """The one that gives most lines the same number of cells."""
    lines = [line for line in text[:50_000].split("\n")[:50] if line and line[0] != "#"]

    def regular_lines(delimiter: str) -> int:
        widths = Counter(len(cells) for cells in csv.reader(lines, delimiter=delimiter) if len(cells) > 1)
        return max(widths.values(), default=0)

    return max(DELIMITERS, key=regular_lines)


def read_workbook(name: str, data: bytes) -> list[Frame]:
    import openpyxl  # slow to import

    try:
        if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(data)).infolist()) > MOST_UNPACKED_BYTES:
            raise _workbook_too_large()
        with warnings.catch_warnings(action="ignore"):  # about styles, which are not read
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            sheets = {}
            for sheet in book.worksheets:
                sheet.reset_dimensions()  # some programs write them wrongly
                sheets[sheet.title] = list(_sheet_lines(sheet.iter_rows(values_only=True)))
    except Refusal:
        raise
    except Exception as error:  # openpyxl lets through whatever its zip and XML readers raise
        raise Refusal("broken_workbook", _("It is not an Excel workbook that can be opened.")) from error
    return [frame for title, lines in sheets.items() for frame in grid_frames(name, lines, title)]


def _sheet_lines(rows: Iterable[Sequence[object]]) -> Iterator[Line]:
    cells = 0
    for number, row in enumerate(rows, 1):
        cells += len(row) + 1
        if cells > MOST_SHEET_CELLS:
            raise _workbook_too_large()
        yield number, ["" if cell is None else str(cell) for cell in row]


def _workbook_too_large() -> Refusal:
    return TooLarge("workbook_too_large", _("The workbook is too large to hold results."))


def grid_frames(name: str, lines: Iterable[Line], sheet: str = "") -> list[Frame]:
    frames = (_frame(name, block, sheet) for block in _blocks(lines))
    return [frame for frame in frames if frame.size]


def _blocks(lines: Iterable[Line]) -> Iterator[list[Line]]:
    """A new table begins where a row of words follows an empty one."""
    block: list[Line] = []
    after_gap = False
    for number, cells in lines:
        if not any(cells) or (cells[0].startswith(("# ", "sep=")) and not any(cells[1:])):
            after_gap = True
            continue
        if after_gap and _is_words(cells) and not all(_is_words(above) for _line, above in block[-MOST_HEADER_ROWS:]):
            yield block
            block = []
        block.append((number, cells))
        after_gap = False
    if block:
        yield block


def _is_words(cells: Sequence[str]) -> bool:
    return not any(stored_numbers(cell, decimal_comma=True) for cell in cells)


def _frame(name: str, block: list[Line], sheet: str) -> Frame:
    titles, header, body = _split(block)
    decimal_comma = any(DECIMAL_COMMA.fullmatch(cell) for _line, cells in body[:200] for cell in cells)
    labels: dict[str, Sequence[str]] = {}
    values: dict[str, Sequence[float]] = {}
    if path := " ".join(filter(None, [sheet, *titles]))[:LONGEST_LABEL]:
        labels[PATH] = [path] * len(body)
    for position, cells in enumerate(zip_longest(*(cells for _line, cells in body), fillvalue="")):
        column = header[position] if position < len(header) else ""
        if not column or column in labels or column in values:
            column = f"{column} #{position + 1}".strip()
        if numbers := _number_columns(cells, decimal_comma):
            values |= {column + suffix: series for suffix, series in numbers.items()}
        elif any(cells):
            labels[column] = _label_column(cells, fill_down=not values)
    return Frame(name, [f"{sheet} row {line}" if sheet else line for line, _cells in body], labels, values)


def _split(block: list[Line]) -> tuple[list[str], list[str], list[Line]]:
    """The titles above a table, its columns' names, and its rows."""
    width = max(sum(map(bool, cells)) for _line, cells in block[:50])
    titles: list[str] = []
    for _number, cells in block[:20]:
        is_comment = cells[0].startswith("#") and len(cells) < width
        if not is_comment and not (width > 1 and cells[0] and not any(cells[1:])):
            break
        titles.append(cells[0])
    rows = block[len(titles) :]
    if not rows or _is_no_header(rows[0][1]):
        return titles, [], rows
    depth = 1
    while depth < min(MOST_HEADER_ROWS, len(rows)) and _continues_header(rows[depth][1]):
        depth += 1
    *groups, names = (cells for _line, cells in rows[:depth])
    # A heading that spans columns is saved in the first of them.
    spread = [_filled(cells) for cells in groups]
    header = [" ".join(filter(None, parts)).strip("# ") for parts in zip_longest(*spread, names, fillvalue="")]
    return titles, header, rows[depth:]


def _is_no_header(cells: Sequence[str]) -> bool:
    """Numbers alone, or a name and its value."""
    return all(stored_numbers(cell, decimal_comma=True) for cell in (cells[1:] if len(cells) == 2 else cells))


def _continues_header(cells: Sequence[str]) -> bool:
    """A row of results that are all missing does not."""
    return _is_words(cells) and not any(cell and cell.lower() in MISSING for cell in cells)


def _number_columns(cells: Sequence[str], decimal_comma: bool) -> dict[str, Sequence[float]]:
    """Nothing for a column that is mostly words."""
    if not any("_" in cell for cell in cells[:20]):  # Python reads 1_2 as twelve
        try:
            return {"": array("d", map(float, cells))}
        except ValueError:
            pass
    sample = list(islice((cell for cell in cells if cell.strip().lower() not in MISSING), 100))
    if 2 * sum(bool(stored_numbers(cell, decimal_comma=decimal_comma)) for cell in sample) <= len(sample):
        return {}
    columns: dict[str, array[float]] = {}
    for row, cell in enumerate(cells):
        for suffix, value in stored_numbers(cell, decimal_comma=decimal_comma).items():
            if suffix not in columns:
                columns[suffix] = array("d", [nan]) * len(cells)
            columns[suffix][row] = value
    return dict(columns)


def _label_column(cells: Sequence[str], fill_down: bool) -> list[str]:
    """A row's name that spans rows is saved in the first of them."""
    distinct = {cell: cell.strip() if len(cell) <= LONGEST_LABEL else "" for cell in set(cells)}
    labels = map(distinct.__getitem__, cells)
    return _filled(labels) if fill_down else list(labels)


def _filled(cells: Iterable[str]) -> list[str]:
    """Each empty cell takes the text of the one before it."""
    filled: list[str] = []
    for cell in cells:
        filled.append(filled[-1] if filled and not cell else cell)
    return filled
