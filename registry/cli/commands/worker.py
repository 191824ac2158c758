"""Run a team's jobs and scheduled work. Start as many as you need."""

from argparse import ArgumentParser, Namespace

from registry.cli.team import configure_part, run_part


def configure(parser: ArgumentParser) -> None:
    configure_part(parser)


def run(options: Namespace) -> int:
    return run_part("worker", options)
