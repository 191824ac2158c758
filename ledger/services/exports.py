"""The evidence folder: a project's ledger as text files fit for git. The same ledger always gives the same bytes."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass

from django.db.models import Prefetch
from django.template.loader import render_to_string

from ledger.models import CheckedReference, Claim, Document, Gate, Manuscript, Note, Paper, Project
from ledger.rules.bundle import PASSPORT, SCHEMA, sha256
from ledger.rules.markdown import literal
from ledger.services.checks import CHECKER
from ledger.services.events import chain_head, locked
from ledger.services.gates import with_signatures
from ledger.services.notes import QUESTIONS
from ledger.services.plans import repro_files
from ledger.services.reviews import review_files
from retrieval.records import Json

# Git must not turn line ends, or the hashes would fail on another system.
GITATTRIBUTES = "* -text\n"


def _document(value: object) -> str:
    return json.dumps(value, indent=1, ensure_ascii=False, sort_keys=True) + "\n"


def _lines(rows: Iterable[Json]) -> str:
    return "".join(json.dumps(row, sort_keys=True) + "\n" for row in rows)


@dataclass(frozen=True)
class Standing:
    """A manuscript's latest version, and the last gate on it. With no manuscript, the last gate on the claims."""

    manuscript: Manuscript | None
    gate: Gate | None
    references: list[Json]


def evidence_files(project: Project) -> dict[str, str]:
    with locked(project):
        claims, papers = _claims(project), list(_papers(project))
        gates = list(with_signatures(project.gates).select_related("signature").order_by("pk"))
        standings, runs = _standings(project, gates), [run.as_json() for run in project.runs.order_by("pk")]
        passport = _passport(project, gates, standings)
        # In a template, `metrics.items` would find a metric that is named "items".
        shown = [run | {"metric_values": sorted(run["metrics"].items())} for run in runs]
        context = {"passport": passport, "standings": standings, "claims": claims, "runs": shown}
        files = {
            ".gitattributes": GITATTRIBUTES,
            "events.jsonl": _lines(event.as_json() for event in project.events.order_by("seq").iterator()),
            "claims.jsonl": _lines(claims),
            "runs.jsonl": _lines(runs),
            "lit/index.json": _document([_paper(paper) for paper in papers]),
            **{f"lit/{note.paper.public_id}.md": _note(note) for note in _notes(project)},
            "sources/papers.jsonl": _lines({"paper_id": paper.public_id, **_checked(paper)} for paper in papers),
            "sources/references.jsonl": _lines(row for standing in standings for row in standing.references),
            **{f"gates/{gate.public_id}.json": _document(gate.report) for gate in _worth_keeping(gates, standings)},
            **repro_files(project),
            **review_files(project),
            "report.html": render_to_string("reports/evidence.html", context),
        }
    passport["files"] = {path: sha256(text.encode()) for path, text in files.items()}
    return files | {PASSPORT: _document(passport)}


def _passport(project: Project, gates: list[Gate], standings: list[Standing]) -> Json:
    seq, head = chain_head(project)
    versions = [standing.manuscript.latest for standing in standings if standing.manuscript]
    return {
        "schema": SCHEMA,
        "exporter": CHECKER,
        "project": project.slug,
        "stage": project.stage,
        "policy": asdict(project.policy),
        "chain": {"seq": seq, "head": head},
        "manuscripts": [
            {"name": row.manuscript.name, "version": row.number, "sha256": row.sha256, "files": row.digests}
            for row in versions
            if row
        ],
        "gates": [
            {
                "gate_id": gate.public_id,
                "status": gate.status,
                "stale": gate.stale,
                "signed_by": gate.signature.created_by if hasattr(gate, "signature") else "",
                "receipt": gate.receipt,
            }
            for gate in gates
        ],
        "waivers": list(project.waivers.order_by("pk").values("kind", "label", "reason", "created_by", "withdrawn")),
    }


def _standings(project: Project, gates: list[Gate]) -> list[Standing]:
    last = {gate.version.manuscript_id if gate.version else None: gate for gate in gates}
    standings = [
        Standing(
            manuscript,
            last.get(manuscript.pk),
            [{"manuscript": manuscript.name, **_checked(row)} for row in manuscript.latest.citations.order_by("pk")],
        )
        for manuscript in project.manuscripts.select_related("latest").order_by("name")
        if manuscript.latest
    ]
    return standings or [Standing(None, last.get(None), [])]


def _worth_keeping(gates: list[Gate], standings: list[Standing]) -> list[Gate]:
    """Every gate has its receipt in the passport. The whole report is kept of those that are signed or the latest."""
    latest = [standing.gate for standing in standings]
    return [gate for gate in gates if gate in latest or hasattr(gate, "signature")]


def _checked(row: CheckedReference) -> Json:
    """An entry, its verdict and the records that it rested on. Abstracts are not ours to pass on."""
    finding = row.finding_json
    record = finding["record"] and finding["record"] | {"abstract": ""}
    return {"reference": row.reference_json, **finding, "record": record, "checked_at": row.checked_at.isoformat()}


def _claims(project: Project) -> list[Json]:
    live = set(Claim.objects.filter(project=project).live().values_list("pk", flat=True))
    claims = project.claims.select_related("run", "retirement", "document", "paper").prefetch_related("judgements")
    return [_claim(claim, claim.pk in live) for claim in claims.defer("document__pages").order_by("pk")]


def _claim(claim: Claim, live: bool) -> Json:
    judgements = sorted(claim.judgements.all(), key=lambda row: row.pk)
    return {
        "claim_id": claim.public_id,
        **claim.assertion(),
        **{name: getattr(claim, name) for name in ("status", "reason", "message", "basis", "anchor", "checker")},
        "paper_title": claim.paper.title if claim.paper else "",
        "document_sha256": claim.document.sha256 if claim.document else "",
        "checked_at": claim.checked_at and claim.checked_at.isoformat(),
        "created_by": claim.created_by,
        "live": live,
        "retired": claim.retirement.reason if hasattr(claim, "retirement") else None,
        "judgements": [{"outcome": row.outcome, "by": row.created_by, "note": row.note} for row in judgements],
    }


def _papers(project: Project) -> Iterable[Paper]:
    documents = Prefetch("documents", Document.objects.defer("pages", "labels").order_by("pk"))
    return project.papers.prefetch_related(documents).order_by("pk")


def _paper(paper: Paper) -> Json:
    return {
        "paper_id": paper.public_id,
        **{name: getattr(paper, name) for name in ("key", "title", "verdict", "retracted", "evidence_level")},
        "documents": [
            {
                "document_id": document.public_id,
                **{name: getattr(document, name) for name in ("kind", "sha256", "manifest", "trusted", "confirmed_by")},
            }
            for document in paper.documents.all()
        ],
    }


def _notes(project: Project) -> Iterable[Note]:
    return {note.paper_id: note for note in project.notes.select_related("paper").order_by("pk")}.values()


def _note(note: Note) -> str:
    parts = [f"# {literal(note.paper.title)}"]
    for row in note.answers:
        state = "" if row["anchored"] else f" **Not anchored:** {literal(row['message'])}"
        anchor = f"> {literal(row['quote'])}\n\n{literal(row['locator'])}.{state}"
        parts += [f"## {QUESTIONS[row['question']]}", literal(row["answer"]), anchor]
    return "\n\n".join(parts) + "\n"
