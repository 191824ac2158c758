"""What the reader of any format gathers from a manuscript, before its bibliography is opened."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from ledger.manuscripts.folder import Folder, leaves_folder
from ledger.manuscripts.limits import Budget
from ledger.manuscripts.notebooks import notebook_markdown
from ledger.manuscripts.paragraphs import (
    Block,
    Citation,
    Container,
    CrossReference,
    Footnote,
    Inline,
    Paragraph,
    SpanEdge,
    Text,
)
from ledger.manuscripts.paragraphs import Place as Place
from ledger.manuscripts.parts import Emphasis, SentenceKind
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.entries import Entry
from retrieval.records import Problem

MAX_INCLUDE_DEPTH = 20
MAX_INCLUDES = 5_000
MAX_NESTING = 30  # of tables, notes, lists and quotations
ABSTRACT = re.compile(r"(?i:abstract|摘 ?要)[.:：]?")
ABSTRACT_PART = re.compile(
    r"(?i:background|context|objective|aim|purpose|motivation|design|method|material|result|finding|conclusion"
    r"|interpretation|significance|importance)"
)


class PossibleCitation(NamedTuple):
    """A word that may be a key. It matters only if the bibliography has such an entry."""

    command: str
    place: Place


class ManuscriptBuilder:
    def __init__(self, folder: Folder, main: str, budget: Budget | None = None) -> None:
        self.folder, self.main = folder, main
        self.budget = budget or Budget()
        self.title = ""
        self.section = ""
        self.blocks: list[Block] = []
        self.paragraph = Paragraph()
        self.containers: tuple[Container, ...] = ()
        self.cited: dict[str, Place] = {}  # where each key is first cited; "*" cites every entry
        self.possible_citations: dict[str, PossibleCitation] = {}
        self.cited_by_code: dict[str, Place] = {}  # in strings that a code chunk may print
        self.bibliographies: list[str] = []
        self.names_bibliography = False
        self.typeset_list = ""  # the path of a .bbl that lies beside the databases it was made from
        self.entries: list[Entry] = []  # those that stand in the manuscript itself
        self.problems: list[Problem] = []
        self._interrupted: list[tuple[list[Block], Paragraph, tuple[Container, ...]]] = []
        self._abstract_level = 0
        self._open_files = [main]
        self._includes = 0
        self._counted: set[str] = set()
        self._runs_code = False

    def write(self, text: str, place: Place) -> None:
        self.budget.count_printed(place.file, len(text))
        if text and (self.paragraph.content or not text.isspace()):
            self.paragraph.content.append(Text(text, place))

    def add(self, item: Inline) -> None:
        self.budget.count_parts(item.place.file)
        self.paragraph.content.append(item)

    def write_code(self, code: str, place: Place) -> None:
        """Inline code, whose result is printed in its place. The numbers in it are not the manuscript's."""
        self.note_code_not_run(place)
        self.add(SpanEdge("code", True, place))
        self.write(code, place)
        self.add(SpanEdge("code", False, place))

    def cite(self, keys: Sequence[str], place: Place, *, names_authors: bool = False, note: str = "") -> None:
        self.list_only(keys, place)
        self.budget.count_parts(place.file, len(keys))
        self.paragraph.content.append(Citation(tuple(keys), place, names_authors, note))

    def refer(self, labels: Iterable[str], place: Place) -> None:
        self.add(CrossReference(tuple(labels), place))

    def emphasise(self, style: Emphasis) -> None:
        if style not in self.paragraph.emphasis:
            self.paragraph.emphasis += (style,)

    def list_only(self, keys: Iterable[str], place: Place) -> None:
        """Puts works in the reference list without citing them in a sentence."""
        for key in keys:
            self.cited.setdefault(key, place)

    def add_printed_entries(self, entries: Iterable[Entry]) -> None:
        """A reference list that is typed out reaches print whole, so all of it counts as cited."""
        for entry in entries:
            self.entries.append(entry)
            self.list_only([entry.key], Place(entry.file, entry.line or 1))

    def end_paragraph(self, kind: SentenceKind = "prose") -> Paragraph:
        ended = self.paragraph
        if not ended.content:
            self.paragraph = Paragraph(item_number=ended.item_number)
            return ended
        self.paragraph = Paragraph()
        is_quoted = kind == "prose" and any(container.kind == "quotation" for container in self.containers)
        ended.kind = "quotation" if is_quoted else kind
        ended.section, ended.containers = self.section, self.containers
        self.budget.count_parts(ended.place.file)
        last = self.blocks[-1] if self.blocks else None
        if isinstance(last, Paragraph) and _formula_goes_on(last, ended):
            last.extend(ended)
            return last
        self.blocks.append(ended)
        return ended

    def end_heading(self, level: int = 1) -> None:
        """Ends a paragraph that is the heading of what follows. The abstract goes on through its own subheadings."""
        heading = self.paragraph.text
        if ABSTRACT.fullmatch(heading):
            self.section, self._abstract_level = "abstract", level
        elif not 0 < self._abstract_level < level or not ABSTRACT_PART.match(heading):
            self.section, self._abstract_level = heading, 0
        self.end_paragraph("heading").level = level

    def end_title(self) -> None:
        self.title = self.title or self.paragraph.text
        self.end_paragraph("heading")

    def open_container(self, container: Container) -> None:
        self.end_paragraph()
        self._check_nesting(len(self.containers))
        self.containers += (container,)

    def close_container(self) -> None:
        self.end_paragraph()
        self.containers = self.containers[:-1]

    def start_item(self) -> None:
        self.end_paragraph()
        if self.containers and (number := self.containers[-1].next_number) is not None:
            self.paragraph.item_number, self.containers[-1].next_number = number, number + 1

    def interrupt(self) -> None:
        """Sets the paragraph aside. What is written until `resume` is gathered by itself."""
        self._check_nesting(len(self._interrupted))
        self._interrupted.append((self.blocks, self.paragraph, self.containers))
        self.blocks, self.paragraph, self.containers = [], Paragraph(), ()

    def resume(self, kind: SentenceKind = "prose") -> list[Block]:
        """What was written since `interrupt`, with its prose given this kind."""
        self.end_paragraph()
        gathered = self.blocks
        self.blocks, self.paragraph, self.containers = self._interrupted.pop()
        for block in gathered:
            if isinstance(block, Paragraph) and block.kind == "prose":
                block.kind = kind
        return gathered

    @contextmanager
    def footnote(self, place: Place) -> Iterator[None]:
        self.interrupt()
        yield
        if blocks := self.resume("footnote"):
            self.add(Footnote(blocks, place))

    @contextmanager
    def aside(self, kind: SentenceKind) -> Iterator[list[Paragraph]]:
        """For a caption or a table's note, which stands outside the paragraph. The list is filled on leaving."""
        paragraphs: list[Paragraph] = []
        self.interrupt()
        yield paragraphs
        blocks = self.resume(kind)
        self.blocks += blocks
        paragraphs += [block for block in blocks if isinstance(block, Paragraph)]

    def _check_nesting(self, depth: int) -> None:
        if depth >= MAX_NESTING:
            message = _(
                "{file} nests lists, notes or tables more than {limit} deep.",
                file=self._open_files[-1],
                limit=MAX_NESTING,
            )
            raise TooLarge("nested_too_deep", message, _("Look for one that is never closed."))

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


def _formula_goes_on(last: Paragraph, following: Paragraph) -> bool:
    """Whether a displayed formula that is set off by blank lines is part of the sentence before it."""
    first = following.content[0]
    if not (isinstance(first, SpanEdge) and first.kind == "display"):
        return False
    ending = "".join(item.text for item in last.content[-4:] if isinstance(item, Text)).rstrip()
    is_alike = last.kind == following.kind == "prose" and last.containers == following.containers
    return is_alike and not ending.endswith((".", "。"))
