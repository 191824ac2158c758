"""Say whether a manuscript may be submitted, and what blocks it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import connect, files_argument
from registry.cli.console import Exit, progress_line, say, say_json
from registry.cli.files import gather
from registry.reports.gate import gate_blocks
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--name", default="", help="the manuscript's name in the project; by default its main file")
    parser.add_argument("--no-record", action="store_true", help="store neither the manuscript nor the result")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")


def show(result: Json) -> None:
    """The summary comes last, where a terminal leaves it in view."""
    summary, *details = gate_blocks(result)
    say("\n\n".join([*details, summary]))


def run(options: Namespace) -> int:
    submission, client = gather(options.path, options.main), connect()
    arguments = files_argument(submission)
    arguments |= {"name": options.name, "offline": options.offline}
    with progress_line() as progress:
        if options.no_record:
            result = client.call("manuscript_check", arguments | {"record": False, "gate": True}, progress)["gate"]
        else:
            checked = client.call("manuscript_check", arguments, progress)
            result = client.call("gate_check", {"manuscript": checked["manuscript"], "version": checked["version"]})
    if options.format == "json":
        say_json(result)
    else:
        show(result)
    return Exit.CLEAN if result["status"] == "passed" else Exit.FINDINGS
