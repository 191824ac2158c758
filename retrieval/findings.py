"""What verifying a reference concludes."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Self

from retrieval.records import Json, Notice, Record, with_tuples


class Verdict(StrEnum):
    VERIFIED = "VERIFIED"
    MISMATCH = "MISMATCH"
    NOT_FOUND = "NOT_FOUND"
    INCONCLUSIVE = "INCONCLUSIVE"


@dataclass(frozen=True, slots=True)
class Comparison:
    """One field of a reference beside the same field of a record."""

    name: str  # title, authors, year, venue, doi, arxiv, pmid or isbn
    cited: str
    record: str
    source: str


@dataclass(frozen=True, slots=True)
class Finding:
    verdict: Verdict
    reason: str  # a stable code
    message: str = ""  # the reason, for a reader
    remedy: str = ""
    fields: tuple[Comparison, ...] = ()  # those that differ
    agreed: tuple[Comparison, ...] = ()
    notices: tuple[Notice, ...] = ()
    record: Record | None = None  # the version that the entry was judged against
    other_records: tuple[Record, ...] = ()  # other versions and other sources' views of that same work
    unasked: tuple[str, ...] = ()  # sources that were needed, for the verdict or for notices, and could not be asked
    different_work: bool = False  # the identifier's own registry names another work altogether
    retracted_by: tuple[str, ...] = ()  # sources that hold it retracted or withdrawn, and not since reinstated

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        nested: Json = {
            "verdict": Verdict(stored["verdict"]),
            "fields": tuple(Comparison(**field) for field in stored["fields"]),
            "agreed": tuple(Comparison(**field) for field in stored["agreed"]),
            "notices": tuple(Notice(**notice) for notice in stored["notices"]),
            "record": stored["record"] and Record.from_json(stored["record"]),
            "other_records": tuple(map(Record.from_json, stored["other_records"])),
        }
        return cls(**with_tuples(stored) | nested)
