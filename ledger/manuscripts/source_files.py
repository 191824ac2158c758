"""Follows the files that a manuscript names, and keeps what is wrong with them."""

import posixpath
from collections.abc import Callable, Sequence
from typing import Literal

from ledger.manuscripts.folder import Folder, leaves_folder
from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.notebooks import notebook_markdown
from ledger.manuscripts.paragraphs import Place
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.records import Problem

MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 5_000


class SourceFiles:
    def __init__(self, folder: Folder, main: str, budget: ReadingBudget | None = None) -> None:
        self.folder, self.main = folder, main
        self.budget = budget or ReadingBudget()
        self.bibliographies: list[str] = []
        self.names_bibliography = False
        self.typeset_list = ""  # the path of a .bbl that lies beside the databases it was made from
        self.problems: list[Problem] = []
        self._open_files = [main]
        self._includes = 0
        self._counted: set[str] = set()
        self._runs_code = False

    def report(self, code: str, message: str, remedy: str, place: Place) -> None:
        self.problems.append(Problem(code, message, remedy, *place))

    def warn(self, code: str, message: str, remedy: str, place: Place) -> None:
        self.problems.append(Problem(code, message, remedy, *place, severity="warning"))

    def note_code_not_run(self, place: Place) -> None:
        if not self._runs_code:
            self._runs_code = True
            message = _(
                "Code computes some of this manuscript's numbers or tables. It is not run, so they are not read."
            )
            self.warn("code_not_run", message, _("To have them audited, check the file that it renders."), place)

    def text_of(self, path: str) -> str:
        """A notebook's is its Markdown."""
        text = self.folder.text(path)
        if path.lower().endswith(".ipynb"):
            self.budget.count_markup(path, sum(map(text.count, "[{,")) // 5)
            text, first_output = notebook_markdown(path, text)
            if first_output:
                self.note_code_not_run(Place(path, first_output))
        if path not in self._counted:
            self._counted.add(path)
            self.budget.count_source(path, len(text))
        return text

    def locate(
        self,
        what: Literal["include", "bibliography"],
        name: str,
        bases: Sequence[str],
        suffixes: Sequence[str],
        place: Place,
    ) -> str | None:
        """The path of a file that the manuscript names. When there is none, the reason is reported."""
        path = self.folder.find(name, bases, suffixes) or self.folder.find_in_any_case(name, bases, suffixes)
        if path is None and leaves_folder(posixpath.join(bases[0], name)):
            remedy = _("Move the file into the folder, or check a folder that holds both.")
            message = _("“{name}” is outside the manuscript's folder.", name=name)
            self.report("path_leaves_folder", message, remedy, place)
        elif path is None:
            remedy = _("Add the file or correct its name. A link to a file outside the folder is not followed.")
            if what == "include":
                self.report("missing_include", _("The include “{name}” is missing.", name=name), remedy, place)
            else:
                message = _("The bibliography “{name}” is missing.", name=name)
                self.report("missing_bibliography", message, remedy, place)
        return path

    def add_bibliography(self, name: str, bases: Sequence[str], suffixes: Sequence[str], place: Place) -> None:
        self.names_bibliography = True
        path = self.locate("bibliography", name, bases, suffixes, place)
        if path and path not in self.bibliographies:
            self.bibliographies.append(path)

    def include(self, path: str | None, place: Place, read: Callable[[str, str], None]) -> None:
        """Has `read` go through a file's text, given its path, unless that would never end."""
        if path is None:
            return
        self._includes += 1
        if self._includes > MAX_INCLUDES:
            message = _("{file} is over the limit of {limit} includes.", file=self.main, limit=f"{MAX_INCLUDES:,}")
            raise TooLarge("too_many_includes", message)
        if path in self._open_files:
            loop = " → ".join([*self._open_files[self._open_files.index(path) :], path])
            message = _("These files include each other: {files}.", files=loop)
            self.report("include_loop", message, _("Remove one include."), place)
        elif len(self._open_files) > MAX_INCLUDE_DEPTH:
            message = _(
                "Including {file} goes past the limit of {limit} includes deep.", file=path, limit=MAX_INCLUDE_DEPTH
            )
            raise TooLarge("includes_too_deep", message, _("Include it from a file nearer the main one."))
        elif (text := self._text(path, place)) is not None:
            self._open_files.append(path)
            read(path, text)
            self._open_files.pop()

    def _text(self, path: str, place: Place) -> str | None:
        try:
            return self.text_of(path)
        except TooLarge:
            raise
        except Refusal as refusal:
            self.report("unreadable_include", refusal.message, refusal.hint, place)
            return None
