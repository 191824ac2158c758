"""What is concluded about a manuscript's numbers. All of it survives `asdict` and JSON."""

from dataclasses import dataclass, field
from typing import Literal, Self

from retrieval.records import Json

NumberStatus = Literal["traced", "derived", "repeated", "cited", "conflict", "untraced"]
Origin = Literal["manuscript", "imported", "run"]


@dataclass(frozen=True, slots=True)
class NumberEvidence:
    """A value that a number was held against. It has a `line` in the manuscript, and a `place` in a result."""

    file: str  # of a recorded run, "run" and its id
    value: str
    line: int | None = None
    place: str = ""
    origin: Origin = "manuscript"


@dataclass(frozen=True, slots=True)
class NumberFinding:
    """A number stands in `sentences[sentence]`, or in the cell of `tables[table]` that has this row and column."""

    file: str
    line: int
    text: str
    status: NumberStatus
    message: str = ""
    evidence: tuple[NumberEvidence, ...] = ()
    rule: str = ""  # which gave the status
    number_id: str = ""  # the same for as long as its sentence, or its cell and that cell's labels, are unchanged
    sentence: int | None = None
    table: int | None = None
    row: int | None = None
    column: int | None = None
    start: int = 0
    end: int = 0

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**_with_evidence(stored))


@dataclass(frozen=True, slots=True)
class Pin:
    """A person's pointer from a number to its source. Without a place, any value of the file may bear it out."""

    number_id: str
    file: str
    place: str = ""  # a key's path, such as "test.f1", or a row's names and a column, such as "ours f1"

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**stored)


@dataclass(frozen=True, slots=True)
class Trace:
    """What the results say about one number."""

    number_id: str
    status: Literal["traced", "conflict", "untraced"]  # the last for a near miss, which its message tells of
    message: str = ""
    evidence: tuple[NumberEvidence, ...] = ()
    rule: str = ""
    slot_id: str = ""  # like `number_id`, but the same when only the number is changed
    expected: float | None = None  # the source's value, in the number's unit

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**_with_evidence(stored))


@dataclass(frozen=True, slots=True)
class Tracing:
    """All that leaves the machine where the results lie."""

    traces: tuple[Trace, ...] = ()
    used: dict[str, str] = field(default_factory=dict)  # the SHA-256 of each file that a trace rests on, by path
    unread: dict[str, str] = field(default_factory=dict)  # why, by path
    files_read: int = 0

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        fields: Json = {**stored, "traces": tuple(map(Trace.from_json, stored.get("traces", ())))}
        return cls(**fields)


def _with_evidence(stored: Json) -> Json:
    return {**stored, "evidence": tuple(NumberEvidence(**item) for item in stored.get("evidence", ()))}
