"""Print a new API token for a project's owner. Run it on the server's machine."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say
from registry.cli.startup import start_django


def configure(parser: ArgumentParser) -> None:
    create = parser.add_subparsers(required=True, metavar="ACTION").add_parser("create", help="create a token")
    create.add_argument("--project", default="default", metavar="SLUG")
    create.add_argument("--name", default="", help="what it is for, as the admin will show it")


def run(options: Namespace) -> int:
    start_django()
    from ledger.services.actors import Actor
    from registry.accounts.users import owner_of, token_create

    say(token_create(Actor.of(owner_of(options.project), "command"), options.name[:100]))
    return Exit.CLEAN
