"""Gathers from disk what `audit` and `gate` hand to the registry."""

from argparse import ArgumentParser
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path

from ledger.numbers import trace_numbers
from ledger.numbers.findings import Pin
from registry.cli.clients import encoded_files, files_argument
from registry.cli.files import gather_parsed
from registry.cli.library import gather_library
from registry.cli.results import find_results
from retrieval.records import Json


def add_audit_options(parser: ArgumentParser) -> None:
    several = {"type": Path, "action": "append", "default": [], "metavar": "PATH"}
    results = "a result file or folder; by default they are looked for in the manuscript's repository"
    parser.add_argument("--results", help=results, **several)  # type: ignore[arg-type]
    library = "a cited work's PDF, a folder of them, or a Zotero or JabRef export that names them"
    parser.add_argument("--library", help=library, **several)  # type: ignore[arg-type]


def audit_arguments(
    path: Path,
    main: str = "",
    results: Sequence[Path] = (),
    library: Sequence[Path] = (),
    pins: Sequence[Json] = (),
    only: str | None = None,
) -> Json:
    """Numbers are traced here, so that of the results only the matched values leave this machine."""
    submission, manuscript = gather_parsed(path, main)
    arguments = files_argument(submission)
    if only in (None, "numbers"):
        tracing = trace_numbers(manuscript, find_results(path, results), [Pin.from_json(pin) for pin in pins])
        arguments["tracing"] = asdict(tracing)
    if only in (None, "citations"):
        arguments["library_files"] = encoded_files(gather_library(library, manuscript))
    return arguments
