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


class Severity(StrEnum):
    ERROR = "error"  # what an editor would call fabricated, or a retraction
    WARNING = "warning"  # a slip in an entry whose work is beyond doubt, or an entry that could not be settled


# These say where a work appeared. The title, the authors and the identifiers say which work it is.
PLACE_FIELDS = ("year", "venue", "volume", "pages")
VENUE_UNKNOWN = "not_found_venue_unknown"  # the reason for a miss where the sources may not cover the venue


@dataclass(frozen=True, slots=True)
class Comparison:
    """One field of a reference beside the same field of a record."""

    name: str  # title, authors, year, venue, volume, pages, doi, arxiv, pmid, pmcid or isbn
    cited: str
    record: str
    source: str
    slip: bool = False  # the two differ as a misspelling or an omission would make them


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
    searched: tuple[str, ...] = ()  # for a work that was not found, the sources that answered a search for it

    @property
    def severity(self) -> Severity | None:
        """None for an entry that is right. It follows from the other fields, so a stored finding has one too."""
        if self.retracted_by:
            return Severity.ERROR
        if self.verdict == Verdict.NOT_FOUND:
            return Severity.WARNING if self.reason == VENUE_UNKNOWN else Severity.ERROR
        if self.verdict == Verdict.VERIFIED:
            return None
        if self.verdict == Verdict.INCONCLUSIVE:
            return Severity.WARNING
        is_invented = any(not field.slip and field.name not in PLACE_FIELDS for field in self.fields)
        if is_invented or self.different_work or self.reason == "identifier_of_another_work":
            return Severity.ERROR
        return Severity.WARNING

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
