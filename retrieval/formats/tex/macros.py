"""Macros: reading their definitions, and putting their arguments in place."""

import re
from dataclasses import dataclass, field

from retrieval.formats.tex.tokens import Stream, TexToken, spelling


@dataclass(frozen=True, slots=True)
class Macro:
    signature: str  # a letter for each argument: m mandatory, o optional, s a star
    body: list[TexToken]
    defaults: dict[int, list[TexToken]] = field(default_factory=dict)

    @property
    def is_internal(self) -> bool:
        """Whether it is a package's machinery, which says nothing of what is printed."""
        return any(token.kind == "command" and "@" in token.text[2:] for token in self.body)

    @property
    def hides_arguments(self) -> bool:
        used = {token.text for token in self.body if token.kind == "parameter"}
        return any(kind == "m" and f"#{index}" not in used for index, kind in enumerate(self.signature, 1))

    def expand(self, call: TexToken, stream: Stream) -> list[TexToken]:
        """Replaces the arguments at the head of the stream with the body, and returns those that it leaves out."""
        arguments = [_argument(kind, call, stream) for kind in self.signature]
        within = (*call.within, call.text)
        expansion: list[TexToken] = []
        left_out = dict(enumerate(arguments))
        for token in self.body:
            if token.kind == "parameter" and len(token.text) == 2:
                index = int(token.text[1]) - 1
                left_out.pop(index, None)
                given = arguments[index] if index < len(arguments) else []
                expansion += self.defaults.get(index, []) if given is None else given
            else:
                text = token.text[1:] if token.kind == "parameter" else token.text
                expansion.append(TexToken(token.kind, text, call.file, call.line, within))
        stream.steps_left -= len(within) + sum(len(token.text) for token in expansion) // 100
        stream.push(expansion)
        return [token for argument in left_out.values() for token in argument or ()]


def _argument(kind: str, call: TexToken, stream: Stream) -> list[TexToken] | None:
    if kind == "s":
        return [call._replace(kind="text", text="*")] if stream.take(r"\*") else []
    return stream.optional() if kind == "o" else stream.argument()


def read_latex_definition(stream: Stream) -> Macro:
    r"""What follows the name in `\newcommand{\name}[2][default]{body}`."""
    count = spelling(stream.optional() or [])
    default = stream.optional()
    signature = "m" * int(count) if re.fullmatch("[0-9]", count) else ""
    if default is None:
        return Macro(signature, stream.argument())
    return Macro("o" + signature[1:], stream.argument(), {0: default})


def read_plain_definition(stream: Stream) -> Macro:
    r"""What follows the name in `\def\name[#1]#2{body}`. Other delimiters are passed over."""
    signature, bracketed = "", False
    while stream.waiting and not stream.peek().is_mark("{") and stream.peek().kind != "par":
        token = stream.waiting.pop()
        if token.kind == "parameter":
            signature += "o" if bracketed else "m"
        bracketed = token.is_mark("[")
    return Macro(signature[:9], stream.argument())


def read_document_definition(stream: Stream) -> Macro:
    r"""What follows the name in `\NewDocumentCommand{\name}{s O{default} m}{body}`."""
    signature, defaults = "", {}
    with stream.only(stream.argument()):
        while len(signature) < 9 and (letter := spelling(stream.argument())):
            if letter == "O":
                defaults[len(signature)] = stream.argument()
            if letter in ("m", "o", "O", "s"):
                signature += letter.lower()
    return Macro(signature, stream.argument(), defaults)
