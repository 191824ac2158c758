"""Create a project. Run it on the server's machine."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say
from registry.cli.startup import start_django


def configure(parser: ArgumentParser) -> None:
    create = parser.add_subparsers(required=True, metavar="ACTION").add_parser("create", help="create a project")
    create.add_argument("slug", metavar="SLUG")
    create.add_argument("--owner", default="", metavar="EMAIL", help="by default, the local owner")


def run(options: Namespace) -> int:
    start_django()
    from django.db import transaction

    from ledger.services.projects import project_create
    from registry.accounts.users import LOCAL_OWNER, user_for

    with transaction.atomic():
        owner = user_for(options.owner)
        project = project_create(options.slug, owner)
        # Whoever sent an invitation to this address could have opened it, and must not gain the new project.
        reclaimed = owner.username != LOCAL_OWNER and owner.has_usable_password()
        if reclaimed:
            owner.set_unusable_password()  # which also ends the account's sessions
            owner.save(update_fields=["password"])
    login = f"research-registry login {owner.email}".strip()
    say(f"Created project {project}, owned by {owner}. `{login}` prints a sign-in link.")
    if reclaimed:
        say("Addresses are not confirmed, so that account's password was cleared. Send its owner the link.")
    return Exit.CLEAN
