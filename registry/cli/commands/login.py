"""Print a one-time link that signs a member in to the admin. Run it on the server's machine."""

from argparse import ArgumentParser, Namespace

from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry.instance.home import enter_demo_folder
from registry_common.errors import Missing


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("email", nargs="?", default="", metavar="EMAIL", help="by default, the local owner")
    parser.add_argument("--demo", action="store_true", help="for the instance that `serve --demo` shows")


def run(options: Namespace) -> int:
    if options.demo:
        enter_demo_folder()
    start_django()
    from registry.accounts.users import LOCAL_OWNER, sign_in_link, user_named

    user = user_named(options.email.strip() or LOCAL_OWNER)
    if user is None:
        raise Missing("user_not_found", f"No member has the address {options.email}.", "An owner can invite them.")
    say(sign_in_link(user))
    return Exit.CLEAN
