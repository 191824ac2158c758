"""Write the project's evidence as a folder of text files, fit for git."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import connect
from registry.cli.console import Exit, say, warn
from registry.cli.evidence import bundle_write


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=".research", metavar="FOLDER", help="by default .research"
    )


def run(options: Namespace) -> int:
    files = connect().call("evidence_export", {})["files"]
    edited = bundle_write(options.folder, files)
    say(f"Exported {len(files)} files to {options.folder}. {options.folder / 'report.html'} is the one to read.")
    if edited:
        warn(f"Left as somebody edited it, and so out of date: {', '.join(edited)}. Move it, and export again.")
    return Exit.FINDINGS if edited else Exit.CLEAN
