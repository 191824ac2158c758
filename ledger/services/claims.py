"""Adding, judging and retiring claims."""

from dataclasses import dataclass, replace

from ledger.models import Claim, Judgement, Manuscript, Paper, Project, Retirement, Run
from ledger.quotations.locators import parse_locator
from ledger.quotations.quotes import wording
from ledger.rules.chain import digest
from ledger.rules.claims import NOT_CHECKED
from ledger.rules.pages import lacks_page
from ledger.rules.run_evidence import claimed_number, run_conflict
from ledger.rules.statements import as_read, stated_figure, units_meant, units_reading
from ledger.rules.units import TextUnit
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.checks import assessed_fields, claims_assess, run_evidence
from ledger.services.events import Change, events_append, locked
from ledger.services.references import suspected_contradiction
from ledger.services.texts import pinned_texts
from ledger.services.units import standing_versions, unit_for_paper
from registry_common.errors import Conflict, Forbidden, Refusal
from registry_common.messages import message as _
from retrieval.records import Json

ASSERTED = ("statement", "paper", "locator", "quote", "run", "metric", "value")
Outcome = Judgement.Outcome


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
    at: tuple[Manuscript, TextUnit] | None = None  # its sentence, where that is known and need not be looked for


def claim_add(actor: Actor, new: NewClaim) -> Claim:
    """A claim that is already live, word for word, is returned rather than doubled."""
    if not wording(new.statement):
        raise Refusal("empty_statement", _("The statement has no words in it."))
    with locked(actor.project):
        new = _on_paper(new, new.paper) if new.paper else _on_run(new)
        manuscript, unit = new.at or _sentence_of(actor.project, new)
        content = {name: getattr(new, name) for name in ASSERTED}
        content |= {"sentence": unit.text if unit else as_read(new.sentence), "covers": unit.identity if unit else ""}
        fingerprint = digest([wording(new.statement), new.paper and new.paper.pk, new.run and new.run.pk, new.metric])

        for twin in actor.project.claims.live().filter(fingerprint=fingerprint):
            if twin.status == Claim.Status.CONTRADICTED:
                message = _(
                    "This is claim {claim}, which is contradicted. {reason}", claim=twin.public_id, reason=twin.message
                )
                raise Conflict("claim_contradicted", message, _("It cannot be added again until a person retires it."))
            if _has(twin, content) and twin.supersedes == new.supersedes:
                return twin
        if new.supersedes:
            _require_a_correction(new.supersedes, content)

        claim = Claim.objects.create(
            project=actor.project,
            created_by=actor.name,
            fingerprint=fingerprint,
            manuscript=manuscript,
            supersedes=new.supersedes,
            **content,
            **assessed_fields(NOT_CHECKED),
        )
        events_append(actor, Change("claim.added", claim.public_id, claim.assertion()), outdates=actor.project)
    return claim


def _sentence_of(project: Project, new: NewClaim) -> tuple[Manuscript | None, TextUnit | None]:
    """The one given, or else the statement's, or else that of the claim which it supersedes. It may have none."""
    versions = standing_versions(project)
    searches = [(units_meant, new.sentence or new.statement)]
    if new.supersedes and not new.sentence:
        searches.append((units_reading, new.supersedes.sentence))
    for search, text in searches:
        for manuscript, state in versions.items():
            if units := search(text, state.units):
                return manuscript, unit_for_paper(units, new.paper, state)
    return None, None


def _has(claim: Claim, content: Json) -> bool:
    return all(getattr(claim, name) == value for name, value in content.items())


def _require_a_correction(earlier: Claim, content: Json) -> None:
    if successor := earlier.successors.first():
        message = _("{claim} is already superseded by {later}.", claim=earlier.public_id, later=successor.public_id)
        raise Conflict("already_superseded", message, _("Correct {later} instead.", later=successor.public_id))
    if earlier.reason == "judged_unsupported" and _has(earlier, content):
        message = _("This is just what {claim} says, and that was judged unsupported.", claim=earlier.public_id)
        raise Conflict("nothing_corrected", message, _("Change the sentence, or give other evidence."))


def _on_paper(new: NewClaim, paper: Paper) -> NewClaim:
    if new.run or new.metric or new.value:
        raise Refusal("one_kind_of_evidence", _("A claim rests on a paper or on a run, not on both."))
    if new.locator:
        parse_locator(new.locator)
    paper.refresh_from_db()
    conflict = paper.contradiction or suspected_contradiction(paper.finding)
    if conflict == "retracted":
        message = _("{paper} has been retracted.", paper=paper)
        raise Conflict("source_retracted", message, _("Rest the claim on another paper."))
    if conflict:
        facts = {"paper": paper.public_id, "reason": paper.finding.message}
        message = _("The identifier of {paper} names a different work. {reason}", **facts)
        raise Conflict("different_work", message, _("Correct the identifier, and take the paper in again."))
    if paper.evidence_level == Paper.Level.METADATA_ONLY:
        message = _(
            "The title, authors or year of {paper} is unknown, so it cannot support a claim.", paper=paper.public_id
        )
        raise Conflict("metadata_only", message, _("Take it in again, giving its identifier or all three."))
    return new


def _on_run(new: NewClaim) -> NewClaim:
    if not (new.run and new.metric) or new.locator or new.quote:
        hint = _("Give a paper with a place and a quotation, or a run with a metric and a value.")
        raise Refusal("evidence_required", _("A claim needs one kind of evidence."), hint)
    new.run.refresh_from_db()
    value = stated_figure(new.statement, new.value)
    if conflict := run_conflict(run_evidence(new.run), new.metric, claimed_number(new.statement, value)):
        raise Conflict("metric_differs", conflict.message, conflict.next_step)
    return replace(new, value=value)


def claim_judge(actor: Actor, claim: Claim, outcome: str, note: str = "") -> Claim:
    if outcome not in Outcome:
        raise Refusal("unknown_outcome", _("A judgement is one of: {outcomes}.", outcomes=", ".join(Outcome)))
    with locked(actor.project):
        if outcome in (Outcome.READ, Outcome.REFUTES) or actor.project.support_judges == "person":
            actor.require_person("make this judgement")
        if not claim.is_open:
            message = _("{claim} is contradicted, superseded or retired.", claim=claim.public_id)
            raise Conflict("claim_closed", message)
        if outcome == Outcome.READ:
            _require_a_page(claim)
        if outcome == Outcome.REFUTES and not note.strip():
            raise Refusal("reason_required", _("Ruling a claim contradicted is final, so it takes a reason."))
        if actor.is_person and outcome != Outcome.REFUTES and not actor.may(REVIEWERS):
            _require_no_reviewer_objects(actor, claim)
        claim.judgements.create(
            project=actor.project,
            outcome=outcome,
            by_person=actor.is_person,
            by_reviewer=actor.may(REVIEWERS),
            note=note,
            created_by=actor.name,
        )
        judged = Change("claim.judged", claim.public_id, {"outcome": outcome, "note": note})
        events_append(actor, judged, outdates=actor.project if actor.is_person else None)
        claims_assess(actor, actor.project.claims.filter(pk=claim.pk))
    claim.refresh_from_db()
    return claim


def _require_a_page(claim: Claim) -> None:
    if not (claim.paper and claim.locator):
        raise Conflict("no_locator", _("{claim} names no page that could have been read.", claim=claim.public_id))
    pdfs = [
        each.text
        for each in pinned_texts([claim.paper.pk])[claim.paper.pk]
        if each.trusted and not each.text.is_abstract
    ]
    record = claim.paper.finding.record
    if lacks_page(claim.locator, pdfs, record.pages if record else ""):
        message = _("The paper's PDF has {count} pages, and no {place}.", count=len(pdfs[0].pages), place=claim.locator)
        raise Conflict("no_such_page", message, _("Correct the claim, giving the page that you read."))


def _require_no_reviewer_objects(actor: Actor, claim: Claim) -> None:
    """An author cannot overrule an owner or an auditor, on this claim or on an earlier one that said the same."""
    claims_assess(actor, actor.project.claims.filter(pk=claim.pk))
    claim.refresh_from_db()
    last = claim.judgements.filter(by_reviewer=True).order_by("pk").last()
    if claim.reason == "needs_auditor" or (last and last.outcome == Outcome.UNSUPPORTED):
        raise Forbidden("role_required", _("Only an owner or an auditor can judge this now."), claim.message)


def claim_retire(actor: Actor, claim: Claim, reason: str) -> Retirement:
    if not reason.strip():
        raise Refusal("reason_required", _("Retiring a claim takes a reason."))
    with locked(actor.project):
        claim.refresh_from_db()
        if earlier := Retirement.objects.filter(claim=claim).first():
            return earlier
        if claim.status == Claim.Status.CONTRADICTED and not actor.may(REVIEWERS):
            raise Forbidden(
                "person_required",
                _("{claim} is contradicted, and only an owner or an auditor can retire it.", claim=claim.public_id),
                _("Correct the manuscript, then ask one of them."),
            )
        retirement = Retirement.objects.create(
            project=actor.project, claim=claim, reason=reason, by_person=actor.is_person, created_by=actor.name
        )
        events_append(actor, Change("claim.retired", claim.public_id, {"reason": reason}), outdates=actor.project)
    return retirement
