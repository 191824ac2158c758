"""Judging at the gate, signing a pass, and submitting on it."""

from dataclasses import asdict

from django.db.models import Case, Manager, OuterRef, QuerySet, Subquery, TextField, Value, When
from django.db.models.functions import Coalesce
from django.utils import timezone

from ledger.models import Gate, Manuscript, Project, Signature, SubmittedVersion
from ledger.rules.chain import digest
from ledger.rules.gate import hashes, judge
from ledger.rules.gate.state import GateState
from ledger.rules.policy import needs_signature
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.audit_records import version_audit
from ledger.services.events import Change, attach, chain_head, events_append, locked
from ledger.services.gate_state import stored_state
from ledger.services.projects import stage_move
from registry_common.errors import Conflict
from registry_common.messages import message as _
from registry_common.version import RELEASE


def gate_judge(actor: Actor, manuscript: Manuscript | None) -> tuple[Gate, GateState]:
    """The last step of running the gate: judges what the ledger holds, and keeps the result with its receipt."""
    project = actor.project
    with locked(project):
        version = project.manuscripts.get(pk=manuscript.pk).latest if manuscript else None
        state = stored_state(project, version)
        report = judge(state)
        seq, head = chain_head(project)
        receipt = {
            "project": project.slug,
            "manuscript": state.name,
            "version": version.number if version else None,
            "status": report.status,
            "judged": hashes(state, report),
            "report": digest(report),
            "audit": attach(project, version_audit(version)) if version else "",
            "chain": {"seq": seq, "head": head},
            "checker": RELEASE,
            "at": timezone.now().isoformat(timespec="seconds"),
        }
        gate = Gate.objects.create(
            project=project,
            version=version,
            audit=version.audit if version else None,
            status=report.status,
            judged=digest(receipt["judged"]),
            seq=seq,
            report=asdict(report),
            receipt=receipt,
            created_by=actor.name,
        )
        events_append(actor, Change("gate.judged", gate.public_id, receipt))
        return gate_afresh(gate), state


def with_signatures(gates: "QuerySet[Gate] | Manager[Gate]") -> QuerySet[Gate]:
    """Gates ready to be shown, in one query: each knows whether it is stale, and has `signed_by` set.

    A signature covers what was judged, so running the gate again on the same evidence does not lose it.
    """
    signatures = Signature.objects.filter(project=OuterRef("project"), gate__judged=OuterRef("judged")).order_by("-pk")

    def of_the_signature(column: str) -> Case:
        return Case(When(status=Gate.Status.PASSED, then=Subquery(signatures.values(column)[:1])))

    shown = gates.select_related("project", "version__manuscript").defer("version__sentences", "version__tables")
    return shown.annotate(  # type: ignore[no-redef]
        signed_by=Coalesce(of_the_signature("created_by"), Value(""), output_field=TextField()),
        signature_id=of_the_signature("pk"),
    )


def gate_afresh(gate: Gate) -> Gate:
    return with_signatures(Gate.objects).get(pk=gate.pk)


def latest_gate(project: Project, manuscript: Manuscript | None) -> Gate | None:
    gates = with_signatures(project.gates)
    return (gates.filter(version__manuscript=manuscript) if manuscript else gates).order_by("pk").last()


def _require_current_pass(gate: Gate) -> None:
    if gate.status != Gate.Status.PASSED:
        blockers = gate.report["blockers"]
        message = _("The gate is blocked. First of {count}: {first}", count=len(blockers), first=blockers[0]["message"])
        raise Conflict("gate_blocked", message, _("Settle the blockers, and run the gate again."))
    if gate.stale:
        message = _("The evidence has changed since {gate}.", gate=gate.public_id)
        raise Conflict("gate_stale", message, _("Run the gate again."))
    if gate.version and gate.version.manuscript.archived:
        message = _("{name} is archived.", name=gate.version.manuscript.name)
        raise Conflict("manuscript_archived", message, _("Restore it first."))
    if gate.report.get("scope") == "references":
        message = _("{gate} judged a bibliography, and says nothing about a manuscript.", gate=gate.public_id)
        raise Conflict("references_only", message, _("Hand the manuscript in."))


def gate_sign(actor: Actor, gate: Gate) -> Signature:
    actor.require_person("sign a gate", REVIEWERS)
    with locked(actor.project):
        gate = gate_afresh(gate)
        _require_current_pass(gate)
        signature, is_new = Signature.objects.get_or_create(
            project=actor.project, gate=gate, defaults={"created_by": actor.name}
        )
        if is_new:
            events_append(actor, Change("gate.signed", gate.public_id, {"judged": gate.judged}))
    return signature


def stage_move_on(actor: Actor, gate: Gate, stage: str, reason: str = "") -> None:
    """Entering `submitted`, or leaping over it, submits the version that the gate judged."""
    with locked(actor.project):
        if needs_signature(actor.project.stage, stage):
            _submission_record(actor, gate_afresh(gate))
        stage_move(actor, stage, reason)


def _submission_record(actor: Actor, gate: Gate) -> None:
    _require_current_pass(gate)
    if gate.signature_id is None:
        raise Conflict(
            "signature_required",
            _("The gate passes, and no person has signed a pass of the evidence as it now stands."),
            _("Ask an owner or an auditor to sign it, then try again."),
        )
    signature, version = Signature.objects.get(pk=gate.signature_id), gate.version
    if signature.submissions.filter(gate__version=version).exists():
        return
    SubmittedVersion.objects.create(project=actor.project, gate=gate, signature=signature, created_by=actor.name)
    submitted = {
        "name": version.manuscript.name if version else "",
        "version": version.number if version else None,
        "sha256": version.sha256 if version else "",
        "signed_gate": Gate.id_for(signature.gate_id),
        "signed_by": signature.created_by,
    }
    events_append(actor, Change("manuscript.submitted", gate.public_id, submitted))
