"""Typst source as a tree. Code is parsed loosely: an expression is the row of things that stand in it."""

import re
from bisect import bisect_right
from dataclasses import dataclass, field

from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.paragraphs import Place
from registry_common.errors import TooLarge
from registry_common.messages import message as _

MAX_NESTING = 60
LABEL = r"[\w-](?>[\w-]|[:.]++(?=[\w-]))*+"
NAME = r"[^\W\d][\w-]*+(?<!_)(?>\.[^\W\d][\w-]*+)*+"
COMMENT = r"(?P<comment>//[^\n]*+|/\*(?>/\*(?>(?!/\*|\*/).)*+\*/|(?!\*/).)*+(?:\*/)?|```.*?(?:```|\Z))"
SHARED = rf"{COMMENT}|`(?P<raw>[^`]*+)`|\$(?P<math>(?>[^$\\]|\\.)*+)\$|<(?P<label>{LABEL})>"
MARKUP = re.compile(
    r"(?P<item>^[ \t]*+(?:[-+/]|\d{1,4}\.) )|(?P<heading>^[ \t]*+=++ )|(?P<blank>\n[ \t]*+(?=\n))|(?P<newline>\n)"
    rf"|(?P<text>https?://[^\s\])]++|(?>[^\\@<#$\[\]`/*_~\"\nh]|h(?!ttps?://)|(?<=\w)[*_](?=\w))++)|{SHARED}"
    rf"|\\(?P<escaped>.)|@(?P<reference>{LABEL})|(?P<code>#(?=[\w({{\[\"]))|(?P<other>.)",
    re.S | re.M,
)
CODE = re.compile(
    rf"(?P<space>[^\S\n]++)|{SHARED}|\"(?P<string>(?>[^\"\\]|\\.)*+)\"|(?P<number>\d++(?:\.\d++)?(?:e-?\d++)?(?:%|[a-z]++)?)"
    rf"|(?P<name>{NAME})|(?P<other>\.\.|=>|.)",
    re.S,
)
STATEMENTS = {"let", "set", "show", "import", "include", "if", "for", "while", "context"}


@dataclass(slots=True)
class Node:
    """Its kind is that of its group in MARKUP or CODE, or "content", "call", "array", "block" or "statement"."""

    kind: str
    text: str
    place: Place
    children: list["Node"] = field(default_factory=list)  # of content, a block or a statement
    arguments: list["Argument"] = field(default_factory=list)  # of a call or an array

    def named(self, name: str) -> list["Node"]:
        return next((argument.value for argument in self.arguments if argument.name == name), [])

    @property
    def positional(self) -> list[list["Node"]]:
        return [argument.value for argument in self.arguments if not argument.name]


@dataclass(slots=True)
class Argument:
    name: str
    value: list[Node]


class TypstParser:
    def __init__(self, path: str, text: str, budget: ReadingBudget) -> None:
        self.path, self.text, self.budget = path, text, budget
        budget.count_markup(path, text.count("\n"))
        self.line_ends = [found.end() for found in re.finditer("\n", text)]
        self.position = 0
        self.depth = 0

    def _next(self, pattern: re.Pattern[str]) -> Node | None:
        found = pattern.match(self.text, self.position)
        if found is None:
            return None
        self.budget.count_markup(self.path, 1)
        self.budget.step()
        self.position, kind = found.end(), found.lastgroup or ""
        return Node(kind, found[kind], Place(self.path, bisect_right(self.line_ends, found.start()) + 1))

    def _descend(self) -> None:
        self.depth += 1
        if self.depth > MAX_NESTING:
            message = _("{file} nests brackets more than {limit} deep.", file=self.path, limit=MAX_NESTING)
            raise TooLarge("nested_too_deep", message, _("Look for one that is never closed."))

    def markup(self) -> list[Node]:
        """Up to the bracket that closes it, or the end of the file."""
        self._descend()
        nodes: list[Node] = []
        brackets = 0
        while node := self._next(MARKUP):
            if node.kind == "other" and node.text in "[]":
                brackets += 1 if node.text == "[" else -1
                if brackets < 0 and self.depth > 1:
                    break
            if node.kind == "code":
                nodes += self._embedded()
            elif node.kind == "reference" and self.text.startswith("[", self.position):
                self.position += 1
                node.children = self.markup()
                nodes.append(node)
            elif node.kind != "comment":
                nodes.append(node)
        self.depth -= 1
        return nodes

    def _embedded(self) -> list[Node]:
        node = self._atom()
        if node and node.kind == "name" and node.text in STATEMENTS:
            return [Node("statement", node.text, node.place, self._statement(node.text))]
        nodes = [node] if node else []
        while re.match(r"\.[^\W\d]", self.text[self.position : self.position + 2]):  # a method, or a field
            self.position += 1
            if method := self._atom():
                nodes.append(Node("method", method.text, method.place, arguments=method.arguments))
        if self.text.startswith(";", self.position):
            self.position += 1
        return nodes

    def _statement(self, keyword: str) -> list[Node]:
        nodes: list[Node] = []
        while True:
            start = self.position
            node = self._atom()
            if node is None or (node.kind == "other" and node.text in ("\n", ";", "]")):
                self.position = self.position if node and node.text == ";" else start
                return nodes
            if node.kind not in ("space", "comment"):
                nodes.append(node)
            has_body = keyword in ("if", "for", "while", "context") and node.kind in ("content", "block")
            if has_body and not re.match(r" *else\b", self.text[self.position : self.position + 20]):
                return nodes

    def _atom(self) -> Node | None:
        node = self._next(CODE)
        if node is None:
            return None
        if node.kind == "name" and node.text not in STATEMENTS | {"else", "in"}:
            self._call(node)
        elif node.kind == "other" and node.text == "[":
            node.kind, node.children = "content", self.markup()
        elif node.kind == "other" and node.text == "(":
            node.kind, node.arguments = "array", self._arguments(")")
        elif node.kind == "other" and node.text == "{":
            node.kind = "block"
            node.children = [part for line in self._arguments("}") for part in _as_statement(line.value)]
        return node

    def _call(self, node: Node) -> None:
        while (opener := self.text[self.position : self.position + 1]) in ("(", "["):
            node.kind = "call"
            self.position += 1
            if opener == "(":
                node.arguments += self._arguments(")")
            else:
                node.arguments.append(Argument("", [Node("content", "", node.place, self.markup())]))

    def _arguments(self, closer: str) -> list[Argument]:
        """Or the lines of a block."""
        self._descend()
        separators = (",",) if closer == ")" else ("\n", ";")
        rows: list[list[Node]] = [[]]
        while (node := self._atom()) and not (node.kind == "other" and node.text == closer):
            if node.kind == "other" and node.text in separators:
                rows.append([])
            elif node.kind not in ("space", "comment") and not (node.kind == "other" and node.text == "\n"):
                rows[-1].append(node)
        self.depth -= 1
        return [_argument(row) if closer == ")" else Argument("", row) for row in rows if row]


def _argument(row: list[Node]) -> Argument:
    is_named = len(row) > 1 and row[0].kind in ("name", "string") and (row[1].kind, row[1].text) == ("other", ":")
    return Argument(row[0].text, row[2:]) if is_named else Argument("", row)


def _as_statement(line: list[Node]) -> list[Node]:
    first = line[0]
    is_statement = first.kind == "name" and first.text in STATEMENTS
    return [Node("statement", first.text, first.place, line[1:])] if is_statement else line
