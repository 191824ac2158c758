"""Checking an evidence folder against its own chain of events, with no database."""

import hashlib
import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from ledger.rules.chain import GENESIS, digest, first_break
from ledger.rules.policy import STAGES
from retrieval.records import Json

SCHEMA = "research-registry.passport/1"
PASSPORT = "passport.json"
ALWAYS = ("events.jsonl", "claims.jsonl", "runs.jsonl", "lit/index.json")


def sha256(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


@dataclass(frozen=True)
class Bundle:
    passport: Json
    files: Mapping[str, bytes]  # those of the passport's files that could be read

    def lines(self, path: str) -> list[Json]:
        return [json.loads(line) for line in self.files[path].splitlines()]


def faults(bundle: Bundle, receipt: Json | None = None) -> list[str]:
    """Everything that does not hold. With no receipt, a folder that was rewritten whole and consistently passes."""
    found = list(_altered_files(bundle))
    if any(path not in bundle.files for path in ALWAYS):
        return found or ["the passport does not list the events, claims, runs and papers"]
    try:
        events = bundle.lines("events.jsonl")
        if broken := first_break(events):
            return [*found, broken]
        found += _unextended(events, bundle.passport["chain"], "the passport", to_the_end=True)
        if receipt:
            found += _unextended(events, receipt["chain"], "the receipt", to_the_end=False)
        for check in (_claims, _runs, _papers, _gates, _stage):
            found += check(bundle, events)
    except (AttributeError, KeyError, TypeError, ValueError) as problem:
        found.append(f"a file does not have the form that an export gives it ({problem!r})")
    return found


def _altered_files(bundle: Bundle) -> Iterator[str]:
    for path, expected in bundle.passport["files"].items():
        if path not in bundle.files:
            yield f"{path} is missing"
        elif sha256(bundle.files[path]) != expected:
            yield f"{path} was changed after the export"


def _unextended(events: list[Json], head: Json, whose: str, *, to_the_end: bool) -> Iterator[str]:
    seq = head["seq"]
    if seq > len(events) or (to_the_end and seq != len(events)):
        yield f"the chain has {len(events)} events, and {whose} counts {seq}"
    elif (events[seq - 1]["hash"] if seq else GENESIS) != head["head"]:
        yield f"the chain does not extend {whose}: event {seq} has another hash, so the history differs"


def _disagreements(kind: str, exported: Mapping[str, Json], replayed: Mapping[str, Json]) -> Iterator[str]:
    """An export may say more of a thing than the chain does, but never something else."""
    for name in replayed.keys() - exported.keys():
        yield f"{kind} {name} is in the chain, and left out of the export"
    for name, row in exported.items():
        if name not in replayed:
            yield f"{kind} {name} is in the export, and not in the chain"
        elif differing := [field for field, value in replayed[name].items() if row.get(field) != value]:
            yield f"{kind} {name} differs from the chain in its {', '.join(differing)}"


def _replay(events: list[Json], fields: Mapping[str, tuple[str, ...]]) -> dict[str, Json]:
    """Each subject as these kinds of event leave it. No fields named means all of them."""
    rows: dict[str, Json] = {}
    for event in events:
        if (names := fields.get(event["kind"])) is not None:
            rows.setdefault(event["subject"], {}).update({name: event["data"][name] for name in names or event["data"]})
    return rows


def _by(name: str, rows: Any) -> dict[str, Json]:
    return {row[name]: row for row in rows}


def _claims(bundle: Bundle, events: list[Json]) -> Iterator[str]:
    replayed = _replay(events, {"claim.added": (), "claim.tied": (), "claim.checked": ("status", "reason", "basis")})
    retired = _replay(events, {"claim.retired": ("reason",)})
    for name, claim in replayed.items():
        claim.setdefault("status", "unverified")
        claim["retired"] = retired[name]["reason"] if name in retired else None
    return _disagreements("claim", _by("claim_id", bundle.lines("claims.jsonl")), replayed)


def _runs(bundle: Bundle, events: list[Json]) -> Iterator[str]:
    kinds = {event["kind"]: () for event in events if event["kind"].startswith("run.")}
    return _disagreements("run", _by("run_id", bundle.lines("runs.jsonl")), _replay(events, kinds))


def _papers(bundle: Bundle, events: list[Json]) -> Iterator[str]:
    papers = json.loads(bundle.files["lit/index.json"])
    standing = ("verdict", "retracted")
    replayed = _replay(events, {"paper.ingested": standing, "paper.checked": standing})
    yield from _disagreements("paper", _by("paper_id", papers), replayed)
    documents = _by("document_id", (document for paper in papers for document in paper["documents"]))
    yield from _disagreements("document", documents, _replay(events, {"document.pinned": ("sha256",)}))


def _gates(bundle: Bundle, events: list[Json]) -> Iterator[str]:
    signers = {event["subject"]: event["actor"] for event in events if event["kind"] == "gate.signed"}
    replayed = {
        name: {"receipt": receipt, "status": receipt["status"], "signed_by": signers.get(name, "")}
        for name, receipt in _replay(events, {"gate.judged": ()}).items()
    }
    yield from _disagreements("gate", _by("gate_id", bundle.passport["gates"]), replayed)
    for name, gate in replayed.items():
        report = bundle.files.get(f"gates/{name}.json")
        if report and digest(json.loads(report)) != gate["receipt"]["report"]:
            yield f"gates/{name}.json is not the report that its receipt names"


def _stage(bundle: Bundle, events: list[Json]) -> Iterator[str]:
    stage = next((event["data"]["to"] for event in reversed(events) if event["kind"] == "stage.moved"), STAGES[0])
    if bundle.passport["stage"] != stage:
        yield f"the passport's stage is {bundle.passport['stage']}, and the chain's is {stage}"
