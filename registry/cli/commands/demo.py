"""Take an invented example through the real pipeline, offline, and print its gate report."""

from argparse import ArgumentParser, Namespace

from registry.cli.clients import LocalClient
from registry.cli.commands.gate import show
from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry.instance.home import enter_demo_folder


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def run(options: Namespace) -> int:
    folder = enter_demo_folder()
    start_django()
    from registry.instance.example import FOLDER, example_ensure

    project = example_ensure().project
    say(f"An example, with invented works and figures: {FOLDER / 'paper.tex'}\n")
    for claim in project.claims.order_by("pk"):
        say(f"{claim.public_id} {claim.status:12} {claim.statement}")
    say("")
    show(LocalClient(project.slug).call("gate_check", {}))
    say(f"\nIts data stays in {folder}. `research-registry serve --demo` shows it in the admin.")
    return Exit.CLEAN
