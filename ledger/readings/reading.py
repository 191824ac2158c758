"""What was made of one citation: one sentence, or one row of a table, and one work that it cites."""

from dataclasses import dataclass
from typing import Literal, Self

from retrieval.records import Json, with_tuples

Outcome = Literal["unrelated", "conflicts", "no_doubt", "unread"]
Extent = Literal["", "title", "abstract", "full_text"]
Reason = Literal[
    "off_topic",  # unrelated
    "better_entry",
    "says_opposite",  # conflicts
    "figure_differs",
    "quotation_missing",
    "nothing_stood_out",  # no_doubt
    "found_word_for_word",
    "no_text",  # unread
    "no_model",
    "language",
]
DOUBTS = ("unrelated", "conflicts")


@dataclass(frozen=True, slots=True)
class SourcePassage:
    """The cited work's own words."""

    text: str = ""
    locator: str = ""  # "abstract", or such as "p. 7"


@dataclass(frozen=True, slots=True)
class CitationReading:
    file: str
    line: int
    sentence: str  # of a table's row, its cells
    key: str
    reading: Outcome
    reason: Reason
    message: str = ""  # the reason, for a reader
    instead: str = ""  # the key of another entry that fits much better
    read: Extent = ""  # the most of the work that was read
    passage: SourcePassage = SourcePassage()
    sentence_index: int | None = None  # its place in the manuscript's sentences, or else
    table: int | None = None  # in its tables
    row: int | None = None
    clause: str = ""  # the part of the sentence that this work answers for
    doubt: float = 0.0  # from 0 to 1. It orders the doubts, and is no probability
    model: str = ""  # the models that read it, with their revisions
    figures_found: tuple[str, ...] = ()  # the clause's figures that the passage gives
    quotation_found: bool = False  # the clause quotes the work, and each quotation stands in a trusted text of it
    text_sha256: str = ""  # of the text from which the passage comes
    links: tuple[str, ...] = ()  # open copies that are not fetched, for a person to download

    @property
    def is_doubt(self) -> bool:
        return self.reading in DOUBTS

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        fields = with_tuples(stored)
        fields["passage"] = SourcePassage(**stored.get("passage", {}))
        return cls(**fields)
