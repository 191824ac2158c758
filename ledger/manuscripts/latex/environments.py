"""What each environment makes of its content, and the author's own environments."""

from ledger.manuscripts.latex import commands as known
from ledger.manuscripts.latex import floats, tables
from ledger.manuscripts.latex.files import Files
from ledger.manuscripts.latex.typesetter import GROUP, Handler, TexGroup, Typesetter
from ledger.manuscripts.paragraphs import Container
from retrieval.formats.tex import macros
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.tokens import TexToken, spelling

KEEP_THEIR_MEANING = {"abstract", "document", *known.QUOTATIONS, *known.LISTS, *floats.HOLDERS, *tables.SIGNATURES}


class Environments:
    def __init__(self, printer: Typesetter, files: Files) -> None:
        self.printer, self.stream, self.draft, self.files = printer, printer.stream, printer.draft, files
        self.tables, self.floats = tables.Tables(printer), floats.Floats(printer)
        self.handlers: dict[str, Handler] = {
            **self.tables.handlers,
            **self.floats.handlers,
            **dict.fromkeys(known.commands("newenvironment renewenvironment"), self._define),
            **dict.fromkeys(known.HIDERS, self._hide),
            r"\NewEnviron": self._define_collecting,
            r"\begin": self._begin,
            r"\end": self._end,
            r"\begingroup": self._begin_group,
            r"\endgroup": lambda token: printer.close_named(GROUP, token),
            r"\item": self._item,
        }

    def _begin(self, token: TexToken) -> None:
        full_name = self.printer.expanded(self.stream.argument())
        name = full_name.rstrip("*")
        if name in known.REFERENCE_LISTS:
            self.files.read_list(full_name)
        elif full_name in self.printer.hidden_environments:
            self._skip(full_name)
        elif name == "document":
            self.printer.paragraph(token)
            self.printer.in_preamble = False
        elif own := self._own(f"begin {full_name}", token):
            self.printer.open_scope(GROUP)
            own.expand(token._replace(text=f"begin {full_name}"), self.stream)
        elif full_name in tables.SIGNATURES:
            scope = self.printer.open_scope(full_name)
            self.tables.begin(full_name, scope, token, self.floats.add_table)
            self.floats.begin(name, scope, token)  # a long table has its caption inside
        else:
            self._skip_options(full_name, token)
            self._enter(name, self.printer.open_scope(full_name), token)

    def _end(self, token: TexToken) -> None:
        full_name = self.printer.expanded(self.stream.argument())
        if full_name == "document":
            self.printer.paragraph(token)
            if self.printer.is_certain:
                self.stream.waiting.clear()
        elif own := self._own(f"end {full_name}", token):
            self.stream.push([token._replace(text=r"\endgroup")])
            own.expand(token._replace(text=f"end {full_name}"), self.stream)
        else:
            self.printer.close_named(full_name, token)

    def _own(self, name: str, token: TexToken) -> Macro | None:
        macro = None if name in token.within else self.printer.macros.get(name)
        if macro and not self.tables.open:
            self.draft.end_paragraph()
        return macro

    def _begin_group(self, token: TexToken) -> None:
        self.printer.open_scope(GROUP)

    def _skip_options(self, full_name: str, token: TexToken) -> None:
        """Passes over a placement or a style, and keeps a theorem's title that cites."""
        name = full_name.rstrip("*")
        if signature := known.ENVIRONMENT_ARGUMENTS.get(name):
            self.printer.skip_arguments(signature, token)
        elif name == "displaycquote":
            self.stream.push([token._replace(text=r"\cite")])
        elif name == "refsection":
            self.files.name_section_bibliographies(token)
        elif name not in known.DISPLAYS and name not in known.INLINE:
            option = self.stream.optional() or []
            commands = (part.text for part in option if part.kind == "command")
            if any(known.cites(command) or command in self.printer.macros for command in commands):
                self.stream.push([*option, option[-1]._replace(kind="space", text=" ")])

    def _enter(self, name: str, scope: TexGroup, token: TexToken) -> None:
        printer = self.printer
        if name in known.DISPLAYS:
            printer.set_display(True, token)
            scope.on_close = lambda end: printer.set_display(False, end)
        elif name in known.PICTURES:
            scope.hides_text = True
        elif name in known.QUOTATIONS:
            self._enter_container(Container("quotation"), scope)
        elif name in known.LISTS:
            self._enter_container(Container("list", 1 if name in known.NUMBERED_LISTS else None), scope)
        elif name in ("tablenotes", "TableNotes"):
            self.floats.begin_notes(scope)
        elif name == "abstract":
            self._enter_abstract(scope, token)
        elif name not in known.INLINE and not printer.in_math:
            printer.paragraph(token)
            scope.on_close = printer.paragraph
            if name in floats.HOLDERS:
                self.floats.begin(name, scope, token)
            elif f"\\{name}" in known.PLACEHOLDERS:
                printer.write("TODO: ", token)

    def _enter_container(self, container: Container, scope: TexGroup) -> None:
        self.draft.open_container(container)
        scope.on_close = lambda end: self.draft.close_container()

    def _enter_abstract(self, scope: TexGroup, token: TexToken) -> None:
        """Some classes take the abstract in the preamble."""
        self.printer.paragraph(token)
        was_in_preamble, self.printer.in_preamble = self.printer.in_preamble, False
        self.draft.section = "abstract"

        def close(end: TexToken) -> None:
            self.printer.paragraph(end)
            self.printer.in_preamble, self.draft.section = was_in_preamble, ""

        scope.on_close = close

    def _item(self, token: TexToken) -> None:
        self.printer.paragraph(token)
        self.draft.start_item()
        if label := self.stream.optional():
            self.stream.push([*label, token._replace(kind="space", text=" ")])

    def _define(self, token: TexToken) -> None:
        self.stream.take(r"\*")
        name = spelling(self.stream.argument())
        begin, end = macros.read_latex_definition(self.stream), Macro("", self.stream.argument())
        if name not in KEEP_THEIR_MEANING:
            self.printer.macros |= {f"begin {name}": begin, f"end {name}": end}
        if r"\comment" not in spelling(begin.body):
            self.printer.hidden_environments.discard(name)

    def _define_collecting(self, token: TexToken) -> None:
        r"""It prints its content only where it says `\BODY`."""
        name = spelling(self.stream.argument())
        if r"\BODY" not in spelling(macros.read_latex_definition(self.stream).body) and self.printer.is_certain:
            self.printer.hidden_environments.add(name)

    def _hide(self, token: TexToken) -> None:
        self.stream.optional()
        name = spelling(self.stream.argument())
        if token.text.startswith((r"\include", r"\special")):
            self.printer.hidden_environments.discard(name)
        elif self.printer.is_certain:
            self.printer.hidden_environments.add(name)

    def _skip(self, name: str) -> None:
        """One that is never closed is kept, so that the citations after it are not lost."""
        skipped: list[TexToken] = []
        while self.stream.waiting:
            skipped.append(self.stream.waiting.pop())
            if skipped[-1].is_mark("}") and spelling(skipped[-4:]) == rf"\end{{{name}}}":
                return
        self.stream.push(skipped)
