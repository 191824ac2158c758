"""Print a new API token for a member of a project. Run it on the server's machine."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry_common.errors import Missing


def configure(parser: ArgumentParser) -> None:
    create = parser.add_subparsers(required=True, metavar="ACTION").add_parser("create", help="create a token")
    create.add_argument("--project", default="default", metavar="SLUG")
    create.add_argument("--member", default="", metavar="EMAIL", help="by default, whoever started the project")
    create.add_argument("--name", default="", help="what it is for, as the admin will show it")


def run(options: Namespace) -> int:
    start_django()
    from ledger.services.actors import Actor
    from registry.accounts.users import command_actor, token_create, user_named

    actor = command_actor(options.project)
    member = actor.project.members.filter(user=user_named(options.member)).first() if options.member else actor.member
    if member is None:
        who = options.member or "Whoever started the project"
        raise Missing("member_not_found", f"{who} is not a member of it.", "Name a member with --member EMAIL.")
    say(token_create(Actor.of(member, "command"), options.name[:100]))
    return Exit.CLEAN
