"""Goes through a LaTeX document as TeX would, noting its headings, notes, citations, tables and bibliographies."""

import re

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.latex.citations import Citations
from ledger.manuscripts.latex.environments import Environments
from ledger.manuscripts.latex.files import Files
from ledger.manuscripts.latex.typesetter import ARGUMENT, Typesetter, place_of
from ledger.manuscripts.paragraphs import LinkTarget
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import TexToken, spelling

ROOT = re.compile(r"^[^%\n]*?\\(?:documentclass|documentstyle|begin ?\{document\})", re.M)


def read_latex(draft: ManuscriptBuilder) -> None:
    reader, text = LatexReader(draft), draft.text_of(draft.main)
    reader.in_preamble = bool(ROOT.search(text))
    scope = reader.open_scope(ARGUMENT)
    reader.files.read(draft.main, text)
    end = TexToken("end", "", draft.main, text.count("\n") + 1)
    reader.close_scope(scope, end)
    reader.paragraph(end)


class LatexReader(Typesetter):
    def __init__(self, draft: ManuscriptBuilder) -> None:
        super().__init__(draft)
        self.files = Files(self)
        self.handlers = {
            **self.files.handlers,
            **Citations(self).handlers,
            **Environments(self, self.files).handlers,
            **dict.fromkeys([*known.HEADING_LEVELS, *known.RUN_IN_HEADINGS], self._heading),
            **dict.fromkeys(known.TITLES, self._title),
            **dict.fromkeys(known.FRONT_MATTER, self._front_matter),
            **dict.fromkeys(known.FOOTNOTES, self._footnote),
            **dict.fromkeys(known.PLACEHOLDERS, self._placeholder),
            **dict.fromkeys(known.CROSS_REFERENCES, self._cross_reference),
            **dict.fromkeys(known.commands("[ ]"), lambda token: self.set_display(token.text == r"\[", token)),
            **dict.fromkeys(known.commands("par maketitle State Statex"), self.paragraph),
            **dict.fromkeys(known.TOGGLES, self._set_toggle),
            **dict.fromkeys(known.commands("ifthenelse iftoggle ifbool"), self._test_toggle),
            r"\href": self._link,
            r"\Sexpr": self._computed,
            r"\fontseries": self._font_series,
        }

    def read_fragment(self, text: str, place: Place) -> None:
        """LaTeX that stands inside another format."""
        self.run_apart(self.tokenize(text, place), TexToken("end", "", *place))

    def define(self, name: str, macro: Macro, *, is_global: bool = False) -> None:
        """Front matter is not read as prose, unless the author's own command prints it."""
        if name in known.FRONT_MATTER and not macro.is_internal and not macro.hides_arguments:
            self.handlers.pop(name, None)
        super().define(name, macro, is_global=is_global)

    def _heading(self, token: TexToken) -> None:
        self.paragraph(token)
        self.run_apart(self.main_argument(), token)
        if token.text in known.RUN_IN_HEADINGS or any(scope.name == "abstract" for scope in self.scopes[-5:]):
            self.draft.end_paragraph("heading").level = known.RUN_IN_LEVEL
        else:
            self.draft.end_heading(known.HEADING_LEVELS[token.text])

    def _title(self, token: TexToken) -> None:
        self.draft.end_paragraph()
        self.run_apart(self.main_argument(), token, prints=True)
        self.draft.end_title()

    def _front_matter(self, token: TexToken) -> None:
        """Names and addresses are not prose, but what they cite and their footnotes reach print."""
        self.run_apart(self.main_argument(), token, prints=False)

    def _footnote(self, token: TexToken) -> None:
        if self.is_printing:
            with self.draft.footnote(place_of(token)):
                self.run_apart(self.main_argument(), token)
        else:
            with self.draft.aside("footnote"):
                self.run_apart(self.main_argument(), token, prints=True)

    def _placeholder(self, token: TexToken) -> None:
        self.stream.optional()
        note = self.stream.argument() if self.stream.peek().is_mark("{") else []
        word = token._replace(kind="code", text=" TODO: " if note else " TODO")
        tokens = [word, *note, token._replace(kind="space", text=" ")]
        self.run_apart(tokens, token, prints=not self.in_preamble)

    def _cross_reference(self, token: TexToken) -> None:
        labels = self.expanded(self.main_argument()).split(",")
        if self.is_printing:
            self.draft.refer((label.strip() for label in labels if label.strip()), place_of(token))

    def _link(self, token: TexToken) -> None:
        address = spelling(self.stream.argument())
        self.run_apart(self.stream.argument(), token)
        if self.is_printing:
            self.draft.add(LinkTarget(address, place_of(token)))

    def _computed(self, token: TexToken) -> None:
        code = spelling(self.stream.argument())
        if self.is_printing:
            self.draft.write_code(code, place_of(token))

    def _font_series(self, token: TexToken) -> None:
        if spelling(self.stream.argument()).startswith("b"):
            self.draft.emphasise("bold")

    def _set_toggle(self, token: TexToken) -> None:
        name = spelling(self.stream.argument())
        value = spelling(self.stream.argument()) if token.text.startswith(r"\set") else token.text
        self._set_switch(rf"\if{name}", value.endswith("true"))

    def _test_toggle(self, token: TexToken) -> None:
        test, first, second = (self.stream.argument() for _ in range(3))
        name = re.sub(r"^\\boolean\{(.*)\}$", r"\1", spelling(test))
        outcome = self.switches.get(rf"\if{name}")
        if outcome is None:
            self.push_both(first, second, token)
        else:
            self.stream.push(first if outcome else second)
