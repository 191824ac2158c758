"""A manuscript's numbers against its results."""

from collections.abc import Sequence

from ledger.numbers.findings import Pin, Tracing
from ledger.numbers.mentions import ManuscriptText
from ledger.results import ResultSet


def trace_numbers(manuscript: ManuscriptText, results: ResultSet, pins: Sequence[Pin] = ()) -> Tracing:
    return Tracing(unread=results.unread, files_read=len(results.digests))
