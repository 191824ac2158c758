"""Checking an export of format 1. Its chain has too little to rebuild it from, so each fact is compared instead."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from ledger.evidence.history import History
from ledger.rules.chain import canonical, digest, strict_json
from retrieval.records import Json

SCHEMA = "research-registry.passport/1"
LIMIT = (
    "It is of format 1, so only the passport's hashes cover report.html, the passages, sources/ and the Markdown "
    "pages. A new export has those checked too."
)


def faults(passport: Json, files: Mapping[str, bytes], history: History) -> Iterator[str]:
    if not history.is_format_1:
        yield "the passport is of format 1, and its chain was written by a later release"
        return
    stated = {"project": history.project, "stage": history.stage, "policy": history.policy}
    for name, value in (stated | {"chain": {"seq": history.seq, "head": history.head}}).items():
        if canonical(passport[name]) != canonical(value):
            yield f"the passport's {name} differs from what the chain gives"
    # A claim was checked again with no event if nothing changed but these.
    claims = [_without(claim, "message", "anchor", "checker", "checked_at") for claim in history.claim_rows()]
    yield from _compare("claim", "claim_id", map(strict_json, files["claims.jsonl"].splitlines()), claims)
    yield from _compare("run", "run_id", map(strict_json, files["runs.jsonl"].splitlines()), history.runs.values())
    yield from _papers(strict_json(files["lit/index.json"]), history)
    versions = [_without(manuscript.latest, "at") for manuscript in history.manuscripts.values()]
    yield from _compare("manuscript", "name", passport["manuscripts"], versions)
    yield from _gates(passport, files, history)
    # Which of two waivers of one sentence was withdrawn cannot be told, so their order is not compared.
    waivers = [_without(waiver, "subject") for waiver in history.waivers]
    if Counter(map(canonical, passport["waivers"])) != Counter(map(canonical, waivers)):
        yield "the passport's waivers differ from what the chain gives"


def _without(row: Json, *names: str) -> Json:
    return {name: value for name, value in row.items() if name not in names}


def _compare(kind: str, key: str, exported: Iterable[Json], chained: Iterable[Json]) -> Iterator[str]:
    """An export may say more of a thing than the chain does, but never something else, and never twice."""
    unseen = {row[key]: row for row in chained}
    for row in exported:
        if (expected := unseen.pop(row[key], None)) is None:
            yield f"{kind} {row[key]} is in the export more often than in the chain"
        elif differing := [name for name, value in expected.items() if row.get(name) != value]:
            yield f"{kind} {row[key]} differs from the chain in its {', '.join(differing)}"
    for name in unseen:
        yield f"{kind} {name} is in the chain, and left out of the export"


def _papers(exported: list[Json], history: History) -> Iterator[str]:
    papers = [
        {"paper_id": name, "verdict": paper["verdict"], "retracted": paper["retracted"]}
        for name, paper in history.papers.items()
    ]
    yield from _compare("paper", "paper_id", exported, papers)
    documents = [
        {"document_id": name, "sha256": document["sha256"], "trusted": document["trusted"]}
        for name, document in history.documents.items()
    ]
    yield from _compare("document", "document_id", (row for paper in exported for row in paper["documents"]), documents)


def _gates(passport: Json, files: Mapping[str, bytes], history: History) -> Iterator[str]:
    rows, latest = [], history.latest_gates().values()
    for name, gate in history.gates.items():
        row = {"gate_id": name, "receipt": gate.receipt, "status": gate.receipt["status"], "signed_by": gate.signer}
        stale = history.is_stale(gate)
        rows.append(row if stale is None else row | {"stale": stale})
        if (path := f"gates/{name}.json") in files:
            if digest(json.loads(files[path])) != gate.receipt["report"]:
                yield f"{path} is not the report that its receipt names"
        elif gate.signer or (gate in latest and gate.manuscript_is_sure):
            yield f"{path} was left out of the export"
    yield from _compare("gate", "gate_id", passport["gates"], rows)
    for path in files.keys() - {f"gates/{name}.json" for name in history.gates}:
        if path.startswith("gates/"):
            yield f"{path} is in the passport, and the chain has no such gate"
