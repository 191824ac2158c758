"""Exporting a project's evidence folder. ledger.evidence builds it from the chain; this supplies the rest."""

import json
from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property
from typing import Any

from ledger.evidence.folder import (
    EVENTS,
    GITIGNORE,
    LETTER,
    PASSPORT,
    TRACKER,
    FolderBuilder,
    Render,
    file_hashes,
    json_document,
    json_lines,
)
from ledger.evidence.history import History
from ledger.evidence.replay import replay
from ledger.models import Claim, Document, Gate, Paper, Project
from ledger.review.letter import letter, tracker
from ledger.rules.chain import digest
from ledger.services.events import finding_evidence, locked
from ledger.services.responses import tracker_items
from registry_common.terminal import without_controls
from registry_common.version import RELEASE
from retrieval.records import Json


def evidence_files(project: Project, render: Render, *, with_reviews: bool = False) -> dict[str, str]:
    with locked(project):
        events = [event.as_json() for event in project.events.order_by("seq").iterator()]
        history = replay(events)
        faults = list(_disagreements(project, history))
    # What the chain names never changes, so writers need not wait for the rest.
    builder = FolderBuilder(history, DatabaseStore(project, history))
    passport, files = builder.build(render)
    files[EVENTS] = json_lines(events)
    passport |= {"exporter": RELEASE, "files": file_hashes(files)}
    if faults:
        passport["faults"] = faults
    if with_reviews and (items := tracker_items(project)):
        private = {
            GITIGNORE: "/.gitignore\n/letter.md\n/tracker.md\n",
            TRACKER: without_controls(tracker(items)),
            LETTER: without_controls(letter(items)),
        }
        passport["private_files"] = file_hashes(private)
        files |= private
    return files | {PASSPORT: json_document(passport)}


def _disagreements(project: Project, history: History) -> Iterator[str]:
    """Gates judge the tables, so a row that was changed behind the chain's back must not go unsaid."""
    if (project.stage, asdict(project.policy)) != (history.stage, history.policy):
        yield "the project's stage or policy in the database differed from the chain"
    claims: Any = project.claims.values("pk", "statement", "quote", "locator", "metric", "value", "status")
    runs: Any = project.runs.values("uid", "status", "exit_code", "command", "metrics")
    papers: Any = project.papers.values("pk", "verdict", "retracted")
    tables: list[tuple[str, dict[str, Any], dict[str, Json]]] = [
        ("claim", {Claim.id_for(row.pop("pk")): row for row in claims}, history.claims),
        ("run", {str(row.pop("uid")): row for row in runs}, history.runs),
        ("paper", {Paper.id_for(row.pop("pk")): row for row in papers}, history.papers),
    ]
    for kind, stored, chained in tables:
        for name in sorted(stored.keys() | chained.keys()):
            if name not in stored or any(
                chained.get(name, {}).get(key) != value for key, value in stored[name].items()
            ):
                yield f"{kind} {name} in the database differed from the chain"


class DatabaseStore:
    def __init__(self, project: Project, history: History) -> None:
        self.project = project
        self.gate_ids = {gate.receipt["report"]: name for name, gate in history.gates.items()}
        findings = {paper["finding"] for paper in history.papers.values() if "finding" in paper}
        self.fetched = dict(project.attachments.filter(sha256__in=findings).values_list("sha256", "content"))

    def attachment(self, wanted: str) -> Any:
        if wanted in self.gate_ids:
            report = Gate.named(self.project, self.gate_ids[wanted]).report
            return report if digest(report) == wanted else None
        if wanted in self._kept_in_rows:
            return self._kept_in_rows[wanted]
        stored = self.project.attachments.filter(sha256=wanted).values_list("content", flat=True)
        content = self.fetched.get(wanted) or stored.first()
        return json.loads(content) if content else None

    @cached_property
    def _kept_in_rows(self) -> dict[str, Any]:
        """These never change, so they need no copy among the attachments."""
        project = self.project
        columns = (
            project.notes.values_list("answers", flat=True),
            project.reproplans.values_list("report", flat=True),
            project.reviewrounds.values_list("report", flat=True),
            project.waivers.values_list("label", flat=True),
        )
        return {digest(content): content for column in columns for content in column}

    def unchained(self, kind: str, name: str) -> Json:
        if kind == "claims":
            return self._claim_details[name]
        if kind == "papers":
            paper = Paper.named(self.project, name)
            found = finding_evidence(paper.finding_json)
            return {"key": paper.key, "evidence_level": paper.evidence_level, "found": found}
        if kind == "documents":
            return {"manifest": self._manifests[name]}
        if kind == "gates":
            return {"stale": Gate.named(self.project, name).stale}
        version = self.project.manuscripts.get(name=name).latest
        assert version
        entries = [
            {
                "reference": row.reference_json,
                "finding": finding_evidence(row.finding_json),
                "checked_at": row.checked_at.isoformat(),
            }
            for row in version.citations.order_by("pk")
        ]
        return {"entries": entries}

    @cached_property
    def _claim_details(self) -> dict[str, Json]:
        rows = self.project.claims.values_list("pk", "message", "anchor", "document__sha256", "checked_at")
        return {
            Claim.id_for(pk): {
                "message": message,
                "anchor": anchor,
                "document_sha256": document_sha256 or "",
                "checked_at": checked_at and checked_at.isoformat(),
            }
            for pk, message, anchor, document_sha256, checked_at in rows
        }

    @cached_property
    def _manifests(self) -> dict[str, Json]:
        return {Document.id_for(pk): manifest for pk, manifest in self.project.documents.values_list("pk", "manifest")}
