"""Run a command here, and record it as evidence.

Its output and exit code pass through. It reports a metric by printing `REGISTRY_METRIC name=value`, or in a JSON file.
"""

import json
import os
from argparse import REMAINDER, ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from pathlib import Path

from registry.cli.clients import client_for, runs_deliver
from registry.cli.console import Exit, say, warn
from registry.cli.runs.log import Log
from registry.cli.runs.process import Child
from registry.cli.runs.record import Recording
from registry.cli.runs.reporter import reporting
from registry.reports.runs import run_summary
from registry.reports.text import counted
from registry_common.errors import Refusal


def seconds(text: str) -> float:
    if not 0 < float(text) < 1e9:
        raise ArgumentTypeError("it must be a number of seconds above 0")
    return float(text)


def configure(parser: ArgumentParser) -> None:
    paths = {"action": "append", "default": [], "type": Path, "metavar": "PATH"}
    parser.usage = "%(prog)s [options] -- COMMAND [ARGUMENT ...]"
    parser.add_argument("--input", **paths, help="a file or folder to hash first; may be repeated")  # type: ignore[arg-type]
    parser.add_argument("--output", **paths, help="one to hash afterwards; may be repeated")  # type: ignore[arg-type]
    parser.add_argument("--metrics", type=Path, metavar="FILE", help="a JSON file of numbers that the command writes")
    parser.add_argument("--timeout", type=seconds, metavar="SECONDS", help="cancel it after this long, and exit 124")
    parser.add_argument("--deliver", action="store_true", help="run nothing: send the records that are waiting")
    parser.add_argument(
        "--relay",
        action="store_true",
        help="for a caller that does the reporting: print only the record, as a line of JSON at the start and the end",
    )
    parser.add_argument("command", nargs=REMAINDER, metavar="COMMAND", help="a program and its arguments; no shell")


def run(options: Namespace) -> int:
    command = options.command[1:] if options.command[:1] == ["--"] else options.command
    if bool(command) == options.deliver:
        raise Refusal("command_required", "Give a command, or --deliver alone.", "research-registry run -- python x.py")
    if options.deliver:
        say(f"Delivered {counted(runs_deliver(client_for()), 'run')}.")
        return Exit.CLEAN

    environment, log = dict(os.environ), Log()
    recording = Recording(command, environment, options.input, options.output, options.metrics)
    child = Child(command, environment | {"REGISTRY_RUN_ID": recording.start["run_id"]}, log, quiet=options.relay)
    if options.relay:
        print(json.dumps(recording.start), flush=True)
        ending = child.run(options.timeout)
        print(json.dumps(recording.end(ending, log)), flush=True)
        return ending.code

    with reporting(recording.start) as reporter:
        ending = child.run(options.timeout)
        record = recording.end(ending, log)
        is_delivered = reporter.finish(record)
    for line in [*recording.complaints, run_summary(record)]:
        warn(line)
    if is_delivered:
        with suppress(Refusal, OSError):
            runs_deliver(client_for(patient=False))
    return ending.code
