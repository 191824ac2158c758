"""Prints a LaTeX document into a draft, and keeps track of the groups and environments that are open."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from ledger.manuscripts.builder import ManuscriptBuilder, Place, PossibleCitation
from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.paragraphs import SpanEdge
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.printer import Printer
from retrieval.formats.tex.tokens import TexToken, tokenize
from retrieval.formats.tex.vocabulary import standard_macro

BRACES, GROUP, ARGUMENT = "{", r"\begingroup", "#"  # scopes that are not environments
MARKUP_CHARACTERS = "\\{}$&~^_[]#\n"
TYPED_PLUS_MINUS = re.compile(r"(?<=\d) ?\+- ?(?=\d)")

Handler = Callable[[TexToken], None]


def place_of(token: TexToken) -> Place:
    return Place(token.file, token.line)


@dataclass(eq=False, slots=True)
class TexGroup:
    name: str
    hides_text: bool = False  # as a picture does
    replaced: dict[str, Macro | None] = field(default_factory=dict)  # what each command meant outside
    on_close: Callable[[TexToken], None] | None = None
    on_tab: Handler | None = None  # what "&" does directly inside
    on_row_end: Handler | None = None


class Typesetter(Printer):
    def __init__(self, draft: ManuscriptBuilder) -> None:
        super().__init__()
        self.draft = draft
        self.macros |= known.DOCUMENT_MACROS
        self.handlers: dict[str, Handler] = {}  # of the commands that give structure
        self.cite: Handler = self.unknown
        self.scopes = [TexGroup(ARGUMENT)]
        self.hidden_environments = {"comment"}
        self.in_preamble = False
        self.in_display = False

    def tokenize(self, text: str, place: Place) -> list[TexToken]:
        """Takes in new source, which earns an allowance of work."""
        self.draft.budget.count_markup(place.file, sum(map(text.count, MARKUP_CHARACTERS)))
        tokens = tokenize(text, *place)
        self.stream.allow_for(tokens)
        return tokens

    @property
    def is_printing(self) -> bool:
        return not (self.in_preamble or self.scopes[-1].hides_text)

    def write(self, text: str, token: TexToken) -> None:
        if self.is_printing:
            self.draft.write(TYPED_PLUS_MINUS.sub(" ± ", text) if "+-" in text else text, place_of(token))

    def paragraph(self, token: TexToken) -> None:
        self.set_display(False, token)
        self.draft.end_paragraph()

    def comment(self, token: TexToken) -> None:
        self.paragraph(token)
        if "comment" not in self.hidden_environments:
            self.stream.push(self.tokenize(token.text, place_of(token)))

    def set_display(self, opens: bool, token: TexToken) -> None:
        if opens != self.in_display and self.is_printing:
            edge = SpanEdge("display", opens, place_of(token))
            if opens:
                self.write(" ", token)
            self.draft.add(edge)
            if not opens:
                self.write(" ", token)
        self.in_display = self.in_math = opens

    def mark(self, token: TexToken) -> None:
        if token.text == "{":
            self.open_scope(BRACES)
        elif token.text == "}":
            if self.scopes[-1].name == BRACES:
                self.close_scope(self.scopes[-1], token)
        elif token.text == "$$" and self.in_math == self.in_display:
            self.set_display(not self.in_display, token)
        elif token.text == "&":
            self._tab(token)
        elif token.text == "^":  # outside mathematics it is an error, unless a column's type has begun some
            self._script(token)
        else:
            super().mark(token)

    def _tab(self, token: TexToken) -> None:
        environment = next((scope for scope in self.scopes[:-20:-1] if scope.name not in (BRACES, GROUP)), None)
        if environment and environment.on_tab:
            while self.scopes[-1] is not environment:
                self.close_scope(self.scopes[-1], token)
            environment.on_tab(token)
        else:
            self.write(" ", token)

    def command(self, token: TexToken) -> None:
        name = token.text
        self.draft.budget.step()
        if name in known.EMPHASIS:
            self.draft.emphasise(known.EMPHASIS[name])
        if name in self.macros and name not in token.within:
            super().command(token)
        elif name in self.handlers:
            self.handlers[name](token)
        elif known.cites(name):
            self.cite(token)
        else:
            super().command(token)

    def unknown(self, token: TexToken) -> None:
        waiting = self.stream.waiting
        opening = next((at for at in range(1, min(len(waiting), 12)) if waiting[-at].is_mark("{")), None)
        if opening and self.stream.peek().text in ("{", "[", "*"):
            argument = "".join(part.text for part in waiting[-opening - 1 : -opening - 20 : -1]).partition("}")[0]
            for key in argument[:500].split(","):
                self.draft.possible_citations.setdefault(key.strip(), PossibleCitation(token.text, place_of(token)))
        name = token.text[1:]
        if "@" not in name and (self.in_math or name.isupper()):
            super().unknown(token)

    def define(self, name: str, macro: Macro, *, is_global: bool = False) -> None:
        """A command that gives structure keeps its meaning, however the author has restyled it."""
        if name in self.handlers or name in known.STANDARD_CITING:
            return
        if name in known.DOCUMENT_MACROS and (macro.is_internal or name not in known.REDEFINABLE):
            return
        calls_citing = any(known.cites(token.text) for token in macro.body if token.kind == "command")
        if known.cites(name) and macro.is_internal and not calls_citing:
            return
        # The braces may be those of a command that is not known, so a plain new definition outlives them.
        replaces = name in self.macros or standard_macro(name) or macro.hides_arguments
        if replaces and not (is_global or self.in_preamble):
            self.scopes[-1].replaced.setdefault(name, self.macros.get(name))
        super().define(name, macro)

    def open_scope(self, name: str) -> TexGroup:
        self.scopes.append(TexGroup(name, self.scopes[-1].hides_text))
        return self.scopes[-1]

    def close_scope(self, scope: TexGroup, token: TexToken) -> None:
        """Closes it, and any that were left open inside it."""
        while True:
            closed = self.scopes.pop()
            for name, macro in closed.replaced.items():
                if macro is None:
                    self.macros.pop(name, None)
                else:
                    self.macros[name] = macro
            if closed.on_close:
                closed.on_close(token)
            if closed is scope:
                return

    def close_named(self, name: str, token: TexToken) -> None:
        """An end with no beginning closes nothing."""
        for scope in self.scopes[:-200:-1]:
            if scope.name == ARGUMENT or (name == GROUP and scope.name not in (GROUP, BRACES)):
                return
            if scope.name == name:
                self.close_scope(scope, token)
                return

    def run_apart(self, tokens: Sequence[TexToken], call: TexToken, *, prints: bool | None = None) -> None:
        """Runs a note or a heading, so that nothing in it can end what is open around it.

        `prints` overrides whether text is printed here, as a title's is even in the preamble.
        """
        around = self.in_preamble, self.in_display, self.in_math
        self.in_display = self.in_math = False
        scope = self.open_scope(ARGUMENT)
        if prints is not None:
            scope.hides_text, self.in_preamble = not prints, False
        self.run_part(tokens)
        self.close_scope(scope, call)
        self.set_display(False, call)
        self.in_preamble, self.in_display, self.in_math = around

    def push_both(self, first: Sequence[TexToken], second: Sequence[TexToken], test: TexToken) -> None:
        """Reads both branches of a test whose outcome cannot be known."""
        self.open_conditions.append(False)
        self.stream.push([*first, test._replace(kind="space", text=" "), *second, test._replace(text=r"\fi")])

    def main_argument(self) -> list[TexToken]:
        self.stream.take(r"\*")
        if short_form := self.stream.optional():
            self.leave_out(short_form, short_form[0])
        return self.stream.argument()

    def skip_arguments(self, signature: str, token: TexToken) -> None:
        self.leave_out(Macro(signature, []).expand(token, self.stream), token)

    def leave_out(self, tokens: Sequence[TexToken], call: TexToken) -> None:
        """They may be printed elsewhere, as in the table of contents, so what they cite is checked."""
        if any(token.kind == "command" and known.cites(token.text) for token in tokens):
            self.run_apart(tokens, call, prints=False)
