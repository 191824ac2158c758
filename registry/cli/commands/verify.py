"""Check an evidence folder offline, with no database."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from ledger.rules.bundle import faults
from registry.cli.console import Exit, say
from registry.cli.evidence import bundle_read, read_json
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


def _receipt(path: Path) -> Json:
    content = read_json(path)
    match receipt := content.get("receipt", content):
        case {"chain": {"seq": int(seq), "head": str()}} if seq >= 0:
            return dict(receipt)
    raise Refusal("not_a_receipt", f"{path} names no head of a chain.", "`gate --format json` prints a receipt.")


def run(options: Namespace) -> int:
    bundle, receipt = bundle_read(options.folder), options.receipt and _receipt(options.receipt)
    if found := faults(bundle, receipt):
        say("\n".join([f"{options.folder} does not hold:", *(f"  {fault}" for fault in found)]))
        return Exit.FINDINGS
    chain = "a chain of {seq} events, {head}".format_map(bundle.passport["chain"])
    say(f"{options.folder} holds: {len(bundle.files)} files agree with {chain}.")
    if receipt:
        say(f"The chain extends the receipt, so nothing up to event {receipt['chain']['seq']} has changed since.")
    else:
        say("Without --receipt, a folder that was rewritten whole cannot be told from the original.")
    return Exit.CLEAN
