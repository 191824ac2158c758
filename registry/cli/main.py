"""Chooses a command, and turns its outcome into an exit code."""

import argparse
import ast
import gc
import io
import os
import sys
from importlib import import_module
from pathlib import Path

from registry.cli.console import Exit, warn
from registry_common.errors import Refusal, Unavailable
from registry_common.version import VERSION

COMMANDS = {file.stem: file for file in sorted(Path(__file__).with_name("commands").glob("[a-z]*.py"))}


def _summary(file: Path) -> str:
    """Read rather than imported, so that help costs no more than it must."""
    return (ast.get_docstring(ast.parse(file.read_bytes())) or "").partition("\n")[0]


def _parser(chosen: str) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="research-registry",
        description="Blocks a manuscript's submission until its references, quotations and numbers hold.",
        epilog="Exit codes: 0 clean, 1 findings or blocked, 2 wrong use or unreadable input, 3 could not ask.",
    )
    parser.add_argument("--version", action="version", version=f"research-registry {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    if chosen in COMMANDS:
        module = import_module(f"registry.cli.commands.{chosen}")
        command = commands.add_parser(chosen, description=module.__doc__)
        module.configure(command)
        command.set_defaults(run=module.run)
    else:
        for name, file in COMMANDS.items():
            commands.add_parser(name, help=_summary(file))
    return parser


def main(arguments: list[str] | None = None) -> int:
    gc.set_threshold(20_000)  # reading a manuscript makes many objects and little garbage
    arguments = sys.argv[1:] if arguments is None else arguments
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # titles come in any script, and terminals do not
    options = _parser(arguments[0] if arguments else "").parse_args(arguments or ["--help"])
    try:
        code = int(options.run(options))
        sys.stdout.flush()
    except Refusal as refusal:
        return _refuse(refusal)
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # the reader has gone, as `head` does
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except Exception as problem:
        from registry.instance.disks import full_disk

        if disk_full := full_disk(problem):
            return _refuse(disk_full)
        if not isinstance(problem, OSError):
            raise
        warn(str(problem))
        return Exit.WRONG_USE
    return code


def _refuse(refusal: Refusal) -> Exit:
    warn(f"{refusal} ({refusal.code})")
    return Exit.COULD_NOT_ASK if isinstance(refusal, Unavailable) else Exit.WRONG_USE
