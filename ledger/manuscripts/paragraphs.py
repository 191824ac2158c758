"""Paragraphs and tables as a reader gathers them, before they are cut into sentences and their cells are labelled."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from ledger.manuscripts.parts import Emphasis, SentenceKind


class Place(NamedTuple):
    file: str
    line: int


class TextPiece(NamedTuple):
    text: str
    place: Place


class CitationPiece(NamedTuple):
    keys: tuple[str, ...]
    place: Place
    names_authors: bool = False  # as \citet does
    note: str = ""  # what it prints beside the work, such as "see p. 3"


class CrossReference(NamedTuple):
    """Only the typesetter knows its number, so it prints nothing."""

    labels: tuple[str, ...]
    place: Place


class Footnote(NamedTuple):
    blocks: list["Paragraph | TableDraft"]
    place: Place
    is_repeat: bool = False  # an earlier sentence has the same note


class SpanEdge(NamedTuple):
    """The start or the end of a displayed formula, or of code whose result will be printed."""

    kind: Literal["display", "code"]
    opens: bool
    place: Place


class LinkTarget(NamedTuple):
    """It is not printed, but in a typed reference it may be the only identifier."""

    address: str
    place: Place


Inline = TextPiece | CitationPiece | CrossReference | Footnote | SpanEdge | LinkTarget


@dataclass(eq=False, slots=True)
class Container:
    """A list or a block quotation."""

    kind: Literal["list", "quotation"]
    next_number: int | None = None  # of a numbered list


@dataclass(eq=False, slots=True)
class Paragraph:
    content: list[Inline] = field(default_factory=list)
    kind: SentenceKind = "prose"
    level: int = 0
    section: str = ""
    containers: tuple[Container, ...] = ()  # from the outermost in
    item_number: int | None = None
    label: str = ""  # of a caption
    emphasis: tuple[Emphasis, ...] = ()

    @property
    def place(self) -> Place:
        return self.content[0].place

    @property
    def text(self) -> str:
        return " ".join("".join(item.text for item in self.content if isinstance(item, TextPiece)).split())

    @property
    def keys(self) -> list[str]:
        return [key for item in self.content if isinstance(item, CitationPiece) for key in item.keys]

    def strip_end(self) -> None:
        while self.content and isinstance(last := self.content[-1], TextPiece):
            if text := last.text.rstrip():
                self.content[-1] = last._replace(text=text)
                return
            self.content.pop()

    def extend(self, other: "Paragraph") -> None:
        if self.content and other.content:
            self.content.append(TextPiece(" ", other.place))
        self.content += other.content
        self.emphasis = tuple(dict.fromkeys(self.emphasis + other.emphasis))


@dataclass(eq=False, slots=True)
class CellDraft:
    content: Paragraph = field(default_factory=Paragraph)
    row_span: int = 1  # LaTeX's may be negative, and then reaches upwards
    column_span: int = 1
    continues_above: bool = False  # how Word writes a cell that spans rows


@dataclass(eq=False, slots=True)
class RowDraft:
    cells: list[CellDraft] = field(default_factory=list)
    place: Place | None = None
    rule_above: Literal["", "partial", "full"] = ""
    is_header: bool = False  # the source says so


@dataclass(eq=False, slots=True)
class TableDraft:
    place: Place
    section: str = ""
    rows: list[RowDraft] = field(default_factory=list)
    has_covered_cells: bool = False  # LaTeX writes an empty cell under one that spans rows, and HTML writes none
    label: str = ""
    # These stand among the manuscript's paragraphs as well. A subtable has its own caption first, and then its float's.
    captions: list[Paragraph] = field(default_factory=list)
    notes: list[Paragraph] = field(default_factory=list)


Block = Paragraph | TableDraft


def all_paragraphs(blocks: list[Block]) -> list[Paragraph]:
    """With those in cells and footnotes."""
    found = []
    for block in blocks:
        if isinstance(block, TableDraft):
            found += all_paragraphs([cell.content for row in block.rows for cell in row.cells])
            continue
        found.append(block)
        for item in block.content:
            if isinstance(item, Footnote) and not item.is_repeat:
                found += all_paragraphs(item.blocks)
    return found
