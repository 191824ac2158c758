"""Goes through a .docx: its paragraphs, tables and notes, and its citation fields or typed list."""

import re
from collections import Counter
from dataclasses import dataclass
from xml.etree.ElementTree import Element

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.prose import Block, Prose, separate_references
from ledger.manuscripts.word.fields import CITATION, GENERATED_LIST, cited_items
from ledger.manuscripts.word.xml import attribute, name_of, parse, walk
from registry_common.errors import Refusal
from retrieval.formats.csl import csl_entry
from retrieval.formats.free_text.splitting import HEADING, unique_key
from retrieval.formats.tex.printer import SCRIPTS
from retrieval.records import Json, Problem, Reference

FIELD = "\ue002"  # stands on both sides of the number of a citation field, in a block's text
CHARACTERS = {"tab": " ", "br": " ", "cr": " ", "noBreakHyphen": "-"}


def read_word(draft: ManuscriptBuilder) -> None:
    archive = Archive(draft.main, draft.folder.data(draft.main))
    reader = Reader(draft, archive)
    body = reader.part("document")
    if body is None:
        raise Refusal("unreadable_word", f"{draft.main} is not a Word document.", "Save it again as .docx.")
    reader.go_through(body)
    reader.write()


@dataclass
class Field:
    instruction: str = ""
    data: str = ""
    showing: bool = False  # past the instruction, in what the page shows
    generated: bool = False  # what it shows is a citation or a list, made by a reference manager


class Reader:
    def __init__(self, draft: ManuscriptBuilder, archive: Archive) -> None:
        self.draft, self.archive = draft, archive
        self.blocks: list[Block] = []
        self.citations: list[list[str]] = []
        self.keys: dict[Reference, str] = {}
        self.key_uses = Counter[str]()
        self.fields: list[Field] = []
        self.text: list[str] = []
        self.number = 0
        self.listed = 0  # entries in the reference manager's own list
        self.numbered = 0  # paragraphs that Word numbers by itself, under the heading of the references
        self.in_references = False
        self.rows = 0
        self.raised = False
        self.notes = {
            (name_of(note), attribute(note, "id")): note
            for part in ("footnotes", "endnotes")
            if (root := self.part(part)) is not None
            for note in root
        }
        styles = self.part("styles")
        self.styles = {
            attribute(style, "styleId"): attribute(style.find("{*}name"))
            for style in ([] if styles is None else styles)
        }

    def part(self, name: str) -> Element | None:
        path = next((path for path in (f"word/{name}.xml", f"word/{name}2.xml") if path in self.archive), None)
        if path is None:
            return None
        try:
            return parse(self.archive[path])
        except ValueError as error:
            raise Refusal("unreadable_word", f"{self.draft.main} is damaged: {error}.", "Save it again.") from error

    def go_through(self, root: Element, *, is_note: bool = False) -> None:
        for opening, element in walk(root):
            name = name_of(element)
            if name in ("fldSimple", "sdt"):
                self._whole_field(element, opening)
            elif name == "tr" and not is_note:
                self.rows += 1 if opening else -1
                self._end_block("row")
            elif opening:
                self._open(name, element, is_note)
            elif name == "tc":
                self.text.append(" | ")
            elif name == "p":
                self._end_paragraph(element, is_note)

    def _open(self, name: str, element: Element, is_note: bool) -> None:
        if name == "p":
            self.number += not is_note
        elif name == "r":
            self.raised = attribute(element.find("{*}rPr/{*}vertAlign")) == "superscript"
        elif name in ("t", *CHARACTERS) and not self._hidden():
            text = CHARACTERS.get(name) or (element.text or "").replace(FIELD, "").replace("\n", " ")
            self.text.append(text.translate(SCRIPTS["^"]) if self.raised else text)
        elif name == "fldChar":
            self._field_character(attribute(element, "fldCharType"))
        elif name == "instrText" and self.fields:
            self.fields[-1].instruction += element.text or ""
        elif name == "fldData" and self.fields:
            self.fields[-1].data = element.text or ""
        elif name in ("footnoteReference", "endnoteReference") and not is_note:
            note = self.notes.pop((name.removesuffix("Reference"), attribute(element, "id")), None)
            if note is not None:
                self._note(note)

    def _hidden(self) -> bool:
        return any(field.generated or not field.showing for field in self.fields[-8:])

    def _note(self, note: Element) -> None:
        """A note that only cites does so for the sentence that it hangs on. Its own words follow as a block."""
        interrupted, self.text = self.text, []
        self.go_through(note, is_note=True)
        marks = re.findall(rf"{FIELD}\d+{FIELD}", "".join(self.text))
        self._end_block("paragraph")
        self.text = interrupted
        self.text += marks

    def _whole_field(self, element: Element, opening: bool) -> None:
        if opening:
            self.fields.append(Field(attribute(element, "instr") or attribute(element.find("{*}sdtPr/{*}tag"))))
        self._field_character("separate" if opening else "end")

    def _field_character(self, kind: str) -> None:
        if kind == "begin":
            self.fields.append(Field())
        elif self.fields:
            field = self.fields.pop() if kind == "end" else self.fields[-1]
            if "EN.CITE.DATA" in field.instruction[:30] and self.fields and kind == "end":
                self.fields[-1].data = field.data or self.fields[-1].data
            elif not field.showing:
                field.showing = True
                is_list = bool(GENERATED_LIST.match(field.instruction)) and bool(self.citations)
                field.generated = is_list or (bool(CITATION.match(field.instruction)) and self._cite(field))

    def _cite(self, field: Field) -> bool:
        place = Place(self.draft.main, self.number)
        try:
            keys = [self._key(item) for item in cited_items(field.instruction, field.data)]
        except ValueError as error:
            remedy = "Refresh the citations in your reference manager, and save again."
            self.draft.report("unresolved_citation", f"A citation field cannot be read: {error}.", remedy, place)
            return False
        self.text.append(f"{FIELD}{len(self.citations)}{FIELD}")
        self.citations.append(keys)
        return True

    def _key(self, item: Json) -> str:
        """Every field carries its own copy of a work. Equal copies are one entry, and one that differs is another."""
        reference = csl_entry(item, self.draft.main, None, "?").read()[0]
        if reference is None:
            raise ValueError("its record has no title, author or identifier")
        if reference not in self.keys:
            self.keys[reference] = key = unique_key("", reference, self.key_uses)
            self.draft.entries.append(csl_entry(item, self.draft.main, self.number, key))
        return self.keys[reference]

    def _end_paragraph(self, paragraph: Element, is_note: bool) -> None:
        if self._hidden():
            self.listed += any(text.text for text in paragraph.iterfind(".//{*}t")) and not self.text
        if self.rows or is_note:
            self.text.append(" ")
            return
        identifier = attribute(paragraph.find("{*}pPr/{*}pStyle"))
        style = self.styles.get(identifier, identifier).lower()
        text = "".join(self.text).strip()
        if style in ("title", "abstract"):
            self._end_block(style)
        elif style.startswith("heading") or (len(text) < 60 and HEADING.fullmatch(text)) or text.lower() == "abstract":
            self.in_references, self.numbered = bool(HEADING.fullmatch(text[:60])), 0
            self._end_block("heading")
        else:
            if self.in_references and text and attribute(paragraph.find("{*}pPr/{*}numPr/{*}numId")) not in ("", "0"):
                self.numbered += 1
                self.text.insert(0, f"[{self.numbered}] ")
            self._end_block("paragraph")

    def _end_block(self, kind: str) -> None:
        if text := "".join(self.text).strip(" |"):
            self.blocks.append(Block(kind, text, self.number))
        self.text = []

    def write(self) -> None:
        draft, prose = self.draft, Prose(self.draft)
        blocks, typed = separate_references(draft.main, self.blocks, self.key_uses)
        prose.add_list(typed)
        for block in blocks:
            place, section = Place(draft.main, block.line), draft.section
            for index, piece in enumerate(block.text.split(FIELD)):
                if index % 2:
                    draft.cite(self.citations[int(piece)], place)
                else:
                    prose.write(piece, place)
            if block.kind in ("title", "heading"):
                (draft.end_title if block.kind == "title" else draft.end_heading)()
            else:
                draft.section = "abstract" if block.kind == "abstract" else section
                draft.end_paragraph(whole=block.kind == "row")
                draft.section = section
        draft.list_only(self.keys.values(), Place(draft.main, 1))
        if self.listed > len(self.keys):
            message = f"The reference list shows {self.listed} entries, and the citation fields hold {len(self.keys)}."
            remedy = "Refresh the list, or check a copy with the fields converted to plain text."
            draft.problems.append(Problem("unchecked_entries", message, remedy, draft.main, severity="warning"))
