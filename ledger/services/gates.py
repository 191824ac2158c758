"""Running the gate, and what a person may add to its result: waivers and a signature."""

from collections.abc import Iterable
from dataclasses import asdict

from django.db.models import Case, Manager, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from ledger.models import Gate, Manuscript, Project, Signature, Waiver
from ledger.rules.chain import digest
from ledger.rules.gate import hashes, judge
from ledger.rules.gate.state import GateState
from ledger.rules.policy import needs_signature
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.checks import CHECKER
from ledger.services.events import Change, chain_head, events_append, locked
from ledger.services.gate_state import stored_state
from ledger.services.manuscripts import manuscript_named
from ledger.services.projects import stage_move
from registry_common.errors import Conflict, Refusal
from retrieval.records import Json


def receipt_for(project: Project, state: GateState, report: Json) -> Json:
    seq, head = chain_head(project)
    return {
        "project": project.slug,
        "status": report["status"],
        "judged": hashes(state),
        "report": digest(report),
        "chain": {"seq": seq, "head": head},
        "checker": CHECKER,
        "at": timezone.now().isoformat(timespec="seconds"),
    }


def gate_check(actor: Actor, manuscript: str = "", stage: str = "", reason: str = "") -> tuple[Gate, GateState]:
    """Judges a manuscript's latest version, or the claims alone if there is none, then moves the stage if asked."""
    project = actor.project
    with locked(project):
        named = manuscript_named(project, manuscript)
        version = named.latest if named else None
        state = stored_state(project, version)
        report = asdict(judge(state))
        receipt = receipt_for(project, state, report)
        gate = Gate.objects.create(
            project=project,
            version=version,
            status=report["status"],
            judged=digest(receipt["judged"]),
            seq=receipt["chain"]["seq"],
            report=report,
            receipt=receipt,
            created_by=actor.name,
        )
        events_append(actor, Change("gate.judged", gate.public_id, receipt))
        gate.signed_by = with_signatures(project.gates).defer("report").get(pk=gate.pk).signed_by
        if stage:
            if needs_signature(project.stage, stage):
                _require_signed_pass(gate)
            stage_move(actor, stage, reason)
    return gate, state


def with_signatures(gates: "QuerySet[Gate] | Manager[Gate]") -> QuerySet[Gate]:
    """Gates ready to be shown, in one query: each knows whether it is stale, and has `signed_by` set.

    A signature covers what was judged, so running the gate again on the same evidence does not lose it.
    """
    signatures = Signature.objects.filter(project=OuterRef("project"), gate__judged=OuterRef("judged"))
    signer = Case(When(status=Gate.Status.PASSED, then=Subquery(signatures.order_by("-pk").values("created_by")[:1])))
    shown = gates.select_related("project", "version__manuscript").defer("version__sentences")
    return shown.annotate(signed_by=Coalesce(signer, Value(""), output_field=TextField()))  # type: ignore[no-redef]


def _require_signed_pass(gate: Gate) -> None:
    if gate.status != Gate.Status.PASSED:
        blockers = gate.report["blockers"]
        message = (
            f"The gate is blocked, so nothing can be submitted. First of {len(blockers)}: {blockers[0]['message']}"
        )
        raise Conflict("gate_blocked", message, "Run `gate_check` with no stage to see them all.")
    if not gate.signed_by:
        raise Conflict(
            "signature_required",
            "The gate passes, and no person has signed a pass of the evidence as it now stands.",
            "Run `gate_check` with no stage, ask an owner or an auditor to sign it in the admin, then try again.",
        )


def latest_gate(project: Project, manuscript: Manuscript | None) -> Gate | None:
    gates = with_signatures(project.gates)
    return (gates.filter(version__manuscript=manuscript) if manuscript else gates).order_by("pk").last()


def gate_sign(actor: Actor, gate: Gate) -> Signature:
    actor.require_person("sign a gate", REVIEWERS)
    with locked(actor.project):
        gate = actor.project.gates.get(pk=gate.pk)
        if gate.status != Gate.Status.PASSED:
            raise Conflict("gate_blocked", f"{gate.public_id} is blocked, and only a pass can be signed.")
        if gate.stale:
            raise Conflict("gate_stale", f"The evidence has changed since {gate.public_id}.", "Run the gate again.")
        signature, is_new = Signature.objects.get_or_create(
            project=actor.project, gate=gate, defaults={"created_by": actor.name}
        )
        if is_new:
            events_append(actor, Change("gate.signed", gate.public_id, {"judged": gate.judged}))
    return signature


def waivers_grant(actor: Actor, manuscript: Manuscript, subjects: Iterable[str], reason: str) -> list[Waiver]:
    """`subjects` are the `waivable` hashes of blockers. One that no longer blocks has changed since it was shown."""
    actor.require_person("waive a blocker", REVIEWERS)
    if not reason.strip():
        raise Refusal("reason_required", "A waiver takes a reason.")
    with locked(actor.project):
        manuscript = actor.project.manuscripts.get(pk=manuscript.pk)
        report = judge(stored_state(actor.project, manuscript.latest))
        waivable = {blocker.waivable: blocker for blocker in report.blockers if blocker.waivable}
        waivers = []
        for subject in dict.fromkeys(subjects):
            if subject not in waivable:
                raise Conflict("nothing_to_waive", "That no longer blocks as it did.", "Look at the report again.")
            blocker = waivable[subject]
            waiver = Waiver.objects.create(
                project=actor.project,
                kind=Waiver.Kind.SENTENCE if blocker.sentence else Waiver.Kind.REFERENCE,
                subject=subject,
                label=blocker.sentence or blocker.key,
                reason=reason,
                created_by=actor.name,
            )
            waivers.append(waiver)
        events_append(actor, *(_waiver_change("waiver.granted", row) for row in waivers), outdates=actor.project)
    return waivers


def waiver_withdraw(actor: Actor, waiver: Waiver) -> None:
    actor.require_person("withdraw a waiver", REVIEWERS)
    with locked(actor.project):
        if actor.project.waivers.filter(pk=waiver.pk, withdrawn=False).update(withdrawn=True):
            events_append(actor, _waiver_change("waiver.withdrawn", waiver), outdates=actor.project)


def _waiver_change(kind: str, waiver: Waiver) -> Change:
    return Change(kind, waiver.subject, {"kind": str(waiver.kind), "label": waiver.label, "reason": waiver.reason})
