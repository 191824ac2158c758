"""Take an invented example through the real pipeline, offline, and print its gate report."""

from argparse import ArgumentParser, Namespace

from registry.cli.audit_arguments import audit_arguments
from registry.cli.clients import LocalClient, project_pins
from registry.cli.commands.gate import show
from registry.cli.console import Exit, say
from registry.cli.startup import start_django
from registry.instance.home import enter_demo_folder


def configure(parser: ArgumentParser) -> None:
    """It has no options."""


def run(options: Namespace) -> int:
    folder = enter_demo_folder()
    start_django()
    from registry.instance.example import NAME, example_copy, example_prepare

    client, paper = LocalClient(example_prepare().project.slug), example_copy()
    pins = project_pins(client)
    say(f"An example, with invented works and figures: {paper}\n")
    show(client.call("gate_check", audit_arguments(paper, pins=pins) | {"manuscript": NAME}))
    say("\nThat copy is yours to mend. Run `research-registry demo` again to see what still blocks it.")
    say(f"`research-registry serve --demo` shows it in the admin. Its data stays in {folder}.")
    return Exit.CLEAN
