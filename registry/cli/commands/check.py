"""Verify the references of a bibliography, a manuscript, its folder or its zip. Nothing is stored in the project."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from registry.cli.clients import connect, files_argument
from registry.cli.console import Exit, progress_line, say, say_json
from registry.cli.files import gather
from registry.reports.text import check_blocks
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")


def exit_code(result: Json) -> Exit:
    rows = result["references"]
    wrong = any(row["verdict"] in ("MISMATCH", "NOT_FOUND") or row["retracted_by"] for row in rows)
    if wrong or any(problem["severity"] == "error" for problem in result["problems"]):
        return Exit.FINDINGS
    return Exit.COULD_NOT_ASK if any(row["unasked"] for row in rows) else Exit.CLEAN


def run(options: Namespace) -> int:
    submission = gather(options.path)
    submission = replace(submission, main=options.main or submission.main)
    arguments = files_argument(submission) | {"record": False, "offline": options.offline}
    with progress_line() as progress:
        result = connect().call("manuscript_check", arguments, progress)
    if options.format == "json":
        say_json(result)
    else:
        say("\n\n".join(check_blocks(result)))
    return exit_code(result)
