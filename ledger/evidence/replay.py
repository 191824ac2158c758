"""What each kind of event does to a project's history. Kinds that are not here, such as a new member, do nothing."""

from collections.abc import Callable, Iterable

from ledger.evidence.history import GateHistory, History, ManuscriptHistory
from ledger.rules.claims import NOT_CHECKED
from ledger.rules.policy import needs_signature
from retrieval.records import Json

POLICY_SETTINGS = {"require_anchors", "support_judges", "block_on_unverified"}


def replay(events: Iterable[Json]) -> History:
    history = History()
    for event in events:
        history.seq, history.head = event["seq"], event["hash"]
        data = dict(event["data"])
        outdates = data.pop("outdates", None)
        if handle := HANDLERS.get(event["kind"]):
            handle(history, event | {"data": data})
        if outdates or (event["kind"] == "gate.judged" and "audit" in data):
            history.is_format_1 = False
        if outdates and outdates["manuscript"]:
            history.manuscripts[outdates["manuscript"]].changed_seq = history.seq
        elif outdates:
            history.changed_seq = history.seq
    return history


# Format 1 did not record `outdates`, so the handlers of its events work that out.
HANDLERS: dict[str, Callable[[History, Json], None]] = {}


def on(*kinds: str) -> Callable[[Callable[[History, Json], None]], None]:
    return lambda handler: HANDLERS.update(dict.fromkeys(kinds, handler))


@on("project.created")
def _project_created(history: History, event: Json) -> None:
    history.project = event["subject"]


@on("policy.changed")
def _policy_changed(history: History, event: Json) -> None:
    for name in event["data"].keys() & POLICY_SETTINGS:
        value = str(event["data"][name])
        if name == "block_on_unverified":
            history.policy["block_on"] = ("unverified", "contradicted") if value == "True" else ("contradicted",)
        else:
            history.policy[name] = value == "True" if name == "require_anchors" else value
        history.changed_seq = history.seq


@on("stage.moved")
def _stage_moved(history: History, event: Json) -> None:
    gate = next(reversed(history.gates.values()), None)
    # Format 1 had no event for a submission, only this move straight after its gate.
    if gate and "audit" not in gate.receipt and needs_signature(history.stage, event["data"]["to"]):
        _submitted(history, gate, event)
    history.stage = event["data"]["to"]


@on("claim.added")
def _claim_added(history: History, event: Json) -> None:
    history.claims[event["subject"]] = event["data"] | {
        "claim_id": event["subject"],
        "created_by": event["actor"],
        "status": NOT_CHECKED.status,
        "reason": NOT_CHECKED.reason,
        "message": NOT_CHECKED.message,
        "basis": "",
        "anchor": {},
        "document_sha256": "",
        "checker": "",
        "checked_at": None,
        "retired": None,
        "judgements": [],
    }
    history.changed_seq = history.seq


@on("claim.tied")
def _claim_tied(history: History, event: Json) -> None:
    history.claims[event["subject"]] |= event["data"]


@on("claim.checked")
def _claim_checked(history: History, event: Json) -> None:
    claim = history.claims[event["subject"]]
    claim |= event["data"] | {"checked_at": event["at"]}
    if "anchor" not in event["data"]:  # format 1
        for name in ("message", "anchor", "document_sha256", "checked_at"):
            claim.pop(name, None)
        history.changed_seq = history.seq


@on("claim.judged")
def _claim_judged(history: History, event: Json) -> None:
    history.claims[event["subject"]]["judgements"].append(event["data"] | {"by": event["actor"]})


@on("claim.retired")
def _claim_retired(history: History, event: Json) -> None:
    history.claims[event["subject"]]["retired"] = event["data"]["reason"]
    history.changed_seq = history.seq


@on("run.running", "run.lost", "run.finished", "run.cancelled", "run.dry")
def _run_reported(history: History, event: Json) -> None:
    history.runs[event["subject"]] = event["data"]


@on("run.log_erased")
def _run_log_erased(history: History, event: Json) -> None:
    run = history.runs[event["subject"]]
    run.pop("log_tail", None)  # format 1
    run |= event["data"] | {"log_erased": True}


@on("paper.ingested", "paper.checked")
def _paper_checked(history: History, event: Json) -> None:
    history.papers.setdefault(event["subject"], {}).update(event["data"], checked_at=event["at"])


@on("paper.corrected")
def _paper_corrected(history: History, event: Json) -> None:
    history.papers[event["subject"]] |= event["data"]


@on("paper.removed")
def _paper_removed(history: History, event: Json) -> None:
    history.papers[event["subject"]]["removed"] = True


@on("document.pinned")
def _document_pinned(history: History, event: Json) -> None:
    history.documents[event["subject"]] = {"trusted": not event["data"].get("doubt"), "confirmed_by": ""} | event[
        "data"
    ]


@on("document.confirmed")
def _document_confirmed(history: History, event: Json) -> None:
    history.documents[event["subject"]] |= {"trusted": True, "confirmed_by": event["data"].get("by", "")} | event[
        "data"
    ]


@on("document.rejected", "document.unconfirmed")
def _document_distrusted(history: History, event: Json) -> None:
    history.documents[event["subject"]] |= {"trusted": False, "confirmed_by": ""} | event["data"]


@on("document.removed")
def _document_removed(history: History, event: Json) -> None:
    history.documents[event["subject"]] |= {"trusted": False, "removed": True}


@on("manuscript.recorded")
def _manuscript_recorded(history: History, event: Json) -> None:
    name = event["data"]["name"]
    if not history.manuscripts:  # gates that judged the claims alone are stale once there is a manuscript
        history.changed_seq = history.seq
    manuscript = history.manuscripts.setdefault(name, ManuscriptHistory(name))
    manuscript.latest, manuscript.findings = event["data"] | {"at": event["at"]}, {}
    manuscript.changed_seq = history.seq


@on("manuscript.renamed")
def _manuscript_renamed(history: History, event: Json) -> None:
    manuscript = history.manuscripts.pop(event["data"]["from"])
    manuscript.name = event["data"]["to"]
    history.manuscripts[manuscript.name] = manuscript


@on("manuscript.archived")
def _manuscript_archived(history: History, event: Json) -> None:
    history.manuscripts[event["data"]["name"]].archived = event["data"]["archived"]


@on("reference.checked")
def _reference_checked(history: History, event: Json) -> None:
    manuscript = history.manuscripts[event["data"]["manuscript"]]
    manuscript.findings[event["data"]["key"]] = event["data"] | {"at": event["at"]}
    if "finding" not in event["data"]:  # format 1
        manuscript.perhaps_changed_seq = history.seq


@on("gate.judged")
def _gate_judged(history: History, event: Json) -> None:
    receipt = event["data"]
    if "manuscript" in receipt:
        matching = [history.manuscripts[receipt["manuscript"]]] if receipt["manuscript"] else []
    else:  # format 1 named it only by its hash, which a copy under another name shares
        judged = receipt["judged"]["manuscript"]
        matching = [manuscript for manuscript in history.manuscripts.values() if manuscript.latest["sha256"] == judged]
    manuscript = max(matching, key=lambda manuscript: manuscript.changed_seq, default=None)
    version = manuscript.latest["version"] if manuscript else None
    history.gates[event["subject"]] = GateHistory(event["subject"], receipt, manuscript, version, len(matching) <= 1)


@on("gate.signed")
def _gate_signed(history: History, event: Json) -> None:
    gate = history.gates[event["subject"]]
    gate.signer = event["actor"]
    history.signatures.append(gate)


@on("manuscript.submitted")
def _manuscript_submitted(history: History, event: Json) -> None:
    _submitted(history, history.gates[event["subject"]], event)


def _submitted(history: History, gate: GateHistory, event: Json) -> None:
    submission = {"gate_id": gate.gate_id, "signed_by": history.signed_by(gate), "by": event["actor"]}
    history.submissions.append(submission | {"at": event["at"]})


@on("waiver.granted")
def _waiver_granted(history: History, event: Json) -> None:
    granted = {"subject": event["subject"], "created_by": event["actor"], "withdrawn": False}
    history.waivers.append(event["data"] | granted)
    history.changed_seq = history.seq


@on("waiver.withdrawn")
def _waiver_withdrawn(history: History, event: Json) -> None:
    standing = [row for row in history.waivers if row["subject"] == event["subject"] and not row["withdrawn"]]
    named = [row for row in standing if row.get("waiver_id") == event["data"].get("waiver_id")]
    (named or standing)[-1]["withdrawn"] = True
    history.changed_seq = history.seq


@on("note.written")
def _note_written(history: History, event: Json) -> None:
    history.notes[event["subject"]] = event["data"]["sha256"]


@on("plan.written")
def _plan_written(history: History, event: Json) -> None:
    history.plans[event["subject"]] = event["data"]["report"]


@on("review.round")
def _review_round(history: History, event: Json) -> None:
    history.rounds[event["subject"]] = event["data"]["report"]
