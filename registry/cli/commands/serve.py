"""Serve the admin and the API, with a worker and the schedule, and print a one-time sign-in link."""

import os
import shutil
import socket
import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry.instance.home import DEFAULT_BIND, address_remember, data_folder, enter_demo_folder
from registry_common.errors import Refusal

EVERY_ADDRESS = ("0.0.0.0", "::")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--bind", default=DEFAULT_BIND, metavar="HOST:PORT", help="by default %(default)s")
    parser.add_argument("--demo", action="store_true", help="show the example instead of your own data")
    parser.add_argument("--processes", type=int, default=1, metavar="N", help="web processes; by default one")
    parser.add_argument("--web-only", action="store_true", help="a team's workers and beat run elsewhere")


def _free_address(bind: str) -> tuple[str, int]:
    """Tried first, because the server would share a busy port with whatever holds it. Port 0 picks a free one."""
    host, _, port = bind.rpartition(":")
    host = host.strip("[]") or "127.0.0.1"
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, int(port)), family=family) as trial:
            return trial.getsockname()[0], trial.getsockname()[1]
    except (OSError, OverflowError, ValueError) as problem:
        raise Refusal("cannot_bind", f"Cannot listen on {bind}: {problem}.", "Give another --bind HOST:PORT.") from None


def _welcome(address: str, link: str, demo: bool) -> str:
    command = "research-registry" if shutil.which("research-registry") else Path(sys.argv[0]).absolute()
    lines = [
        f"Serving {'the example' if demo else data_folder()} at {address}. Ctrl-C stops it.",
        f"  Sign in:  {link}",
        f"  API:      {address}/api/v1/docs",
        f"  Command:  {Path(sys.argv[0]).absolute()}",
        "Try next, in another terminal:",
        f"  {command} audit paper.tex",
        f"  {command} gate paper.tex",
        f"  {command} login{' --demo' if demo else ''}    (for a new sign-in link; each works once)",
    ]
    return "\n".join(lines)


def run(options: Namespace) -> int:
    if options.processes < 1 or (options.web_only and not os.environ.get("REGISTRY_REDIS_URL")):
        raise Refusal("invalid_options", "--processes is at least 1, and --web-only needs REGISTRY_REDIS_URL.")
    host, port = _free_address(options.bind)
    shown = "127.0.0.1" if host in EVERY_ADDRESS else f"[{host}]" if ":" in host else host
    os.environ["REGISTRY_ALLOWED_HOSTS"] = f"{os.environ.get('REGISTRY_ALLOWED_HOSTS', '')},{shown}"
    if options.demo:
        enter_demo_folder()
    start_django()
    from registry.accounts.users import public_url, sign_in_link, user_for
    from registry.web.server import serve

    if options.demo:
        from registry.instance.example import example_ensure

        example_ensure()
    address_remember(data_folder(), f"http://{shown}:{port}")
    # A team's web logs are read by more people than should hold the local owner's sign-in.
    link = "research-registry login EMAIL" if options.web_only else sign_in_link(user_for())
    welcome = _welcome(public_url(), link, options.demo)
    serve(host, port, options.processes, background=not options.web_only, when_ready=lambda: say(welcome))
    return Exit.CLEAN
