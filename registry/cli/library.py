"""Picks from disk the PDFs that `--library` names."""

from collections.abc import Sequence
from pathlib import Path

from ledger.manuscripts.parts import ParsedManuscript


def gather_library(paths: Sequence[Path], manuscript: ParsedManuscript) -> dict[str, bytes]:
    """The PDFs that may be works which the manuscript cites, by name."""
    files = [file for path in paths for file in (sorted(path.rglob("*.pdf")) if path.is_dir() else [path])]
    return {file.name: file.read_bytes() for file in files}
