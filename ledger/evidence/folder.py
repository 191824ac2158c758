"""The evidence folder's files. The same chain always gives the same bytes."""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from ledger.evidence.history import GateHistory, History, ManuscriptHistory
from ledger.reproduction.pages import delta_page, plan_page
from ledger.review.panel import round_page
from ledger.rules.chain import sha256
from ledger.rules.notes import note_page
from registry_common.terminal import readable_json, without_controls
from retrieval.records import Json

SCHEMA = "research-registry.passport/2"
PASSPORT, EVENTS, ATTACHMENTS, UNCHAINED = "passport.json", "events.jsonl", "attachments.jsonl", "unchained.json"
# Reviewers' comments are confidential. They are written only on request, and are no part of the evidence.
TRACKER, LETTER, GITIGNORE = PRIVATE = ("review/tracker.md", "review/letter.md", "review/.gitignore")
GITATTRIBUTES = "* -text\n"  # git must not turn line ends, or the hashes would fail on another system
Render = Callable[[Json], str]  # draws report.html


class Store(Protocol):
    """What the folder needs beside the events: the database when exporting, and the folder itself when verifying."""

    def attachment(self, digest: str) -> Any:
        """The JSON with this hash, or None."""

    def unchained(self, kind: str, name: str) -> Json:
        """Details of a claim, paper, document, manuscript or gate, for when events of format 1 leave them out."""


def json_document(value: object) -> str:
    return readable_json(value, indent=1, sort_keys=True) + "\n"


def json_lines(rows: Iterable[object]) -> str:
    return "".join(json.dumps(row, sort_keys=True) + "\n" for row in rows)


class FolderBuilder:
    """Takes from the store only what the events call for, and puts all that it took in the folder."""

    def __init__(self, history: History, store: Store) -> None:
        self.history, self.store = history, store
        self.attachments: dict[str, Any] = {}
        self.missing: list[str] = []  # the hashes that the store has nothing for
        self.unchained: dict[str, dict[str, Json]] = defaultdict(dict)

    def build(self, render: Render) -> tuple[Json, dict[str, str]]:
        """The passport, and every file but the passport and the events."""
        history = self.history
        papers = {name: self._completed_paper(name, paper) for name, paper in history.papers.items()}
        claims = [self._claim(claim, papers) for claim in history.claim_rows()]
        references = {manuscript: self._references(manuscript) for manuscript in self._manuscripts()}
        runs, passport = list(history.runs.values()), self._passport()
        shown = {"passport": passport, "claims": claims, "runs": runs, "manuscripts": self._versions(references)}
        pages = self._pages(papers) | {"report.html": render(shown)}
        files = {
            ".gitattributes": GITATTRIBUTES,
            "claims.jsonl": json_lines(claims),
            "runs.jsonl": json_lines(runs),
            "lit/index.json": json_document(self._library(papers)),
            "sources/papers.jsonl": json_lines(
                {"paper_id": name, **_checked(paper["reference"], paper["found"], paper["checked_at"])}
                for name, paper in papers.items()
            ),
            "sources/references.jsonl": json_lines(row for rows in references.values() for row in rows),
            **self._gate_reports(),
            **{path: without_controls(text) for path, text in pages.items()},
        }
        # Last, since everything above adds to them.
        files[ATTACHMENTS] = json_lines(self.attachments.values())
        if self.unchained:
            files[UNCHAINED] = json_document(self.unchained)
        return passport, files

    def _attachment(self, digest: str) -> Any:
        if digest not in self.attachments:
            if (content := self.store.attachment(digest)) is None:
                self.missing.append(digest)
                return None
            self.attachments[digest] = content
        return self.attachments[digest]

    def _completed(self, kind: str, name: str, row: Json, *fields: str) -> Json:
        if lacking := [field for field in fields if field not in row]:
            details = self.store.unchained(kind, name)
            self.unchained[kind][name] = {field: details[field] for field in lacking}
            return row | self.unchained[kind][name]
        return row

    def _claim(self, claim: Json, papers: dict[str, Json]) -> Json:
        claim = self._completed(
            "claims", claim["claim_id"], claim, "message", "anchor", "document_sha256", "checked_at"
        )
        return claim | {"paper_title": papers[claim["paper_id"]]["title"] if claim["paper_id"] else ""}

    def _completed_paper(self, name: str, paper: Json) -> Json:
        if "finding" in paper:
            paper = paper | {"found": self._attachment(paper["finding"])}
        return self._completed("papers", name, paper, "key", "evidence_level", "found")

    def _library(self, papers: dict[str, Json]) -> list[Json]:
        documents = defaultdict(list)
        for name, document in self.history.documents.items():
            if not document.get("removed"):
                document = self._completed("documents", name, document, "manifest")
                shown = _fields(document, "kind", "sha256", "manifest", "trusted", "confirmed_by")
                documents[document["paper"]].append({"document_id": name, **shown})
        return [
            {
                "paper_id": name,
                **_fields(paper, "key", "title", "verdict", "retracted"),
                "evidence_level": _evidence_level(paper, documents[name]),
                "documents": documents[name],
            }
            for name, paper in papers.items()
            if not paper.get("removed")
        ]

    def _manuscripts(self) -> list[ManuscriptHistory]:
        return sorted(self.history.manuscripts.values(), key=lambda manuscript: manuscript.name)

    def _references(self, manuscript: ManuscriptHistory) -> list[Json]:
        version = manuscript.latest
        if "references" in version:
            entries = self._attachment(version["references"]) or []
        else:
            entries = self._completed("manuscripts", manuscript.name, {}, "entries")["entries"]
        rows = []
        for entry in entries:
            finding, at = entry["finding"], entry.get("checked_at", version["at"])
            if "finding" in (later := manuscript.findings.get(entry["reference"]["key"], {})):
                finding, at = self._attachment(later["finding"]), later["at"]
            rows.append({"manuscript": manuscript.name, **_checked(entry["reference"], finding, at)})
        return rows

    def _passport(self) -> Json:
        history = self.history
        return {
            "schema": SCHEMA,
            "project": history.project,
            "stage": history.stage,
            "policy": history.policy,
            "chain": {"seq": history.seq, "head": history.head},
            "manuscripts": [
                {"name": row.name, "archived": row.archived, **_fields(row.latest, "version", "sha256", "files")}
                for row in self._manuscripts()
            ],
            "gates": [self._gate(gate) for gate in history.gates.values()],
            "submissions": [row | _place(history.gates[row["gate_id"]]) for row in history.submissions],
            "waivers": [self._waiver(waiver) for waiver in history.waivers],
        }

    def _gate(self, gate: GateHistory) -> Json:
        row = {
            "gate_id": gate.gate_id,
            "status": gate.receipt["status"],
            "signed_by": self.history.signed_by(gate),
            "receipt": gate.receipt,
        }
        if (stale := self.history.is_stale(gate)) is not None:
            row["stale"] = stale
        return self._completed("gates", gate.gate_id, row, "stale")

    def _waiver(self, waiver: Json) -> Json:
        label = waiver["label"] if "label" in waiver else self._attachment(waiver["label_sha256"])
        return {"label": label, **_fields(waiver, "kind", "reason", "created_by", "withdrawn")}

    def _gate_reports(self) -> dict[str, str]:
        """Every gate has its receipt in the passport. The whole report is kept of the latest, signed and submitted."""
        history = self.history
        submitted = [history.gates[row["gate_id"]] for row in history.submissions]
        kept = [*history.latest_gates().values(), *history.signatures, *submitted]
        return {f"gates/{gate.gate_id}.json": json_document(self._attachment(gate.receipt["report"])) for gate in kept}

    def _versions(self, references: dict[ManuscriptHistory, list[Json]]) -> list[Json]:
        """For the report: of each manuscript, what was last submitted or else signed, and how it stands now."""
        history, latest = self.history, self.history.latest_gates()
        submissions = {history.gates[row["gate_id"]]: row for row in history.submissions}
        approved = {gate.manuscript: gate for gate in (*history.signatures, *submissions)}
        versions = []
        for manuscript in references or [None]:
            shown = [
                self._version(gate, submissions) for gate in _distinct(approved.get(manuscript), latest.get(manuscript))
            ]
            if manuscript:
                if not (shown and shown[-1]["latest"]):
                    ungated = {"name": manuscript.name, "version": manuscript.latest["version"], "latest": True}
                    shown.append(ungated | {"gate": None, "submitted": None, "audit": None})
                shown[-1]["references"] = references[manuscript]
            versions += shown
        return versions

    def _version(self, gate: GateHistory, submissions: dict[GateHistory, Json]) -> Json:
        audit, manuscript = gate.receipt.get("audit"), gate.manuscript
        return {
            "name": manuscript.name if manuscript else "",
            "version": gate.version,
            "latest": not manuscript or gate.version == manuscript.latest["version"],
            "submitted": submissions.get(gate),
            "gate": self._gate(gate) | {"report": self._attachment(gate.receipt["report"])},
            "audit": self._attachment(audit) if audit else None,
        }

    def _pages(self, papers: dict[str, Json]) -> dict[str, str]:
        pages = {}
        for paper_id, digest in self.history.notes.items():
            if answers := self._attachment(digest):
                pages[f"lit/{paper_id}.md"] = note_page(papers[paper_id]["title"], answers)
        for number, digest in self.history.rounds.items():
            if report := self._attachment(digest):
                pages[f"review/round-{number}.md"] = round_page(report)
        if plans := [plan for digest in self.history.plans.values() if (plan := self._attachment(digest))]:
            pages["repro/plan.md"] = "\n".join(map(plan_page, plans))
            pages["repro/delta.md"] = "\n".join(map(delta_page, plans))
        return pages


def file_hashes(files: dict[str, str]) -> dict[str, str]:
    return {path: sha256(text) for path, text in files.items()}


def _fields(row: Json, *names: str) -> Json:
    return {name: row[name] for name in names}


def _distinct(approved: GateHistory | None, latest: GateHistory | None) -> list[GateHistory]:
    """A later gate is left out if it judged the very same evidence."""
    if approved and latest and approved.receipt["judged"] == latest.receipt["judged"]:
        return [approved]
    return [gate for gate in (approved, latest) if gate]


def _place(gate: GateHistory) -> Json:
    return {"manuscript": gate.manuscript.name if gate.manuscript else "", "version": gate.version}


def _checked(reference: Json, finding: Json | None, at: str) -> Json:
    return {"reference": reference, **(finding or {}), "checked_at": at}


def _evidence_level(paper: Json, documents: list[Json]) -> str:
    """Pinning a text raises the level, with no event of the paper's own."""
    kinds = {document["kind"] for document in documents}
    if kinds - {"abstract"}:
        return "full_text"
    if kinds:
        return "abstract"
    return "metadata_only" if paper["evidence_level"] == "metadata_only" else "record"
