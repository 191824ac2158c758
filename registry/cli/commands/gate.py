"""Say whether a manuscript may be submitted, and what blocks it."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.audit_arguments import add_audit_options, audit_arguments
from registry.cli.clients import connect, project_pins
from registry.cli.console import Exit, progress_line, say, say_json
from registry.reports.gate import gate_blocks
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    add_audit_options(parser)
    parser.add_argument("--format", choices=["text", "json"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--name", default="", help="its name in the project; by default it is known by its content")
    parser.add_argument("--no-record", action="store_true", help="store neither the manuscript nor the result")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")


def show(result: Json) -> None:
    """The summary comes last, where a terminal leaves it in view."""
    summary, *details = gate_blocks(result)
    say("\n\n".join([*details, summary]))


def run(options: Namespace) -> int:
    client = connect()
    pins = project_pins(client)
    arguments = audit_arguments(options.path, options.main, options.results, options.library, pins)
    arguments |= {"manuscript": options.name, "offline": options.offline, "record": not options.no_record}
    with progress_line() as progress:
        result = client.call("gate_check", arguments, progress)
    if options.format == "json":
        say_json(result)
    else:
        show(result)
    return Exit.CLEAN if result["status"] == "passed" else Exit.FINDINGS
