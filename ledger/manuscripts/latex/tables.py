"""The environments that lay out a table: their cells, spans and rules."""

import re
from collections.abc import Callable

from ledger.manuscripts.latex.commands import commands
from ledger.manuscripts.latex.typesetter import Handler, TexGroup, Typesetter, place_of
from ledger.manuscripts.paragraphs import TableDraft
from ledger.manuscripts.table_builder import TableBuilder
from retrieval.formats.tex.tokens import TexToken, caption_in_options, spelling

SIGNATURES = {  # the arguments that come before the columns' specification
    **dict.fromkeys(["tabular", "longtable", "supertabular", "xtabular", "mpxtabular", "tabu", "longtabu"], "o"),
    **dict.fromkeys(["tblr", "longtblr", "talltblr", "booktabs", "NiceTabular", "planotable"], "o"),
    **dict.fromkeys(["deluxetable", "deluxetable*", "longtable*"], "o"),
    **dict.fromkeys(["tabular*", "tabularx", "tabulary", "xltabular", "supertabular*", "NiceTabular*"], "mo"),
    "NiceTabularX": "mo",
}
FULL_RULES = {
    **dict.fromkeys(commands("hline thickhline colrule botrule tableline"), ""),
    **dict.fromkeys(commands("toprule midrule bottomrule hdashline"), "o"),
    **dict.fromkeys(commands("Xhline hhline"), "m"),
    r"\specialrule": "mmm",
}
PARTIAL_RULES = {r"\cline": "m", r"\Xcline": "mm", r"\cdashline": "mo", r"\addlinespace": "o"}
# A column, or what stands between two, once the braces inside arguments are gone.
COLUMN = re.compile(
    r"@\{(?P<between>[^{}]*+)\}|[<>!]\{[^{}]*+\}|\\[a-zA-Z]+|(?P<column>[a-zA-Z])(?>\[[^\]]*+\]|\{[^{}]*+\})*+"
)
REPEATED_COLUMNS = re.compile(r"\*\s*\{(\d{1,2})\}\s*\{((?>[^{}]|\{[^{}]*+\})*+)\}")


class OpenTable:
    def __init__(self, builder: TableBuilder, joiners: dict[int, str]) -> None:
        self.builder = builder
        self.joiners = joiners  # by column: the point or the ± that makes it and the next column one number
        self.column = 0
        self.head_rows: int | None = None  # of a long table, once its first head has ended
        self.covered_columns = 0  # empty cells still to come, which the last one spans


class Tables:
    def __init__(self, printer: Typesetter) -> None:
        self.printer, self.stream = printer, printer.stream
        self.open: list[OpenTable] = []
        self.handlers: dict[str, Handler] = {
            **dict.fromkeys(commands("\\ tabularnewline cr"), self._row_end),
            **dict.fromkeys([*FULL_RULES, *PARTIAL_RULES, r"\cmidrule"], self._rule),
            **dict.fromkeys(commands("endfirsthead endhead endfoot endlastfoot"), self._end_repeated_rows),
            **dict.fromkeys(commands("multirow multirowcell multirowthead"), self._multirow),
            r"\multicolumn": self._multicolumn,
            r"\SetCell": self._set_cell,
            r"\Block": self._block,
        }

    def begin(self, name: str, scope: TexGroup, token: TexToken, on_finish: Callable[[TableDraft], None]) -> None:
        self.stream.take(r"(?:to|spread)\b\s*")
        if name.endswith("tabu") and self.stream.peek().kind == "command":
            self.stream.argument()
        options = spelling(self.stream.optional() or []) if name.endswith("tblr") else ""
        self.printer.skip_arguments(SIGNATURES[name], token)
        joiners = _joiners(spelling(self.stream.argument())[:2000])
        if name.startswith(("Nice", "deluxe")):
            self.stream.optional()
        self.stream.push(self.printer.tokenize(caption_in_options(options), place_of(token)))
        table = OpenTable(TableBuilder(self.printer.draft, place_of(token), has_covered_cells=True), joiners)
        self.open.append(table)
        was_in_math, self.printer.in_math = self.printer.in_math, False

        def finish(end: TexToken) -> None:
            self._end_row(table, end)
            self.open.pop()
            on_finish(table.builder.finish())
            self.printer.in_math = was_in_math

        scope.on_close = finish
        scope.on_tab = lambda tab: self._tab(table, tab)
        scope.on_row_end = lambda end: self._end_row(table, end)

    def _tab(self, table: OpenTable, token: TexToken) -> None:
        builder = table.builder
        column = table.column + builder.cell.column_span - 1
        if table.covered_columns:
            table.covered_columns -= 1
        elif column in table.joiners and builder.cell.column_span == 1 and self._is_between_digits():
            self.printer.draft.paragraph.strip_end()
            self.stream.skip_spaces()
            self.printer.write(table.joiners[column], token)
            builder.cell.column_span += 1
        else:
            self.printer.in_math, table.column = False, column + 1
            builder.end_cell(place_of(token))

    def _is_between_digits(self) -> bool:
        return self.printer.draft.paragraph.text[-1:].isdigit() and not self.stream.peek().is_mark("&")

    def _end_row(self, table: OpenTable, token: TexToken) -> None:
        self.printer.in_math, table.covered_columns, table.column = False, 0, 0
        table.builder.end_cell(place_of(token))
        table.builder.end_row()

    def _row_end(self, token: TexToken) -> None:
        if self.stream.waiting and self.stream.waiting[-1].kind == "text":
            self.stream.take(r"\*")
        if self.stream.waiting and self.stream.waiting[-1].is_mark("["):
            self.stream.optional()
        if end_row := self.printer.scopes[-1].on_row_end:
            end_row(token)
        else:
            self.printer.write(" ", token)

    def _rule(self, token: TexToken) -> None:
        if token.text == r"\cmidrule":
            self.stream.optional()
            self.stream.take(r"\([^()]*\)")
            if self.stream.take(r"\([^()]*$"):  # as in (l{2pt}r{2pt})
                while self.stream.peek().is_mark("{") and self.stream.argument() and not self.stream.take(r"[lr]?\)"):
                    self.stream.take("[lr]")
            self.stream.argument()
        else:
            self.printer.skip_arguments(FULL_RULES.get(token.text) or PARTIAL_RULES.get(token.text, ""), token)
        if self.open:
            row = self.open[-1].builder.row
            row.rule_above = "full" if token.text in FULL_RULES else row.rule_above or "partial"

    def _end_repeated_rows(self, token: TexToken) -> None:
        """A long table repeats its head and foot on each page. The first head is kept, and the last foot's text."""
        if not self.open:
            return
        table = self.open[-1]
        self._end_row(table, token)
        rows = table.builder.table.rows
        if table.head_rows is None and token.text.endswith("head"):
            table.head_rows = len(rows)
            for row in rows:
                row.is_header = True
        else:
            if token.text == r"\endlastfoot":
                table.builder.lift_rows(table.head_rows or 0)
            del rows[table.head_rows or 0 :]

    def _count(self) -> int:
        found = re.match(r"-?\d{1,3}", self.printer.expanded(self.stream.argument()))
        return int(found[0]) if found else 1

    def _push_content(self, token: TexToken) -> None:
        r"""In braces, so that a `\\` in it breaks a line and ends no row."""
        opening, closing = (token._replace(kind="mark", text=brace) for brace in "{}")
        self.stream.push([opening, *self.stream.argument(), closing])

    def _multicolumn(self, token: TexToken) -> None:
        count = self._count()
        self.stream.argument()
        if self.open:
            self.open[-1].builder.cell.column_span = max(1, count)
        self._push_content(token)

    def _multirow(self, token: TexToken) -> None:
        self.stream.optional()
        count = self._count()
        self.printer.skip_arguments("omo" if token.text == r"\multirow" else "oo", token)
        if self.open:
            self.open[-1].builder.cell.row_span = count
        self._push_content(token)

    def _set_cell(self, token: TexToken) -> None:
        spans = dict(re.findall(r"([rc])\s*=\s*(\d{1,3})", spelling(self.stream.optional() or [])))
        self.stream.argument()
        self._span(int(spans.get("r", 1)), int(spans.get("c", 1)))

    def _block(self, token: TexToken) -> None:
        self.stream.optional()
        spans = re.fullmatch(r"(\d{1,3})-(\d{1,3})", spelling(self.stream.argument()))
        if spans:
            self._span(int(spans[1]), int(spans[2]))
        self.stream.take("<[^>]*>")
        self._push_content(token)

    def _span(self, rows: int, columns: int) -> None:
        r"""Unlike `\multicolumn`, these leave the cells that they cover to be typed."""
        if self.open and columns > 0:
            table = self.open[-1]
            table.builder.cell.row_span, table.builder.cell.column_span = rows, columns
            table.covered_columns = columns - 1


def _joiners(specification: str) -> dict[int, str]:
    r"""Where `r@{.}l` or `r@{$\pm$}l` sets one number in two columns."""
    if "@" not in specification:
        return {}
    specification = REPEATED_COLUMNS.sub(lambda found: found[2] * int(found[1]), specification)
    joiners, column = {}, -1
    for found in COLUMN.finditer(specification):
        if found["column"]:
            column += 1
        elif found["between"] == ".":
            joiners[column] = "."
        elif r"\pm" in (found["between"] or ""):
            joiners[column] = " ± "
    return joiners
