"""Check a manuscript's references, citations and numbers. Nothing is stored in the project."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli import reporting
from registry.cli.audit_arguments import add_audit_options, audit_arguments
from registry.cli.clients import connect
from registry.cli.console import Exit, progress_line, say, say_json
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
    arguments = audit_arguments(options.path, options.main, options.results, options.library, only=options.only)
    arguments |= {"only": options.only, "offline": options.offline, "structure": options.format == "html"}
    with progress_line() as progress:
        result = connect().call("manuscript_audit", arguments, progress)
    if options.format == "json":
        say_json(result)
    else:
        say("\n\n".join([*audit_blocks(result), audit_summary(result)]))
    return exit_code(result)
