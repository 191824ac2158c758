"""Adding, judging and retiring claims."""

from dataclasses import dataclass, replace

from ledger.models import Claim, Judgement, Paper, Retirement, Run
from ledger.quotations.locators import parse_locator
from ledger.quotations.quotes import wording
from ledger.rules.chain import digest
from ledger.rules.claims import NOT_CHECKED, run_conflict
from ledger.rules.statements import covered_sentence, stated_figure
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.checks import assessed_fields, claims_assess, run_evidence
from ledger.services.events import Change, events_append, locked
from ledger.services.manuscripts import standing_sentences
from ledger.services.references import suspected_contradiction
from registry_common.errors import Conflict, Forbidden, Refusal


@dataclass(frozen=True, slots=True)
class NewClaim:
    statement: str
    sentence: str = ""
    paper: Paper | None = None
    locator: str = ""
    quote: str = ""
    run: Run | None = None
    metric: str = ""
    value: str = ""
    supersedes: Claim | None = None


def claim_add(actor: Actor, new: NewClaim) -> Claim:
    """A claim that is already live, word for word, is returned rather than doubled."""
    if not wording(new.statement):
        raise Refusal("empty_statement", "The statement has no words in it.")
    with locked(actor.project):
        new = _on_paper(new, new.paper) if new.paper else _on_run(new)
        inherited = new.supersedes.sentence if new.supersedes else ""
        sentence = covered_sentence(new.statement, new.sentence, inherited, standing_sentences(actor.project))
        fields = {name: getattr(new, name) for name in new.__slots__} | {"sentence": sentence}
        fingerprint = digest([wording(new.statement), new.paper and new.paper.pk, new.run and new.run.pk, new.metric])

        for twin in actor.project.claims.live().filter(fingerprint=fingerprint):
            if twin.status == Claim.Status.CONTRADICTED:
                raise Conflict(
                    "claim_contradicted",
                    f"This is claim {twin.public_id}, which is contradicted. {twin.message}",
                    "It cannot be added again until a person retires it.",
                )
            if all(getattr(twin, name) == value for name, value in fields.items()):
                return twin
        if new.supersedes and (successor := new.supersedes.successors.first()):
            message = f"{new.supersedes.public_id} is already superseded by {successor.public_id}."
            raise Conflict("already_superseded", message, f"Supersede {successor.public_id} instead.")

        claim = Claim.objects.create(
            project=actor.project,
            created_by=actor.name,
            fingerprint=fingerprint,
            **fields,
            **assessed_fields(NOT_CHECKED),
        )
        events_append(actor, Change("claim.added", claim.public_id, claim.assertion()), outdates=actor.project)
    return claim


def _on_paper(new: NewClaim, paper: Paper) -> NewClaim:
    if new.run or new.metric or new.value:
        raise Refusal("one_kind_of_evidence", "A claim rests on a paper or on a run, not on both.")
    if new.locator:
        parse_locator(new.locator)
    paper.refresh_from_db()
    if conflict := paper.contradiction or suspected_contradiction(paper.finding):
        if conflict == "retracted":
            raise Conflict("source_retracted", f"{paper} has been retracted.", "Rest the claim on another paper.")
        message = f"The identifier of {paper.public_id} names a different work. {paper.finding.message}"
        raise Conflict("different_work", message, "Correct the identifier, and take the paper in with `paper_ingest`.")
    if paper.evidence_level == Paper.Level.METADATA_ONLY:
        raise Conflict(
            "metadata_only",
            f"{paper.public_id} is metadata_only: its title, authors or year is unknown, so it cannot support a claim.",
            "Take it in again with `paper_ingest`, giving its identifier or all three.",
        )
    return new


def _on_run(new: NewClaim) -> NewClaim:
    if not (new.run and new.metric) or new.locator or new.quote:
        raise Refusal(
            "evidence_required",
            "A claim needs one kind of evidence.",
            "Give `paper_id`, `locator` and `quote`; or `run_id`, `metric` and `value`.",
        )
    new.run.refresh_from_db()
    value = stated_figure(new.statement, new.value)
    if conflict := run_conflict(run_evidence(new.run), new.metric, value):
        raise Conflict("metric_differs", conflict, "State the figure that the run produced.")
    return replace(new, value=value)


def claim_judge(actor: Actor, claim: Claim, outcome: str, note: str = "") -> Claim:
    if outcome not in Judgement.Outcome:
        raise Refusal("unknown_outcome", f"A judgement is one of: {', '.join(Judgement.Outcome)}.")
    with locked(actor.project):
        if outcome in (Judgement.Outcome.READ, Judgement.Outcome.REFUTES) or actor.project.support_judges == "person":
            actor.require_person("make this judgement")
        if not actor.project.claims.open().filter(pk=claim.pk).exists():
            raise Conflict("claim_closed", f"{claim.public_id} is contradicted, superseded or retired.")
        if outcome == Judgement.Outcome.READ and not claim.locator:
            raise Conflict("no_locator", f"{claim.public_id} names no page that could have been read.")
        if outcome == Judgement.Outcome.REFUTES and not note.strip():
            raise Refusal("reason_required", "Ruling a claim contradicted is final, so it takes a reason.")
        Judgement.objects.create(
            project=actor.project,
            claim=claim,
            outcome=outcome,
            by_person=actor.is_person,
            note=note,
            created_by=actor.name,
        )
        events_append(actor, Change("claim.judged", claim.public_id, {"outcome": outcome, "note": note}))
        claims_assess(actor, actor.project.claims.filter(pk=claim.pk))
    claim.refresh_from_db()
    return claim


def claim_retire(actor: Actor, claim: Claim, reason: str) -> Retirement:
    if not reason.strip():
        raise Refusal("reason_required", "Retiring a claim takes a reason.")
    with locked(actor.project):
        claim.refresh_from_db()
        if earlier := Retirement.objects.filter(claim=claim).first():
            return earlier
        if claim.status == Claim.Status.CONTRADICTED and not actor.may(REVIEWERS):
            raise Forbidden(
                "person_required",
                f"{claim.public_id} is contradicted, and only an owner or an auditor can retire it, in the admin.",
                "Correct the manuscript, then ask one of them.",
            )
        retirement = Retirement.objects.create(
            project=actor.project, claim=claim, reason=reason, by_person=actor.is_person, created_by=actor.name
        )
        events_append(actor, Change("claim.retired", claim.public_id, {"reason": reason}), outdates=actor.project)
    return retirement
