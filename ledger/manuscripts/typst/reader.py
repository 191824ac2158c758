"""Goes through a Typst manuscript: its calls, variables, includes and bibliographies."""

import posixpath
import re
from collections import ChainMap
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from ledger.manuscripts.builder import ManuscriptBuilder, PossibleCitation
from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.parts import Emphasis
from ledger.manuscripts.typst.elements import Elements
from ledger.manuscripts.typst.markup import SYMBOLS, Markup
from ledger.manuscripts.typst.syntax import Node, TypstParser
from ledger.manuscripts.typst.tables import Expression, TableWriter
from registry_common.errors import TooLarge
from registry_common.messages import message as _

EMPHASIS: dict[str, Emphasis] = {"strong": "bold", "underline": "underline", "emph": "italic"}
BLOCKS = {"block", "align", "pad", "rect", "place", "grid", "stack", "columns", "page", "par", "list", "enum", "terms"}
PRINTING_STRINGS = {*EMPHASIS, "text", "smallcaps", "highlight", "raw", "num", "qty", "str", "table.cell", "upper"}
BIBLIOGRAPHIES = {"bibliography", "bibliographyx", "load-bibliography", "bilingual-bibliography", "add-bib-resource"}
LENGTH = re.compile(r"[\d.]+[a-z]+")
MAX_DEPTH = 120


class Function(NamedTuple):
    parameters: Node
    body: Expression


def read_typst(draft: ManuscriptBuilder) -> None:
    # "@name" cites a work only if no label has that name, and labels may come later.
    survey = TypstReader(ManuscriptBuilder(draft.folder, draft.main, ReadingBudget(draft.budget.progress)), {})
    survey.read(draft.main, survey.draft.text_of(draft.main))
    reader = TypstReader(draft, survey.trees)
    reader.markup.labels, reader.markup.key_prefixes = survey.markup.labels, survey.markup.key_prefixes
    reader.read(draft.main, draft.text_of(draft.main))
    draft.end_paragraph()


class TypstReader:
    def __init__(self, draft: ManuscriptBuilder, trees: dict[str, list[Node]]) -> None:
        self.draft, self.trees = draft, trees
        self.markup = Markup(draft, self.evaluate)
        self.variables: ChainMap[str, Expression] = ChainMap()
        self.functions: dict[str, Function] = {}
        self.in_use: set[str] = set()  # variables and functions that are being evaluated
        self.depth = 0
        self.is_silent = False
        self.handlers: dict[str, Callable[[Node], None]] = {
            **dict.fromkeys(BIBLIOGRAPHIES, self._bibliography),
            **dict.fromkeys(["table", "tablex"], TableWriter(draft, self.evaluate, self.resolve, self._silently).write),
            **dict.fromkeys(["csv", "json", "yaml", "toml"], lambda call: draft.note_code_not_run(call.place)),
            **Elements(self).handlers,
        }

    def read(self, path: str, text: str) -> None:
        if path not in self.trees:
            self.trees[path] = TypstParser(path, text, self.draft.budget).markup()
        self.markup.write(self.trees[path])

    def evaluate(self, expression: Expression) -> None:
        """Writes what it prints. Of a condition, every branch is read."""
        self.depth += 1
        if self.depth > MAX_DEPTH:
            message = _("{file} nests brackets more than {limit} deep.", file=self.draft.main, limit=MAX_DEPTH)
            raise TooLarge("nested_too_deep", message)
        is_value = len(expression) == 1 or (len(expression) == 2 and expression[0].text == "-")
        for index, node in enumerate(expression):
            self.draft.budget.count_markup(node.place.file, 1)
            if node.kind in ("string", "number", "raw", "other") and is_value:
                self.draft.write(node.text, node.place)
            elif node.kind == "name" and node.text == "include":
                self._include(expression[index + 1 : index + 2], node)
            else:
                self._node(node)
        self.depth -= 1

    def _node(self, node: Node) -> None:
        if node.kind == "content":
            self.markup.write(node.children)
        elif node.kind == "math":
            self.markup.write_math(node)
        elif node.kind == "statement":
            self._statement(node)
        elif node.kind == "block":
            self.evaluate(node.children)
        elif node.kind == "name":
            self._variable(node)
        elif node.kind == "call" and node.text in self.functions and node.text not in self.in_use:
            self._own_function(node)
        elif node.kind == "call" and node.text in self.handlers:
            self.handlers[node.text](node)
        elif node.kind in ("call", "array", "method"):
            self._other_call(node)

    def resolve(self, expression: Expression) -> Expression:
        """A variable's value in place of its name."""
        is_name = len(expression) == 1 and expression[0].kind == "name"
        return self.variables.get(expression[0].text, expression) if is_name else expression

    def _variable(self, node: Node) -> None:
        name = node.text
        if name.startswith("sym."):
            self.draft.write(SYMBOLS.get(name.removeprefix("sym."), ""), node.place)
        elif name in self.variables and name not in self.in_use:
            value = self.variables[name]
            self.in_use.add(name)
            is_plain = len(value) == 1 and value[0].kind in ("string", "number")
            self.evaluate([Node(value[0].kind, value[0].text, node.place)] if is_plain else value)
            self.in_use.discard(name)
        elif name in self.functions:
            self._search(name)

    def _statement(self, statement: Node) -> None:
        nodes = statement.children
        if statement.text == "include":
            self._include(nodes[:1], statement)
        elif statement.text == "import":
            with self._silence():
                self._include(nodes[:1], statement)
        elif statement.text == "let" and len(nodes) > 2 and nodes[0].kind == "call":
            self.functions[nodes[0].text] = Function(nodes[0], nodes[2:])
        elif statement.text == "let" and len(nodes) > 2 and nodes[0].kind == "name":
            self.variables[nodes[0].text] = nodes[2:]
            if nodes[2].kind in ("array", "call"):  # it may be taken apart by code that is not followed
                self._silently(nodes[2:])
        elif statement.text == "set" or (statement.text == "show" and nodes[:1] and nodes[0].text != ":"):
            self._silently([node for node in nodes if node.text not in self.handlers])
        elif statement.text in ("if", "for", "while"):
            self.evaluate([node for node in nodes if node.kind in ("content", "block")])
        elif len(nodes) > 1 or statement.text == "context":
            self.evaluate(nodes)

    def _silently(self, expression: Expression) -> None:
        """Keeps what it cites and names, and none of its text."""
        with self._silence():
            self.evaluate(expression)

    @contextmanager
    def _silence(self) -> Iterator[None]:
        was_silent, self.is_silent, section = self.is_silent, True, self.draft.section
        self.draft.interrupt()
        yield
        self.draft.resume()
        self.is_silent, self.draft.section = was_silent, section

    def _search(self, name: str) -> None:
        """A template's body is not followed, but it may cite or name the bibliography."""
        if name not in self.in_use:
            self.in_use.add(name)
            self._silently(self.functions[name].body)
            self.in_use.discard(name)

    def _own_function(self, call: Node) -> None:
        parameters, body = self.functions[call.text]
        if len(body) > 1 or body[0].kind not in ("content", "call", "math"):
            self._other_call(call)
            return
        names = [value[0].text for value in parameters.positional]
        bound = {argument.name: argument.value for argument in (*parameters.arguments, *call.arguments)}
        bound |= dict(zip(names, call.positional, strict=False))
        self.variables = self.variables.new_child({name: self.resolve(value) for name, value in bound.items()})
        self.in_use.add(call.text)
        self.evaluate(body)
        self.in_use.discard(call.text)
        self.variables = self.variables.parents

    def _other_call(self, call: Node) -> None:
        draft, name = self.draft, call.text.removesuffix(".with")
        if name in self.functions:
            self._search(name)
        if name in EMPHASIS:
            draft.emphasise(EMPHASIS[name])
        elif name == "text" and self.string(call.named("weight")) in ("bold", "semibold", "700"):
            draft.emphasise("bold")
        elif name == "todo":
            draft.write(" TODO: ", call.place)
        elif name.startswith("alexandria") and call.named("prefix"):
            self.markup.key_prefixes.add(self.string(call.named("prefix")))
        for argument in call.arguments:
            value, resolved = argument.value, self.resolve(argument.value)
            if len(resolved) == 1 and resolved[0].kind == "label":
                draft.possible_citations.setdefault(resolved[0].text, PossibleCitation(f"#{name}", call.place))
                if argument.name == "label" or call.named("caption"):  # as subfigures are labelled
                    self.markup.labels.add(resolved[0].text)
            elif argument.name:
                self._named_argument(argument.name, value, call)
            elif name in BLOCKS or name == "abstract":
                self.write_apart(value, "abstract" if name == "abstract" else draft.section)
            elif len(resolved) == 1 and LENGTH.fullmatch(resolved[0].text) and resolved[0].kind == "number":
                continue
            elif name in PRINTING_STRINGS or any(node.kind not in ("string", "number", "other") for node in resolved):
                self.evaluate(value)

    def _named_argument(self, name: str, value: Expression, call: Node) -> None:
        resolved = self.resolve(value)
        if name.startswith("bibliography") and resolved and resolved[0].kind == "array" and resolved[0].named("full"):
            self._bibliography(resolved[0])  # a template's options for it
        elif name == "title" and call.kind == "call" and not (self.draft.title or self.is_silent):
            self.draft.end_paragraph()
            self.evaluate(value)
            self.draft.end_title()
        elif name == "abstract":
            self.write_apart(value, "abstract")
        elif name == "caption":
            with self.draft.aside("caption"):
                self.evaluate(value)
        elif name.startswith("bibliography") and self.strings(value):
            self._add_bibliographies(value, call)
        elif name == "key" and self.string(value):  # of a glossary, whose terms are referred to as labels are
            self.markup.labels.add(self.string(value))
        elif name in ("authors", "author", "affiliations") or call.text == "text":
            self._silently(value)
        elif any(node.kind in ("content", "statement") or node.text == "include" for node in resolved):
            self.write_apart(value, self.draft.section)
        elif any(node.kind in ("call", "array") for node in resolved):
            self._silently(value)

    def write_apart(self, value: Expression, section: str) -> None:
        """Writes paragraphs of their own. A length or an alignment is none."""
        if all(node.kind == "number" for node in value):
            return
        self.draft.end_paragraph()
        outer, self.draft.section = self.draft.section, section
        self.evaluate(value)
        self.draft.end_paragraph()
        if section != outer:
            self.draft.section = outer

    def strings(self, expression: Expression) -> list[str]:
        value = self.resolve(expression)
        nodes = [node for item in value[0].positional for node in item] if value and value[0].kind == "array" else value
        return [node.text for node in nodes if node.kind in ("string", "number")]

    def string(self, expression: Expression) -> str:
        return "".join(self.strings(expression))

    def _path(self, name: str, node: Node) -> tuple[str, list[str]]:
        """A path that opens with a slash starts at the project's root, and any other at the file that holds it."""
        if name.startswith("/"):
            return name.lstrip("/"), ["", posixpath.dirname(self.draft.main)]
        return name, [posixpath.dirname(node.place.file)]

    def _include(self, named: Expression, statement: Node) -> None:
        name, place = self.string(named), statement.place
        if name and not name.startswith("@"):
            self.draft.include(
                self.draft.locate("include", *self._path(name, statement), [""], place), place, self.read
            )
        elif not name and statement.text == "include":
            message = _("The name of this include is computed, so the file is not read.")
            self.draft.warn("not_read", message, _("Give its name as a plain string."), place)

    def _bibliography(self, call: Node) -> None:
        for value in call.positional[:1]:
            self._add_bibliographies(value, call)
        if [node.text for node in call.named("full")] == ["true"]:
            self.draft.list_only("*", call.place)

    def _add_bibliographies(self, value: Expression, call: Node) -> None:
        read = [node.positional[0] for node in self.resolve(value) if node.text == "read" and node.positional]
        for name in self.strings(read[0] if read else value):
            if re.search(r"\.(?:bib|ya?ml|json)$", name, re.I):
                self.draft.add_bibliography(*self._path(name, call), [""], call.place)
