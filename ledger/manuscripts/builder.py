"""What the reader of any format gathers from a manuscript, before its bibliography is opened."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from ledger.manuscripts.folder import Folder
from ledger.manuscripts.limits import ReadingBudget
from ledger.manuscripts.paragraphs import (
    Block,
    CitationPiece,
    Container,
    CrossReference,
    Footnote,
    Inline,
    Paragraph,
    SpanEdge,
    TextPiece,
)
from ledger.manuscripts.paragraphs import Place as Place
from ledger.manuscripts.parts import Emphasis, SentenceKind
from ledger.manuscripts.sections import ABSTRACT, ABSTRACT_PART, KEYWORDS, OPENS_ABSTRACT, level_as_heading
from ledger.manuscripts.source_files import SourceFiles
from registry_common.errors import TooLarge
from registry_common.messages import message as _
from retrieval.formats.entries import Entry

MAX_NESTING = 30  # of tables, notes, lists and quotations


class PossibleCitation(NamedTuple):
    """A word that may be a key. It matters only if the bibliography has such an entry."""

    command: str
    place: Place


class ManuscriptBuilder(SourceFiles):
    def __init__(self, folder: Folder, main: str, budget: ReadingBudget | None = None) -> None:
        super().__init__(folder, main, budget)
        self.title = ""
        self.section = ""
        self.blocks: list[Block] = []
        self.paragraph = Paragraph()
        self.containers: tuple[Container, ...] = ()
        self.cited: dict[str, Place] = {}  # where each key is first cited; "*" cites every entry
        self.possible_citations: dict[str, PossibleCitation] = {}
        self.cited_by_code: dict[str, Place] = {}  # in strings that a code chunk may print
        self.entries: list[Entry] = []  # those that stand in the manuscript itself
        self._interrupted: list[tuple[list[Block], Paragraph, tuple[Container, ...]]] = []
        self._abstract_level = 0

    def write(self, text: str, place: Place) -> None:
        self.budget.count_printed(place.file, len(text))
        if text and (self.paragraph.content or not text.isspace()):
            self.paragraph.content.append(TextPiece(text, place))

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
        self.paragraph.content.append(CitationPiece(tuple(keys), place, names_authors, note))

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
        is_plain = kind == "prose" and not (self.containers or self._interrupted)
        opening = Paragraph(ended.content[:8]).text if is_plain else ""
        if is_plain and len(ended.content) <= 8 and (level := level_as_heading(opening, self.section)):
            self.end_heading(level)
            return ended
        if self.section == "abstract" and KEYWORDS.match(opening):
            self.section = ""
        self.paragraph = Paragraph()
        is_quoted = kind == "prose" and any(container.kind == "quotation" for container in self.containers)
        ended.kind = "quotation" if is_quoted else kind
        ended.section = "abstract" if OPENS_ABSTRACT.match(opening) else self.section
        ended.containers = self.containers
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

    def take_title_from_heading(self) -> None:
        """A first heading that has no peer is the title."""
        top = [block for block in self.blocks if isinstance(block, Paragraph) and block.level == 1]
        if not self.title and len(top) == 1 and top[0] is self.blocks[0] and not level_as_heading(top[0].text, ""):
            self.title = top[0].text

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


def _formula_goes_on(last: Paragraph, following: Paragraph) -> bool:
    """Whether a displayed formula that is set off by blank lines is part of the sentence before it."""
    first = following.content[0]
    if not (isinstance(first, SpanEdge) and first.kind == "display"):
        return False
    ending = "".join(item.text for item in last.content[-4:] if isinstance(item, TextPiece)).rstrip()
    is_alike = last.kind == following.kind == "prose" and last.containers == following.containers
    return is_alike and not ending.endswith((".", "。"))
