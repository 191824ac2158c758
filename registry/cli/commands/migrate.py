"""Bring the database up to date and restore its guards. A team runs it as the tables' owner."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say
from registry.cli.startup import start_django


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def run(options: Namespace) -> int:
    start_django(migrate=True)
    say("The database is up to date, and its guards stand.")
    return Exit.CLEAN
