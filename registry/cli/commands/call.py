"""Call any tool, and print its result as JSON."""

import json
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import connect, files_argument
from registry.cli.console import Exit, progress_line, say_json
from retrieval.refusals import Refusal


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL", help="`research-registry tools` lists them")
    parser.add_argument("--json", default="{}", metavar="ARGS", help="its arguments; - reads them from standard input")


def _arguments(tool: str, text: str) -> object:
    try:
        arguments = json.loads(sys.stdin.buffer.read() if text == "-" else text)
    except (ValueError, RecursionError) as problem:
        raise Refusal("invalid_json", f"--json is not JSON: {problem}.") from None
    if tool == "manuscript_check" and isinstance(arguments, dict) and isinstance(arguments.get("path"), str):
        from registry.cli.files import gather

        return files_argument(gather(Path(arguments.pop("path")))) | arguments
    return arguments


def run(options: Namespace) -> int:
    try:
        with progress_line() as progress:
            result = connect().call(options.tool, _arguments(options.tool, options.json), progress)
    except Refusal as refusal:
        say_json({"error": refusal.as_json()})
        raise
    say_json(result)
    return Exit.CLEAN
