"""The gate."""

from dataclasses import asdict
from typing import Any, Literal, Self

from pydantic import Field

from ledger.models import Gate
from ledger.rules.gate import Coverage, RetiredContradiction, Waived, judge
from ledger.rules.gate.state import Blocker, GateState
from ledger.rules.policy import STAGES, Policy
from ledger.services import gates
from ledger.services.drafts import ClaimDraft, drafts_for
from registry.links import gate_link
from registry.operations.base import Call, Input, Output, operation
from registry.reports.gate import gate_blocks
from registry.reports.text import within_budget
from registry_common.errors import Conflict
from retrieval.records import Json


class GateInput(Input):
    manuscript: str = Field("", max_length=255, description="Its name; by default the one handed in last.")
    version: int | None = Field(None, description="Refuse if its latest version is no longer this one.")
    stage: Literal[STAGES] | None = Field(  # type: ignore[valid-type]
        None, description="Move the project to this stage. submitted needs a pass that a person has signed."
    )
    reason: str = Field("", max_length=2000, description="Why the stage moves back.")


class GateResult(Output):
    gate_id: str = Field("", description="Empty when the result was not recorded.")
    status: Literal["passed", "blocked"]
    manuscript: str = ""
    version: int | None = None
    stage: str
    blockers: list[Blocker]
    coverage: Coverage
    waived: list[Waived]
    retired: list[RetiredContradiction]
    references: dict[str, int]
    claims: dict[str, int]
    bases: dict[str, int]
    policy: Policy
    receipt: dict[str, Any]
    stale: bool = False
    signed_by: str = ""
    link: str = ""
    drafts: list[ClaimDraft] = []

    @classmethod
    def of(cls, gate: Gate, drafts: list[ClaimDraft] | None = None) -> Self:
        return cls(
            gate_id=gate.public_id,
            manuscript=gate.version.manuscript.name if gate.version else "",
            version=gate.version.number if gate.version else None,
            stage=gate.project.stage,
            receipt=gate.receipt,
            stale=gate.stale,
            signed_by=gate.signed_by,
            link=gate_link(gate),
            drafts=drafts or [],
            **gate.report,
        )

    @classmethod
    def unrecorded(cls, call: Call, name: str, state: GateState) -> Self:
        report = asdict(judge(state))
        receipt = gates.receipt_for(call.project, state, report)
        return cls(
            manuscript=name, stage=call.project.stage, receipt=receipt, drafts=_drafts(call, state, report), **report
        )

    def as_text(self) -> str:
        return within_budget(gate_blocks(self.model_dump(mode="json")), "Mend these, and run gate_check again.")


def _drafts(call: Call, state: GateState, report: Json) -> list[ClaimDraft]:
    wanted = [blocker["sentence"] for blocker in report["blockers"] if blocker["code"] == "claim_needed"]
    return drafts_for(call.project, state, wanted) if wanted else []


@operation(writes=True)
def gate_check(call: Call, args: GateInput) -> GateResult:
    """May the manuscript be submitted? Judges the version last given to manuscript_check, or the claims alone if
    there is none. The result is passed or blocked, with each blocker's remedy and drafts of the claims still needed.
    """
    gate, state = gates.gate_check(call.actor, args.manuscript, args.stage or "", args.reason)
    if args.version and args.version != (gate.version and gate.version.number):
        raise Conflict("manuscript_changed", f"Version {args.version} is not the latest.", "Hand it in again.")
    return GateResult.of(gate, _drafts(call, state, gate.report))
