"""Lays a table's cells out on a grid, and finds which of them head its columns."""

import re
from collections.abc import Sequence

from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.paragraphs import CellDraft, RowDraft, TableDraft
from ledger.manuscripts.passages import PassageDraft

MAX_COLUMNS = 200  # a wider span is cut to this
LONGEST_LABEL = 300  # it is repeated in every cell that it labels
MOST_HEADER_ROWS = 4
VALUE = re.compile(
    r"[\s(\[<>≤≥≈∼~+−–\-$€£¥±↑↓*†‡]*+(?:[^\W\d][\w/²]{0,9} ?[=<>≤≥] ?[−-]?)?\.?\d[\d,.\u2009\u202f]*+"
    r"(?![-‐]?[^\W\d⁰¹²³⁴-⁹]{4}|-[^\W\d]|D\b|% [a-z]{4}| [^\W\d]{4})"
)
NO_VALUE = re.compile(r"[\W_]*|(?i:n\.?/?[ads]\.?|nan|oom|ref\.?)")
DECIMAL = re.compile(r"\d[.·]\d|\d ?[%±]")


class PlacedCell:
    def __init__(self, passage: PassageDraft, row: int, column: int, column_span: int) -> None:
        self.passage, self.text = passage, passage.text
        self.row, self.column = row, column
        self.row_span, self.column_span = 1, column_span
        self.label = passage.text[:LONGEST_LABEL]
        self.keys = passage.keys
        self.is_empty = not (self.text or self.keys)
        self.is_value = bool(VALUE.match(self.text))
        # A name, a phrase or a citation, and neither a number nor a dash that stands for one.
        self.is_words = not (self.is_value or NO_VALUE.fullmatch(self.text)) if self.text else bool(self.keys)


class TableGrid:
    def __init__(self, table: TableDraft, passages: dict[CellDraft, PassageDraft], budget: ReadingBudget) -> None:
        self.drafts: Sequence[RowDraft] = table.rows
        self.rows: list[list[PlacedCell]] = []  # each cell once, in the row where it begins
        self.at: dict[tuple[int, int], PlacedCell] = {}  # by each row and column that it covers
        self._wanted_rows: dict[PlacedCell, int] = {}  # how many rows each cell asks for
        self.width = 1
        for row in table.rows:
            area = len(self.rows) * self.width
            self._place(row, passages, table.has_covered_cells)
            # Spans and short rows make a grid that is far larger than its cells.
            budget.count_parts(table.place.file, (len(self.rows) * self.width - area) // 4)
        # Rules between all the rows set nothing apart.
        self.is_ruled_throughout = len(self.rows) > 2 and all(row.rule_above for row in table.rows[1:])
        self.heading_rows = {row for row in range(len(self.rows)) if self._is_heading(row)}
        self.header_rows = self._count_header_rows()

    def _place(self, row: RowDraft, passages: dict[CellDraft, PassageDraft], has_covered_cells: bool) -> None:
        index, column = len(self.rows), 0
        self.rows.append([])
        if not has_covered_cells:
            for above in range(MAX_COLUMNS):
                if (cell := self.at.get((index - 1, above))) is None:
                    break
                if cell.row + self._wanted_rows.get(cell, 1) > index:
                    self._cover(cell, index)
        for draft in row.cells:
            while not has_covered_cells and (index, column) in self.at:
                column += 1
            span = max(1, min(draft.column_span, MAX_COLUMNS - column))
            cell = PlacedCell(passages[draft], index, column, span)
            above_cell = self.at.get((index - 1, column))
            is_covered = above_cell and above_cell.row + self._wanted_rows.get(above_cell, 1) > index
            if above_cell and above_cell.column == column and cell.is_empty and (draft.continues_above or is_covered):
                self._cover(above_cell, index)
            elif not (cell.is_empty and (index, column) in self.at):
                self._add(cell, draft.row_span)
            column += span
        self.width = max(self.width, column)

    def _add(self, cell: PlacedCell, row_span: int) -> None:
        last = cell.row
        while row_span < -1 and (above := self.at.get((cell.row - 1, cell.column))) and above.is_empty:
            if above.row_span > 1 or above.column_span != cell.column_span or above not in self.rows[above.row]:
                break
            self.rows[above.row].remove(above)
            cell.row, row_span = cell.row - 1, row_span + 1
        self._wanted_rows[cell] = row_span
        self.rows[cell.row].append(cell)
        if cell.row < last:
            self.rows[cell.row].sort(key=lambda each: each.column)
        for index in range(cell.row, last + 1):
            self._cover(cell, index)

    def _cover(self, cell: PlacedCell, row: int) -> None:
        cell.row_span = row - cell.row + 1
        for column in range(cell.column, cell.column + cell.column_span):
            self.at[row, column] = cell

    def is_heading(self, row: int) -> bool:
        return row in self.heading_rows

    def _is_heading(self, row: int) -> bool:
        """Whether the row has only one phrase, which names the rows below it."""
        filled = [cell for cell in self.rows[row] if not cell.is_empty]
        if len(filled) != 1 or self.width == 1 or filled[0].row_span > 1:
            return False
        if filled[0].column_span >= max(2, self.width - 1):
            return filled[0].column == 0 or row >= 1
        return filled[0].column == 0 and filled[0].is_words

    def _count_header_rows(self) -> int:
        count = 0
        while count < len(self.rows) - 1 and self.drafts[count].is_header:
            count += 1
        count = count or self._rows_above_first_rule()
        if count == 0 and len(self.rows) > 1 and self._opens_with_header():
            count = 1
        while 0 < count < min(MOST_HEADER_ROWS, len(self.rows) - 1) and self._header_goes_on(count):
            count += 1
        return count

    def _rows_above_first_rule(self) -> int:
        rows = range(1, min(MOST_HEADER_ROWS + 1, len(self.rows)))
        rule = next((row for row in rows if self.drafts[row].rule_above == "full"), 0)
        if rule == 0 or (self._holds_results(0) and (rule > 1 or self.is_ruled_throughout)):
            return 0
        return next((row for row in range(1, rule) if self._begins_body(row)), rule)

    def _begins_body(self, row: int) -> bool:
        if self.is_heading(row) and self.rows[row][0].is_words:
            return True
        is_under_group = any(cell.column_span > 1 for cell in self.rows[row - 1])
        return not is_under_group and self._holds_results(row)

    def _opens_with_header(self) -> bool:
        first = self.rows[0]
        is_mostly_words = sum(cell.is_words for cell in first[1:]) >= sum(cell.is_value for cell in first[1:])
        return is_mostly_words or first[0].is_empty or (self.width > 2 and not self._holds_results(0))

    def _holds_results(self, row: int) -> bool:
        """Whole numbers may as well be the years or sizes that head the columns."""
        cells = self.rows[row]
        is_named = bool(cells) and cells[0].column == 0 and not cells[0].is_empty
        return is_named and any(cell.is_value and DECIMAL.search(cell.text) for cell in cells[1:])

    def _header_goes_on(self, row: int) -> bool:
        above, cells = self.rows[row - 1], self.rows[row]
        if not cells or self.is_heading(row):
            return False
        if any(cell.row + cell.row_span > row for cell in above):
            return True
        is_unnamed = cells[0].is_empty and not any(cell.is_value for cell in cells)
        if self.drafts[row].rule_above == "full" and not self.is_ruled_throughout and not self.is_heading(row - 1):
            return is_unnamed
        is_under_group = any(cell.column_span > 1 and cell.column + cell.column_span > 2 for cell in above)
        if is_under_group:
            return cells[0].is_empty or not any(cell.is_value for cell in cells)
        return is_unnamed
