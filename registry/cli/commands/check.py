"""Verify the references of a bibliography, a manuscript, its folder or its zip. Nothing is stored in the project."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import fields
from pathlib import Path

from ledger.manuscripts.parts import Submission
from registry.cli.clients import connect, files_argument
from registry.cli.console import Exit, progress_line, say, say_json
from registry.cli.files import gather, replace_files
from registry.reports import sarif
from registry.reports.patch import unified_diff
from registry.reports.text import check_blocks, counted
from registry_common.errors import Refusal
from retrieval.findings import Finding
from retrieval.formats.bibliography import suffix_of
from retrieval.records import Json, Reference

MOST_ROUNDS = 3  # of correcting and checking again: a right identifier can bring a wrong year to light
NOTHING_TO_CORRECT = "Nothing to correct. Only BibTeX, RIS and CSL-JSON entries with a record can be corrected."


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("path", type=Path, metavar="PATH")
    parser.add_argument("--format", choices=["text", "json", "sarif", "html"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")
    parser.add_argument("--fix", action="store_true", help="print a patch that corrects entries from their records")
    parser.add_argument("--write", action="store_true", help="with --fix: apply the patch, and check again")
    parser.add_argument("--change-work", action="store_true", help="with --fix: follow a record of another work too")


def exit_code(result: Json) -> Exit:
    rows = result["references"]
    wrong = any(row["verdict"] in ("MISMATCH", "NOT_FOUND") or row["retracted_by"] for row in rows)
    if wrong or any(problem["severity"] == "error" for problem in result["problems"]):
        return Exit.FINDINGS
    return Exit.COULD_NOT_ASK if any(row["unasked"] for row in rows) else Exit.CLEAN


def run(options: Namespace) -> int:
    _refuse_wrong_use(options)
    submission = gather(options.path, options.main)
    result = _check(submission, options)
    if options.fix:
        return exit_code(_fix(submission, result, options))
    _show(result, options)
    return exit_code(result)


def _refuse_wrong_use(options: Namespace) -> None:
    if (options.write or options.change_work) and not options.fix:
        raise Refusal("wrong_use", "--write and --change-work go with --fix.")
    if options.fix and not options.write and options.format in ("sarif", "html"):
        raise Refusal("wrong_use", f"--fix prints a patch, and cannot also print {options.format}.", "Add --write.")
    if options.write and suffix_of(options.path.name) == ".zip":
        raise Refusal("wrong_use", "A fix cannot be written into a zip.", "Unpack it, or leave out --write.")


def _check(submission: Submission, options: Namespace) -> Json:
    arguments = files_argument(submission) | {"record": False, "offline": options.offline}
    with progress_line() as progress:
        return connect().call("manuscript_check", arguments, progress)


def _show(result: Json, options: Namespace) -> None:
    if options.format == "json":
        say_json(result)
    elif options.format == "sarif":
        say(sarif.render(result, _prefix(options.path)))
    elif options.format == "html":
        from registry.reports import html  # brings in Django's templates

        say(html.render(result).encode("ascii", "xmlcharrefreplace").decode())  # whatever the terminal's encoding
    else:
        say("\n\n".join(check_blocks(result)))


def _fix(submission: Submission, result: Json, options: Namespace) -> Json:
    """Prints or applies the patch, and returns the result for the files as they then are."""
    fixed, outcome = dict[str, bytes](), result
    for _ in range(MOST_ROUNDS):
        if not (more := _corrections(submission, fixed, outcome, change_work=options.change_work)):
            break
        fixed |= more
        outcome = _check(Submission({**submission.files, **fixed}, submission.main), options)
    patch = unified_diff(submission.files, fixed, _prefix(options.path))
    if options.write:
        replace_files(_folder(options.path), submission.files, fixed)
        say(f"Corrected {', '.join(fixed)}." if fixed else NOTHING_TO_CORRECT, file=sys.stderr)
        _show(outcome, options)
    elif options.format == "json":
        say_json(result | {"patch": patch.decode(errors="replace")})
    else:
        say("\n\n".join(check_blocks(result)), file=sys.stderr)
        _print_patch(patch)
        done = f"The patch corrects {counted(len(fixed), 'file')}; --write applies it."
        say(done if fixed else NOTHING_TO_CORRECT, file=sys.stderr)
    if not options.change_work and _corrections(submission, fixed, outcome, change_work=True):
        left = "Entries that may mean another work than their record are left; --change-work corrects them."
        say(left, file=sys.stderr)
    return outcome if options.write else result


def _corrections(
    submission: Submission, fixed: dict[str, bytes], result: Json, *, change_work: bool
) -> dict[str, bytes]:
    from ledger.manuscripts.fixing import fixed_files

    findings = [(Reference.from_json(row["cited"]), _finding(row)) for row in result["references"]]
    return fixed_files(Submission({**submission.files, **fixed}), findings, change_work=change_work)


def _finding(row: Json) -> Finding:
    return Finding.from_json(
        {"other_records": []} | {field.name: row[field.name] for field in fields(Finding) if field.name in row}
    )


def _print_patch(patch: bytes) -> None:
    if sys.stdout.isatty():
        say(patch.decode(errors="replace").replace("\r\n", "\n"))
    else:
        sys.stdout.buffer.write(patch)


def _folder(path: Path) -> Path:
    return path if path.is_dir() else path.parent


def _prefix(path: Path) -> str:
    """The way from the working folder to the manuscript's, since Git and code hosts look for files from there."""
    folder = _folder(path).resolve()
    if suffix_of(path.name) == ".zip" or not folder.is_relative_to(Path.cwd()):
        return ""
    return "".join(f"{part}/" for part in folder.relative_to(Path.cwd()).parts)
