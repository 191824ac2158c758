"""Keep a team's schedule: re-verification, messages, and jobs that were cut off. Start one."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import say
from registry.cli.team import add_check_option, check_alive, start_as_team


def configure(parser: ArgumentParser) -> None:
    add_check_option(parser)


def run(options: Namespace) -> int:
    start_as_team("beat")
    if options.check:
        return check_alive("beat", ["beat"])
    from registry.jobs.background import beat_start, run_until_stopped

    say("Running a beat. Ctrl-C stops it.")
    return run_until_stopped(beat_start)
