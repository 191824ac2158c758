"""An owner's or an auditor's reason for setting a blocker aside."""

from collections.abc import Iterable

from ledger.models import Manuscript, Waiver
from ledger.rules.chain import digest
from ledger.rules.gate.blocker import Blocker
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.gate_state import report_now
from registry_common.errors import Conflict, Refusal
from registry_common.messages import message as _


def waivers_grant(actor: Actor, manuscript: Manuscript | None, subjects: Iterable[str], reason: str) -> list[Waiver]:
    """`subjects` are the `waivable` hashes of blockers. One that no longer blocks has changed since it was shown."""
    actor.require_person("waive a blocker", REVIEWERS)
    if not reason.strip():
        raise Refusal("reason_required", _("A waiver takes a reason."))
    with locked(actor.project):
        waivable = {row.waivable: row for row in report_now(actor.project, manuscript).blockers if row.waivable}
        waivers = []
        for subject in dict.fromkeys(subjects):
            if subject not in waivable:
                message = _("That no longer blocks as it did.")
                raise Conflict("nothing_to_waive", message, _("Look at the report again."))
            kind, label = _described(waivable[subject])
            waivers.append(
                actor.project.waivers.create(
                    kind=kind, subject=subject, label=label, reason=reason, created_by=actor.name
                )
            )
        events_append(actor, *(_change("waiver.granted", waiver) for waiver in waivers), outdates=actor.project)
    return waivers


def _described(blocker: Blocker) -> tuple[Waiver.Kind, str]:
    if blocker.code.startswith("reference_"):
        return Waiver.Kind.REFERENCE, blocker.key
    if blocker.sentence:
        return Waiver.Kind.SENTENCE, blocker.sentence
    return Waiver.Kind.OTHER, blocker.message


def waiver_withdraw(actor: Actor, waiver: Waiver) -> None:
    actor.require_person("withdraw a waiver", REVIEWERS)
    with locked(actor.project):
        if actor.project.waivers.filter(pk=waiver.pk, withdrawn=False).update(withdrawn=True):
            events_append(actor, _change("waiver.withdrawn", waiver), outdates=actor.project)


def _change(kind: str, waiver: Waiver) -> Change:
    """The label may be a sentence of the manuscript, which the chain holds only by its hash."""
    data = {"waiver_id": waiver.pk, "kind": str(waiver.kind), "reason": waiver.reason}
    return Change(kind, waiver.former_subject or waiver.subject, data | {"label_sha256": digest(waiver.label)})
