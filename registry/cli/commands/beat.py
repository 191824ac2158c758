"""Keep a team's schedule: re-verification, messages, and jobs that were cut off. Start one."""

from argparse import ArgumentParser, Namespace

from registry.cli.team import configure_part, run_part


def configure(parser: ArgumentParser) -> None:
    configure_part(parser)


def run(options: Namespace) -> int:
    return run_part("beat", options)
