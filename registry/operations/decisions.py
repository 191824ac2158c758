"""What only a person can do about a blocker. The admin calls these, and the services refuse a token."""

from typing import Literal

from pydantic import Field

from ledger.models import Claim, Waiver
from ledger.numbers.findings import Pin
from ledger.services import acceptances, claims, decisions, waivers
from ledger.services.acceptances import AcceptedDraft, draft_look_up
from ledger.services.manuscript_names import manuscript_named, manuscript_required
from registry.operations.base import Call, Input, Output, operation
from registry.operations.claims import ClaimRow
from registry_common.errors import Missing
from registry_common.messages import message as _

LONGEST_NOTE = 4000


class JudgeInput(Input):
    claim_id: str
    outcome: str
    note: str = Field("", max_length=LONGEST_NOTE)


@operation(writes=True, listed=False)
def claim_judge(call: Call, args: JudgeInput) -> ClaimRow:
    """Say whether a claim's evidence supports it."""
    call.actor.require_person("make this judgement")
    claim = Claim.named(call.project, args.claim_id)
    return ClaimRow.one(claims.claim_judge(call.actor, claim, args.outcome, args.note))


class CarryOverInput(Input):
    claim_id: str
    manuscript: str


@operation(writes=True, listed=False)
def claim_carry_over(call: Call, args: CarryOverInput) -> ClaimRow:
    """Say that a claim's evidence supports what its sentence has become. A new claim on that one supersedes it."""
    claim, manuscript = Claim.named(call.project, args.claim_id), manuscript_required(call.project, args.manuscript)
    return ClaimRow.one(acceptances.claim_carry_over(call.actor, claim, manuscript))


class BlockerInput(Input):
    manuscript: str
    subject: str = Field(max_length=64, description="The blocker's.")


class DraftInput(BlockerInput):
    key: str = Field("", description="Of the cited work; by default the first that has a draft.")
    quote: str = Field("", max_length=8000, description="By default the draft's best passage.")
    locator: str = Field("", max_length=100)


def look_up_draft(call: Call, args: DraftInput) -> AcceptedDraft:
    call.actor.require_person("accept a drafted claim")
    manuscript = manuscript_required(call.project, args.manuscript)
    return draft_look_up(call.project, manuscript, args.subject, args.key, args.quote, args.locator)


@operation(ask=look_up_draft, writes=True, listed=False)
def draft_accept(call: Call, args: DraftInput, draft: AcceptedDraft) -> ClaimRow:
    """Accept a drafted claim: takes the cited work in, adds the claim, and judges that its passage supports it."""
    return ClaimRow.one(acceptances.draft_accept(call.actor, draft))


class DecisionInput(BlockerInput):
    outcome: Literal["accepted", "rejected"] = "accepted"
    note: str = Field("", max_length=LONGEST_NOTE)


class Decided(Output):
    subject: str
    outcome: str


@operation(writes=True, listed=False)
def doubt_judge(call: Call, args: DecisionInput) -> Decided:
    """Say that a doubted citation is right, or that it is wrong."""
    manuscript = manuscript_required(call.project, args.manuscript)
    decisions.doubt_judge(call.actor, manuscript, args.subject, args.outcome, args.note)
    return Decided(subject=args.subject, outcome=args.outcome)


class VouchInput(DecisionInput):
    others: list[str] = Field([], max_length=500, description="More subjects, such as the abstract's other sentences.")


@operation(writes=True, listed=False)
def numbers_vouch(call: Call, args: VouchInput) -> Decided:
    """Vouch for the untraced numbers of a table or of a sentence in the abstract, or take that back."""
    manuscript = manuscript_required(call.project, args.manuscript)
    decisions.numbers_vouch(call.actor, manuscript, [args.subject, *args.others], args.outcome, args.note)
    return Decided(subject=args.subject, outcome=args.outcome)


class PinInput(Input):
    manuscript: str
    number_id: str = Field(max_length=64)
    file: str = Field("", max_length=1000, description="The result file. Leave it out to take the pin away.")
    place: str = Field("", max_length=1000)


class Pins(Output):
    pins: list[Pin]


@operation(writes=True, listed=False)
def number_pin(call: Call, args: PinInput) -> Pins:
    """Point a number at its source."""
    pin = Pin(args.number_id, args.file.strip(), args.place.strip())
    decisions.number_pin(call.actor, manuscript_required(call.project, args.manuscript), pin)
    return Pins(pins=decisions.pins_of(call.project))


@operation(listed=False)
def manuscript_pins(call: Call, args: Input) -> Pins:
    """The project's pins, for a client that traces numbers where the results lie."""
    return Pins(pins=decisions.pins_of(call.project))


class WaiveInput(Input):
    manuscript: str = ""
    subjects: list[str] = Field(max_length=5000, description="Of the blockers, all waived for one reason.")
    reason: str = Field("", max_length=LONGEST_NOTE)


class WaiverIds(Output):
    waiver_ids: list[int]


@operation(writes=True, listed=False)
def waiver_grant(call: Call, args: WaiveInput) -> WaiverIds:
    """Waive blockers, as an owner or an auditor."""
    manuscript = manuscript_named(call.project, args.manuscript)
    return WaiverIds(
        waiver_ids=[row.pk for row in waivers.waivers_grant(call.actor, manuscript, args.subjects, args.reason)]
    )


class WithdrawInput(Input):
    waiver_id: int = Field(ge=1, lt=2**63)


@operation(writes=True, listed=False)
def waiver_withdraw(call: Call, args: WithdrawInput) -> WaiverIds:
    """Withdraw a waiver, as an owner or an auditor."""
    waiver = Waiver.objects.filter(project=call.project, pk=args.waiver_id).first()
    if waiver is None:
        raise Missing("waiver_not_found", _("This project has no such waiver."))
    waivers.waiver_withdraw(call.actor, waiver)
    return WaiverIds(waiver_ids=[waiver.pk])
