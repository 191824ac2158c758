"""Run a team's jobs and scheduled work. Start as many as you need."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import say
from registry.cli.team import add_check_option, check_alive, start_as_team


def configure(parser: ArgumentParser) -> None:
    add_check_option(parser)
    parser.add_argument(
        "--queue", choices=["general", "models"], help="take only this queue's jobs; audits and gates are in `models`"
    )


def run(options: Namespace) -> int:
    start_as_team("worker")
    from registry.jobs.heartbeats import WORKER_ROLES

    queues = [options.queue] if options.queue else list(WORKER_ROLES)
    if options.check:
        return check_alive("worker", [WORKER_ROLES[queue] for queue in queues])
    from registry.jobs.background import run_until_stopped, worker_start

    say("Running a worker. Ctrl-C stops it.")
    return run_until_stopped(lambda: worker_start(queues))
