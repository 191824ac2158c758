"""Gives each cell of a grid the labels of its row and column, and the works that are cited for it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, islice

from ledger.manuscripts.grid import DECIMAL, PlacedCell, TableGrid
from ledger.manuscripts.parts import Cell
from ledger.manuscripts.passages import MOST_REACHING, PassageDraft
from ledger.text.figures import Number, all_numbers_in, numbers_in

MOST_LABEL_COLUMNS = 4
NOTE_MARK = re.compile(r"[†‡§¶*∗⋆]|\^[a-z]\b")
SIZE = re.compile(r"[\d.]+ ?[kKMB]")
DATES = re.compile(r"(?i:year|date|period|since|released?|published|version)|年")


def labelled_rows(
    grid: TableGrid, caption_keys: Sequence[str], notes: Sequence[PassageDraft]
) -> Iterator[tuple[Cell, ...]]:
    labels = _Labels(grid)
    everywhere, marked = list(caption_keys), {}
    for note in notes:
        if note.keys and (mark := NOTE_MARK.search(note.text)):
            marked[mark[0]] = note.keys
        else:
            everywhere += note.keys
    for row in grid.rows:
        yield tuple(labels.cell(placed, everywhere, marked) for placed in row)


class _Labels:
    def __init__(self, grid: TableGrid) -> None:
        self.grid = grid
        self.groups = self._number_groups()
        self.headings = self._find_headings()
        self.body = [row for row in range(grid.header_rows, len(grid.rows)) if not grid.is_heading(row)]
        self.worded = [column for column in range(grid.width) if self._is_worded(column)]
        self.stub_width = self._measure_stub()
        self.label_columns = sorted({*range(self.stub_width), *self.worded})[:MOST_LABEL_COLUMNS]
        if len(self.body) > 1 and 0 not in self.label_columns:  # a learning rate names its row, and is a number too
            self.label_columns.insert(0, 0)
        self.names = self._name_rows()
        self.column_heads = [self._heads(column) for column in range(grid.width)]
        self.row_keys = [self._cited_in_row(row) for row in range(len(grid.rows))]

    def _number_groups(self) -> list[int]:
        """The header is in group 0, with the first block of rows."""
        grid, groups, group = self.grid, [], 0
        for row, draft in enumerate(grid.drafts):
            is_ruled = bool(draft.rule_above) and not grid.is_ruled_throughout
            if row > grid.header_rows and (is_ruled or grid.is_heading(row)) and not grid.is_heading(row - 1):
                group += 1
            groups.append(group)
        return groups

    def _find_headings(self) -> dict[int, PlacedCell]:
        """A heading holds until the next. One that is alone holds until a rule, since "Ours" often follows that."""
        grid = self.grid
        starts = {row for row in range(grid.header_rows, len(grid.rows)) if grid.is_heading(row)}
        headings: dict[int, PlacedCell] = {}
        heading = None
        for row in range(grid.header_rows, len(grid.rows)):
            if row in starts:
                heading = next(cell for cell in grid.rows[row] if not cell.is_empty)
            elif heading and (len(starts) > 1 or self.groups[row] == self.groups[heading.row]):
                headings[row] = heading
        return headings

    def _column(self, column: int) -> list[PlacedCell]:
        return [cell for row in self.body if (cell := self.grid.at.get((row, column))) and cell.column == column]

    def _is_worded(self, column: int) -> bool:
        cells = self._column(column)
        return sum(cell.is_words for cell in cells) > sum(cell.is_value for cell in cells)

    def _measure_stub(self) -> int:
        """How many columns at the left do nothing but name the rows."""
        if self.grid.width == 1:
            return 0
        if len(self.worded) == self.grid.width:
            return 1
        width = 0
        while width < min(MOST_LABEL_COLUMNS, self.grid.width - 1) and (
            width in self.worded or self._is_setting(width)
        ):
            width += 1
        return width

    def _is_setting(self, column: int) -> bool:
        """Whether a column of numbers names rows, as one of sizes or of counts may."""
        cells = [cell for cell in self._column(column) if not cell.is_empty]
        if any(cell.row_span > 1 for cell in cells):
            return True
        are_sizes = all(SIZE.fullmatch(cell.text) for cell in cells)
        if column == 0:
            return len(self.body) > 1 and (are_sizes or not any(DECIMAL.search(cell.text) for cell in cells))
        repeats = 1 < len({cell.text for cell in cells}) <= len(cells) // 2
        return (are_sizes or repeats) and not self._are_rows_told_apart(column)

    def _are_rows_told_apart(self, width: int) -> bool:
        """By their group and this many columns at the left."""
        names = set()
        for row in self.body:
            cells = (self.grid.at.get((row, column)) for column in range(width))
            names.add((self.groups[row], *(cell.text if cell else "" for cell in cells)))
        return len(names) == len(self.body)

    def _name_rows(self) -> dict[tuple[int, int], PlacedCell]:
        """The cell that names each row in each label column. An empty one at the left repeats its neighbour."""
        names: dict[tuple[int, int], PlacedCell] = {}
        for _, block in groupby(self.body, key=self.groups.__getitem__):
            rows = list(block)
            for column in self.label_columns:
                cells = {row: cell for row in rows if (cell := self.grid.at.get((row, column))) and not cell.is_empty}
                repeats = column < max(1, self.stub_width - 1) and len(self.worded) < self.grid.width
                # A name may be typed beside the middle of its block, or only in the block above a partial rule.
                last = next(iter(cells.values())) if len(set(cells.values())) == 1 else names.get((rows[0] - 1, column))
                for row in rows:
                    if row in cells:
                        names[row, column] = last = cells[row]
                    elif last and repeats and (row == rows[0] or self._has_same_name(names, row, column - 1)):
                        names[row, column] = last
        return names

    @staticmethod
    def _has_same_name(names: dict[tuple[int, int], PlacedCell], row: int, column: int) -> bool:
        return names.get((row, column)) is names.get((row - 1, column))

    def _heads(self, column: int) -> list[PlacedCell]:
        heads = []
        for row in range(self.grid.header_rows):
            cell = self.grid.at.get((row, column))
            # Markdown cannot span, so a heading over several columns is followed by empty cells.
            if row < self.grid.header_rows - 1 and all(each.column_span == 1 for each in self.grid.rows[row]):
                while cell and cell.is_empty and cell.column > self.stub_width:
                    cell = self.grid.at.get((row, cell.column - 1))
            if cell and not cell.is_empty and cell not in heads:
                heads.append(cell)
        return heads

    def _cited_in_row(self, row: int) -> list[str]:
        """A citation beside a number is for that number. Any other in the row is for all of it."""
        if row < self.grid.header_rows:
            return []
        cells = [self.grid.at.get((row, column)) for column in range(self.grid.width)]
        keys = (key for cell in cells if cell and not cell.is_value for key in cell.keys)
        return list(islice(keys, MOST_REACHING))

    def cell(self, placed: PlacedCell, everywhere: Sequence[str], marked: dict[str, list[str]]) -> Cell:
        row, passage = placed.row, placed.passage
        names = [self.headings.get(row), *(self.names.get((row, c)) for c in self.label_columns if c < placed.column)]
        row_labels = [cell for cell in dict.fromkeys(names) if cell]
        is_heading = row >= self.grid.header_rows and self.grid.is_heading(row)
        column_labels = [] if is_heading else self._column_labels(placed)
        keys = self.row_keys[row].copy()
        for cell in (placed, *row_labels, *column_labels):
            keys += cell.keys[:MOST_REACHING]
            keys += [key for mark, cited in marked.items() if mark in cell.label for key in cited[:MOST_REACHING]]
        is_header = row < self.grid.header_rows or is_heading or placed.column < self.stub_width
        return Cell(
            text=placed.text,
            file=passage.place.file,
            line=passage.place.line,
            row=row,
            column=placed.column,
            row_span=placed.row_span,
            column_span=placed.column_span,
            is_header=is_header,
            row_labels=tuple(cell.label for cell in row_labels if cell.text),
            column_labels=tuple(cell.label for cell in column_labels if cell.text),
            group=self.groups[row],
            emphasis=passage.paragraph.emphasis if placed.text else (),
            keys=tuple(dict.fromkeys([*placed.keys, *keys[:MOST_REACHING], *everywhere[:MOST_REACHING]])),
            numbers=_numbers(passage, is_header, row_labels + column_labels),
            citations=tuple(passage.citations),
        )

    def _column_labels(self, placed: PlacedCell) -> list[PlacedCell]:
        heads = (self.column_heads[column] for column in range(placed.column, placed.column + placed.column_span))
        above = (cell for column in heads for cell in column if cell.row < placed.row)
        return sorted(dict.fromkeys(above), key=lambda cell: cell.row)


def _numbers(passage: PassageDraft, is_header: bool, labels: Sequence[PlacedCell]) -> tuple[Number, ...]:
    """1982 is a count in a table's body, unless its labels say that it is a year."""
    is_count = not is_header and passage.text.isdecimal() and not any(DATES.search(cell.label) for cell in labels)
    return tuple(passage.numbers(all_numbers_in if is_count else numbers_in))
