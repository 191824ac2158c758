"""Writes Typst's markup into a draft: text, headings, lists, formulas and references."""

import re
from collections.abc import Callable, Sequence

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.paragraphs import Container, SpanEdge, TableDraft
from ledger.manuscripts.typst.syntax import Node

SYMBOLS = {"plus.minus": "±", "times": "×", "approx": "≈", "dot": "·", "dot.c": "·", "percent": "%", "dagger": "†"}
SYMBOLS |= {"<=": "≤", ">=": "≥", "lt.eq": "≤", "gt.eq": "≥", "lt": "<", "gt": ">", "degree": "°", "minus": "−"}
SYMBOLS |= {"arrow.t": "↑", "arrow.b": "↓", "tilde": "∼", "quad": " ", "thin": " ", "space": " ", "&": " "}
MATH_WORD = re.compile(r"[A-Za-z]{2,}+(?>\.[a-z]++)*+|[<>]=|&")
STYLED = re.compile(r"\b(?P<style>bold|underline|upright|italic)\((?P<inner>[^()]*+)\)")


class Markup:
    def __init__(self, draft: ManuscriptBuilder, evaluate: Callable[[Sequence[Node]], None]) -> None:
        self.draft, self.evaluate = draft, evaluate
        self.labels: set[str] = set()
        self.key_prefixes: set[str] = set()  # by which a second bibliography tells its citations apart

    def write(self, nodes: Sequence[Node]) -> None:
        draft = self.draft
        heading_level, lists, first_block = 0, 0, len(draft.blocks)
        for index, node in enumerate(nodes):
            if heading_level and node.kind in ("newline", "blank"):
                draft.end_heading(heading_level)
                heading_level = 0
            starts_line = index > 0 and nodes[index - 1].kind == "newline"
            if (
                lists
                and starts_line
                and node.kind not in ("item", "newline", "blank")
                and not node.text.startswith(" ")
            ):
                draft.close_container()
                lists = 0
            if node.kind == "heading":
                draft.end_paragraph()
                heading_level = node.text.count("=")
            elif node.kind == "item":
                if not lists:
                    draft.open_container(Container("list", None if node.text.strip() in "-/" else 1))
                draft.start_item()
                lists = 1
            elif node.kind == "label":
                self._label(node.text, first_block)
            else:
                first_block = len(draft.blocks) if node.kind == "call" else first_block
                self._inline(node, nodes[index - 1] if index else None)
        if heading_level:
            draft.end_heading(heading_level)
        if lists:
            draft.close_container()

    def _label(self, label: str, first_block: int) -> None:
        self.labels.add(label)
        for block in self.draft.blocks[first_block:][-20:]:
            if isinstance(block, TableDraft):
                block.label = block.label or label

    def _inline(self, node: Node, before: Node | None) -> None:
        draft, text = self.draft, node.text
        if node.kind == "blank":
            draft.end_paragraph()
        elif node.kind == "reference":
            self.refer(text, node, note="".join(child.text for child in node.children if child.kind == "text"))
        elif node.kind == "math":
            self.write_math(node)
        elif node.kind == "other" and text in "*_":
            draft.emphasise("bold" if text == "*" else "italic")
        elif node.kind == "other" and text == '"':
            opens = before is None or before.kind == "newline" or before.text[-1:] in (" ", "(", "[", "_", "*")
            draft.write("“" if opens else "”", node.place)
        elif node.kind == "text":
            draft.write(text if "://" in text else text.replace("---", "—").replace("--", "–"), node.place)
        elif node.kind in ("newline", "other", "escaped", "raw"):
            draft.write(" " if (node.kind, text) == ("other", "~") else text, node.place)
        else:
            self.evaluate([node])

    def refer(self, name: str, node: Node, *, names_authors: bool = False, note: str = "") -> None:
        labels = {name, name.partition(":")[2], name.rpartition(":")[0]} & self.labels
        if labels:
            self.draft.refer(sorted(labels), node.place)
        else:
            self.cite(name, node, names_authors=names_authors, note=note)

    def cite(self, name: str, node: Node, *, names_authors: bool = False, note: str = "") -> None:
        prefix = max((prefix for prefix in self.key_prefixes if name.startswith(prefix)), key=len, default="")
        self.draft.cite([name.removeprefix(prefix)], node.place, names_authors=names_authors, note=note)

    def write_math(self, node: Node) -> None:
        draft, place = self.draft, node.place
        for styled in STYLED.finditer(node.text):
            if styled["style"] in ("bold", "underline"):
                draft.emphasise("bold" if styled["style"] == "bold" else "underline")
        text = MATH_WORD.sub(lambda word: SYMBOLS.get(word[0], word[0]), STYLED.sub(r"\g<inner>", node.text))
        text = re.sub(r"\^\((-?\d++)\)", r"^\1", text).replace('"', "").replace("\\", "")
        if node.text[:1].isspace():
            draft.write(" ", place)
            draft.add(SpanEdge("display", True, place))
            draft.write(text, place)
            draft.add(SpanEdge("display", False, place))
            draft.write(" ", place)
        else:
            draft.write(text, place)
