"""Check a manuscript's references, citations and numbers. Nothing is stored in the project."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli import reporting
from registry.cli.audit_arguments import add_audit_options, audit_arguments
from registry.cli.clients import connect, project_pins
from registry.cli.console import Exit, progress_line, say, say_json
from registry.reports import audit_sarif
from registry.reports.audit import audit_blocks, audit_summary, conflicting_numbers, doubted_citations
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH", help="the main file, its folder or its zip")
    parser.add_argument("--only", choices=["references", "citations", "numbers"], help="audit one part")
    add_audit_options(parser)
    parser.add_argument("--format", choices=["text", "json", "sarif", "html"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")


def exit_code(result: Json) -> Exit:
    """An untraced number is no finding, since nothing says that it is wrong."""
    if conflicting_numbers(result) or doubted_citations(result):
        return Exit.FINDINGS
    code = reporting.exit_code(result)
    if code == Exit.CLEAN and any(row["reason"] == "no_model" for row in result["citations"]):
        return Exit.COULD_NOT_ASK
    return code


def run(options: Namespace) -> int:
    client = connect()
    with progress_line() as progress:
        pins = project_pins(client)
        arguments = audit_arguments(options.path, options.main, options.results, options.library, pins, options.only)
        arguments |= {"only": options.only, "offline": options.offline, "structure": options.format == "html"}
        result = client.call("manuscript_audit", arguments, progress)
    _show(result, options)
    return exit_code(result)


def _show(result: Json, options: Namespace) -> None:
    if options.format == "json":
        say_json(result)
    elif options.format == "sarif":
        say(audit_sarif.render(result, reporting.path_prefix(options.path)))
    elif options.format == "html":
        from registry.reports.manuscript_view import render_audit  # brings in Django's templates

        say(reporting.in_ascii(render_audit(result)))
    else:
        say("\n\n".join([*audit_blocks(result), audit_summary(result)]))
