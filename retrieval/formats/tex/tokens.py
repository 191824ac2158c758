"""TeX source as tokens that know their file and line, and the stream from which commands take their arguments."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from registry_common.errors import TooLarge
from registry_common.messages import message as _

UNPRINTED = r"[BL]?[vV]erbatim\*?|lstlisting|minted|comment|filecontents\*?|CCSXML|pycode|luacode\*?|sageblock"
TOKEN = re.compile(
    rf"""(?P<text>[^\\{{}}$%&\#~^_\[\]\s][^\\{{}}$%&\#~^_\[\]\n]*+)
    |(?P<par>(?:%[^\n]*+|[^\S\n]*+)\n(?>[^\S\n]*+\n)++)
    |(?P<space>[^\S\n]*+\n[^\S\n]*+|[^\S\n]++)
    |(?P<comment>%[^\n]*+\n?[^\S\n]*+)
    |(?P<block>\\begin[ ]?\{{(?P<environment>{UNPRINTED})\}}(?P<content>(?s:.*?))(?:\\end[ ]?\{{(?P=environment)\}}|\Z))
    |(?P<code>\\(?:[vV]erb\*?|lstinline(?:\[[^\]\n]{{0,200}}\])?|mintinline\{{\w+\}})
        (?:\{{(?P<braced>[^}}\n]{{0,500}})\}}|(?P<fence>[^a-zA-Z\s\\}}])(?P<fenced>[^\n]{{0,500}}?)(?P=fence)))
    |(?P<address>\\(?P<linker>url|href|nolinkurl|path|doi)\{{(?P<target>(?>[^{{}}\\\n\#]|\\[_%&\#~]|(?<!\{{)\#(?!\d\}}))*+)\}})
    |(?P<command>\\(?:[a-zA-Z@]{{2,}}+|(?s:.)))
    |(?P<parameter>\#{{1,16}}[1-9])
    |(?P<mark>\$\$|(?s:.))""",
    re.VERBOSE,
)
CAPTION_OPTION = re.compile(r"\b(caption|label) ?= ?((?>[^,{}]|\{(?>[^{}]|\{[^{}]*+\})*+\})++)")
STEPS_ALLOWED = 100_000
STEPS_FOR_EACH_TOKEN = 30
MAX_STEPS = 5_000_000
MAX_NESTING = 60


class TexToken(NamedTuple):
    kind: str  # the name of its group in TOKEN; "code" is printed exactly as it stands
    text: str
    file: str = ""
    line: int = 1
    within: tuple[str, ...] = ()  # the macros that produced it, none of which it may call again

    def is_mark(self, mark: str) -> bool:
        return self.text == mark and self.kind == "mark"


def tokenize(source: str, file: str = "", line: int = 1) -> list[TexToken]:
    """Comments and verbatim blocks are left out. A comment environment is one token, since it can be switched on."""
    tokens: list[TexToken] = []
    for found in TOKEN.finditer(source):
        kind, text = found.lastgroup or "", found[0]
        if kind == "code":
            tokens.append(TexToken(kind, found["braced"] or found["fenced"] or "", file, line))
        elif kind == "address":
            target = found["target"].replace("\\", "")
            parts = ("command", "\\" + found["linker"]), ("mark", "{"), ("code", target), ("mark", "}")
            tokens += [TexToken(*part, file, line) for part in parts]
        elif kind == "block" and found["environment"] == "comment":
            tokens.append(TexToken("commented", found["content"], file, line))
        elif kind == "block":
            options = found["content"].partition("]")[0] if found["content"].startswith("[") else ""
            tokens += [TexToken("par", "\n", file, line), *tokenize(caption_in_options(options), file, line)]
        elif kind == "space" and tokens and tokens[-1].kind == "command" and tokens[-1].text[-1].isalpha():
            tokens.append(TexToken(kind, "", file, line))  # it may do no more than end the command's name
        elif kind != "comment":
            tokens.append(TexToken(kind, text, file, line))
        line += text.count("\n")
    return tokens


def caption_in_options(options: str) -> str:
    """The commands that stand for `caption={…}, label=…`."""
    return "".join(rf"\{found[1]}{{{found[2]}}}" for found in CAPTION_OPTION.finditer(options[:2000]))


def spelling(tokens: Iterable[TexToken]) -> str:
    return "".join(token.text for token in tokens).strip()


def _place(tokens: Sequence[TexToken]) -> str:
    return f"{tokens[0].file}:{tokens[0].line}" if tokens and tokens[0].file else f"“{spelling(tokens[:5])[:40]}”"


class Stream:
    """The tokens still to be read. Its work is bounded by the size of the source, whatever the macros do."""

    def __init__(self) -> None:
        self.waiting: list[TexToken] = []  # the next one is last
        self.steps_left = STEPS_ALLOWED
        self.steps_granted = 0
        self.depth = 0

    def allow_for(self, source: Sequence[TexToken]) -> None:
        steps = min(STEPS_FOR_EACH_TOKEN * len(source), MAX_STEPS - self.steps_granted)
        self.steps_granted += steps
        self.steps_left += steps

    @contextmanager
    def only(self, tokens: Sequence[TexToken]) -> Iterator[None]:
        """Sets aside what is waiting while these tokens are read."""
        if self.depth >= MAX_NESTING:
            message = _("The TeX at {place} nests more than {limit} deep.", place=_place(tokens), limit=MAX_NESTING)
            raise TooLarge("runaway_tex", message)
        set_aside, self.waiting, self.depth = self.waiting, [], self.depth + 1
        self.push(tokens)
        yield
        self.waiting, self.depth = set_aside, self.depth - 1

    def push(self, tokens: Sequence[TexToken]) -> None:
        self.steps_left -= len(tokens)
        if self.steps_left < 0:
            raise TooLarge(
                "runaway_tex",
                _(
                    "The TeX at {place} expands to more than {limit} times its size, or to over {most} tokens.",
                    place=_place(tokens),
                    limit=STEPS_FOR_EACH_TOKEN,
                    most=f"{MAX_STEPS:,}",
                ),
                _("Look for a macro that multiplies itself, or for braces that are never closed."),
            )
        self.waiting.extend(reversed(tokens))

    def peek(self) -> TexToken:
        """The next token that is not a space."""
        return next((token for token in reversed(self.waiting) if token.kind != "space"), TexToken("end", ""))

    def skip_spaces(self) -> None:
        while self.waiting and self.waiting[-1].kind == "space":
            self.waiting.pop()

    def skip_end_of_name(self, command: TexToken) -> None:
        if self.waiting and not self.waiting[-1].text and self.waiting[-1].within == command.within:
            self.waiting.pop()

    def take(self, pattern: str) -> str:
        """Removes and returns the plain text that comes next, as far as it matches."""
        token = self.peek()
        found = re.match(pattern, token.text) if token.kind == "text" else None
        if not found:
            return ""
        self.skip_spaces()
        self.waiting.pop()
        rest = token.text[found.end() :]
        if words := rest.lstrip():
            self.steps_left -= len(words) // 100
            self.push([token._replace(text=words)])
        if rest != words:
            self.push([token._replace(kind="space", text=" ")])
        return found[0]

    def argument(self) -> list[TexToken]:
        """A group without its braces, or else one character or command."""
        token = self.peek()
        if token.is_mark("{"):
            return self._enclosed("}") or []
        if token.kind == "text":
            return [token._replace(text=self.take("."))]
        if token.kind in ("end", "par") or token.is_mark("}"):
            return []
        self.skip_spaces()
        return [self.waiting.pop()]

    def optional(self) -> list[TexToken] | None:
        return self._enclosed("]") if self.peek().is_mark("[") else None

    def _enclosed(self, closer: str) -> list[TexToken] | None:
        """What stands before the closing mark. When there is none, only the opening mark is used up."""
        self.skip_spaces()
        self.waiting.pop()
        tokens: list[TexToken] = []
        depth = 0
        while self.waiting and depth >= 0:
            token = self.waiting.pop()
            if token.kind == "mark":
                if depth == 0 and token.text == closer:
                    return tokens
                depth += (token.text == "{") - (token.text == "}")
            tokens.append(token)
            if token.kind == "par" and closer == "]" and depth == 0:
                break
        self.push(tokens)
        return None
