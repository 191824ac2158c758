"""Bringing claims' statuses into line with the evidence that the ledger holds. Nothing here asks a source."""

from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from ledger.models import Claim, Judgement, Paper, Run
from ledger.models.claims import ClaimQuerySet
from ledger.rules.claims import Assertion, Assessment, PaperEvidence, RunEvidence, assess
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.texts import texts_held
from registry_common.version import VERSION
from retrieval.records import Json

CHECKER = f"research-registry@{VERSION}"


def run_evidence(run: Run) -> RunEvidence:
    return RunEvidence(run.status, run.exit_code, run.metrics)


def assessed_fields(assessment: Assessment) -> Json:
    return asdict(assessment) | {"anchor": asdict(assessment.anchor) if assessment.anchor else {}}


def claims_assess(actor: Actor, claims: ClaimQuerySet) -> list[Claim]:
    """Assesses those that are still open, and returns the ones whose status, reason or basis changed."""
    with locked(actor.project):
        rows = list(claims.open().order_by("pk"))
        stamp = {"checked_at": timezone.now(), "checker": CHECKER}
        changed, unwritten = [], []
        for claim, assessment in zip(rows, _assessments(actor, rows), strict=True):
            fields = assessed_fields(assessment)
            differing = {name for name, value in fields.items() if getattr(claim, name) != value}
            if differing:
                Claim.objects.filter(pk=claim.pk).update(**fields, **stamp)
            else:
                unwritten.append(claim.pk)
            for name, value in (fields | stamp).items():
                setattr(claim, name, value)
            if differing & {"status", "reason", "basis"}:
                changed.append(claim)
        Claim.objects.filter(pk__in=unwritten).update(**stamp)
        events_append(actor, *map(_change, changed), outdates=actor.project)
    return changed


def _change(claim: Claim) -> Change:
    found = {"status": claim.status, "reason": claim.reason, "basis": claim.basis, "checker": claim.checker}
    return Change("claim.checked", claim.public_id, found)


def _assessments(actor: Actor, claims: Sequence[Claim]) -> list[Assessment]:
    paper_ids = {claim.paper_id for claim in claims if claim.paper_id}
    texts = texts_held(paper_ids)
    papers = {
        paper.pk: PaperEvidence(paper.finding, paper.contradiction, texts[paper.pk])
        for paper in Paper.objects.filter(pk__in=paper_ids)
    }
    run_ids = {claim.run_id for claim in claims if claim.run_id}
    runs = {run.pk: run_evidence(run) for run in Run.objects.filter(pk__in=run_ids)}
    judgements = Judgement.objects.filter(claim__in=[claim.pk for claim in claims]).order_by("pk")
    says = {(row.claim_id, row.by_person): row.outcome for row in judgements}

    def assessment(claim: Claim) -> Assessment:
        assertion = Assertion(
            claim.statement,
            claim.sentence,
            claim.locator,
            claim.quote,
            claim.metric,
            claim.value,
            person_says=says.get((claim.pk, True), ""),
            agent_says=says.get((claim.pk, False), ""),
        )
        evidence = papers[claim.paper_id] if claim.paper_id else runs[claim.run_id or 0]
        return assess(assertion, evidence, actor.project.policy)

    return [assessment(claim) for claim in claims]
