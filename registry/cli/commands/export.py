"""Write the project's evidence as a folder of text files, fit for git."""

import hashlib
from argparse import ArgumentParser, Namespace
from pathlib import Path

from registry.cli.clients import connect
from registry.cli.console import Exit, say, warn
from registry.cli.disk import inside, replace_file
from registry_common.errors import Conflict
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=".research", metavar="FOLDER", help="by default .research"
    )
    parser.add_argument(
        "--with-reviews", action="store_true", help="add the reviewers' comments and the letter, which git will ignore"
    )


def run(options: Namespace) -> int:
    passport = options.folder / "passport.json"
    earlier = passport.read_bytes().decode(errors="replace").replace("\0", "") if passport.exists() else None
    export = connect().call("evidence_export", {"with_reviews": options.with_reviews, "earlier_passport": earlier})
    edited = write_export(options.folder, export)
    report = options.folder / "report.html"
    say(f"Exported {len(export['files'])} files to {options.folder}. {report} is the one to read.")
    if edited:
        warn(f"Left as somebody edited it, and so out of date: {', '.join(edited)}. Move it, and export again.")
    return Exit.FINDINGS if edited else Exit.CLEAN


def write_export(folder: Path, export: Json) -> list[str]:
    """Takes the server's steps, and names the files that were left because somebody has edited them."""
    allowed, edited = [], []
    for step in export["steps"]:
        path = inside(folder, step["path"])
        if not path.exists() or hashlib.sha256(path.read_bytes()).hexdigest() in step["replaces"]:
            allowed.append((path, export["files"].get(step["path"])))
        elif step["is_ours"]:
            edited.append(step["path"])
        else:
            hint = "Move it, or choose another folder."
            raise Conflict("file_in_the_way", f"{path} was not written by an export.", hint)
    for path, text in allowed:
        if text is None:
            path.unlink(missing_ok=True)
        else:
            replace_file(path, text.encode())
    return edited
