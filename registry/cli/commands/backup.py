"""Copy the embedded instance, documents included, into one file. The server may keep running."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.console import Exit, say
from registry.cli.startup import start_django


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="FILE", help="a file that does not exist yet")


def run(options: Namespace) -> int:
    start_django()
    from django.conf import settings

    from registry.instance.backups import backup_write

    backup_write(options.file)
    say(f"Backed up {settings.REGISTRY_HOME} to {options.file}.")
    return Exit.CLEAN
