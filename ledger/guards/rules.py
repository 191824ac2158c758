"""What the database refuses, beyond the models' constraints. Each rule is written once, for both engines."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from django.db.models import Model

from ledger import models
from ledger.rules.policy import STAGES


class Guard(NamedTuple):
    model: type[Model]
    name: str
    event: Literal["INSERT", "UPDATE", "DELETE"]
    refused_when: str  # SQL over OLD and NEW
    message: str


RUN_IS_OVER = "OLD.status IN ('finished', 'cancelled', 'dry')"
RUN_RECORD = "status outputs metrics log_sha256 exit_code cancelled finished_at heard_at"
CLAIM_FINDINGS = "status reason message next_step basis anchor document_id checked_at checker"
REFERENCE_FINDINGS = "finding_json verdict retracted title checked_at due_at"

# The rows of these tables are never deleted, and only the columns named here can be written again.
KEPT: dict[type[Model], str] = {
    models.Claim: f"{CLAIM_FINDINGS} sentence manuscript_id covers",
    models.Paper: f"{REFERENCE_FINDINGS} reference_json key evidence_level contradiction search_text removed_by",
    models.Citation: REFERENCE_FINDINGS,
    models.Document: "doubt confirmed_by rejected_by removed_by pages",
    models.Manuscript: "name latest_id changed_seq handed_in_at archived",
    models.ReviewComment: "status response location claim_ids run_ids",
    models.Run: f"{RUN_RECORD} log_tail",
    models.Waiver: "withdrawn",
    models.AuditRecord: "",
    models.Decision: "",
    models.Event: "",
    models.Gate: "",
    models.Judgement: "",
    models.ManuscriptVersion: "",
    models.Note: "",
    models.NumberPin: "",
    models.ReproPlan: "",
    models.Retirement: "",
    models.ReviewRound: "",
    models.Signature: "",
    models.StoredFile: "content",
    models.SubmittedVersion: "",
}


def _stage_rank(row: str) -> str:
    return f"CASE {row}.stage " + " ".join(f"WHEN '{stage}' THEN {n}" for n, stage in enumerate(STAGES)) + " END"


def _differs(columns: list[str]) -> str:
    # IS DISTINCT FROM is newer than the SQLite of some supported systems.
    return " OR ".join(f'NEW."{c}" <> OLD."{c}" OR (NEW."{c}" IS NULL) <> (OLD."{c}" IS NULL)' for c in columns)


PARTICULAR = (
    Guard(models.Claim, "terminal", "UPDATE", "OLD.status = 'contradicted'", "a contradicted claim never changes"),
    Guard(
        models.Claim,
        "sentence",
        "UPDATE",
        # A claim made before its manuscript is tied, once, to its own statement when that appears there.
        "NEW.sentence <> OLD.sentence AND NOT (OLD.sentence = '' AND NEW.sentence = OLD.statement)",
        "the sentence of a claim never changes",
    ),
    Guard(
        models.Claim,
        "tied_once",
        "UPDATE",
        f"OLD.covers <> '' AND ({_differs(['covers', 'manuscript_id'])})",
        "a claim is tied to its sentence once",
    ),
    Guard(
        models.Claim,
        "complete_paper",
        "INSERT",
        "EXISTS (SELECT 1 FROM ledger_paper WHERE id = NEW.paper_id AND evidence_level = 'metadata_only')",
        "a claim cannot rest on a metadata_only paper",
    ),
    Guard(
        models.Paper,
        "stays_complete",
        "UPDATE",
        "NEW.evidence_level = 'metadata_only' AND OLD.evidence_level <> 'metadata_only'",
        "a paper never goes back to metadata_only",
    ),
    Guard(
        models.Paper,
        "removed",
        "UPDATE",
        "OLD.removed_by <> '' "
        "OR (NEW.removed_by <> '' AND EXISTS (SELECT 1 FROM ledger_claim WHERE paper_id = NEW.id))",
        "a paper with claims is never removed, and a removed one never changes",
    ),
    Guard(
        models.Document,
        "text",
        "UPDATE",
        "OLD.removed_by <> '' OR (NEW.pages <> OLD.pages AND (NEW.removed_by = '' OR NEW.pages <> '[]'))",
        "a pinned text never changes, but to be erased when it is removed",
    ),
    Guard(
        models.StoredFile,
        "erased",
        "UPDATE",
        "length(NEW.content) > 0 "
        "OR NOT EXISTS (SELECT 1 FROM ledger_document WHERE file = OLD.name AND removed_by <> '')",
        "a stored file never changes, but to be erased when its document is removed",
    ),
    Guard(
        models.Run,
        "terminal",
        "UPDATE",
        f"{RUN_IS_OVER} AND ({_differs(RUN_RECORD.split())} OR NEW.log_tail <> '')",
        "a run that is over never changes, except that its log can be erased",
    ),
    Guard(
        models.Retirement,
        "by_person",
        "INSERT",
        "NOT NEW.by_person AND EXISTS (SELECT 1 FROM ledger_claim WHERE id = NEW.claim_id AND status = 'contradicted')",
        "only a person retires a contradicted claim",
    ),
    Guard(
        models.Signature,
        "passed",
        "INSERT",
        "EXISTS (SELECT 1 FROM ledger_gate WHERE id = NEW.gate_id AND status <> 'passed')",
        "only a passed gate can be signed",
    ),
    Guard(
        models.Project,
        "stage",
        "UPDATE",
        f"{_stage_rank('NEW')} < {_stage_rank('OLD')} AND trim(NEW.stage_reason) IN ('', trim(OLD.stage_reason))",
        "a stage moves back only with a reason",
    ),
)


def _kept(model: type[Model], writable: list[str]) -> Iterator[Guard]:
    what = model._meta.db_table
    fixed = [str(field.column) for field in model._meta.concrete_fields if field.column not in writable]
    yield Guard(model, "kept", "DELETE", "TRUE", f"rows of {what} are never deleted")
    if writable:
        yield Guard(model, "fixed", "UPDATE", _differs(fixed), f"only {', '.join(writable)} can change in {what}")
    else:
        yield Guard(model, "fixed", "UPDATE", "TRUE", f"rows of {what} never change")


def _within_project(model: type[Model]) -> Iterator[Guard]:
    links = {
        str(field.column): field.related_model._meta.db_table
        for field in model._meta.concrete_fields
        if isinstance(field.related_model, type) and field.related_model in KEPT
    }
    events: dict[Literal["INSERT", "UPDATE"], list[str]] = {
        "INSERT": list(links),
        "UPDATE": [column for column in links if column in KEPT[model].split()],
    }
    for event, columns in events.items():
        foreign = " OR ".join(
            f"EXISTS (SELECT 1 FROM {links[column]} WHERE id = NEW.{column} AND project_id <> NEW.project_id)"
            for column in columns
        )
        if foreign:
            yield Guard(model, f"own_{event.lower()}", event, foreign, "evidence cannot come from another project")


def every_guard() -> Iterator[Guard]:
    for model, writable in KEPT.items():
        yield from _kept(model, writable.split())
        yield from _within_project(model)
    yield from PARTICULAR
