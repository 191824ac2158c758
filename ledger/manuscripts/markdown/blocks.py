"""Markdown's blocks, by markdown-it, with rules for the blocks that Pandoc and MyST add."""

import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.rules_block import StateBlock
    from markdown_it.token import Token

JOINER = "\u2060"  # keeps a line inside its paragraph, and prints nothing
# What a comment or a formula holds must not be taken for blocks. Code is matched so that it is left as it is.
OPAQUE = re.compile(
    r"^[ \t>]*+(?P<fence>`{3,}+|~{3,}+)[^`\n]*+\n.*?(?:^[ \t>]*+(?P=fence)|\Z)|`[^`\n]{1,500}+`"
    r"|(?P<comment><!--(?>[^<-]|<(?!!--)|-(?!->))*+-->)|(?P<formula>\$\$(?>[^$\n]|\n(?!\n)|\$(?!\$)){0,5000}+\$\$)"
    r"|(?P<heading>^#{1,6}(?=[一-鿿]))",
    re.S | re.M,
)
DELIMITER_ROW = re.compile(r"\|? *+:?-++:? *+(?>[|+] *+:?-++:? *+)*+\|?")
GRID_RULE = re.compile(r"\+(?>[-=:]++\+)++")
DASHED_COLUMNS = re.compile(r"-{2,}+(?> ++-{2,}+)++")
SETTING = re.compile(r"(?:title|abstract|bibliography|references|nocite|author):")
RAW_ENVIRONMENT = re.compile(r"\\begin\{(\w++\*?)\}")
RAW_ELEMENT = re.compile(r"(?><(?:div|center|figure)\b[^<>]*+>\s*+)*+<(table|script|style|pre)\b", re.I)


def parse_blocks(text: str) -> list["Token"]:
    tokens: list[Token] = []
    parser = _parser()
    parser.block.parse(OPAQUE.sub(_made_opaque, text), parser, {}, tokens)
    return tokens


def _made_opaque(found: re.Match[str]) -> str:
    if found["comment"]:
        opens_line = found.start() == 0 or found.string[found.start() - 1] == "\n"
        if opens_line and "\n" in found[0]:
            return "\n" * found[0].count("\n")
        ends_line = found.string[found.end() : found.end() + 1] in ("\n", "")
        in_paragraph = opens_line and ends_line and found.string[max(0, found.start() - 2) : found.start()].strip()
        return JOINER if in_paragraph else f"\n{JOINER}" * found[0].count("\n")
    if found["formula"]:
        return re.sub(r"\n[ \t>]*", f"\n{JOINER}", found[0])
    return f"{found[0]} " if found["heading"] else found[0]


class Lines:
    """The lines from where a block may begin, without the marks of the list or quotation that they stand in."""

    def __init__(self, state: "StateBlock", start: int, end: int) -> None:
        self.state, self.start, self.count = state, start, end - start

    def __getitem__(self, index: int) -> str:
        state, line = self.state, self.start + index
        return (
            state.src[state.bMarks[line] + state.tShift[line] : state.eMarks[line]].rstrip()
            if index < self.count
            else ""
        )

    def until(self, is_last: Callable[[str], object], first: int = 0) -> int:
        """The number of lines up to and with the one that ends the block, or 0 if none does."""
        searched = self.state.env.setdefault("searched", [0])
        for index in range(first, self.count):
            if is_last(self[index]):
                return index + 1
            if searched[0] > 20 * self.state.lineMax:  # many blocks that never end would take quadratic time
                break
            searched[0] += 1
        return 0

    def run(self, belongs: Callable[[str], object], first: int = 0) -> int:
        return next((index for index in range(first, self.count) if not belongs(self[index])), self.count)


def _settings(lines: Lines) -> int:
    if lines[0] != "---" or not lines[1] or lines.state.level:
        return 0
    is_first = not lines.state.tokens
    return lines.until(lambda line: line in ("---", "..."), 1) if is_first or SETTING.match(lines[1]) else 0


def _pipe_table(lines: Lines) -> int:
    """Unlike GitHub's, Pandoc's may have more cells in a row than in its head."""
    if "|" in lines[0] and "|" in lines[1] and DELIMITER_ROW.fullmatch(lines[1]):
        return lines.run(lambda line: "|" in line, 2)
    return lines.run(lambda line: line.startswith("|") and line.endswith("|") and line.count("|") > 2)


def _grid_table(lines: Lines) -> int:
    return lines.run(lambda line: line.startswith(("|", "+"))) if GRID_RULE.fullmatch(lines[0]) else 0


def _dashed_table(lines: Lines) -> int:
    """Pandoc's simple and multiline tables, whose columns are marked by runs of dashes."""
    if lines[0].startswith("--") and not lines[0].strip("- ") and lines[1]:
        head = next((index for index in range(6) if DASHED_COLUMNS.fullmatch(lines[index])), None)
        if head is not None:
            return lines.until(lambda line: line.startswith("--") and not line.strip("- "), head + 1)
    return lines.run(bool) if DASHED_COLUMNS.fullmatch(lines[1]) and lines[2] else 0


def _latex(lines: Lines) -> int:
    found = RAW_ENVIRONMENT.match(lines[0])
    return lines.until(lambda line: rf"\end{{{found[1]}}}" in line) if found else 0


def _html(lines: Lines) -> int:
    found = RAW_ELEMENT.match(lines[0])
    if not found:
        return 0
    name, depth = found[1].lower(), 0

    def closes(line: str) -> bool:
        nonlocal depth
        depth += line.lower().count(f"<{name}") - line.lower().count(f"</{name}")
        return depth <= 0

    return lines.until(closes) or lines.run(bool)


def _directive(lines: Lines) -> int:
    """MyST's fence of colons."""
    found = re.match(r"(:{3,}+) ?\{[a-z][\w:-]*+\}", lines[0])
    return lines.until(lambda line: line == found[1], 1) if found else 0


def _division(lines: Lines) -> int:
    return 1 if lines[0].startswith((":::", "+++")) else 0


# Each: how many lines the block takes, and whether it may interrupt a paragraph.
RULES: dict[str, tuple[Callable[[Lines], int], bool]] = {
    "settings": (_settings, False),
    "pipe_table": (_pipe_table, True),
    "grid_table": (_grid_table, True),
    "dashed_table": (_dashed_table, False),
    "latex": (_latex, True),
    "html": (_html, True),
    "directive": (_directive, True),
    "division": (_division, True),
}


def _rule(name: str, length_of: Callable[[Lines], int]) -> Callable[["StateBlock", int, int, bool], bool]:
    def rule(state: "StateBlock", start: int, end: int, silent: bool) -> bool:
        length = length_of(Lines(state, start, end))
        if length and not silent:
            token = state.push(name, "", 0)
            token.map, state.line = [start, start + length], start + length
            token.content = state.getLines(start, state.line, state.blkIndent, False)
        return bool(length)

    return rule


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt  # kept off the start-up of every other format
    from mdit_py_plugins.footnote import footnote_plugin

    # Markdown goes on inside HTML, so tags are left to the paragraph. What nests too deep would be dropped.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": 100}).use(footnote_plugin)
    for name, (length_of, interrupts) in RULES.items():
        parser.block.ruler.before("fence", name, _rule(name, length_of), {"alt": ["paragraph"] if interrupts else []})
    return parser
