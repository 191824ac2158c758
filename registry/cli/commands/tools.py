"""List the tools that `call`, REST, MCP and the DSH bundle offer."""

import textwrap
from argparse import ArgumentParser, Namespace

from registry.cli.clients import connect
from registry.cli.console import Exit, say, say_json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("--format", choices=["text", "json"], default="text", help="json has each tool's schema")


def run(options: Namespace) -> int:
    tools = connect().tools()
    if options.format == "json":
        say_json({"tools": tools})
        return Exit.CLEAN
    for tool in tools:
        schema = tool["parameters"]
        names = [name if name in schema.get("required", ()) else f"[{name}]" for name in schema["properties"]]
        description = textwrap.fill(tool["description"], 100, initial_indent="  ", subsequent_indent="  ")
        say(f"{tool['name']} {' '.join(names)}\n{description}\n")
    return Exit.CLEAN
