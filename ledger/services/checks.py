"""Bringing claims' statuses into line with the evidence that the ledger holds. Nothing here asks a source."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace

from django.utils import timezone

from ledger.models import Claim, Document, Judgement, Paper, Project, Run
from ledger.models.claims import ClaimQuerySet
from ledger.rules.claims import Assertion, Assessment, PaperEvidence, assess
from ledger.rules.rulings import Ruling, rulings_against
from ledger.rules.run_evidence import RunEvidence
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.rulings import rulings_in
from ledger.services.texts import pinned_texts
from ledger.services.units import standing_units
from registry_common.version import RELEASE
from retrieval.records import Json


def run_evidence(run: Run) -> RunEvidence:
    return RunEvidence(run.status, run.exit_code, run.metrics)


def assessed_fields(assessment: Assessment) -> Json:
    return asdict(assessment) | {"anchor": asdict(assessment.anchor) if assessment.anchor else {}}


def claims_assess(actor: Actor, claims: ClaimQuerySet) -> list[Claim]:
    """Assesses those that are still open, and returns the ones whose status, reason or basis changed."""
    with locked(actor.project):
        rows = list(claims.open().order_by("pk"))
        stamp = {"checked_at": timezone.now(), "checker": RELEASE}
        changed, reported, unwritten = [], [], []
        for claim, assessment in zip(rows, _assessments(actor.project, rows), strict=True):
            fields = assessed_fields(assessment)
            differing = {name for name, value in fields.items() if getattr(claim, name) != value}
            if differing:
                Claim.objects.filter(pk=claim.pk).update(**fields, **stamp)
                reported.append(claim)
            else:
                unwritten.append(claim.pk)
            for name, value in (fields | stamp).items():
                setattr(claim, name, value)
            if differing & {"status", "reason", "basis"}:
                changed.append(claim)
        Claim.objects.filter(pk__in=unwritten).update(**stamp)
        events_append(actor, *_changes(reported), outdates=actor.project if changed else None)
    return changed


def _changes(claims: Sequence[Claim]) -> Iterator[Change]:
    documents = Document.objects.filter(pk__in={claim.document_id for claim in claims if claim.document_id})
    hashes = dict(documents.values_list("pk", "sha256"))
    for claim in claims:
        found = {name: getattr(claim, name) for name in ("status", "reason", "basis", "checker", "message", "anchor")}
        yield Change(
            "claim.checked", claim.public_id, found | {"document_sha256": hashes.get(claim.document_id or 0, "")}
        )


def _assessments(project: Project, claims: Sequence[Claim]) -> list[Assessment]:
    if not claims:
        return []
    evidence = _paper_evidence(claims) | _run_evidence(project, claims)
    judgements = Judgement.objects.filter(claim__in=[claim.pk for claim in claims]).order_by("pk")
    latest = {(row.claim_id, row.by_person): row for row in judgements}
    rulings = rulings_in(project)
    units = standing_units(project) if any(claim.run_id and claim.covers for claim in claims) else {}

    def assertion(claim: Claim) -> Assertion:
        by_person, by_agent = latest.get((claim.pk, True)), latest.get((claim.pk, False))
        return Assertion(
            claim.statement,
            claim.sentence,
            claim.locator,
            claim.quote,
            claim.metric,
            claim.value,
            person_says=by_person.outcome if by_person else "",
            agent_says=by_agent.outcome if by_agent else "",
            unit=units.get(claim.covers),
            ruling=_unanswered_ruling(claim, by_person, rulings),
        )

    return [assess(assertion(claim), evidence[claim.pk], project.policy) for claim in claims]


def _paper_evidence(claims: Sequence[Claim]) -> dict[int, PaperEvidence | RunEvidence]:
    paper_ids = {claim.paper_id for claim in claims if claim.paper_id}
    texts = pinned_texts(paper_ids)
    papers = {
        paper.pk: PaperEvidence(paper.finding, paper.contradiction, texts[paper.pk])
        for paper in Paper.objects.filter(pk__in=paper_ids)
    }
    return {claim.pk: papers[claim.paper_id] for claim in claims if claim.paper_id}


def _run_evidence(project: Project, claims: Sequence[Claim]) -> dict[int, PaperEvidence | RunEvidence]:
    """A sentence's figures may come from several runs, each bound by a claim of its own."""
    on_runs = [claim for claim in claims if claim.run_id]
    statements = {claim.statement for claim in on_runs}
    alike = Claim.objects.filter(project=project, statement__in=statements, run__exit_code=0).open()
    runs = Run.objects.in_bulk({*(claim.run_id for claim in on_runs), *alike.values_list("run", flat=True)})
    companions = defaultdict(list)
    for statement, run_id, metric in alike.values_list("statement", "run", "metric"):
        if metric in runs[run_id].metrics:
            companions[statement].append((metric, runs[run_id].metrics[metric]))
    return {
        claim.pk: replace(run_evidence(runs[claim.run_id]), companions=companions[claim.statement]) for claim in on_runs
    }


def _unanswered_ruling(claim: Claim, judgement: Judgement | None, rulings: Sequence[Ruling]) -> Ruling | None:
    """A ruling is answered by a later judgement from someone of at least the same rank."""
    against = rulings_against(claim.public_id, claim.sentence or claim.statement, Paper.id_for(claim.paper_id), rulings)
    for ruling in sorted(against, key=lambda ruling: not ruling.by_reviewer):
        is_later = judgement is not None and judgement.created_at >= ruling.at
        if not (judgement and is_later and (judgement.by_reviewer or not ruling.by_reviewer)):
            return ruling
    return None
