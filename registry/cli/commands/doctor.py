"""Say what is set up and what answers. It asks each source one question, and shows no key or password."""

import os
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator

from registry.cli.clients import connect
from registry.cli.console import Exit, say
from registry.cli.startup import load_django, start_django
from registry_common.errors import Refusal
from registry_common.version import VERSION


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def _as_a_client() -> Iterator[tuple[str, str, str]]:
    client = connect()
    try:
        client.call("project_status", {})
    except Refusal as refusal:
        yield "FAIL", "server", str(refusal)
    else:
        yield "ok", "server", f"takes the token for project {client.project}; `doctor` there checks the sources"


def _on_the_database() -> Iterator[tuple[str, str, str]]:
    load_django()
    from registry.instance import checkup

    yield checkup.data_folder()
    try:
        start_django()
    except Refusal as refusal:
        # Every source's limit is kept in the database, so none can be asked without it.
        yield "FAIL", "database", f"{checkup.database_name()}: {refusal.message}"
    else:
        yield from checkup.everything_else()


def run(options: Namespace) -> int:
    say("ok version".ljust(22) + VERSION)
    failed = False
    for outcome, name, detail in _as_a_client() if os.environ.get("REGISTRY_URL") else _on_the_database():
        say(f"{outcome} {name}".ljust(22) + detail)
        failed |= outcome == "FAIL"
    return Exit.COULD_NOT_ASK if failed else Exit.CLEAN
