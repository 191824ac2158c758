"""Verify the references of a manuscript or a bibliography, or screen many. Nothing is stored in the project."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import ExitStack
from dataclasses import fields
from pathlib import Path

from ledger.manuscripts.parts import Submission
from registry.cli.clients import connect, files_argument
from registry.cli.console import progress_line, say, say_json
from registry.cli.files import gather, replace_files
from registry.cli.reporting import about_references, exit_code, folder_of, in_ascii, path_prefix
from registry.cli.screening.piles import PaperToScreen, is_folder_or_zip, papers_in, pile_or_manuscript, shown_path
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
    parser.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a file, a folder or a zip")
    parser.add_argument("--format", choices=["text", "json", "sarif", "html", "csv"], default="text")
    parser.add_argument("--main", default="", metavar="FILE", help="the main file inside a folder or a zip")
    parser.add_argument("--offline", action="store_true", help="ask no source: use the cache and the local index")
    parser.add_argument("--fix", action="store_true", help="print a patch that corrects entries from their records")
    parser.add_argument("--write", action="store_true", help="with --fix: apply the patch, and check again")
    parser.add_argument("--change-work", action="store_true", help="with --fix: follow a record of another work too")


def run(options: Namespace) -> int:
    _refuse_wrong_use(options)
    with ExitStack() as open_files:
        found = _papers_or_manuscript(options, open_files)
        if isinstance(found, list):
            return _screen(found, options)
    if options.format == "csv":
        return _screen([PaperToScreen(shown_path(options.paths[0]), lambda: found)], options)
    result = _check(found, options)
    if options.fix:
        return exit_code(_fix(found, result, options))
    _show(result, options)
    return exit_code(result)


def _papers_or_manuscript(options: Namespace, open_files: ExitStack) -> list[PaperToScreen] | Submission:
    path, *others = options.paths
    if others:
        return papers_in(options.paths, open_files)
    if is_folder_or_zip(path) and not options.main:
        return pile_or_manuscript(path, open_files)
    return gather(path, options.main)


def _screen(papers: list[PaperToScreen], options: Namespace) -> int:
    from registry.cli.screening.output import screen_and_print

    if options.fix or options.main or options.format == "sarif":
        raise Refusal("wrong_use", "--fix, --main and SARIF are for one manuscript.", "Name the one that you mean.")
    return screen_and_print(papers, options.format, offline=options.offline)


def _refuse_wrong_use(options: Namespace) -> None:
    if (options.write or options.change_work) and not options.fix:
        raise Refusal("wrong_use", "--write and --change-work go with --fix.")
    if options.fix and not options.write and options.format in ("sarif", "html"):
        raise Refusal("wrong_use", f"--fix prints a patch, and cannot also print {options.format}.", "Add --write.")
    if options.write and suffix_of(options.paths[0].name) == ".zip":
        raise Refusal("wrong_use", "A fix cannot be written into a zip.", "Unpack it, or leave out --write.")


def _check(submission: Submission, options: Namespace) -> Json:
    arguments = files_argument(submission) | {"offline": options.offline}
    with progress_line() as progress:
        result = connect().call("check_references", arguments, progress)
    return result | {"problems": about_references(result["problems"])}


def _show(result: Json, options: Namespace) -> None:
    if options.format == "json":
        say_json(result)
    elif options.format == "sarif":
        say(sarif.render(result, path_prefix(options.paths[0])))
    elif options.format == "html":
        from registry.reports import html  # brings in Django's templates

        say(in_ascii(html.render(result)))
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
    patch = unified_diff(submission.files, fixed, path_prefix(options.paths[0]))
    if options.write:
        replace_files(folder_of(options.paths[0]), submission.files, fixed)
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
