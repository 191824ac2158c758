"""Goes through a Markdown manuscript's blocks, and the files that it brings in."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ledger.manuscripts.builder import ManuscriptBuilder, Place, PossibleCitation
from ledger.manuscripts.markdown import directives, tables
from ledger.manuscripts.markdown.blocks import parse_blocks
from ledger.manuscripts.markdown.chunks import Chunk
from ledger.manuscripts.markdown.directives import Directive
from ledger.manuscripts.markdown.inline import InlineReader, keys_in
from ledger.manuscripts.markdown.settings import CHAPTER_SUFFIXES, Settings
from ledger.manuscripts.paragraphs import Container, Footnote, Paragraph, TableDraft
from registry_common.messages import message as _

if TYPE_CHECKING:
    from markdown_it.token import Token

LABELS = re.compile(r"^\(@([\w-]++)\) |^\(([\w:.-]++)\)=$|^:(?:label|name): *(\S++)", re.M)
INCLUDE = re.compile(r"""\{\{< ?include ['"]?([^>'"\n]+?)['"]? ?>\}\}|^!include +(\S++)|^\(([\w:.-]++)\)=$""", re.M)
TABLE_CAPTION = re.compile(r"(?:[Tt]able)?: +(?:\(\\?#(?P<label>[\w:-]++)\))?")
FIGURE = re.compile(r"!\[.*\]\([^\n]*\)(?:\{[^{}]*\})?", re.S)
ITEM_OF_PANDOC = re.compile(r"[:~] |\(?(?:[A-Za-z#]|[ivx]+|@[\w-]*|\d+)[.)] ")  # lists that CommonMark does not have
TABLE_ROWS = {"pipe_table": tables.pipe_rows, "grid_table": tables.grid_rows, "dashed_table": tables.dashed_rows}
MARKUP_IN_A_LINE = 4  # markdown-it does about this many times the work for a line that LaTeX needs for a command


def read_markdown(draft: ManuscriptBuilder) -> None:
    reader = MarkdownReader(draft)
    reader.settings.read_project()
    reader.read(draft.main, draft.text_of(draft.main))
    for name, place in reader.settings.book_chapters():
        path = draft.locate("include", *reader.settings.lookup(name, place.file), CHAPTER_SUFFIXES, place)
        if path not in reader.files_read:
            draft.include(path, place, reader.read)
    top = [block for block in draft.blocks if isinstance(block, Paragraph) and block.level == 1]
    if not draft.title and len(top) == 1 and top[0] is draft.blocks[0] and len(draft.blocks) > 1:
        draft.title = top[0].text  # a first heading with no peer


class MarkdownReader:
    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.draft = draft
        self.inline = InlineReader(draft, self._write_note)
        self.settings = Settings(self.inline)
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
                draft.open_container(Container("quotation"))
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
            self._directive(token.info, text, place)
        elif token.type == "directive":
            header, _newline, rest = text.partition("\n")
            self._directive(header.lstrip(": "), rest.rpartition("\n")[0], place)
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
                self._give_caption(first, [last] if isinstance(last, Paragraph) else [], label[1])

    def _give_caption(self, first: int, caption: list[Paragraph], label: str) -> None:
        """To the tables among the blocks from the `first` on."""
        for paragraph in caption:
            paragraph.kind = "caption"
        for block in self.draft.blocks[first:]:
            if isinstance(block, TableDraft):
                block.captions += [paragraph for paragraph in caption if paragraph not in block.captions]
                block.label = block.label or label

    def _directive(self, header: str, content: str, place: Place) -> None:
        draft, directive = self.draft, Directive.of(header, content)
        name, body = directive.name, Place(place.file, place.line + directive.body_offset)
        if name in ("=latex", "=tex") or (name == "raw" and directive.argument in ("latex", "tex")):
            self.inline.read_latex(directive.body, body)
        elif name == "=html":
            tables.HtmlTables(self.inline).read(re.sub(r"(?s)<(script|style)\b.*?(?:</\1>|\Z)", "", content), body)
        elif name == "math":
            self.inline.read_latex(rf"\[{directive.body}\]", body)
        elif name == "include":
            self._include(directive.argument, place)
        elif name in ("bibliography", "footbibliography"):
            for file in directive.argument.split():
                draft.add_bibliography(*self.settings.lookup(file, place.file), [""], place)
            draft.list_only(["*"] if "all" in directive.options else [], place)
        elif name in directives.TABLES:
            self._table_directive(directive, place)
        elif name == "figure":
            with draft.aside("caption"):
                self._read_text(directive.body, body)
        elif name in directives.QUOTATIONS or name == "abstract" or directives.PROSE.fullmatch(name):
            self._prose_directive(directive, place)
        elif name in ("=typst", "=openxml", "eval-rst") and re.search(r"@\w|cite", content):
            message = _("This block is in another language, and the citations in it are not read.")
            draft.warn("not_read", message, _("Cite the same works in the Markdown as well."), place)
        elif not name.startswith((".", "#")):
            self._chunk(header, content, place)
        draft.end_paragraph()

    def _prose_directive(self, directive: Directive, place: Place) -> None:
        draft, section = self.draft, self.draft.section
        self.inline.read(directive.argument, place)
        draft.section = "abstract" if directive.name == "abstract" else section
        draft.open_container(Container("quotation" if directive.name in directives.QUOTATIONS else "list"))
        self._read_text(directive.body, Place(place.file, place.line + directive.body_offset))
        draft.close_container()
        draft.section = section

    def _table_directive(self, directive: Directive, place: Place) -> None:
        self.inline.read(directive.argument, place)
        caption = self.draft.end_paragraph("caption")
        self.draft.interrupt()
        if directive.name == "table":
            self._read_text(directive.body, Place(place.file, place.line + directive.body_offset))
        else:
            tables.write_rows(self.inline, directive.rows(), place)
        blocks = self.draft.resume()
        self.draft.blocks += blocks
        self._give_caption(len(self.draft.blocks) - len(blocks), [caption] if caption.content else [], directive.label)

    def _chunk(self, header: str, code: str, place: Place) -> None:
        chunk = Chunk(header, code)
        self.inline.note_keys_in_code(f"{header}\n{code}", place)
        if chunk.makes_table:
            self.draft.note_code_not_run(place)
        for caption in chunk.captions:
            before = f"{header}\n{code}".partition(caption[:30])
            line = place.line + (before[0].count("\n") if before[1] else 0)
            self.inline.read(caption, Place(place.file, line))
            self.draft.end_paragraph("caption")
        for child in chunk.children:
            self._include(child, place)
