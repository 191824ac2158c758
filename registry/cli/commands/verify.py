"""Check an evidence folder offline, with no database."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ledger.evidence.folder import PASSPORT
from ledger.evidence.verification import SCHEMAS, Export, verify
from ledger.rules.chain import strict_json
from registry.cli.console import Exit, say
from registry.cli.disk import inside
from registry.reports.evidence import render_evidence
from registry_common.errors import Refusal
from retrieval.records import Json


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "folder", type=Path, nargs="?", default=".research", metavar="FOLDER", help="by default .research"
    )
    parser.add_argument(
        "--receipt",
        type=Path,
        metavar="FILE",
        help="an earlier receipt, gate result or passport that the chain must extend",
    )


def run(options: Namespace) -> int:
    folder = options.folder
    export, receipt = _read_export(folder), options.receipt and _read_receipt(options.receipt)
    outcome = verify(export, render_evidence, receipt)
    unlisted = _unlisted(folder, export)
    faults = outcome.faults + [f"{path} is no gate of this export" for path in unlisted if path.startswith("gates/")]
    if faults:
        say("\n".join([f"{folder} does not hold:", *(f"  {fault}" for fault in faults)]))
        return Exit.FINDINGS
    if not outcome.is_complete:
        say("\n".join([f"{folder} could not be checked in full.", *outcome.limits]))
        return Exit.COULD_NOT_ASK
    chain = "a chain of {seq} events, {head}".format_map(export.passport["chain"])
    say(f"{folder} holds: {len(export.files)} files agree with {chain}.")
    if receipt:
        say(f"The chain extends the receipt, so nothing up to event {receipt['chain']['seq']} has changed since.")
    else:
        say("Without --receipt, a folder that was rewritten whole cannot be told from the original.")
    for limit in outcome.limits:
        say(limit)
    if unlisted:
        say(f"No part of the evidence, and not checked: {', '.join(unlisted[:20])}.")
    return Exit.CLEAN


def _read_json(path: Path) -> Json:
    try:
        content = strict_json(path.read_bytes())
    except OSError as problem:
        raise Refusal("unreadable", f"{path} cannot be read: {problem.strerror}.") from None
    except (ValueError, RecursionError) as problem:
        raise Refusal("unreadable", f"{path} is not JSON: {problem}.") from None
    if not isinstance(content, dict):
        raise Refusal("unreadable", f"{path} does not hold a JSON object.")
    return content


def _read_export(folder: Path) -> Export:
    passport = _read_json(folder / PASSPORT)
    if passport.get("schema") not in SCHEMAS or not isinstance(passport.get("files"), dict):
        raise Refusal("unknown_passport", f"{folder / PASSPORT} is not a passport that this release can read.")
    paths = {relative: inside(folder, relative) for relative in passport["files"]}
    return Export(passport, {relative: path.read_bytes() for relative, path in paths.items() if path.is_file()})


def _read_receipt(path: Path) -> Json:
    content = _read_json(path)
    match receipt := content.get("receipt", content):
        case {"chain": {"seq": int(seq), "head": str()} as chain} if seq >= 0:
            is_recorded = content.get("gate_id", True)  # `gate --no-record` leaves no event to look for
            return dict(receipt) if is_recorded else {"chain": chain}
    raise Refusal("not_a_receipt", f"{path} names no head of a chain.", "`gate --format json` prints a receipt.")


def _unlisted(folder: Path, export: Export) -> list[str]:
    paths = [*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]  # an export is no deeper
    present = {path.relative_to(folder).as_posix() for path in paths if path.is_file()}
    return sorted(present - {PASSPORT, *export.passport["files"]})
