"""Load files into the local index. Run it on the server's machine.

A source's own dump (dblp's XML, arXiv's metadata snapshot or the Retraction Watch CSV, gzipped or not) verifies
references with no request. A bibliography (BibTeX, CSL-JSON or RIS) only serves the search source `local`.
"""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.console import Exit, progress_line, say, warn
from registry.cli.startup import start_django
from registry_common.errors import Refusal

PROBLEMS_SHOWN = 20


def configure(parser: ArgumentParser) -> None:
    load = parser.add_subparsers(required=True, metavar="ACTION").add_parser("load", help="load files")
    load.add_argument("files", nargs="+", type=Path, metavar="FILE")
    load.add_argument("--smaller", action="store_true", help="accept a dump with fewer records than the one in use")
    load.add_argument("--search", action="store_true", help="let `local` search a large dump too, at a cost in disk")


def run(options: Namespace) -> int:
    if os.environ.get("REGISTRY_URL"):
        message = "REGISTRY_URL is set, and that server's index cannot be loaded from here."
        raise Refusal("server_only", message, "Run this on the server's machine, without REGISTRY_URL.")
    if missing := [str(path) for path in options.files if not path.is_file()]:
        raise Refusal("file_not_found", f"Not a file: {', '.join(missing)}.", "Nothing was loaded.")
    start_django()
    from retrieval.dumps.loading import source_of

    sources = {path: source_of(path) for path in options.files}
    return max(_load_dump(path, own, options) if own else _load_bibliography(path) for path, own in sources.items())


def _load_dump(path: Path, source: str, options: Namespace) -> Exit:
    from retrieval.dumps.loading import SEARCHED_UP_TO, load_dump, make_searchable

    with progress_line() as progress:
        dump = load_dump(path, source, progress, smaller=options.smaller)
        if searched := options.search or dump.records <= SEARCHED_UP_TO:
            make_searchable(dump, progress)
    unsearched = "" if searched else " It verifies references; with --search, `local` would search it too."
    say(f"{path}: loaded {dump.records:,} records as {dump}.{unsearched}")
    return Exit.CLEAN


def _load_bibliography(path: Path) -> Exit:
    from retrieval.index.loading import load_bibliography

    with progress_line() as progress:
        loaded = load_bibliography(path, progress)
    for problem in loaded.problems[:PROBLEMS_SHOWN]:
        warn(f"{problem.file}:{problem.line}: {problem.message}")
    unread = f" {len(loaded.problems):,} could not be read." if loaded.problems else ""
    say(f"{path}: loaded {loaded.records:,} entries, {loaded.new:,} of them new.{unread}")
    return Exit.FINDINGS if loaded.problems else Exit.CLEAN
