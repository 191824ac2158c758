"""Goes through a LaTeX document as TeX would, noting its sentences, citations and bibliographies."""

import re
from collections.abc import Callable, Sequence

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.latex.files import Files
from ledger.manuscripts.paragraphs import LEFT_OUT
from retrieval.formats.tex import macros
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.printer import Printer
from retrieval.formats.tex.tokens import Token, spelling

ROOT = re.compile(r"^[^%\n]*?\\(?:documentclass|documentstyle|begin ?\{document\})", re.M)
PARENTHESISED = r"(?:\([^()]*\)\s*){1,2}"


def read_latex(draft: ManuscriptBuilder) -> None:
    reader, text = Reader(draft), draft.folder.text(draft.main)
    reader.in_preamble = bool(ROOT.search(text))
    reader.files.read(draft.main, text)
    draft.end_paragraph()


def place_of(token: Token) -> Place:
    return Place(token.file, token.line)


class Reader(Printer):
    def __init__(self, draft: ManuscriptBuilder) -> None:
        super().__init__()
        self.draft = draft
        self.files = Files(self, draft)
        self.macros |= known.DOCUMENT_MACROS
        self.own_citing: set[str] = set()
        self.hidden: set[str] = set()  # environments that hold code or comments
        self.in_preamble = False
        self.in_abstract = False
        self.in_display = False
        self.pictures = 0
        self.tables = 0

    def write(self, text: str, token: Token) -> None:
        if (self.in_abstract or not self.in_preamble) and not (self.in_display or self.pictures):
            self.draft.write(text, place_of(token))

    def paragraph(self, token: Token) -> None:
        self.in_display = self.in_math = False
        self.draft.end_paragraph(whole=bool(self.tables))

    def mark(self, token: Token) -> None:
        if token.text == "$$" and self.in_math == self.in_display:
            self._display(not self.in_display, token)
        elif token.text == "&" and self.tables:
            self.write(" | ", token)
        else:
            super().mark(token)

    def command(self, token: Token) -> None:
        name = token.text
        if name in self.macros and name not in token.within:
            super().command(token)
        elif name in HANDLERS:
            HANDLERS[name](self, token)
        elif name in self.files.handlers:
            self.files.handlers[name](token)
        elif name in self.own_citing or known.cites(name):
            self._cite(token)
        else:
            super().command(token)

    def define(self, name: str, macro: Macro) -> None:
        """A command that gives structure keeps its meaning, however the author has restyled it."""
        if name in HANDLERS or name in self.files.handlers or name in known.DOCUMENT_MACROS:
            return
        calls_citing = any(known.cites(token.text) for token in macro.body if token.kind == "command")
        if name in known.STANDARD_CITING or (known.cites(name) and macro.is_internal and not calls_citing):
            return
        super().define(name, macro)

    def unknown(self, token: Token) -> None:
        name = token.text[1:]
        if self.stream.peek().is_mark("{") and self.stream.waiting[-2:-1]:
            argument = self.stream.waiting[-2].text if self.stream.waiting[-1].is_mark("{") else ""
            for key in argument.split(","):
                self.draft.doubtful.setdefault(key.strip(), (token.text, place_of(token)))
        if "@" not in name and (self.in_math or name.isupper()):
            super().unknown(token)

    def _cite(self, token: Token) -> None:
        self.stream.take(r"\*")
        self.stream.take("<[^>]*>")
        several = bool(known.CITING_SEVERAL.fullmatch(token.text))
        if several:
            self.stream.take(PARENTHESISED)
        notes: list[Token] = []
        groups = [self._keys(token, notes)]
        while several and groups[-1] and self.stream.peek().text in ("[", "{"):
            groups.append(self._keys(token, notes))
        if token.text in known.CITING_A_FIELD:
            Macro("om", []).expand(token, self.stream)
        keys = [key for group in groups for key in group]
        if token.text.startswith(r"\nocite"):
            self.draft.list_only(keys, place_of(token))
        elif keys:
            self.draft.cite(keys, place_of(token))
        if any(note.kind == "command" for note in notes):  # a note may cite in its turn
            self.pictures += 1
            self.run_part(notes)
            self.pictures = max(0, self.pictures - 1)

    def _keys(self, token: Token, notes: list[Token]) -> list[str]:
        notes += (self.stream.optional() or []) + (self.stream.optional() or [])
        if known.CITING_BY_VOLUME.fullmatch(token.text):
            notes += self.stream.argument() + (self.stream.optional() or [])
        typed = self.expanded(self.stream.argument()) if self.stream.peek().is_mark("{") else ""
        keys = [key for part in typed.split(",") if (key := re.sub(r"^\*(?=.)", "", part.strip()))]
        if (not keys or re.search(r"\\|#\d", typed)) and not self.in_preamble:
            self.draft.report(
                "unresolved_citation",
                f"It is not clear which work {token.text}{{{typed[:80]}}} cites.",
                "Give the key itself, in braces.",
                place_of(token),
            )
        return [key for key in keys if not re.search(r"\\|#\d", key)]

    def _declare_citing(self, token: Token) -> None:
        self.stream.take(r"\*")
        name = spelling(self.stream.argument())
        self.own_citing.add(name)
        Macro("ommmm" if token.text == r"\DeclareCiteCommand" else "omm", []).expand(token, self.stream)

    def _document_class(self, token: Token) -> None:
        self.draft.end_paragraph()
        self.in_preamble = True
        self.files.load_packages(token)

    def _define_environment(self, token: Token) -> None:
        self.stream.take(r"\*")
        name = spelling(self.stream.argument())
        self.macros[f"begin {name}"] = macros.read_latex_definition(self.stream)
        self.macros[f"end {name}"] = Macro("", self.stream.argument())

    def _define_collecting_environment(self, token: Token) -> None:
        r"""It prints its content only where it says `\BODY`."""
        name = spelling(self.stream.argument())
        if r"\BODY" not in spelling(macros.read_latex_definition(self.stream).body) and all(self.open_conditions):
            self.hidden.add(name)

    def _hide_environment(self, token: Token) -> None:
        self.stream.optional()
        name = spelling(self.stream.argument())
        if token.text.startswith(r"\include"):
            self.hidden.discard(name)
        elif all(self.open_conditions):
            self.hidden.add(name)

    def _skip_environment(self, name: str) -> None:
        """One that is never closed is kept, so that the citations after it are not lost."""
        skipped: list[Token] = []
        while self.stream.waiting:
            skipped.append(self.stream.waiting.pop())
            if skipped[-1].is_mark("}") and spelling(skipped[-4:]) == rf"\end{{{name}}}":
                return
        self.stream.push(skipped)

    def _set_toggle(self, token: Token) -> None:
        name = spelling(self.stream.argument())
        value = spelling(self.stream.argument()) if token.text.startswith(r"\set") else token.text
        self._set_switch(rf"\if{name}", value.endswith("true"))

    def _test_toggle(self, token: Token) -> None:
        """When the outcome cannot be known both branches are read."""
        test, first, second = (self.stream.argument() for _ in range(3))
        name = re.sub(r"^\\boolean\{(.*)\}$", r"\1", spelling(test))
        outcome = self.switches.get(rf"\if{name}")
        if outcome is None:
            self.open_conditions.append(False)
            self.stream.push([*first, token._replace(kind="space", text=" "), *second, token._replace(text=r"\fi")])
        else:
            self.stream.push(first if outcome else second)

    def _environment(self, token: Token) -> None:
        full_name = spelling(self.stream.argument())
        name, opening = full_name.rstrip("*"), token.text == r"\begin"
        own = f"{token.text[1:]} {full_name}"
        if name in known.REFERENCE_LISTS:
            return self.files.read_list(full_name) if opening else None
        if full_name in self.hidden:
            return self._skip_environment(full_name) if opening else None
        if own in self.macros and own not in token.within and name not in ("abstract", "document"):
            self.draft.end_paragraph()
            return self.macros[own].expand(token._replace(text=own), self.stream)
        if opening and (
            signature := known.ENVIRONMENT_ARGUMENTS.get(full_name) or known.ENVIRONMENT_ARGUMENTS.get(name)
        ):
            Macro(signature, []).expand(token, self.stream)
        elif opening and name not in known.DISPLAYS:
            self._option()
        return self._enter_or_leave(name, opening, token)

    def _option(self) -> None:
        """Passes over a placement or a style, and keeps a theorem's title that cites."""
        option = self.stream.optional() or []
        if any(part.kind == "command" and (known.cites(part.text) or part.text in self.macros) for part in option):
            self.stream.push([*option, option[-1]._replace(kind="space", text=" ")])

    def _enter_or_leave(self, name: str, opening: bool, token: Token) -> None:
        step = 1 if opening else -1
        if name in known.DISPLAYS:
            self._display(opening, token)
        elif name in known.PICTURES:
            self.pictures = max(0, self.pictures + step)
        elif name in known.QUOTATIONS:
            self.write(" “" if opening else "” ", token)
            self.stream.skip_spaces()
        elif name not in known.INLINE:
            self.paragraph(token)
            if name in known.TABLES:
                self.tables = max(0, self.tables + step)
            elif opening and f"\\{name}" in known.PLACEHOLDERS:
                self.write("TODO: ", token)
            elif name == "abstract":
                self.in_abstract, self.draft.section = opening, "abstract" if opening else ""
            elif name == "document":
                self.in_preamble = False
                if not opening:
                    self.stream.waiting.clear()

    def _display(self, opening: bool, token: Token) -> None:
        """A displayed formula is left out of its sentence, though its citations count."""
        self.in_display = False
        self.write(" ", token)
        self.in_display = self.in_math = opening

    def _bracket_display(self, token: Token) -> None:
        self._display(token.text == r"\[", token)

    def _main_argument(self) -> Sequence[Token]:
        self.stream.take(r"\*")
        self.stream.optional()
        return self.stream.argument()

    def _heading(self, token: Token) -> None:
        self.draft.end_paragraph()
        self.run_part(self._main_argument())
        if token.text in known.RUN_IN_HEADINGS:
            self.draft.end_paragraph(whole=True)
        elif not self.in_abstract:
            self.draft.end_heading()

    def _title(self, token: Token) -> None:
        was_in_preamble, self.in_preamble = self.in_preamble, False
        self.draft.end_paragraph()
        self.run_part(self._main_argument())
        self.draft.end_title()
        self.in_preamble = was_in_preamble

    def _aside(self, token: Token) -> None:
        with self.draft.aside():
            self.run_part(self._main_argument())

    def _placeholder(self, token: Token) -> None:
        hidden = self.in_display, self.pictures
        self.in_display, self.pictures = False, 0
        self.write(" TODO", token)
        self.stream.optional()
        if self.stream.peek().is_mark("{") and (note := self.stream.argument()):
            self.write(": ", token)
            self.run_part(note)
        self.write(" ", token)
        self.in_display, self.pictures = hidden

    def _cross_reference(self, token: Token) -> None:
        self._main_argument()
        self.write(LEFT_OUT, token)

    def _row_end(self, token: Token) -> None:
        self.stream.take(r"\*")
        if self.stream.waiting and self.stream.waiting[-1].is_mark("["):
            self.stream.optional()
        if self.tables and not self.in_math:
            self.paragraph(token)
        else:
            self.write(" ", token)

    def _partial_rule(self, token: Token) -> None:
        self.stream.optional()
        self.stream.take(PARENTHESISED)
        self.stream.argument()

    def _item(self, token: Token) -> None:
        self.paragraph(token)
        if label := self.stream.optional():
            self.stream.push([*label, token._replace(kind="space", text=" ")])


HANDLERS: dict[str, Callable[[Reader, Token], None]] = {
    **dict.fromkeys(known.HEADINGS | known.RUN_IN_HEADINGS, Reader._heading),
    **dict.fromkeys(known.TITLES, Reader._title),
    **dict.fromkeys(known.ASIDES, Reader._aside),
    **dict.fromkeys(known.PLACEHOLDERS, Reader._placeholder),
    **dict.fromkeys(known.CROSS_REFERENCES, Reader._cross_reference),
    **dict.fromkeys(known.ROW_ENDS, Reader._row_end),
    **dict.fromkeys(known.commands("begin end"), Reader._environment),
    **dict.fromkeys(known.commands("[ ]"), Reader._bracket_display),
    **dict.fromkeys(known.commands("newenvironment renewenvironment"), Reader._define_environment),
    **dict.fromkeys(known.commands("DeclareCiteCommand DeclareMultiCiteCommand"), Reader._declare_citing),
    **dict.fromkeys(known.commands("par maketitle State Statex"), Reader.paragraph),
    **dict.fromkeys(known.HIDERS, Reader._hide_environment),
    **dict.fromkeys(known.TOGGLES, Reader._set_toggle),
    **dict.fromkeys(known.commands("ifthenelse iftoggle ifbool"), Reader._test_toggle),
    r"\NewEnviron": Reader._define_collecting_environment,
    r"\documentclass": Reader._document_class,
    r"\cmidrule": Reader._partial_rule,
    r"\item": Reader._item,
}
