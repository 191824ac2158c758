"""Checking an evidence folder against its own chain of events, with no database."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from ledger.evidence import format_1
from ledger.evidence.folder import ATTACHMENTS, EVENTS, PASSPORT, SCHEMA, UNCHAINED, FolderBuilder, Render
from ledger.evidence.history import History
from ledger.evidence.replay import replay
from ledger.rules.chain import GENESIS, canonical, digest, first_break, strict_json
from registry_common.version import RELEASE
from retrieval.records import Json

SCHEMAS = (format_1.SCHEMA, SCHEMA)


@dataclass(frozen=True)
class Export:
    passport: Json
    files: Mapping[str, bytes]  # those of the passport's files that could be read


@dataclass
class Verification:
    faults: list[str] = field(default_factory=list)
    limits: list[str] = field(default_factory=list)  # what holds only on the exporter's word
    is_complete: bool = True  # false if it names another release as its exporter, on its own word alone


class FolderStore:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        contents = map(json.loads, files.get(ATTACHMENTS, b"").splitlines())
        self.attachments = {digest(content): content for content in contents}
        self.details = json.loads(files.get(UNCHAINED, b"{}"))

    def attachment(self, digest: str) -> Any:
        return self.attachments.get(digest)

    def unchained(self, kind: str, name: str) -> Json:
        return dict(self.details[kind][name])


def verify(export: Export, render: Render, receipt: Json | None = None) -> Verification:
    """With no receipt, a folder that was rewritten whole, with its chain, passes."""
    outcome = Verification(list(_altered_files(export)))
    if EVENTS not in export.files:
        outcome.faults.append(f"there is no {EVENTS} to check the folder against")
        return outcome
    try:
        events = [strict_json(line) for line in export.files[EVENTS].splitlines()]
        if broken := first_break(events):
            outcome.faults.append(broken)
            return outcome
        if export.passport["chain"]["seq"] != len(events):
            outcome.faults.append(f"the chain has {len(events)} events, and the passport counts otherwise")
        if receipt:
            _check_receipt(events, receipt, outcome)
        if export.passport["schema"] == format_1.SCHEMA:
            outcome.faults += format_1.faults(export.passport, export.files, replay(events))
            outcome.limits.append(format_1.LIMIT)
        else:
            _compare_with_rebuilt(export, replay(events), render, outcome)
    except (ArithmeticError, AttributeError, LookupError, RecursionError, TypeError, ValueError) as problem:
        outcome.faults.append(f"a file does not have the form that an export gives it ({problem!r:.200})")
    return outcome


def _altered_files(export: Export) -> Iterator[str]:
    for path, expected in export.passport["files"].items():
        if path not in export.files:
            yield f"{path} is missing"
        elif hashlib.sha256(export.files[path]).hexdigest() != expected:
            yield f"{path} was changed after the export"


def _check_receipt(events: list[Json], receipt: Json, outcome: Verification) -> None:
    seq = receipt["chain"]["seq"]
    if seq > len(events):
        outcome.faults.append(f"the chain has {len(events)} events, and the receipt counts {seq}")
    elif (events[seq - 1]["hash"] if seq else GENESIS) != receipt["chain"]["head"]:
        outcome.faults.append(f"the chain does not extend the receipt: event {seq} has another hash")
    later = events[seq:]
    # A gate's receipt names the head from before its own event, which must therefore be the next.
    if "judged" in receipt:
        if not later or (later[0]["kind"], later[0]["data"]) != ("gate.judged", receipt):
            outcome.faults.append("the chain does not hold the gate that gave the receipt")
        later = later[1:]
    if later:
        kinds = ", ".join(f"{count} {kind}" for kind, count in Counter(event["kind"] for event in later).items())
        outcome.limits.append(f"The receipt does not vouch for the events that came after it: {kinds}.")


def _compare_with_rebuilt(export: Export, history: History, render: Render, outcome: Verification) -> None:
    stated, builder = export.passport, FolderBuilder(history, FolderStore(export.files))
    passport, files = builder.build(render)
    outcome.faults += [f"when it was exported, {fault}" for fault in stated.get("faults", ())]
    outcome.faults += [f"{ATTACHMENTS} lacks {missing[:16]}, which the chain names" for missing in builder.missing]
    for name in sorted((passport.keys() | stated.keys()) - {"exporter", "files", "private_files", "faults"}):
        if name not in stated or name not in passport or canonical(stated[name]) != canonical(passport[name]):
            outcome.faults.append(f"the passport's {name} differs from what the chain gives")
    # Every release draws its pages a little differently. The chain must bear out that another one made them.
    is_ours = stated["exporter"] == RELEASE
    if not is_ours:
        checkers = {gate.receipt["checker"] for gate in history.gates.values()}
        outcome.is_complete = stated["exporter"] in checkers and RELEASE not in checkers
        outcome.limits.append(f"It was exported by {stated['exporter']}, and only that release can check its pages.")
    for path in sorted((files.keys() | stated["files"].keys()) - {EVENTS, PASSPORT}):
        if path not in files:
            outcome.faults.append(f"{path} is in the passport, and the chain gives no such file")
        elif path not in stated["files"]:
            outcome.faults.append(f"{path} was left out of the export")
        elif path in export.files and (is_ours or not path.endswith((".html", ".md"))):
            outcome.faults += _differences(path, export.files[path], files[path].encode())
    if builder.unchained:
        counts = ", ".join(f"{kind}: {len(rows)}" for kind, rows in builder.unchained.items())
        outcome.limits.append(f"{UNCHAINED} has details that events of format 1 leave out ({counts}).")


def _differences(path: str, present: bytes, rebuilt: bytes) -> list[str]:
    if present == rebuilt:
        return []
    pairs = zip(present.split(b"\n"), rebuilt.split(b"\n"), strict=False)
    line = next((number for number, (ours, theirs) in enumerate(pairs, 1) if ours != theirs), None)
    return [f"{path} differs from what the chain gives, " + (f"first at line {line}" if line else "at its end")]
