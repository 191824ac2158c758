"""The gate."""

from typing import Any, Literal, Self

from django.db import transaction
from pydantic import Field

from ledger.manuscripts.reading import read_submission
from ledger.models import Gate
from ledger.rules.gate import Coverage, RetiredContradiction, Scope, Settled
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import GateState
from ledger.rules.policy import STAGES, Policy
from ledger.services import gates
from ledger.services.drafts import ClaimDraft, drafts_for
from ledger.services.events import chain_head
from ledger.services.gate_runs import Examination, GateMaterials, examine_stored, examine_upload, gate_run
from ledger.services.manuscript_names import manuscript_named, name_for
from registry.links import gate_link
from registry.operations.base import Call, Input, Output, operation
from registry.operations.inputs import ManuscriptFiles
from registry.reports.gate import gate_blocks
from registry.reports.text import within_budget
from registry_common.errors import Conflict, Refusal
from registry_common.messages import message as _
from retrieval.records import Problem


class GateInput(ManuscriptFiles):
    manuscript: str = Field(
        "",
        max_length=255,
        description="Its name. By default, files are recognised by their content; with none, the one handed in last.",
    )
    version: int | None = Field(None, description="Refuse if its latest version is no longer this one.")
    record: bool = Field(True, description="Store the version and the result.")
    stage: Literal[STAGES] | None = Field(  # type: ignore[valid-type]
        None, description="Move the project to this stage. submitted needs a pass that a person has signed."
    )
    reason: str = Field("", max_length=2000, description="Why the stage moves back.")


class GateResult(Output):
    gate_id: str = Field("", description="Empty when the result was not recorded.")
    status: Literal["passed", "blocked"]
    scope: Scope = Field("manuscript", description="A bare bibliography is judged for its references only.")
    manuscript: str = ""
    version: int | None = None
    stage: str
    blockers: list[Blocker]
    coverage: Coverage
    waived: list[Settled]
    decided: list[Settled] = Field([], description="Doubts that a person has judged, and numbers vouched for.")
    retired: list[RetiredContradiction]
    references: dict[str, int]
    citations: dict[str, int] = {}
    numbers: dict[str, int] = {}
    claims: dict[str, int]
    bases: dict[str, int]
    loose_claims: list[str] = Field([], description="They cover no sentence, and count for nothing.")
    warnings: list[Problem] = []
    policy: Policy
    receipt: dict[str, Any]
    stale: bool = False
    signed_by: str = ""
    link: str = ""
    drafts: list[ClaimDraft] = []
    unmatched_pdfs: dict[str, str] = Field({}, description="Why each of these PDFs of the library was not used.")

    @classmethod
    def of(cls, gate: Gate) -> Self:
        return cls(
            gate_id=gate.public_id,
            manuscript=gate.version.manuscript.name if gate.version else "",
            version=gate.version.number if gate.version else None,
            stage=gate.project.stage,
            receipt=gate.receipt,
            stale=gate.stale,
            signed_by=gate.signed_by,
            link=gate_link(gate),
            **gate.report,
        )

    def as_text(self) -> str:
        return within_budget(gate_blocks(self.model_dump(mode="json")), "Mend these, and run gate_check again.")


def materials_of(call: Call, args: ManuscriptFiles) -> GateMaterials:
    """With the network switched off, the gate judges by what is held."""
    offline = args.offline or not call.project.network
    return GateMaterials(args.tracing, args.uploaded_results(), args.library_pdfs(), offline, call.actor.is_person)


def _result(call: Call, examined: Examination, gate: Gate, state: GateState) -> GateResult:
    blockers = map(Blocker.from_json, gate.report["blockers"])
    wanted = [state.unit_at[blocker.place] for blocker in blockers if blocker.code == "claim_needed"]
    drafts = drafts_for(call.project, state, wanted) if wanted else []
    return GateResult.of(gate).model_copy(update={"drafts": drafts, "unmatched_pdfs": examined.library.unmatched})


def unrecorded_result(call: Call, examined: Examination) -> GateResult:
    """The same steps as ever, and then undone."""
    seq, head = chain_head(call.project)
    with transaction.atomic():
        result = _result(call, examined, *gate_run(call.actor, examined))
        transaction.set_rollback(True)
    call.project.refresh_from_db()
    receipt = result.receipt | {"chain": {"seq": seq, "head": head}, "version": None}
    return result.model_copy(update={"gate_id": "", "version": None, "link": "", "receipt": receipt})


def examine(call: Call, args: GateInput) -> Examination:
    if args.stage and not args.record:
        raise Refusal("invalid_arguments", "A stage cannot move on a result that is not recorded.")
    materials = materials_of(call, args)
    if not (args.files or args.path or args.results or args.library):
        return examine_stored(call.project, manuscript_named(call.project, args.manuscript), materials, call.progress)
    call.progress(0, 0, "reading")
    upload = read_submission(args.submission(), call.progress)
    name = args.manuscript or name_for(call.project, upload, may_guess=not args.record)
    return examine_upload(call.project, upload, name, materials, call.progress)


@operation(ask=examine, writes=True, uses_models=True)
def gate_check(call: Call, args: GateInput, examined: Examination) -> GateResult:
    """May the manuscript be submitted? Takes its files as a new version, or else the stored one. Renews the references,
    audits citations and numbers, checks the claims, and judges. The result is passed or blocked, with each blocker's
    remedy and drafts of the claims still needed. Hand a person the link for what only they can settle.
    """
    if not args.record:
        return unrecorded_result(call, examined)
    gate, state = gate_run(call.actor, examined)
    if args.version and args.version != (gate.version and gate.version.number):
        message = _("Version {number} is not the latest.", number=args.version)
        raise Conflict("manuscript_changed", message, _("Hand it in again."))
    if args.stage:
        gates.stage_move_on(call.actor, gate, args.stage, args.reason)
        gate.project = call.project
    return _result(call, examined, gate, state)


class GateIdInput(Input):
    gate_id: str


@operation(writes=True, listed=False)
def gate_sign(call: Call, args: GateIdInput) -> GateResult:
    """Sign a pass, as an owner or an auditor."""
    gate = Gate.named(call.project, args.gate_id)
    gates.gate_sign(call.actor, gate)
    return GateResult.of(gates.gate_afresh(gate))


@operation(writes=True, listed=False)
def manuscript_submit(call: Call, args: GateIdInput) -> GateResult:
    """Record that the version which this gate passed is submitted. The gate must be signed, and not stale."""
    call.actor.require_person("mark a manuscript as submitted")
    gate = Gate.named(call.project, args.gate_id)
    gates.stage_move_on(call.actor, gate, "submitted", _("Submitted on {gate}.", gate=gate.public_id))
    return GateResult.of(gates.gate_afresh(gate))
