"""Goes through a Markdown manuscript's blocks, and the files that it brings in."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ledger.manuscripts.builder import ManuscriptBuilder, Place, PossibleCitation
from ledger.manuscripts.markdown import tables
from ledger.manuscripts.markdown.blocks import parse_blocks
from ledger.manuscripts.markdown.fences import Fences, give_caption
from ledger.manuscripts.markdown.inline import InlineReader, keys_in
from ledger.manuscripts.markdown.settings import CHAPTER_SUFFIXES, Settings
from ledger.manuscripts.paragraphs import Container, Footnote, Paragraph, TableDraft

if TYPE_CHECKING:
    from markdown_it.token import Token

LABELS = re.compile(r"^\(@([\w-]++)\) |^\(([\w:.-]++)\)=$|^:(?:label|name): *(\S++)", re.M)
INCLUDE = re.compile(r"""\{\{< ?include ['"]?([^>'"\n]+?)['"]? ?>\}\}|^!include +(\S++)|^\(([\w:.-]++)\)=$""", re.M)
TABLE_CAPTION = re.compile(r"(?:[Tt]able)?: +(?:\(\\?#(?P<label>[\w:-]++)\))?")
FIGURE = re.compile(r"!\[.*\]\([^\n]*\)(?:\{[^{}]*\})?", re.S)
ITEM_OF_PANDOC = re.compile(r"[:~] |\(?(?:[A-Za-z#]|[ivx]+|@[\w-]*|\d+)[.)] ")  # lists that CommonMark does not have
CALLOUT = re.compile(r"\[!\w+\]|\*\*[^*]{1,60}(?:[.:]\*\*|\*\*:)")  # the author's own box, and no quotation
TABLE_ROWS = {"pipe_table": tables.pipe_rows, "grid_table": tables.grid_rows, "dashed_table": tables.dashed_rows}
MARKUP_IN_A_LINE = 8  # markdown-it does about this many times the work for a line that LaTeX needs for a command


def read_markdown(draft: ManuscriptBuilder) -> None:
    reader = MarkdownReader(draft)
    reader.settings.read_project()
    reader.read(draft.main, draft.text_of(draft.main))
    for name, place in reader.settings.book_chapters():
        path = draft.locate("include", *reader.settings.lookup(name, place.file), CHAPTER_SUFFIXES, place)
        if path not in reader.files_read:
            draft.include(path, place, reader.read)
    draft.take_title_from_heading()


class MarkdownReader:
    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.draft = draft
        self.inline = InlineReader(draft, self._write_note)
        self.settings = Settings(self.inline)
        self.fences = Fences(self.settings, self._read_text, self._include)
        self.files_read: set[str] = set()
        self.notes: dict[str, tuple[list[Token], Place]] = {}  # those of the file, until they are written
        self.written_notes: dict[str, Footnote] = {}
        self.in_note = False
        self.divisions: list[tuple[str, int, str]] = []  # each with its first block's index and the section outside
        self.last_text = ""

    def read(self, path: str, text: str) -> None:
        self.files_read.add(path)
        self.inline.labels.update(label for found in LABELS.findall(text) for label in found if label)
        outer = self.notes, self.written_notes, self.draft.containers
        self.notes, self.written_notes = {}, {}
        self._read_text(text, Place(path, 1))
        for tokens, start in list(self.notes.values()):  # no sentence refers to these
            with self.draft.aside("footnote"):
                self._read_note(tokens, start)
        self.notes, self.written_notes, self.draft.containers = outer

    def _read_text(self, text: str, start: Place) -> None:
        self.draft.budget.count_markup(start.file, MARKUP_IN_A_LINE * text.count("\n") + text.count("|"))
        body: list[Token] = []
        targets = [body]
        for token in parse_blocks(text):
            if token.type == "footnote_reference_open":
                targets.append([])
                label = token.meta["label"]
                self.notes[label if label not in self.notes else f"{label} {len(self.notes)}"] = targets[-1], start
            elif token.type == "footnote_reference_close":
                targets.pop()
            else:
                targets[-1].append(token)
        self._read_tokens(body, start)

    def _write_note(self, label: str, place: Place) -> bool:
        if self.in_note:
            return False
        if label in self.notes:
            self.draft.interrupt()
            self._read_note(*self.notes.pop(label))
            self.written_notes[label] = Footnote(self.draft.resume("footnote"), place)
            self.draft.add(self.written_notes[label])
        elif label in self.written_notes:
            self.draft.add(self.written_notes[label]._replace(place=place, is_repeat=True))
        return label in self.written_notes

    def _read_note(self, tokens: Sequence["Token"], start: Place) -> None:
        self.in_note = True
        self._read_tokens(tokens, start)
        self.in_note = False

    def _read_tokens(self, tokens: Sequence["Token"], start: Place) -> None:
        draft = self.draft
        for index, token in enumerate(tokens):
            place = Place(start.file, start.line + (token.map[0] if token.map else 0))
            if token.type == "inline" and tokens[index - 1].type == "heading_open":
                self.inline.read(token.content, place)
                draft.end_heading(int(tokens[index - 1].tag[1]))
            elif token.type == "inline":
                following = tokens[index + 2].type if index + 2 < len(tokens) else ""
                self._paragraph(token.content, place, before_table=following in TABLE_ROWS)
            elif token.type == "blockquote_open":
                opening = "".join(inner.content for inner in tokens[index + 1 : index + 3])
                draft.open_container(Container("list" if CALLOUT.match(opening) else "quotation"))
            elif token.type.endswith("list_open"):
                draft.open_container(Container("list", 0 if token.type == "ordered_list_open" else None))
            elif token.type.endswith(("list_close", "blockquote_close")):
                draft.close_container()
            elif token.type == "list_item_open":
                if token.info and draft.containers:  # a number that is typed higher than the count is kept
                    draft.containers[-1].next_number = max(int(token.info), draft.containers[-1].next_number or 0)
                draft.start_item()
            else:
                self._leaf(token, place)

    def _leaf(self, token: "Token", place: Place) -> None:
        text = token.content
        if token.type in TABLE_ROWS:
            caption = self._last_block()
            table = tables.write_rows(self.inline, TABLE_ROWS[token.type](text), place)
            if isinstance(caption, Paragraph) and caption.kind == "caption" and TABLE_CAPTION.match(self.last_text):
                table.captions = [caption]
            self.last_text = ""
        elif token.type == "settings":
            self.settings.read(text.partition("\n")[2].rpartition("\n")[0], Place(place.file, place.line + 1))
        elif token.type == "latex":
            self.inline.read_latex(text, place)
            self.draft.end_paragraph()
        elif token.type == "html" and "<table" in text.lower():
            tables.HtmlTables(self.inline).read(text, place)
        elif token.type == "fence" and token.info.lstrip().startswith("{"):
            self.fences.read(token.info, text, place)
        elif token.type == "directive":
            header, _newline, rest = text.partition("\n")
            self.fences.read(header.lstrip(": "), rest.rpartition("\n")[0], place)
        elif token.type == "division":
            self._division(text.strip())
        elif token.type == "code_block":
            self._indented(text, place)

    def _last_block(self) -> Paragraph | TableDraft | None:
        return self.draft.blocks[-1] if self.draft.blocks else None

    def _paragraph(self, text: str, place: Place, *, before_table: bool) -> None:
        draft, table = self.draft, self._last_block()
        follows_table = isinstance(table, TableDraft) and not table.captions
        caption = TABLE_CAPTION.match(text) if before_table or follows_table else None
        written = caption.end() if caption else 0
        self.last_text = text
        for found in INCLUDE.finditer(text):
            self.inline.read(text[written : found.start()], place)
            place = Place(place.file, place.line + text.count("\n", written, found.end()))
            written = found.end()
            if name := found[1] or found[2]:
                self._include(name, place)
        self.inline.read(text[written:], place)
        paragraph = draft.end_paragraph("caption" if caption or FIGURE.fullmatch(text) else "prose")
        if caption:
            paragraph.label = caption["label"] or paragraph.label
        if caption and follows_table and isinstance(table, TableDraft):
            table.captions, self.last_text = [paragraph], ""

    def _include(self, name: str, place: Place) -> None:
        self.draft.end_paragraph()
        path = self.draft.locate("include", *self.settings.lookup(name, place.file), [""], place)
        self.draft.include(path, place, self.read)

    def _indented(self, text: str, place: Place) -> None:
        """It is code, unless it goes on with a list or a definition of the kinds that only Pandoc has."""
        if ITEM_OF_PANDOC.match(self.last_text) or self.last_text.startswith("<") or self.divisions:
            self.inline.read(text, place)
            self.draft.end_paragraph()
        else:
            for key in keys_in(text):
                self.draft.possible_citations.setdefault(key, PossibleCitation(f"@{key}", place))

    def _division(self, fence: str) -> None:
        draft = self.draft
        if fence.startswith("+++"):
            draft.section = "abstract" if "abstract" in fence else draft.section.removeprefix("abstract")
        elif attributes := fence.strip(": "):
            self.divisions.append((attributes, len(draft.blocks), draft.section))
            draft.section = "abstract" if re.search(r"\babstract\b", attributes) else draft.section
        elif self.divisions:
            attributes, first, section = self.divisions.pop()
            if re.search(r"\babstract\b", attributes):
                draft.section = section
            if label := re.search(r"#((?:tbl|fig)-[\w-]++)", attributes):  # its last paragraph is its caption
                last = self._last_block()
                give_caption(draft.blocks[first:], [last] if isinstance(last, Paragraph) else [], label[1])
