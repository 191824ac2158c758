"""The status of each number in a manuscript. Pure: no Django, no network, no clock."""

from collections.abc import Sequence

from ledger.numbers.audit import audit_numbers
from ledger.numbers.findings import NumberFinding, Pin, Tracing
from ledger.numbers.mentions import ManuscriptText
from ledger.results import ResultSet

__all__ = ["NumberFinding", "Pin", "Tracing", "audit_numbers", "trace_numbers"]


def trace_numbers(manuscript: ManuscriptText, results: ResultSet, pins: Sequence[Pin] = ()) -> Tracing:
    """What the results say of each number. It runs where the results lie."""
    if not results.frames:
        return Tracing(unread=results.unread, files_read=len(results.digests))
    from ledger.numbers.tracing import trace  # NumPy is slow to import, and only results need it

    return trace(manuscript, results, pins)
