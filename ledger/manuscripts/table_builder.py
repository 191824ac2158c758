"""Gathers a table's cells from whatever a reader writes between them."""

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.paragraphs import Block, CellDraft, Paragraph, Place, RowDraft, TableDraft

MOST_WORDS_IN_A_LONE_CELL = 8


class TableBuilder:
    """From its creation until `finish`, all that is written to the draft goes into the current cell."""

    def __init__(self, draft: ManuscriptBuilder, place: Place, *, has_covered_cells: bool = False) -> None:
        self.draft = draft
        self.table = TableDraft(place, draft.section, has_covered_cells=has_covered_cells)
        self.row = RowDraft()
        self.cell = CellDraft()
        self._lifted: list[Block] = []  # captions and whole tables that were found inside cells
        draft.interrupt()

    def end_cell(self, place: Place) -> None:
        self.draft.budget.count_parts(place.file)
        for block in self.draft.resume():
            self._take(block)
        if self.row.place is None:
            self.row.place = self.cell.content.place if self.cell.content.content else place
        self.row.cells.append(self.cell)
        self.cell = CellDraft()
        self.draft.interrupt()

    def _take(self, block: Block) -> None:
        if isinstance(block, Paragraph):
            if block.kind in ("caption", "footnote"):
                self._lifted.append(block)
            else:
                self.cell.content.extend(block)
        elif len(block.rows) > 1 and any(len(row.cells) > 1 for row in block.rows):
            self._lifted.append(block)
        else:  # a table of one row or column only breaks a cell's lines
            for row in block.rows:
                for cell in row.cells:
                    self.cell.content.extend(cell.content)

    def end_row(self) -> None:
        """A row with nothing in it only makes space, and hands its rule on to the next."""
        if any(cell.content.content or cell.continues_above for cell in self.row.cells):
            self.table.rows.append(self.row)
            self.row = RowDraft()
        else:
            self.row = RowDraft(rule_above=self.row.rule_above)

    def lift_rows(self, start: int) -> None:
        """Keeps the text of the rows from `start` on as notes."""
        for row in self.table.rows[start:]:
            note = Paragraph(kind="footnote", section=self.table.section)
            for cell in row.cells:
                note.extend(cell.content)
            self._lifted.append(note)
            self.table.notes.append(note)

    def finish(self) -> TableDraft:
        """Puts the table among the draft's blocks, after anything that was written outside its cells."""
        self.end_row()
        outside = self.draft.resume()
        self.draft.end_paragraph()
        self.draft.blocks += [*self._lifted, *outside]
        cells = [cell.content for row in self.table.rows[:2] for cell in row.cells]
        if len(cells) == 1 and len(cells[0].text.split()) > MOST_WORDS_IN_A_LONE_CELL:  # it is only a box around prose
            cells[0].section = self.table.section
            self.draft.blocks.append(cells[0])
        elif self.table.rows:
            self.draft.blocks.append(self.table)
        return self.table
