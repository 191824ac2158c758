"""Call any tool, and print its result as JSON."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import Client, connect, project_pins
from registry.cli.console import Exit, progress_line, say_json
from registry.cli.downloads import with_files_saved
from registry.cli.tool_arguments import TAKE_A_PATH, parse_arguments, with_paths_read
from registry.instance.home import data_folder
from registry_common.errors import Refusal
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("tool", metavar="TOOL", help="`research-registry tools` lists them")
    parser.add_argument("--json", default="{}", metavar="ARGS", help="its arguments; - reads them from standard input")
    where = "where to save the files that the result names; by default, downloads/ in the data folder"
    parser.add_argument("--save-in", type=Path, metavar="FOLDER", help=where)


def _arguments(client: Client, tool: str, text: str) -> Json:
    arguments = parse_arguments(sys.stdin.buffer.read() if text == "-" else text)
    if tool in TAKE_A_PATH and arguments.get("path"):
        return with_paths_read(arguments, project_pins(client))
    return arguments


def run(options: Namespace) -> int:
    try:
        client = connect()
        with progress_line() as progress:
            result = client.call(options.tool, _arguments(client, options.tool, options.json), progress)
    except Refusal as refusal:
        say_json({"error": refusal.as_json()})
        raise
    try:
        result = with_files_saved(client, result, options.save_in or data_folder() / "downloads")
    finally:  # the call itself has succeeded, so its result is shown even if a file cannot be saved
        say_json(result)
    return Exit.CLEAN
