"""What the reader of any format gathers from a manuscript, before its bibliography is opened."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from ledger.manuscripts.folder import Folder, leaves_folder
from ledger.manuscripts.paragraphs import Paragraph
from ledger.manuscripts.parts import Sentence
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.entries import Entry
from retrieval.records import Problem

MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 5_000
ABSTRACT = re.compile(r"(?i:abstract|摘 ?要)[.:：]?")


class Place(NamedTuple):
    file: str
    line: int


class ManuscriptBuilder:
    def __init__(self, folder: Folder, main: str) -> None:
        self.folder, self.main = folder, main
        self.title = ""
        self.section = ""
        self.sentences: list[Sentence] = []
        self.cited: dict[str, Place] = {}  # where each key is first cited; "*" cites every entry
        self.doubtful: dict[str, tuple[str, Place]] = {}  # arguments of commands that may be ways to cite
        self.bibliographies: list[str] = []
        self.names_bibliography = False
        self.entries: list[Entry] = []  # those that stand in the manuscript itself
        self.problems: list[Problem] = []
        self._paragraph = Paragraph()
        self._open_files = [main]
        self._includes = 0

    def write(self, text: str, place: Place) -> None:
        self._paragraph.write(text, *place)

    def cite(self, keys: Sequence[str], place: Place) -> None:
        self.list_only(keys, place)
        self._paragraph.cite(tuple(keys), *place)

    def list_only(self, keys: Iterable[str], place: Place) -> None:
        """Puts works in the reference list without citing them in a sentence."""
        for key in keys:
            self.cited.setdefault(key, place)

    def add_printed_entries(self, entries: Iterable[Entry]) -> None:
        """A reference list that is typed out reaches print whole, so all of it counts as cited."""
        for entry in entries:
            self.entries.append(entry)
            self.list_only([entry.key], Place(entry.file, entry.line or 1))

    def end_paragraph(self, *, whole: bool = False) -> None:
        for sentence in self._paragraph.sentences(self.section, whole=whole):
            if sentence.text:
                self.sentences.append(sentence)
            elif sentence.keys and self.sentences:  # a citation on its own, as under a block quotation
                last = self.sentences[-1]
                self.sentences[-1] = replace(last, keys=tuple(dict.fromkeys(last.keys + sentence.keys)))
        self._paragraph = Paragraph()

    def end_heading(self) -> None:
        """Ends a paragraph that is the heading of what follows."""
        heading = "".join(sentence.text for sentence in self._paragraph.sentences("", whole=True))
        self.section = "abstract" if ABSTRACT.fullmatch(heading) else heading
        self.end_paragraph(whole=True)

    def end_title(self) -> None:
        self.title = self.title or "".join(sentence.text for sentence in self._paragraph.sentences("", whole=True))
        self.end_paragraph(whole=True)

    @contextmanager
    def aside(self) -> Iterator[None]:
        """For a footnote or a caption. A footnote that only cites does so for the sentence that it hangs on."""
        interrupted, self._paragraph, start = self._paragraph, Paragraph(), len(self.sentences)
        yield
        note = self._paragraph
        if any(sentence.text for sentence in note.sentences("")) or len(self.sentences) > start:
            self.end_paragraph()
        self._paragraph = interrupted
        if note.citations and interrupted.pieces:
            interrupted.cite(tuple(key for keys in note.citations for key in keys), *note.places[0])

    def report(self, code: str, message: str, remedy: str, place: Place) -> None:
        self.problems.append(Problem(code, message, remedy, *place))

    def locate(self, what: str, name: str, bases: Sequence[str], suffixes: Sequence[str], place: Place) -> str | None:
        """The path of a file that the manuscript names. When there is none, the reason is reported."""
        path = self.folder.find(name, bases, suffixes) or self.folder.find_in_any_case(name, bases, suffixes)
        if path is None and leaves_folder(posixpath.join(bases[0], name)):
            remedy = "Move the file into the folder, or check a folder that holds both."
            self.report("path_leaves_folder", f"The {what} “{name}” is outside the manuscript's folder.", remedy, place)
        elif path is None:
            remedy = "Add the file or correct its name. A link to a file outside the folder is not followed."
            self.report(f"missing_{what}", f"The {what} “{name}” is missing.", remedy, place)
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
            raise TooLarge("too_many_includes", f"{self.main} is over the limit of {MAX_INCLUDES:,} includes.")
        if path in self._open_files:
            loop = " → ".join([*self._open_files[self._open_files.index(path) :], path])
            self.report("include_loop", f"These files include each other: {loop}.", "Remove one include.", place)
        elif len(self._open_files) > MAX_INCLUDE_DEPTH:
            message = f"Including {path} goes past the limit of {MAX_INCLUDE_DEPTH} includes deep."
            raise TooLarge("includes_too_deep", message, "Include it from a file nearer the main one.")
        elif (text := self._text(path, place)) is not None:
            self._open_files.append(path)
            read(path, text)
            self._open_files.pop()

    def _text(self, path: str, place: Place) -> str | None:
        try:
            return self.folder.text(path)
        except TooLarge:
            raise
        except Refusal as refusal:
            self.report("unreadable_include", refusal.message, refusal.hint, place)
            return None
