"""Typst's tables, whose cells come as one run that wraps at the last column."""

import re
from collections.abc import Callable, Iterator, Sequence

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.grid import MAX_COLUMNS
from ledger.manuscripts.table_builder import TableBuilder
from ledger.manuscripts.typst.syntax import Node

RULE = re.compile(r"[hv]linex?|(?:top|c?mid|bot|bottom)rule")
Expression = Sequence[Node]


class TableWriter:
    def __init__(
        self,
        draft: ManuscriptBuilder,
        evaluate: Callable[[Expression], None],
        resolve: Callable[[Expression], Expression],
        search: Callable[[Expression], None],
    ) -> None:
        self.draft, self.evaluate, self.resolve = draft, evaluate, resolve
        self.search = search  # keeps what an expression cites, and none of its text

    def write(self, call: Node) -> None:
        self.draft.end_paragraph()
        width = min(self._count(call.named("columns")), MAX_COLUMNS)
        table = TableBuilder(self.draft, call.place)
        covered = [0] * width  # in each column, the rows that are taken from this one down
        for value, is_header in self._cells(call, is_header=False, depth=0):
            first = (self.resolve(value) or value)[0]
            name = first.text.rpartition(".")[2] if first.kind in ("call", "name") else ""
            if RULE.fullmatch(name):
                if not name.startswith("v"):
                    table.row.rule_above = "partial" if first.named("start") or first.named("end") else "full"
                continue
            if name in ("cell", "cellx"):
                table.cell.column_span = self._count(first.named("colspan"))
                table.cell.row_span = self._count(first.named("rowspan"))
            column = covered.index(0)
            for spanned in range(column, min(width, column + table.cell.column_span)):
                covered[spanned] = table.cell.row_span
            table.row.is_header = is_header
            table.row.place = table.row.place or value[0].place
            self.evaluate(value)
            table.end_cell(first.place)
            if all(covered):
                table.end_row()
                fewest = min(covered)
                covered = [rows - fewest for rows in covered]
        table.finish()

    def _cells(self, holder: Node, *, is_header: bool, depth: int) -> Iterator[tuple[Expression, bool]]:
        for value in holder.positional:
            self.draft.budget.count_parts(holder.place.file)
            first = value[0]
            if first.kind == "call" and first.text in ("table.header", "table.footer"):
                yield from self._cells(first, is_header=first.text == "table.header", depth=depth)
            elif (first.kind, first.text) != ("other", ".."):
                yield value, is_header
            elif (spread := self.resolve(value[1:])) and spread[0].kind == "array" and depth < 3:
                yield from self._cells(spread[0], is_header=is_header, depth=depth + 1)
            else:
                self.draft.note_code_not_run(first.place)
                self.search(value[1:])

    def _count(self, expression: Expression) -> int:
        """Of `3`, `(auto, 1fr)` or `(1fr,) * 3`. Sums of these are added up."""
        total, product = 0, 1
        for node in self.resolve(expression):
            if node.kind == "array":
                product *= len(node.arguments)
            elif node.kind == "number" and node.text.isdecimal() and len(node.text) < 5:
                product *= int(node.text)
            elif node.text == "+":
                total, product = total + product, 1
        return max(1, total + product)
