"""A member's word on what an audit leaves open: a doubted citation, untraced numbers, or a number's source."""

from collections.abc import Sequence

from ledger.models import Decision, Manuscript, NumberPin, Project
from ledger.numbers.findings import Pin
from ledger.rules.chain import digest
from ledger.rules.gate import Report, judge
from ledger.rules.gate.blocker import Blocker, Deed
from ledger.services.actors import REVIEWERS, Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.gate_state import stored_state
from registry_common.errors import Conflict, Forbidden, Missing
from registry_common.messages import message as _


def blocker_to_settle(report: Report, subject: str, deed: Deed) -> Blocker:
    """One that a member has already decided on counts too, so that they can change their mind."""
    for blocker in [*report.blockers, *(row.blocker for row in report.decided)]:
        if blocker.subject == subject and deed in blocker.settled_by:
            return blocker
    raise no_longer_blocks()


def no_longer_blocks() -> Conflict:
    return Conflict("nothing_to_settle", _("That no longer blocks as it did."), _("Look at the report again."))


def doubt_judge(actor: Actor, manuscript: Manuscript, subject: str, outcome: str, note: str = "") -> Decision:
    actor.require_person("judge a citation")
    with locked(actor.project):
        state = stored_state(actor.project, manuscript.latest)
        blocker = blocker_to_settle(judge(state), subject, "judge_doubt")
        _require_rank(actor, blocker.needs_reviewer)
        work = state.fingerprints[blocker.key]
        return _decide(actor, blocker, Decision.Kind.CITATION, outcome, note, key=blocker.key, work=work)


def numbers_vouch(actor: Actor, manuscript: Manuscript, subjects: Sequence[str], outcome: str, note: str = "") -> None:
    """It lasts while the table's numbers, or the sentence, stand. Rejecting takes it back."""
    actor.require_person("vouch for numbers")
    with locked(actor.project):
        state = stored_state(actor.project, manuscript.latest)
        report = judge(state)
        for subject in dict.fromkeys(subjects):
            earlier = state.decisions.get(subject)
            _require_rank(actor, earlier is not None and earlier.by_reviewer and not earlier.accepted)
            _decide(actor, blocker_to_settle(report, subject, "vouch"), Decision.Kind.NUMBERS, outcome, note)


def _require_rank(actor: Actor, reviewer_said_no: bool) -> None:
    if reviewer_said_no and not actor.may(REVIEWERS):
        raise Forbidden(
            "role_required", _("An owner or an auditor has rejected this, so only one of them can judge it.")
        )


def _decide(actor: Actor, blocker: Blocker, kind: str, outcome: str, note: str, **cited: str) -> Decision:
    decision = actor.project.decisions.create(
        kind=kind,
        subject=blocker.subject,
        outcome=outcome,
        label=blocker.sentence or f"{blocker.file}:{blocker.line}",
        note=note,
        by_reviewer=actor.may(REVIEWERS),
        created_by=actor.name,
        **cited,
    )
    made = {"kind": str(kind), "outcome": str(outcome), "note": note, "label_sha256": digest(decision.label)}
    events_append(actor, Change("decision.made", blocker.subject, made), outdates=actor.project)
    return decision


def number_pin(actor: Actor, manuscript: Manuscript, pin: Pin) -> NumberPin:
    """The next gate that is given the results holds the number against this source. No file takes the pin away."""
    actor.require_person("point a number at its source")
    with locked(actor.project):
        audit = manuscript.latest.audit if manuscript.latest else None
        if not audit or all(number["number_id"] != pin.number_id for number in audit.numbers):
            raise Missing("number_not_found", _("The manuscript no longer has that number."), _("Look at it again."))
        row = actor.project.numberpins.create(
            number_id=pin.number_id, file=pin.file, place=pin.place, created_by=actor.name
        )
        events_append(actor, Change("number.pinned", pin.number_id, {"sha256": digest(pin)}), outdates=manuscript)
    return row


def pins_of(project: Project) -> list[Pin]:
    latest = {row.number_id: row for row in project.numberpins.order_by("pk")}
    return [Pin(row.number_id, row.file, row.place) for row in latest.values() if row.file]
