"""What the commands `worker` and `beat` share."""

import os
import socket
from argparse import ArgumentParser

from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry_common.errors import Refusal, Unavailable


def add_check_option(parser: ArgumentParser) -> None:
    parser.add_argument("--check", action="store_true", help="only say whether one is alive on this host")


def start_as_team(command: str) -> None:
    if not os.environ.get("REGISTRY_REDIS_URL"):
        raise Refusal("redis_required", f"A separate {command} needs REGISTRY_REDIS_URL.", "`serve` runs its own.")
    start_django()


def check_alive(command: str, roles: list[str]) -> int:
    from registry.jobs.heartbeats import heartbeats_alive

    if not all(heartbeats_alive(role).filter(host=socket.gethostname()).exists() for role in roles):
        raise Unavailable("not_alive", f"No {command} on this host has been heard from lately.")
    say(f"A {command} is alive on this host.")
    return Exit.CLEAN
