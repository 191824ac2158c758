"""The definitions in a package or a class that is kept beside the manuscript."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from ledger.manuscripts.builder import Place
from ledger.manuscripts.latex.commands import FRONT_MATTER, cites, commands
from ledger.manuscripts.latex.typesetter import Typesetter
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.tex.macros import Macro
from retrieval.formats.tex.printer import Printer
from retrieval.formats.tex.tokens import TexToken
from retrieval.formats.tex.vocabulary import standard_macro

PRIMITIVES = commands("catcode halign vrule hrule setbox csname futurelet afterassignment advance write")
LONGEST_CHAIN = 5  # of a package's own commands, from the one that an author types to the one that cites


class Packages:
    def __init__(self, printer: Typesetter) -> None:
        self.printer, self.folder = printer, printer.draft.folder
        self.loaded: set[str] = set()

    def load(self, names: Sequence[str], suffix: str, bases: Sequence[str]) -> list[tuple[str, TexToken]]:
        """Takes their plain definitions, and returns the bibliographies that they name."""
        bibliographies = []
        waiting = [(name, suffix) for name in names]
        for name, ending in waiting:
            path = self.folder.find(name.strip(), bases, [ending])
            if path is None or path in self.loaded:
                continue
            self.loaded.add(path)
            package = self._read(path)
            waiting += [(required, ".sty") for required in package.required]
            bibliographies += package.bibliographies
            citing = _citing(package.macros)
            for defined, macro in package.macros.items():
                is_plain = not macro.is_internal and "@" not in defined and defined not in FRONT_MATTER
                is_plain = is_plain and not any(token.text in PRIMITIVES for token in macro.body)
                if (is_plain or defined in citing) and not standard_macro(defined):
                    self.printer.define(defined, macro)
        return bibliographies

    def _read(self, path: str) -> "_Package":
        package = _Package()
        try:
            tokens = self.printer.tokenize(self.printer.draft.text_of(path), Place(path, 1))
        except TooLarge:
            raise
        except Refusal as refusal:
            self.printer.draft.warn("not_read", refusal.message, refusal.hint, Place(path, 1))
            return package
        with suppress(Refusal):  # machinery that cannot be followed defines nothing more
            package.run(tokens)
        return package


def _citing(macros: Mapping[str, Macro]) -> set[str]:
    """The commands that cite through others. Those that are named for citing are taken to, and need no following."""
    calls = {name: {token.text for token in macro.body if token.kind == "command"} for name, macro in macros.items()}
    calls = {name: called for name, called in calls.items() if not cites(name)}
    found = {name for name, called in calls.items() if any(map(cites, called))}
    for _ in range(LONGEST_CHAIN):
        found |= {name for name, called in calls.items() if called & found}
    return found


class _Package(Printer):
    def __init__(self) -> None:
        super().__init__()
        self.required: list[str] = []
        self.bibliographies: list[tuple[str, TexToken]] = []

    def write(self, text: str, token: TexToken) -> None:
        """A package prints nothing."""

    def unknown(self, token: TexToken) -> None:
        if token.text in (r"\RequirePackage", r"\usepackage"):
            self.stream.optional()
            self.required += self.expanded(self.stream.argument()).split(",")
        elif token.text == r"\addbibresource":
            self.stream.optional()
            self.bibliographies.append((self.expanded(self.stream.argument()), token))
