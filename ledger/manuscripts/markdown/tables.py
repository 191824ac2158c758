"""The ways to type a table in Markdown: with pipes, as a grid, over dashes, or in HTML."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from ledger.manuscripts.builder import Place
from ledger.manuscripts.markdown.blocks import DASHED_COLUMNS, DELIMITER_ROW
from ledger.manuscripts.markdown.inline import InlineReader
from ledger.manuscripts.paragraphs import Paragraph, TableDraft
from ledger.manuscripts.table_builder import TableBuilder

# A pipe parts cells unless it is escaped, or stands in code or in a formula.
PIPE = re.compile(r"\\.|`[^`]{1,200}+`|\$(?![\s\d])(?>[^$|]|(?<! )\|(?! )){1,200}+(?<!\s)\$|(?P<pipe>\|)")
TABLE_TAG = re.compile(
    r"<(?P<end>/?)(?P<name>table|thead|tbody|tfoot|tr|td|th|caption)\b(?P<attributes>[^<>]*+)>", re.I
)


class TypedRow(NamedTuple):
    offset: int  # in lines, from the table's first
    cells: list[tuple[str, int]]  # each with the number of columns that it spans
    is_header: bool = False


def write_rows(inline: InlineReader, rows: Iterator[TypedRow], place: Place) -> TableDraft:
    inline.draft.end_paragraph()
    table = TableBuilder(inline.draft, place)
    for row in rows:
        table.row.place = at = Place(place.file, place.line + row.offset)
        table.row.is_header = row.is_header
        if all(re.fullmatch(r":?-{3,}:?", text.strip()) for text, _ in row.cells):  # a rule, typed as a row
            table.row.rule_above = "full"
            continue
        for text, table.cell.column_span in row.cells:
            inline.read(text.strip(), at)
            table.end_cell(at)
        table.end_row()
    return table.finish()


def pipe_rows(text: str) -> Iterator[TypedRow]:
    lines = [line.strip() for line in text.split("\n")]
    has_head = len(lines) > 1 and bool(DELIMITER_ROW.fullmatch(lines[1]))
    width = len(re.findall("-+", lines[1])) if has_head else 0
    for offset, line in enumerate(lines):
        if has_head and offset == 1:
            continue
        pipes = [found.start() for found in PIPE.finditer(line) if found["pipe"]]
        cells = [line[start + 1 : end] for start, end in pairwise([-1, *pipes, len(line)])]
        # Where the table has no outer pipes, one at the start of a full row follows an empty cell.
        if not cells[0] and (len(cells) != width or lines[1].startswith("|")):
            del cells[0]
        if cells and not cells[-1]:
            del cells[-1]
        yield TypedRow(offset, [(cell, 1) for cell in cells], has_head and offset == 0)


def grid_rows(text: str) -> Iterator[TypedRow]:
    lines = [line.strip() for line in text.split("\n")]
    rules = [index for index, line in enumerate(lines) if re.search(r"\+[-=:]{2}", line)]
    head_end = next((index for index in rules[1:-1] if "=" in lines[index]), 0)
    corners = sorted({at for index in rules for at, character in enumerate(lines[index]) if character == "+"})
    for above, below in pairwise([*rules, len(lines)]):
        content = lines[above + 1 : below]
        if not content:
            continue
        edges = [at for at in corners if all(line[at : at + 1] == "|" for line in content)]
        if len(edges) > 1 and edges[-1] >= max(map(len, content)) - 1:
            cells = [
                (" ".join(line[start + 1 : end] for line in content), corners.index(end) - corners.index(start))
                for start, end in pairwise(edges)
            ]
        else:  # the pipes do not line up, as with wide characters
            cells = [("", 1)] * max(line.count("|") for line in content)
            for line in content:
                for index, part in enumerate(line.strip("|").split("|")):
                    cells[index] = (f"{cells[index][0]} {part}", 1)
            cells.pop()
        yield TypedRow(above + 1, cells, below <= head_end)


def dashed_rows(text: str) -> Iterator[TypedRow]:
    lines = text.split("\n")
    marked = next(index for index, line in enumerate(lines) if DASHED_COLUMNS.fullmatch(line.strip()))
    starts = [found.start() for found in re.finditer("-+", lines[marked])][1:]
    is_multiline = any(not line.strip() for line in lines)
    row: list[int] = []
    for index, line in enumerate([*lines, ""]):
        is_text = bool(line.strip("- "))
        if is_text:
            row.append(index)
        if row and (not is_text or (not is_multiline and index > marked)):
            columns = zip(*(_cut(lines[each], starts) for each in row), strict=True)
            yield TypedRow(row[0], [(" ".join(parts), 1) for parts in columns], row[0] < marked)
            row = []


def _cut(line: str, starts: list[int]) -> list[str]:
    """A word that sticks out of its column at the left stays whole."""
    edges = [0]
    for start in starts:
        while start > edges[-1] and line[start - 1 : start].strip() and line[start : start + 1].strip():
            start -= 1
        edges.append(start)
    return [line[start:end] for start, end in pairwise([*edges, len(line)])]


class HtmlTables:
    """End tags are optional in HTML, so a cell or a row also ends where the next begins."""

    def __init__(self, inline: InlineReader) -> None:
        self.inline, self.draft = inline, inline.draft
        self.open: list[_OpenTable] = []

    def read(self, text: str, place: Place) -> None:
        written = 0
        for tag in TABLE_TAG.finditer(text):
            self.inline.read(text[written : tag.start()], place)
            place = Place(place.file, place.line + text.count("\n", written, tag.start()))
            self._tag(tag["name"].lower(), bool(tag["end"]), tag["attributes"], place)
            place, written = Place(place.file, place.line + tag[0].count("\n")), tag.end()
        self.inline.read(text[written:], place)
        while self.open:
            self._tag("table", True, "", place)
        self.draft.end_paragraph()

    def _tag(self, name: str, is_end: bool, attributes: str, place: Place) -> None:
        if name == "table" and not is_end:
            self.open.append(_OpenTable(TableBuilder(self.draft, place)))
            label = re.search(r"""\bid=["']([^"']++)""", attributes)
            self.open[-1].builder.table.label = label[1] if label else ""
        if not self.open:
            return
        table = self.open[-1]
        builder = table.builder
        if name == "caption" and is_end:
            caption: Paragraph = self.draft.end_paragraph("caption")
            builder.table.captions = [caption] if caption.content else []
        if table.in_cell:
            builder.end_cell(place)
            table.in_cell = False
        if name in ("td", "th") and not is_end:
            table.in_cell = True
            builder.row.is_header = table.in_head or (name == "th" and (builder.row.is_header or not builder.row.cells))
            builder.cell.row_span, builder.cell.column_span = _span("row", attributes), _span("col", attributes)
            if re.search(r"font-weight: ?(?:bold|[6-9]00)", attributes):
                self.draft.emphasise("bold")
        elif name not in ("td", "th", "caption"):
            builder.end_row()
            builder.row.place = place if name == "tr" else None
            if name in ("thead", "tbody", "tfoot"):
                table.in_head = name == "thead" and not is_end
                builder.row.rule_above = "full"
        if name == "table" and is_end:
            self.open.pop().builder.finish()


class _OpenTable:
    def __init__(self, builder: TableBuilder) -> None:
        self.builder = builder
        self.in_head = False
        self.in_cell = False


def _span(direction: str, attributes: str) -> int:
    found = re.search(rf"""\b{direction}span\s*=\s*["']?(\d{{1,4}})""", attributes, re.I)
    return max(1, int(found[1])) if found else 1
