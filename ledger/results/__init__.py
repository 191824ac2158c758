"""Result files, read into labelled values. Pure: no Django, no network, no clock."""

from ledger.results.frames import ResultSet
from ledger.results.reading import read_results, run_results

__all__ = ["ResultSet", "read_results", "run_results"]
