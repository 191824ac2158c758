"""Several tools' steps as one job, for the admin's buttons."""

from dataclasses import dataclass

from django.utils import timezone
from pydantic import Field

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Citation, Paper
from ledger.services.checks import claims_assess
from ledger.services.gates import gate_check
from ledger.services.manuscripts import citations_update, manuscript_named
from ledger.services.papers import paper_ingest, paper_look_up, papers_update
from ledger.services.references import FRESH_FOR, Answer, answers_for
from registry.operations.base import Call, Input, Output, operation
from registry.operations.claims import CheckInput, renew_references
from registry.operations.manuscripts import ManuscriptInput, manuscript_check, read_and_verify
from retrieval.findings import Finding, Verdict
from retrieval.records import Reference


class Judged(Output):
    manuscript: str
    gate_id: str
    status: str

    @classmethod
    def now(cls, call: Call, manuscript: str) -> "Judged":
        gate, _ = gate_check(call.actor, manuscript)
        name = gate.version.manuscript.name if gate.version else ""
        return cls(manuscript=name, gate_id=gate.public_id, status=gate.status)


@operation(ask=read_and_verify, writes=True, listed=False)
def submission_hand_in(call: Call, args: ManuscriptInput, read: tuple[ParsedManuscript, list[Finding]]) -> Judged:
    """manuscript_check, then gate_check."""
    return Judged.now(call, manuscript_check(call, args, read).manuscript)


class SubmissionInput(Input):
    manuscript: str = Field("", max_length=255, description="Its name; by default the one handed in last.")


def _citations(call: Call, args: SubmissionInput) -> list[Citation]:
    manuscript = manuscript_named(call.project, args.manuscript)
    return list(manuscript.latest.citations.order_by("pk")) if manuscript and manuscript.latest else []


@dataclass(frozen=True)
class Renewed:
    citations: dict[Citation, Finding]
    papers: dict[Paper, Answer]


def renew(call: Call, args: SubmissionInput) -> Renewed:
    call.actor.require_network()
    long_ago = timezone.now() - FRESH_FOR
    due = [row for row in _citations(call, args) if row.finding.unasked or row.checked_at < long_ago]
    answers = answers_for([row.reference for row in due], progress=call.progress) if due else []
    findings = {row: answer.finding for row, answer in zip(due, answers, strict=True)}
    return Renewed(findings, renew_references(call, CheckInput(claim_id="", judgement=None)))


@operation(ask=renew, writes=True, listed=False)
def submission_recheck(call: Call, args: SubmissionInput, renewed: Renewed) -> Judged:
    """Asks again about cited entries whose answers are old or incomplete, then claim_check and gate_check."""
    citations_update(call.actor, renewed.citations)
    papers_update(call.actor, renewed.papers)
    claims_assess(call.actor, call.project.claims.all())
    return Judged.now(call, args.manuscript)


class TakeInInput(SubmissionInput):
    keys: list[str] = Field(
        [], max_length=5000, description="Entries of the manuscript; by default every verified one."
    )


class TakenIn(Output):
    paper_ids: list[str]


def look_up_cited(call: Call, args: TakeInInput) -> list[tuple[Reference, Answer]]:
    call.actor.require_network()
    keys = set(args.keys)
    wanted = [
        row.reference
        for row in _citations(call, args)
        if (row.key in keys if keys else row.verdict == Verdict.VERIFIED)
    ]
    answers_for(wanted, progress=call.progress)  # in batches, so that each look-up below finds its answer cached
    found: list[tuple[Reference, Answer]] = []
    for reference in wanted:
        call.progress(len(found), len(wanted), "abstracts")
        found.append((reference, paper_look_up(reference)))
    return found


@operation(ask=look_up_cited, writes=True, listed=False)
def submission_take_in(call: Call, args: TakeInInput, found: list[tuple[Reference, Answer]]) -> TakenIn:
    """paper_ingest for works that a manuscript cites, each as its bibliography gives it."""
    return TakenIn(paper_ids=[paper_ingest(call.actor, *pair)[0].public_id for pair in found])
