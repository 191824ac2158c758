"""What a manuscript is once it has been read, whatever its format."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, Self

from ledger.text.figures import Number
from retrieval.records import Json, Problem, Reference, with_tuples

SentenceKind = Literal["prose", "heading", "caption", "footnote", "quotation"]
Emphasis = Literal["bold", "underline", "italic"]

# The codes of warnings which mean that a citation or an entry may have been missed.
MAY_HIDE_CITATIONS = frozenset(
    {"possible_citation", "not_read", "unchecked_entries", "missing_numbers", "joined_entries", "cited_not_listed"}
)


@dataclass(frozen=True, slots=True)
class Submission:
    """A manuscript or a bibliography as it is handed in. Paths are relative and use forward slashes."""

    files: Mapping[str, bytes]
    main: str = ""  # left empty, the reader finds it, or names the candidates and asks


@dataclass(frozen=True, slots=True)
class CitationMark:
    """Where a citation stands in its sentence. The mark itself, such as "[3]" or "(2020)", is not in the text."""

    position: int
    keys: tuple[str, ...]
    authors: str = ""  # the names that the citation prints as part of the sentence; they end at `position`
    note: str = ""  # what it prints besides a page, such as " (97.2 BLEU)"; it begins at `position`

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**with_tuples(stored))


@dataclass(frozen=True, slots=True)
class Sentence:
    """A sentence as a reader sees it: macros expanded, maths kept, citation marks and cross-references left out."""

    text: str
    file: str
    line: int  # in a Word document the paragraph's number, and in a PDF the page
    keys: tuple[str, ...] = ()  # every work that reaches it, through its own citations or from around it
    section: str = ""  # "abstract", or the heading above it
    kind: SentenceKind = "prose"
    paragraph: int = 0  # counts paragraphs and tables in reading order
    level: int = 0  # of a heading: 1 for a section, 2 for a subsection, and 0 for the title
    citations: tuple[CitationMark, ...] = ()
    numbers: tuple[Number, ...] = ()
    labels_referred_to: tuple[str, ...] = ()  # as `Table.label` gives them
    displays: tuple[tuple[int, int], ...] = ()  # the start and end of each displayed formula in the text

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        fields = with_tuples(stored)
        fields["citations"] = tuple(map(CitationMark.from_json, stored.get("citations", ())))
        fields["numbers"] = tuple(map(Number.from_json, stored.get("numbers", ())))
        fields["displays"] = tuple(map(tuple, stored.get("displays", ())))
        return cls(**fields)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    file: str
    line: int  # where its row begins
    row: int = 0
    column: int = 0
    row_span: int = 1
    column_span: int = 1
    is_header: bool = False  # it labels other cells: it heads a column or a group of rows, or names its row
    row_labels: tuple[str, ...] = ()  # the heading of its group of rows, and then the row's names from left to right
    column_labels: tuple[str, ...] = ()  # from top to bottom
    group: int = 0  # counts the blocks of rows that rules or headings set apart
    emphasis: tuple[Emphasis, ...] = ()
    keys: tuple[str, ...] = ()  # the works cited in it, its row, its column's headings or the caption
    numbers: tuple[Number, ...] = ()
    citations: tuple[CitationMark, ...] = ()  # those that stand in the cell itself

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        fields = with_tuples(stored)
        fields["citations"] = tuple(map(CitationMark.from_json, stored.get("citations", ())))
        fields["numbers"] = tuple(map(Number.from_json, stored.get("numbers", ())))
        return cls(**fields)


@dataclass(frozen=True, slots=True)
class Table:
    """A cell that spans several rows or columns is in `rows` once, in the row where it begins."""

    file: str
    line: int
    label: str = ""  # by which the text refers to it: "tab:results", or "Table 2" where that is typed
    caption: str = ""  # which is also among the sentences, under the same `paragraph`
    section: str = ""
    paragraph: int = 0
    keys: tuple[str, ...] = ()  # the works that its caption cites
    rows: tuple[tuple[Cell, ...], ...] = ()

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        fields = with_tuples(stored)
        fields["rows"] = tuple(tuple(map(Cell.from_json, row)) for row in stored.get("rows", ()))
        return cls(**fields)


@dataclass(frozen=True, slots=True)
class ParsedManuscript:
    main: str
    digests: dict[str, str]  # the SHA-256 of each file that was read, by path
    references: tuple[Reference, ...]  # the cited entries; of a bibliography alone, every entry
    sentences: tuple[Sentence, ...] = ()
    problems: tuple[Problem, ...] = ()  # undefined keys, unreadable includes, broken entries
    title: str = ""
    tables: tuple[Table, ...] = ()
