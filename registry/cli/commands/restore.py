"""Fill a new instance from a backup. On PostgreSQL, run as the tables' owner, this is the move to a team."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.console import Exit, say
from registry.cli.startup import start_django


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="what `research-registry backup` wrote")


def run(options: Namespace) -> int:
    start_django()
    from ledger.models import Project
    from ledger.services.events import chain_head
    from registry.instance.backups import backup_restore

    backup_restore(options.file)
    say(f"Restored {options.file}. Every chain verifies:")
    for project in Project.objects.order_by("slug"):
        say("  {}: {} events, ending in {}".format(project, *chain_head(project)))
    return Exit.CLEAN
