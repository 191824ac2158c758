"""Asking whether the sources cover the journal that an entry names, in its year."""

from collections.abc import Sequence
from enum import Enum, auto

from retrieval.matching.agreement import Agreement
from retrieval.matching.venues import compare_venues
from retrieval.records import Record
from retrieval.verify.evidence import AnswerReader, CitedEntry


class VenueCoverage(Enum):
    COVERED = auto()  # Crossref has other papers of that venue and year
    NOT_COVERED = auto()  # the journal exists, and Crossref has nothing of it for that year
    UNKNOWN = auto()


def journal_coverage(entry: CitedEntry, ask: AnswerReader) -> VenueCoverage:
    """OpenAlex knows a journal's ISSNs by its name, and Crossref says what was registered under them."""
    venue = entry.reference.venue
    journals = [journal for journal in ask("journal", venue) or () if _is_in(journal, venue)]
    issns = sorted({issn for journal in journals for issn in journal.source_id.split()})
    if not issns:
        return VenueCoverage.UNKNOWN
    year = min(entry.reference.year or entry.today.year, entry.today.year - 1)  # this year may not have begun there
    registered = ask("journal year", " ".join([str(year), *issns]))
    if registered is None:
        return VenueCoverage.UNKNOWN
    return VenueCoverage.COVERED if registered else VenueCoverage.NOT_COVERED


def shows_the_venue(entry: CitedEntry, found: Sequence[Record]) -> bool:
    """Whether a search happened to turn up a neighbour of the cited paper, which saves asking."""
    cited = entry.reference
    return any(
        record.origin == "crossref" and cited.year in record.years and _is_in(record, cited.venue) for record in found
    )


def _is_in(record: Record, venue: str) -> bool:
    return any(compare_venues(venue, name) == Agreement.SAME for name in record.venues)
