"""Fenced blocks with a header in braces: raw LaTeX or HTML, MyST's directives, and code chunks."""

import re
from collections.abc import Callable, Sequence

from ledger.manuscripts.markdown import directives, tables
from ledger.manuscripts.markdown.chunks import Chunk
from ledger.manuscripts.markdown.directives import Directive
from ledger.manuscripts.markdown.settings import Settings
from ledger.manuscripts.paragraphs import Block, Container, Paragraph, Place, TableDraft
from registry_common.messages import message as _


class Fences:
    def __init__(
        self, settings: Settings, read_text: Callable[[str, Place], None], include: Callable[[str, Place], None]
    ) -> None:
        self.settings, self.inline, self.draft = settings, settings.inline, settings.draft
        self.read_text, self.include = read_text, include

    def read(self, header: str, content: str, place: Place) -> None:
        draft, directive = self.draft, Directive.of(header, content)
        name, body = directive.name, Place(place.file, place.line + directive.body_offset)
        if name in ("=latex", "=tex") or (name == "raw" and directive.argument in ("latex", "tex")):
            self.inline.read_latex(directive.body, body)
        elif name == "=html":
            tables.HtmlTables(self.inline).read(re.sub(r"(?s)<(script|style)\b.*?(?:</\1>|\Z)", "", content), body)
        elif name == "math":
            self.inline.read_latex(rf"\[{directive.body}\]", body)
        elif name == "include":
            self.include(directive.argument, place)
        elif name in ("bibliography", "footbibliography"):
            for file in directive.argument.split():
                draft.add_bibliography(*self.settings.lookup(file, place.file), [""], place)
            draft.list_only(["*"] if "all" in directive.options else [], place)
        elif name in directives.TABLES:
            self._table_directive(directive, place)
        elif name == "figure":
            with draft.aside("caption"):
                self.read_text(directive.body, body)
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
        self.read_text(directive.body, Place(place.file, place.line + directive.body_offset))
        draft.close_container()
        draft.section = section

    def _table_directive(self, directive: Directive, place: Place) -> None:
        self.inline.read(directive.argument, place)
        caption = self.draft.end_paragraph("caption")
        self.draft.interrupt()
        if directive.name == "table":
            self.read_text(directive.body, Place(place.file, place.line + directive.body_offset))
        else:
            tables.write_rows(self.inline, directive.rows(), place)
        blocks = self.draft.resume()
        self.draft.blocks += blocks
        give_caption(blocks, [caption] if caption.content else [], directive.label)

    def _chunk(self, header: str, code: str, place: Place) -> None:
        chunk = Chunk(header, code)
        self.inline.note_keys_in_code(f"{header}\n{code}", place)
        if chunk.makes_table:
            self.draft.note_code_not_run(place)
        self.draft.budget.count_markup(place.file, 20 * len(chunk.options))  # their YAML is slow to read
        for caption in chunk.captions:
            before = f"{header}\n{code}".partition(caption[:30])
            line = place.line + (before[0].count("\n") if before[1] else 0)
            self.inline.read(caption, Place(place.file, line))
            self.draft.end_paragraph("caption")
        for child in chunk.children:
            self.include(child, place)


def give_caption(blocks: Sequence[Block], caption: list[Paragraph], label: str) -> None:
    """To the tables among the blocks."""
    for paragraph in caption:
        paragraph.kind = "caption"
    for block in blocks:
        if isinstance(block, TableDraft):
            block.captions += [paragraph for paragraph in caption if paragraph not in block.captions]
            block.label = block.label or label
