"""Reading from the ledger what has been found against claims."""

from ledger.models import Claim, Judgement, Paper, Project
from ledger.rules.rulings import Ruling, ruling_message

AGAINST = (Judgement.Outcome.UNSUPPORTED, Judgement.Outcome.REFUTES)


def rulings_in(project: Project) -> list[Ruling]:
    """A retraction or a wrong identifier is the paper's fault, and says nothing against the sentence."""
    judgements = Judgement.objects.filter(project=project, by_person=True)
    disputed = judgements.filter(claim__in=judgements.filter(outcome__in=AGAINST).values("claim"))
    latest = {row.claim_id: row for row in disputed.select_related("claim").order_by("pk")}
    refuted_by_runs = project.claims.filter(status=Claim.Status.CONTRADICTED, reason="metric_differs")
    return [
        *(_by_a_person(judgement) for judgement in latest.values() if judgement.outcome in AGAINST),
        *map(_by_a_run, refuted_by_runs.order_by("pk")),
    ]


def _by_a_person(judgement: Judgement) -> Ruling:
    claim, refutes = judgement.claim, judgement.outcome == Judgement.Outcome.REFUTES
    return Ruling(
        claim_id=claim.public_id,
        text=claim.sentence or claim.statement,
        paper_id=Paper.id_for(claim.paper_id),
        message=ruling_message(claim.public_id, contradicted=refutes, by=judgement.created_by, note=judgement.note),
        at=judgement.created_at,
        by_reviewer=refutes or judgement.by_reviewer,
    )


def _by_a_run(claim: Claim) -> Ruling:
    return Ruling(
        claim_id=claim.public_id,
        text=claim.sentence or claim.statement,
        paper_id="",
        message=ruling_message(claim.public_id, contradicted=True, by="", note=claim.message),
        at=claim.checked_at or claim.created_at,
        by_reviewer=True,
        figure=claim.value,
    )
