"""Goes through a .docx: its paragraphs, tables, formulas and notes."""

import re
from collections.abc import Callable
from xml.etree.ElementTree import Element

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.paragraphs import Container, SpanEdge
from ledger.manuscripts.table_builder import TableBuilder
from ledger.manuscripts.word.citations import Field, Fields
from ledger.manuscripts.word.package import Package
from ledger.manuscripts.word.styles import ParagraphFormat, RunFormat, is_on, paragraph_format, run_format
from ledger.manuscripts.word.xml import attribute, name_of, walk
from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.free_text.splitting import HEADING
from retrieval.formats.tex.printer import SCRIPTS

CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}
SYMBOL_FONT = {"B1": "±", "B4": "×", "A3": "≤", "B3": "≥", "BB": "≈", "2D": "−", "B0": "°", "3C": "<", "3E": ">"}
SYMBOL_FONT |= {"3D": "=", "25": "%", "61": "α", "62": "β", "63": "χ", "44": "Δ", "6D": "μ", "73": "σ"}
MATH_OPERATORS = {"sup": "^", "sub": "_", "den": "/"}
BOOKMARKED_FIELD = re.compile(r"ZOTERO_BREF_|Mendeley_Bookmark_")

Closer = Callable[[], object] | None


def read_word(draft: ManuscriptBuilder) -> None:
    package = Package(draft)
    body = package.part("document")
    if body is None:
        message = _("{file} is not a Word document.", file=draft.main)
        raise Refusal("unreadable_word", message, _("Save it again as .docx."))
    reader = WordReader(draft, package)
    reader.go_through(body)
    draft.end_paragraph()
    draft.take_title_from_heading()
    reader.fields.finish()


class WordReader:
    def __init__(self, draft: ManuscriptBuilder, package: Package) -> None:
        self.draft, self.package = draft, package
        self.fields = Fields(draft, package)
        self.place = Place(draft.main, 1)
        self.paragraphs = 0
        self.run = RunFormat()
        self.tables: list[TableBuilder] = []
        self.bookmarks: dict[str, Field] = {}
        self.lists: dict[str, Container] = {}  # by Word's id, so that a list counts on after an interruption
        self.in_note = False
        # Each is called as its element opens, and returns what is to be done when it closes.
        self.handlers: dict[str, Callable[[Element], Closer]] = {
            **dict.fromkeys(["t", "sym", *CHARACTERS], self._text),
            **dict.fromkeys(["fldChar", "instrText", "fldData"], self._field_part),
            **dict.fromkeys(["fldSimple", "sdt"], self._whole_field),
            **dict.fromkeys(["bookmarkStart", "bookmarkEnd"], self._bookmark),
            **dict.fromkeys(["footnoteReference", "endnoteReference"], self._note),
            **dict.fromkeys(["altChunk", "subDoc", "OLEObject"], self._embedded),
            **dict.fromkeys(MATH_OPERATORS, self._math_operand),
            "p": self._paragraph,
            "r": self._run,
            "tbl": self._table,
            "tr": self._row,
            "tc": self._cell,
            "oMathPara": self._display,
            "txbxContent": self._text_box,
        }

    def go_through(self, root: Element) -> None:
        closers: list[Closer] = []
        for opening, element in walk(root):
            if opening:
                self.draft.budget.step()
                handler = self.handlers.get(name_of(element))
                closers.append(handler(element) if handler else None)
            elif close := closers.pop():
                close()

    def _paragraph(self, paragraph: Element) -> Closer:
        if not self.in_note:
            self.paragraphs += 1
            self.place = Place(self.draft.main, self.paragraphs)
        formatted = paragraph_format(paragraph, self.package.styles)
        self._set_container(formatted)
        return lambda: self._end_paragraph(paragraph, formatted)

    def _set_container(self, formatted: ParagraphFormat) -> None:
        draft = self.draft
        draft.end_paragraph()
        if formatted.list_id:
            draft.containers = (self.lists.setdefault(formatted.list_id, Container("list", 1)),)
        elif not formatted.is_quotation:
            draft.containers = ()
        elif not draft.containers or draft.containers[0].kind != "quotation":
            draft.containers = (Container("quotation"),)

    def _end_paragraph(self, element: Element, formatted: ParagraphFormat) -> None:
        draft, text = self.draft, self.draft.paragraph.text
        if not draft.paragraph.content:
            self.fields.listed += self.fields.in_generated_list and _is_entry(element)
        elif self.tables or self.in_note:
            draft.end_paragraph()
        elif formatted.style == "title":
            draft.end_title()
        elif formatted.heading_level or (len(text) < 60 and HEADING.fullmatch(text)):
            self.lists.clear()
            draft.end_heading(formatted.heading_level or 1)
        else:
            if formatted.list_id and draft.containers:
                draft.paragraph.item_number = draft.containers[0].next_number or 1
                draft.containers[0].next_number = draft.paragraph.item_number + 1
            paragraph = draft.end_paragraph("caption" if "caption" in formatted.style else "prose")
            if "abstract" in formatted.style:
                paragraph.section = "abstract"

    def _run(self, run: Element) -> None:
        self.run = run_format(run)

    def _text(self, element: Element) -> None:
        if self.fields.hides_text:
            return
        name = name_of(element)
        if name == "sym":
            text = SYMBOL_FONT.get(attribute(element, "char")[-2:].upper(), " ")
        else:
            text = CHARACTERS.get(name) or (element.text or "").replace("\n", " ")
        if self.run.position == "superscript":
            is_note_mark = self.tables and re.fullmatch("[a-z]", text)
            text = f"^{text}" if is_note_mark else text.replace("−", "-").translate(SCRIPTS["^"])
        elif self.run.position == "subscript" and text.isdecimal():
            text = text.translate(SCRIPTS["_"])
        if text.strip():
            for style in self.run.emphasis:
                self.draft.emphasise(style)
        self.draft.write(text, self.place)

    def _math_operand(self, operand: Element) -> None:
        if len(operand) and not self.fields.hides_text:
            self.draft.write(MATH_OPERATORS[name_of(operand)], self.place)

    def _display(self, formula: Element) -> Closer:
        self.draft.write(" ", self.place)
        self.draft.add(SpanEdge("display", True, self.place))
        return lambda: self.draft.add(SpanEdge("display", False, self.place))

    def _text_box(self, box: Element) -> Closer:
        self.draft.interrupt()

        def close() -> None:
            blocks = self.draft.resume()
            self.draft.blocks += blocks

        return close

    def _note(self, reference: Element) -> None:
        kind = name_of(reference).removesuffix("Reference")
        note = None if self.in_note else self.package.notes.pop((kind, attribute(reference, "id")), None)
        if note is not None:
            self.in_note, tables, self.tables = True, self.tables, []
            with self.draft.footnote(self.place):
                self.go_through(note)
            self.in_note, self.tables = False, tables

    def _embedded(self, element: Element) -> None:
        if name_of(element) != "OLEObject":
            message = _("Another document is embedded here, and is not read.")
            self.draft.warn("not_read", message, _("Open the file in Word and save it again."), self.place)
        elif attribute(element, "ProgID").startswith("Excel"):
            message = _("This table is an embedded spreadsheet, so its numbers are not read.")
            self.draft.warn("table_not_read", message, _("Type it as a table to have it audited."), self.place)

    def _table(self, element: Element) -> Closer:
        self._set_container(ParagraphFormat())
        self.tables.append(TableBuilder(self.draft, Place(self.draft.main, self.paragraphs + 1)))
        return lambda: self.tables.pop().finish()

    def _row(self, row: Element) -> Closer:
        if not self.tables:
            return None
        table, header = self.tables[-1], row.find("{*}trPr/{*}tblHeader")
        table.row.is_header = header is not None and is_on(header)
        table.row.place = Place(self.draft.main, self.paragraphs + 1)
        if skipped := _count(row.find("{*}trPr/{*}gridBefore")):
            table.cell.column_span = skipped
            table.end_cell(self.place)
        if _has_border(row, "top"):
            table.row.rule_above = "full"

        def close() -> None:
            table.end_row()
            if _has_border(row, "bottom"):
                table.row.rule_above = "full"

        return close

    def _cell(self, cell: Element) -> Closer:
        if not self.tables:
            return None
        table, merge = self.tables[-1], cell.find("{*}tcPr/{*}vMerge")
        table.cell.column_span = _count(cell.find("{*}tcPr/{*}gridSpan")) or 1
        table.cell.continues_above = merge is not None and attribute(merge) != "restart"
        return lambda: table.end_cell(self.place)

    def _field_part(self, element: Element) -> None:
        name, kind = name_of(element), attribute(element, "fldCharType")
        if kind == "begin":
            self.fields.begin()
        elif self.fields.open:
            field = self.fields.open[-1]
            if name == "instrText":
                field.pieces.append(element.text or "")
            elif name == "fldData":
                field.data = element.text or ""
            elif kind == "end":
                self.fields.end(field, self.place)
            else:
                self.fields.show(field, self.place)

    def _whole_field(self, element: Element) -> Closer:
        field = self.fields.begin(attribute(element, "instr") or attribute(element.find("{*}sdtPr/{*}tag")))
        self.fields.show(field, self.place)
        return lambda: self.fields.end(field, self.place)

    def _bookmark(self, element: Element) -> None:
        identifier, name = attribute(element, "id"), attribute(element, "name")
        if BOOKMARKED_FIELD.match(name):
            instruction = self.package.bookmarked_fields.get(name, "ZOTERO_TEMP").strip().removeprefix("ADDIN ")
            self.bookmarks[identifier] = self.fields.begin(f"ADDIN {instruction}")
            self.fields.show(self.bookmarks[identifier], self.place)
        elif not name and identifier in self.bookmarks:
            self.fields.end(self.bookmarks.pop(identifier), self.place)


def _is_entry(paragraph: Element) -> bool:
    """Whether a paragraph of a generated list is more than its heading or a number."""
    return sum(len(text.text or "") for text in paragraph.iterfind(".//{*}t")) > 20


def _count(element: Element | None) -> int:
    value = attribute(element)
    return int(value) if re.fullmatch("[0-9]{1,3}", value) else 0


def _has_border(row: Element, side: str) -> bool:
    borders = [cell.find(f"{{*}}tcPr/{{*}}tcBorders/{{*}}{side}") for cell in row.findall("{*}tc")]
    return bool(borders) and all(attribute(border) not in ("", "nil", "none") for border in borders)
