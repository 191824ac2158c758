"""The commands by which a LaTeX document brings in other files: includes, packages and bibliographies."""

import posixpath
import re
from collections.abc import Callable

from ledger.manuscripts.builder import Place
from ledger.manuscripts.folder import GeneratedFile
from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.latex.packages import Packages
from ledger.manuscripts.latex.typesetter import Typesetter, place_of
from registry_common.messages import message as _
from retrieval.formats.bbl import read_items
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import TexToken, spelling, tokenize

FILE_CONTENTS = re.compile(
    r"^[ \t]*+\\begin\{filecontents\*?\}(\[[^\]\n]*+\])?\{([^{}\n]++)\}(.*?)(?:\\end\{filecontents|\Z)", re.M | re.S
)
R_CHUNK = re.compile(r"^[ \t]*+<<[^\n]*>>=.*?(?:^[ \t]*+@|\Z)", re.M | re.S)
COMPUTED = re.compile(r"\\Sexpr\b|\b(?:xtable|kable|stargazer)\(")
MOST_WRITTEN = 100


class Files:
    def __init__(self, printer: Typesetter) -> None:
        draft = printer.draft
        self.printer, self.stream, self.draft = printer, printer.stream, draft
        self.bases = [posixpath.dirname(draft.main), ""]  # where names are looked up; Overleaf starts from the top
        self.tokens: dict[str, list[TexToken]] = {}
        self.packages = Packages(printer)
        job = posixpath.splitext(posixpath.basename(draft.main))[0]
        printer.macros[r"\jobname"] = Macro("", [TexToken("code", job)])
        self.handlers: dict[str, Callable[[TexToken], None]] = {
            **dict.fromkeys(known.INCLUDES, self._include),
            **dict.fromkeys(known.IMPORTS, self._import),
            **dict.fromkeys(known.BIBLIOGRAPHIES, self._bibliography),
            r"\InputIfFileExists": self._include,
            r"\IfFileExists": self._if_exists,
            r"\usepackage": self.load_packages,
            r"\RequirePackage": self.load_packages,
            r"\newcites": self._new_lists,
            r"\putbib": self.name_section_bibliographies,
            r"\endinput": self._end_input,
            r"\documentclass": self._document_class,
            r"\newrefsection": self.name_section_bibliographies,
            r"\includepdf": self._include_pdf,
        }

    def read(self, path: str, text: str) -> None:
        self.printer.run_part(self._tokens(path, text))

    def _tokens(self, path: str, text: str) -> list[TexToken]:
        if path not in self.tokens:  # a file earns its allowance of work once, however often it is included
            self._write_files(path, text)
            if path.lower().endswith((".rnw", ".rtex")):
                if computed := COMPUTED.search(text):
                    self.draft.note_code_not_run(Place(path, text.count("\n", 0, computed.start()) + 1))
                text = R_CHUNK.sub(lambda chunk: "\n" * chunk[0].count("\n"), text)
            written = self.draft.folder.written.get(path)
            self.tokens[path] = self.printer.tokenize(text, Place(written.source if written else path, 1))
        return self.tokens[path]

    def _write_files(self, source: str, text: str) -> None:
        """A filecontents environment gives way to a file that exists, unless it is told to overwrite."""
        folder = self.draft.folder
        for found in FILE_CONTENTS.finditer(text):
            path = posixpath.normpath(posixpath.join(self.bases[0], self.printer.expanded(tokenize(found[2]))))
            if len(folder.written) < MOST_WRITTEN and (found[1] or path not in folder.files):
                folder.written[path] = GeneratedFile(source, "\n" * text.count("\n", 0, found.start(3)) + found[3])

    def _name(self) -> str:
        if self.stream.peek().kind != "text":
            return self.printer.expanded(self.stream.argument()).strip('"')
        name = self.stream.take(r"\S+")  # TeX's own form, "\input chapter_1", ends at a space
        while self.stream.waiting and self.stream.waiting[-1].is_mark("_"):
            name += self.stream.waiting.pop().text + self.stream.take(r"\S+")
        return name

    def _include(self, token: TexToken) -> None:
        self.stream.optional()
        name = self._name()
        optional = token.text == r"\InputIfFileExists" or known.DISTRIBUTED.fullmatch(name)
        if not optional or self.draft.folder.find(name, self.bases, (".tex", "")):
            self._enter(name, token, posixpath.dirname(name) if token.text.startswith(r"\subfile") else None)

    def _import(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        folder = self._name()
        self._enter(posixpath.join(folder, self._name()), token, folder)

    def _enter(self, name: str, token: TexToken, subfolder: str | None) -> None:
        """With a subfolder, the names in the included file are looked up there first."""
        place, bases = Place(token.file, token.line), self.bases
        searched = [*bases, *self._input_path(), posixpath.dirname(token.file)]
        path = self.draft.locate("include", name, searched, (".tex", ""), place)
        if path and subfolder is not None:
            self.bases = [posixpath.normpath(posixpath.join(bases[0], subfolder)), posixpath.dirname(path), *bases]
        self.draft.include(path, place, self.read)
        self.bases = bases

    def _input_path(self) -> list[str]:
        macro = self.printer.macros.get(r"\input@path")
        folders = re.findall(r"\{([^{}]+)\}", spelling(macro.body)) if macro else []
        return [posixpath.join(self.bases[0], folder) for folder in folders]

    def _if_exists(self, token: TexToken) -> None:
        """A class or a figure may exist where the document is typeset, though it was not handed in."""
        name = self._name()
        present, absent = self.stream.argument(), self.stream.argument()
        if posixpath.splitext(name)[1] not in ("", ".tex", ".bib", ".bbl"):
            self.printer.push_both(present, absent, token)
        elif path := self.draft.folder.find(name, self.bases, (".tex", "")):
            if path not in self.draft.folder.written:
                self.draft.folder.data(path)  # so that it is sent with the manuscript
            self.stream.push(present)
        else:
            self.stream.push(absent)

    def _end_input(self, token: TexToken) -> None:
        """TeX reads on to the end of the line."""
        if self.printer.is_certain:
            self.stream.waiting[:] = [rest for rest in self.stream.waiting[-500:] if rest.line == token.line]

    def _include_pdf(self, token: TexToken) -> None:
        self.stream.optional()
        message = _("The pages of “{name}” are included as a PDF, and are not read.", name=self._name())
        self.draft.warn("not_read", message, _("Check that file by itself."), place_of(token))

    def _document_class(self, token: TexToken) -> None:
        self.draft.end_paragraph()
        self.printer.in_preamble = True
        self.load_packages(token)

    def _bibliography(self, token: TexToken) -> None:
        self.stream.optional()
        self._add_bibliographies(self._name(), token)

    def name_section_bibliographies(self, token: TexToken) -> None:
        if listed := self.stream.optional():
            self._add_bibliographies(self.printer.expanded(listed), token)

    def _new_lists(self, token: TexToken) -> None:
        r"""After multibib's `\newcites{S}{Supplement}` there is a `\bibliographyS`."""
        for name in self._name().split(","):
            self.printer.handlers[rf"\bibliography{name.strip()}"] = self._bibliography
            self.printer.macros[rf"\bibliographystyle{name.strip()}"] = Macro("m", [])
        self.stream.argument()

    def _add_bibliographies(self, listed: str, token: TexToken) -> None:
        names = [name.strip() for name in listed.split(",") if name.strip()]
        found = {name: self.draft.folder.find(name, self.bases, (".bib", "")) for name in names}
        typeset = self.draft.folder.find(posixpath.splitext(self.draft.main)[0] + ".bbl", [""])
        if typeset and not all(found.values()):  # as papers are sent to arXiv
            names = [*filter(found.get, names), posixpath.relpath("/" + typeset, "/" + self.bases[0])]
        elif typeset:
            self.draft.typeset_list = typeset
        for name in names:
            if found.get(name) or not known.DISTRIBUTED_STRINGS.fullmatch(name):
                self.draft.add_bibliography(name, self.bases, (".bib", ""), Place(token.file, token.line))

    def read_list(self, environment: str) -> None:
        """Reads the items of thebibliography, or of an environment like it."""
        self.draft.end_paragraph()
        if environment.endswith("thebibliography") and self.stream.peek().is_mark("{"):
            self.stream.argument()  # the widest label
        tokens: list[TexToken] = []
        while self.stream.waiting and spelling(tokens[-3:]) != rf"\end{{{environment}":
            token = self.stream.waiting.pop()
            if token.text in known.INCLUDES and token.kind == "command":
                place = Place(token.file, token.line)
                path = self.draft.locate("include", self._name(), self.bases, (".tex", ""), place)
                self.draft.include(path, place, lambda path, text: tokens.extend(self._tokens(path, text)))
            elif token.text in known.BIBLIOGRAPHIES and token.kind == "command":
                self._bibliography(token)
            else:
                tokens.append(token)
        if spelling(tokens[-3:]) == rf"\end{{{environment}":
            del tokens[-3:]
        if entries := list(read_items(tokens, self.printer.macros)):
            self.draft.add_printed_entries(entries)
        elif tokens:  # a list with no \bibitem is typed text
            place = Place(tokens[0].file, tokens[0].line)
            opening = tokenize(r"\section*{References}\begin{enumerate}", *place)
            self.stream.push([*opening, *tokens, *tokenize(r"\end{enumerate}", *place)])

    def load_packages(self, token: TexToken) -> None:
        self.stream.optional()
        suffix = ".cls" if token.text == r"\documentclass" else ".sty"
        for listed, command in self.packages.load(self._name().split(","), suffix, self.bases):
            if self.draft.folder.find(listed, self.bases):
                self._add_bibliographies(listed, command)
