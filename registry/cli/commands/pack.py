"""Print a tool's arguments with the files that they name read from disk. The DSH bundle uses it; nothing is sent."""

import sys
from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say_json
from registry.cli.tool_arguments import parse_arguments, with_paths_read
from registry_common.errors import Refusal


def configure(parser: ArgumentParser) -> None:
    parser.epilog = 'It reads {"arguments": {"path": …}, "pins": […]} from standard input.'


def run(options: Namespace) -> int:
    try:
        request = parse_arguments(sys.stdin.buffer.read())
        say_json({"arguments": with_paths_read(request.get("arguments", {}), request.get("pins", []))})
    except Refusal as refusal:
        say_json({"error": refusal.as_json()})
        raise
    return Exit.CLEAN
