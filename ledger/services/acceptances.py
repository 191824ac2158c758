"""Adding and judging a claim in one step: one that was drafted, or one whose sentence has changed."""

from dataclasses import dataclass

from ledger.models import Claim, Judgement, Manuscript, Project
from ledger.quotations.quotes import wording
from ledger.rules.gate import judge
from ledger.rules.units import TextUnit
from ledger.services.actors import Actor
from ledger.services.claims import NewClaim, claim_add, claim_judge
from ledger.services.decisions import blocker_to_settle, no_longer_blocks
from ledger.services.drafts import DraftSource, drafts_for, source_keep, source_look_up
from ledger.services.events import locked
from ledger.services.gate_state import stored_state
from registry_common.errors import Conflict
from registry_common.messages import message as _


def _added_as_supported(actor: Actor, new: NewClaim) -> Claim:
    """If it cannot be verified, nothing is kept, and the refusal says what is missing."""
    claim = claim_judge(actor, claim_add(actor, new), Judgement.Outcome.SUPPORTS)
    if claim.status != Claim.Status.VERIFIED:
        raise Conflict(claim.reason, claim.message, claim.next_step)
    return claim


def claim_carry_over(actor: Actor, claim: Claim, manuscript: Manuscript) -> Claim:
    """A person's word that the claim's evidence supports what its sentence has become."""
    actor.require_person("make this judgement")
    with locked(actor.project):
        state = stored_state(actor.project, manuscript.latest)
        changes = [row for row in judge(state).blockers if row.claim_id == claim.public_id]
        unit = next((state.unit_at[row.place] for row in changes if "carry_over" in row.settled_by), None)
        if unit is None:
            raise no_longer_blocks()
        was_the_sentence = not claim.sentence or wording(claim.statement) == wording(claim.sentence)
        new = NewClaim(
            statement=unit.text if was_the_sentence or claim.run else claim.statement,
            paper=claim.paper,
            locator=claim.locator,
            quote=claim.quote or claim.anchor.get("passage", ""),
            run=claim.run,
            metric=claim.metric,
            value=claim.value,
            supersedes=claim,
            at=(manuscript, unit),
        )
        if claim.basis == "person_read":
            return claim_judge(actor, claim_add(actor, new), Judgement.Outcome.READ)
        return _added_as_supported(actor, new)


@dataclass(frozen=True)
class AcceptedDraft:
    manuscript: Manuscript
    unit: TextUnit
    statement: str
    quote: str
    locator: str
    source: DraftSource


def draft_look_up(
    project: Project, manuscript: Manuscript, subject: str, key: str = "", quote: str = "", locator: str = ""
) -> AcceptedDraft:
    """The slow half of accepting a draft."""
    state = stored_state(project, manuscript.latest)
    blocker = blocker_to_settle(judge(state), subject, "accept_draft")
    unit, wanted = state.unit_at[blocker.place], [key] if key else blocker.key.split(", ")
    drafts = [row for row in drafts_for(project, state, [unit]) if row.key in wanted and (quote or row.passages)]
    if not drafts:
        raise Conflict(
            "no_passage", _("No passage of the work bears on this."), _("Add its PDF, or waive the blocker.")
        )
    draft, cited = drafts[0], state.references[drafts[0].key]
    if not quote:
        quote, locator = draft.passages[0].text, draft.passages[0].locator
    source = source_look_up(project, cited.reference, cited.finding)
    return AcceptedDraft(manuscript, unit, draft.statement, quote, locator, source)


def draft_accept(actor: Actor, draft: AcceptedDraft) -> Claim:
    actor.require_person("accept a drafted claim")
    with locked(actor.project):
        if not actor.project.manuscripts.filter(latest=draft.manuscript.latest_id).exists():
            raise no_longer_blocks()
        paper, at = source_keep(actor, draft.source), (draft.manuscript, draft.unit)
        new = NewClaim(draft.statement, paper=paper, locator=draft.locator, quote=draft.quote, at=at)
        return _added_as_supported(actor, new)
