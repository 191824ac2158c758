"""Runs TeX far enough to know what it prints: macros, conditionals, accents, symbols, units and simple mathematics."""

import re
import unicodedata
from collections.abc import Callable, Sequence

from retrieval.formats.tex import macros
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import Stream, TexToken, spelling
from retrieval.formats.tex.vocabulary import ACCENTS, SPACES, UNITS, standard_macro, symbol

LIGATURES = {"---": "—", "--": "–", "``": "“", "''": "”", "`": "‘"}
LIGATURE = re.compile("|".join(LIGATURES))
DIGITS = "0123456789+-"
SCRIPTS = {"^": str.maketrans(DIGITS, "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻"), "_": str.maketrans(DIGITS, "₀₁₂₃₄₅₆₇₈₉₊₋")}
UNMARKED_SCRIPT = re.compile(
    r"\\(?:pm|textpm|d?dagger|d?dag|ast|star|prime)(?![a-z])|^[*†‡±(]"
)  # it reads well on the line
LENGTH = r"=?\s*-?[\d.]+\s*(?:pt|em|ex|cm|mm|in|bp|mu|fill?)?(?:\s*(?:plus|minus)\s*[\d.]+\s*[a-z]{2,4})*"
DEFINERS = {
    "newcommand renewcommand providecommand DeclareRobustCommand newrobustcmd DeclareMathOperator DeclareSIUnit": (
        macros.read_latex_definition
    ),
    "def gdef edef xdef": macros.read_plain_definition,
    "NewDocumentCommand RenewDocumentCommand ProvideDocumentCommand DeclareDocumentCommand": (
        macros.read_document_definition
    ),
}
DEFINITION_READERS = {"\\" + name: read for names, read in DEFINERS.items() for name in names.split()}

Handler = Callable[["Printer", TexToken], None]


class Printer:
    """Prints a piece of running text. A subclass adds commands, and may send the text elsewhere."""

    def __init__(self) -> None:
        self.stream = Stream()
        self.printed: list[str] = []
        self.macros: dict[str, Macro] = {}
        self.switches = {r"\iftrue": True, r"\iffalse": False}
        self.open_conditions: list[bool] = []  # for each, whether its \else branch is known to be dead
        self.in_math = False
        self.accents = ""

    def run(self, tokens: Sequence[TexToken]) -> None:
        """Prints new source."""
        self.stream.allow_for(tokens)
        self.run_part(tokens)

    def run_part(self, tokens: Sequence[TexToken]) -> None:
        """Prints tokens on their own, so that no command among them takes an argument from beyond."""
        with self.stream.only(tokens):
            self._drain()

    def _drain(self) -> None:
        while self.stream.waiting:
            token = self.stream.waiting.pop()
            if token.kind == "text":
                self.print(LIGATURE.sub(lambda found: LIGATURES[found[0]], token.text), token)
            elif token.kind == "command":
                self.command(token)
            elif token.kind == "mark":
                self.mark(token)
            elif token.kind == "par":
                self.paragraph(token)
            elif token.kind == "commented":
                self.comment(token)
            else:
                self.print(" " if token.kind == "space" else token.text, token)

    def print(self, text: str, token: TexToken) -> None:
        if self.accents and text.strip():
            letter = {"ı": "i", "ȷ": "j"}.get(text[0], text[0])
            text, self.accents = unicodedata.normalize("NFC", letter + self.accents) + text[1:], ""
        self.write(text, token)

    def write(self, text: str, token: TexToken) -> None:
        self.printed.append(text)

    def paragraph(self, token: TexToken) -> None:
        self.write(" ", token)

    def comment(self, token: TexToken) -> None:
        self.paragraph(token)

    def mark(self, token: TexToken) -> None:
        if token.text in ("$", "$$"):
            self.in_math = self.in_math != (token.text == "$" or not self.in_math)  # "$a$$b$" stays in mathematics
        elif token.text in SCRIPTS and self.in_math:
            self._script(token)
        elif token.text not in "{}":
            self.print(" " if token.text in "~&" else token.text, token)

    def command(self, token: TexToken) -> None:
        name = token.text
        if name in self.macros and name not in token.within:
            self.macros[name].expand(token, self.stream)
        elif name in HANDLERS:
            HANDLERS[name](self, token)
        elif macro := standard_macro(name):
            if not macro.signature and not macro.body:
                self.stream.skip_end_of_name(token)
            self.leave_out(macro.expand(token, self.stream), token)
        elif self._is_condition(token):
            self._condition(token)
        elif (switch := re.fullmatch(r"\\(.+)(true|false)", name)) and rf"\if{switch[1]}" in self.switches:
            self._set_switch(rf"\if{switch[1]}", switch[2] == "true")
        elif printed := symbol(name):
            if not self.in_math:
                self.stream.skip_end_of_name(token)
            self.print(printed, token)
        else:
            self.unknown(token)

    def leave_out(self, tokens: Sequence[TexToken], call: TexToken) -> None:
        """Is given the arguments that one of LaTeX's own commands does not print in its place."""

    def unknown(self, token: TexToken) -> None:
        r"""With an argument it is taken for a style. Alone it is likely a name, as `\NP` is, and keeps its letters."""
        following = self.stream.waiting[-2:]
        if not (len(following) == 2 and following[1].is_mark("{") and not following[0].is_mark("}")):
            self.print(token.text[1:], token)

    @property
    def is_certain(self) -> bool:
        """Whether this is surely read, and is not in a branch that may be passed over."""
        return all(self.open_conditions)

    def define(self, name: str, macro: Macro, *, is_global: bool = False) -> None:
        """A definition that may not be in force never hides what the other would print."""
        is_known = name in self.macros or standard_macro(name)
        if self.is_certain or not (is_known and macro.hides_arguments):
            self.macros[name] = macro

    def expanded(self, tokens: Sequence[TexToken]) -> str:
        """A key or a file name as it is spelt once the author's macros are expanded."""
        spelt = []
        with self.stream.only(tokens):
            while self.stream.waiting:
                token = self.stream.waiting.pop()
                if token.kind == "command" and token.text in self.macros and token.text not in token.within:
                    self.macros[token.text].expand(token, self.stream)
                elif token.text not in ("{", "}", r"\xspace", r"\subfix", r"\detokenize", r"\string"):
                    spelt.append("_" if token.text == r"\_" else token.text)
        return "".join(spelt).strip()

    def _definition(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        name = spelling(self.stream.argument())
        macro = DEFINITION_READERS[token.text](self.stream)
        if not (token.text.lower().startswith(r"\provide") and (name in self.macros or standard_macro(name))):
            self.define(name, macro, is_global=token.text in (r"\gdef", r"\xdef"))

    def _let(self, token: TexToken) -> None:
        name = spelling(self.stream.argument())
        self.stream.take("=")
        meaning = self.stream.argument()
        if spelling(meaning) in self.switches:
            self._set_switch(name, self.switches[spelling(meaning)])
        else:
            self.define(name, self.macros.get(spelling(meaning)) or Macro("", meaning))

    def _new_switch(self, token: TexToken) -> None:
        self.switches[spelling(self.stream.argument())] = False

    def _set_switch(self, name: str, value: bool) -> None:
        if self.is_certain:
            self.switches[name] = value
        else:  # set in a branch that may not be taken, so from here on both of its own branches are read
            self.switches.pop(name, None)

    def _is_condition(self, token: TexToken) -> bool:
        r"""Whether it is closed by `\fi`. Tests such as `\ifthenelse` take their branches in braces instead."""
        name = token.text
        if not name.startswith(r"\if") or name == r"\iff" or name in self.macros:
            return False
        return name in self.switches or name == r"\ifmmode" or not self.stream.peek().is_mark("{")

    def _condition(self, token: TexToken) -> None:
        """When the outcome cannot be known both branches are read, since a citation in either may be printed."""
        outcome = self.in_math if token.text == r"\ifmmode" else self.switches.get(token.text)
        if token.text == r"\if" and self.stream.take("0(?!0)"):
            outcome = False
        elif token.text in (r"\ifx", r"\ifdefined"):
            for _ in range(2 if token.text == r"\ifx" else 1):
                self.stream.argument()
        if outcome is not False or self._skip_branch(token) == r"\else":
            self.open_conditions.append(outcome is not None)
        self.stream.skip_end_of_name(token)

    def _else(self, token: TexToken) -> None:
        if self.open_conditions and self.open_conditions[-1]:
            self._skip_branch(token)
            self.open_conditions.pop()

    def _fi(self, token: TexToken) -> None:
        del self.open_conditions[-1:]

    def _skip_branch(self, start: TexToken) -> str:
        r"""Drops tokens up to the matching `\else` or `\fi`, and says which. A branch with no end is kept."""
        skipped, depth = [], 0
        while self.stream.waiting:
            token = self.stream.waiting.pop()
            skipped.append(token)
            if token.kind == "command":
                if depth == 0 and token.text in (r"\else", r"\fi"):
                    return token.text
                depth += self._is_condition(token) - (token.text == r"\fi")
        self.stream.push(skipped)
        return ""

    def _choice(self, token: TexToken) -> None:
        given, first, second = (self.stream.argument() for _ in range(3))
        self.stream.push(first if bool(given) != (token.text == r"\IfNoValueTF") else second)

    def _look_ahead(self, token: TexToken) -> None:
        wanted = "" if token.text == r"\@ifstar" else spelling(self.stream.argument())
        first, second = self.stream.argument(), self.stream.argument()
        found = self.stream.peek().text.startswith(wanted) if wanted else self.stream.take(r"\*")
        self.stream.push(first if found else second)

    def _accent(self, token: TexToken) -> None:
        if letter := self.stream.argument():
            self.accents = ACCENTS[token.text] + self.accents[:3]
            self.stream.push(letter)
        elif token.text in (r"\~", r"\^"):
            self.print(token.text[1], token)

    def _script(self, token: TexToken) -> None:
        script = self.stream.argument()
        text = spelling(script)
        if text == r"\circ":
            self.print("°", token)
        elif not text.strip(DIGITS):
            self.print(text.translate(SCRIPTS[token.text]), token)
        else:
            if text not in ("st", "nd", "rd", "th") and not UNMARKED_SCRIPT.search(text[:60]):
                self.print(token.text, token)
            self.stream.push(script)

    def _unit(self, token: TexToken) -> None:
        self.stream.optional()
        self.stream.push(
            [
                part._replace(kind="code", text=UNITS.get(part.text, part.text[1:]))
                if part.kind == "command" and part.text not in self.macros
                else part
                for part in self.stream.argument()
            ]
        )

    def _math(self, token: TexToken) -> None:
        self.in_math = token.text in (r"\(", r"\[")

    def _space(self, token: TexToken) -> None:
        self.write(" ", token)

    def _thin_space(self, token: TexToken) -> None:
        """One that groups digits is kept thin, so that 10 000 is one number."""
        following = self.stream.waiting[-1] if self.stream.waiting else token
        if following.kind == "text" and re.match(r"\d{3}(?!\d)", following.text):
            self.stream.waiting[-1] = following._replace(text="\u202f" + following.text)
        else:
            self._space(token)

    def _code_point(self, token: TexToken) -> None:
        r"""`\UTF{2243}` is hexadecimal. `\unicode` is decimal, unless an x comes first."""
        typed = spelling(self.stream.argument())
        if re.fullmatch(r"x?[0-9A-Fa-f]{1,5}", typed):
            is_decimal = token.text == r"\unicode" and typed.isdecimal()
            character = chr(int(typed.lstrip("x"), 10 if is_decimal else 16))
            self.print(character if character.isprintable() else " ", token)

    def _length(self, token: TexToken) -> None:
        self.stream.take(LENGTH)


HANDLERS: dict[str, Handler] = {
    **dict.fromkeys(ACCENTS, Printer._accent),
    **dict.fromkeys([*SPACES, "\\\\", r"\par", r"\newline"], Printer._space),
    **dict.fromkeys(DEFINITION_READERS, Printer._definition),
    **dict.fromkeys([r"\(", r"\)", r"\[", r"\]"], Printer._math),
    **dict.fromkeys([r"\kern", r"\hskip", r"\vskip", r"\penalty", r"\looseness", r"\tabcolsep"], Printer._length),
    **dict.fromkeys([r"\parindent", r"\parskip", r"\itemsep", r"\raise", r"\lower", r"\arraycolsep"], Printer._length),
    **dict.fromkeys([r"\IfNoValueTF", r"\IfValueTF", r"\IfBooleanTF"], Printer._choice),
    **dict.fromkeys([r"\si", r"\unit"], Printer._unit),
    **dict.fromkeys([r"\@ifstar", r"\@ifnextchar"], Printer._look_ahead),
    r"\,": Printer._thin_space,
    **dict.fromkeys([r"\UTF", r"\unicode"], Printer._code_point),
    r"\let": Printer._let,
    r"\newif": Printer._new_switch,
    r"\else": Printer._else,
    r"\fi": Printer._fi,
}
