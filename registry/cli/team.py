"""What the commands `worker` and `beat` share."""

import os
import socket
from argparse import ArgumentParser, Namespace
from typing import Literal

from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry_common.errors import Refusal, Unavailable


def configure_part(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only say whether one is alive on this host")


def run_part(role: Literal["worker", "beat"], options: Namespace) -> int:
    if not os.environ.get("REGISTRY_REDIS_URL"):
        raise Refusal("redis_required", f"A separate {role} needs REGISTRY_REDIS_URL.", "`serve` runs its own.")
    start_django()
    if not options.check:
        from registry.jobs.background import background_run

        say(f"Running a {role}. Ctrl-C stops it.")
        background_run(role)
    from registry.jobs.heartbeats import heartbeats_alive

    if not heartbeats_alive(role).filter(host=socket.gethostname()).exists():
        raise Unavailable("not_alive", f"No {role} on this host has been heard from lately.")
    say(f"A {role} is alive on this host.")
    return Exit.CLEAN
