"""Typst's functions that give a document its structure: citations, figures, notes, headings and quotations."""

import re
from collections.abc import Callable, Sequence
from typing import Protocol

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.paragraphs import Container, LinkTarget, TableDraft, TextPiece
from ledger.manuscripts.typst.markup import Markup
from ledger.manuscripts.typst.syntax import Node
from ledger.manuscripts.typst.tables import Expression
from retrieval.formats.tex.printer import SCRIPTS


class Evaluator(Protocol):
    draft: ManuscriptBuilder
    markup: Markup

    def evaluate(self, expression: Expression) -> None: ...
    def write_apart(self, value: Expression, section: str) -> None: ...
    def resolve(self, expression: Expression) -> Expression: ...
    def string(self, expression: Expression) -> str: ...


class Elements:
    def __init__(self, reader: Evaluator) -> None:
        self.reader, self.draft, self.markup = reader, reader.draft, reader.markup
        self.handlers: dict[str, Callable[[Node], None]] = {
            "cite": self._cite,
            "figure": self._figure,
            "footnote": self._footnote,
            "heading": self._heading,
            "link": self._link,
            "quote": self._quote,
            "sub": self._script,
            "super": self._script,
            "ref": lambda call: self.markup.refer(self._label(call), call),
        }

    def _label(self, call: Node) -> str:
        value = self.reader.resolve(call.positional[0]) if call.positional else ()
        if value and value[0].kind == "call" and value[0].text == "label" and value[0].positional:
            return self.reader.string(value[0].positional[0])
        return value[0].text if value and value[0].kind in ("label", "string") else ""

    def _cite(self, call: Node) -> None:
        key = self._label(call)
        if key and [node.text for node in call.named("form")] == ["none"]:
            self.draft.list_only([key], call.place)
        elif key:
            self.markup.cite(key, call, names_authors=self.reader.string(call.named("form")) in ("prose", "author"))

    def _figure(self, call: Node) -> None:
        self.draft.end_paragraph()
        first = len(self.draft.blocks)
        for value in call.positional:
            self.reader.write_apart(value, self.draft.section)
        with self.draft.aside("caption") as caption:
            self.reader.evaluate(call.named("caption"))
        for block in self.draft.blocks[first:]:
            if isinstance(block, TableDraft):
                block.captions += caption

    def _footnote(self, call: Node) -> None:
        with self.draft.footnote(call.place):
            for value in call.positional:
                self.reader.evaluate(value)

    def _heading(self, call: Node) -> None:
        self.draft.end_paragraph()
        for value in call.positional:
            self.reader.evaluate(value)
        level = self.reader.string(call.named("level"))
        self.draft.end_heading(int(level) if re.fullmatch("[1-9]", level) else 1)

    def _link(self, call: Node) -> None:
        for value in call.positional[-1:]:
            self.reader.evaluate(value)
        if len(call.positional) > 1 and (address := self.reader.string(call.positional[0])):
            self.draft.add(LinkTarget(address, call.place))

    def _script(self, call: Node) -> None:
        content = self.draft.paragraph.content
        start = len(content)
        for value in call.positional:
            self.reader.evaluate(value)
        digits = SCRIPTS["^" if call.text == "super" else "_"]
        for index, item in enumerate(content[start:], start):
            if isinstance(item, TextPiece):
                content[index] = item._replace(text=item.text.translate(digits))

    def _quote(self, call: Node) -> None:
        draft = self.draft
        is_block = [node.text for node in call.named("block")] == ["true"] or not draft.paragraph.content
        if is_block:
            draft.open_container(Container("quotation"))
        else:
            draft.write("“", call.place)
        for value in call.positional:
            self.reader.evaluate(value)
        if not is_block:
            draft.write("”", call.place)
        attribution: Sequence[Node] = call.named("attribution")
        if attribution and attribution[0].kind == "label":
            self.markup.cite(attribution[0].text, call)
            attribution = ()
        if is_block:
            draft.close_container()
        if attribution:
            draft.write(" — ", call.place)
            self.reader.evaluate(attribution)
        if is_block:
            draft.end_paragraph()
