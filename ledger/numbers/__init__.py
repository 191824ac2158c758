"""The status of each number in a manuscript. Pure: no Django, no network, no clock."""

from ledger.numbers.audit import audit_numbers
from ledger.numbers.findings import NumberFinding, Pin, Tracing
from ledger.numbers.tracing import trace_numbers

__all__ = ["NumberFinding", "Pin", "Tracing", "audit_numbers", "trace_numbers"]
