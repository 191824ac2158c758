"""Load files into the local index. Run it on the server's machine.

A bibliography (BibTeX, CSL-JSON or RIS) is then found by the search source `local`, by every project.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.console import Exit, progress_line, say, warn
from registry.cli.startup import start_django
from retrieval.refusals import Refusal

PROBLEMS_SHOWN = 20


def configure(parser: ArgumentParser) -> None:
    load = parser.add_subparsers(required=True, metavar="ACTION").add_parser("load", help="load files")
    load.add_argument("files", nargs="+", type=Path, metavar="FILE")


def run(options: Namespace) -> int:
    if os.environ.get("REGISTRY_URL"):
        message = "REGISTRY_URL is set, and that server's index cannot be loaded from here."
        raise Refusal("server_only", message, "Run this on the server's machine, without REGISTRY_URL.")
    if missing := [str(path) for path in options.files if not path.is_file()]:
        raise Refusal("file_not_found", f"Not a file: {', '.join(missing)}.", "Nothing was loaded.")
    start_django()
    return max(_load_bibliography(path) for path in options.files)


def _load_bibliography(path: Path) -> Exit:
    from retrieval.index.loading import load_bibliography

    with progress_line() as progress:
        loaded = load_bibliography(path, progress)
    for problem in loaded.problems[:PROBLEMS_SHOWN]:
        warn(f"{problem.file}:{problem.line}: {problem.message}")
    unread = f" {len(loaded.problems):,} could not be read." if loaded.problems else ""
    say(f"{path}: loaded {loaded.records:,} entries, {loaded.new:,} of them new.{unread}")
    return Exit.FINDINGS if loaded.problems else Exit.CLEAN
