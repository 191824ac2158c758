"""Finds the blocks of a BibTeX file at a glance, and parses one block when it is wanted.

Parsing only what is cited keeps a file of 100,000 entries quick, and the fields' positions let a fix leave every other
character alone.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from registry_common.messages import message as _

HEAD = re.compile(r"@[ \t]*+(?P<kind>[A-Za-z][\w-]*+)\s*+(?P<opener>[{(])\s*+(?:(?P<key>[^,={}\n]*+)\s*+(?=[,}]))?")
# To BibTeX "%" is no comment, so an entry of which only the first line has one is still there to be cited.
HALF_COMMENTED = r"%[% \t]*+(?=@\w++\{[^\s,]++,\s*+\w++[ \t]*+=[^\n]*+\n)"
HEAD_OR_COMMENT = re.compile(rf"{HALF_COMMENTED}|%[^\n]*+|{HEAD.pattern}")
HEAD_OF_LINE = re.compile(rf"\n[ \t]*+(?:{HALF_COMMENTED}|@[ \t]*+[A-Za-z][\w-]*+\s*+[{{(])")
GAP = re.compile(r"(?>\s++|%[^\n]*+)*+")
NAME = re.compile(r"[^\s\"#%'(),，={}]++")
STRAY = re.compile(r"^[ \t,]*+(?:[\w-]++[ \t]*+=[ \t]*+[{\"]|@[a-zA-Z]++[ \t]*+[^\s,]++,|[a-zA-Z]++\{[^\s,]++,)", re.M)
DELIMITERS = re.compile(r'[{}")]')
NOT_ENTRIES = ("string", "preamble", "comment", "control", "ieeetranbstctl")  # the last two hold a style's settings


class Malformed(Exception):
    """Says what is wrong with a block."""


class BibtexBlock(NamedTuple):
    kind: str
    key: str
    line: int
    start: int
    body: int  # where the fields begin
    end: int  # where the next block begins
    closer: str


class BibtexField(NamedTuple):
    name: str
    parts: list[tuple[str, bool]]  # each piece of a concatenation, and whether it names a @string
    name_start: int
    start: int
    end: int


def blocks(text: str) -> Iterator[BibtexBlock]:
    """A line that opens an entry always ends the entry before it, so one missing brace spoils only one entry."""
    line, counted, limit, comments_close = 1, 0, 0, True
    head = _next_head(text, 0)
    while head:
        kind, closer = head["kind"].lower(), "}" if head["opener"] == "{" else ")"
        opened = head.end("opener")
        if limit < opened:
            limit = found.start() if (found := HEAD_OF_LINE.search(text, opened)) else len(text)
        resume = limit
        if kind == "comment" and comments_close:
            resume = _closing(text, opened, len(text), closer) or opened
            comments_close = resume > opened
        elif text.find("@", opened, limit) >= 0:
            resume = _closing(text, opened, limit, closer) or limit
        following = _next_head(text, resume)
        line, counted = line + text.count("\n", counted, head.start()), head.start()
        key, body = ("", opened) if kind in NOT_ENTRIES else ((head["key"] or "").strip(), head.end())
        yield BibtexBlock(kind, key, line, head.start(), body, following.start() if following else len(text), closer)
        head = following


def _next_head(text: str, start: int) -> re.Match[str] | None:
    return next((found for found in HEAD_OR_COMMENT.finditer(text, start) if found["kind"]), None)


def _closing(text: str, start: int, end: int, closer: str) -> int | None:
    """The position after the closing delimiter, passing over pairs of braces."""
    depth = 0
    for found in DELIMITERS.finditer(text, start, end):
        if depth == 0 and found[0] == closer and not (closer == '"' and text[found.start() - 1] == "\\"):
            return found.end()
        depth += (found[0] == "{") - (found[0] == "}")
    return None


def parse(text: str, block: BibtexBlock) -> tuple[list[BibtexField], int]:
    """The block's fields, and the position after its closing delimiter."""
    fields: list[BibtexField] = []
    position, separated = block.body, True
    while (position := _skip(text, position, block.end)) < block.end:
        if text[position] == block.closer:
            return fields, position + 1
        if text[position] == ",":
            position, separated = position + 1, True
        elif separated:
            fields.append(_field(text, position, block.end))
            position, separated = fields[-1].end, False
        else:
            raise Malformed(_("a comma or a brace is missing in or after its {field}", field=fields[-1].name))
    raise Malformed(_("a closing “{bracket}” is missing", bracket=block.closer))


def _field(text: str, name_start: int, end: int) -> BibtexField:
    found = NAME.match(text, name_start, end)
    position = _skip(text, found.end(), end) if found else end
    if not found or not text.startswith("=", position, end):
        shown = text[name_start : min(end, name_start + 30)].partition("\n")[0].strip()
        raise Malformed(_("“name = value” was expected at “{text}”", text=shown))
    name = found[0].lower()
    parts: list[tuple[str, bool]] = []
    start = _skip(text, position + 1, end)
    while not parts or text.startswith("#", position, end):
        part, stop = _part(text, _skip(text, position + 1, end), end, name)
        parts.append(part)
        position = _skip(text, stop, end)
    return BibtexField(name, parts, name_start, start, stop)


def _part(text: str, start: int, end: int, field: str) -> tuple[tuple[str, bool], int]:
    if text.startswith(("{", '"'), start, end):
        stop = _closing(text, start + 1, end, "}" if text[start] == "{" else '"')
        if stop is None:
            raise Malformed(_("its {field} is never closed", field=field))
        return (text[start + 1 : stop - 1], False), stop
    if word := NAME.match(text, start, end):
        return (word[0], not word[0][0].isdigit()), word.end()
    raise Malformed(_("its {field} has no value", field=field))


def _skip(text: str, start: int, end: int) -> int:
    gap = GAP.match(text, start, end)
    return gap.end() if gap else end
