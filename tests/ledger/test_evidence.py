"""The evidence folder, and what checking it catches."""

import json
import random
import zipfile
from base64 import b64encode
from pathlib import Path

import pytest
from django.db import connection

from ledger import guards
from ledger.evidence import verification
from ledger.evidence.folder import EVENTS, PASSPORT, FolderBuilder, json_document, json_lines
from ledger.evidence.replay import replay
from ledger.evidence.verification import FolderStore
from ledger.rules.chain import GENESIS, event_hash
from registry.reports.evidence import render_evidence
from registry_common.terminal import CONTROL
from registry_common.version import RELEASE
from tests.fixtures.exports import faults_in, verified
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING
from tests.fixtures.pdfs import make_pdf

HOSTILE = "<script>alert(1)</script> \x1b[2J\x9b31m\u202e"
COMMENT = "The baselines are weak, as our confidential study shows."
BODY = rf"{CITING} Lanterns exist~\cite{{invented}}."


@pytest.fixture
def lab(call, paper_id, hand_in, report, owner):
    """One of everything, then a signed pass that is submitted. It gives the last gate's receipt."""
    hand_in(BODY)
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    retired = call("claim_add", statement=f"{HOSTILE} cures everything.", paper_id=paper_id)["claim_id"]
    call("claim_check")
    call("claim_retire", claim_id=retired, reason=f"It was a joke {HOSTILE}")
    call("document_upload", paper_id=paper_id, base64=b64encode(make_pdf(f"{WORK['title']}\n{VERBATIM}")).decode())
    answer = {"answer": f"It prunes {HOSTILE}", "locator": "abstract", "quote": VERBATIM}
    call("note_read", paper_id=paper_id, **dict.fromkeys(("problem", "method", "evidence", "limits"), answer))
    report(metrics={"accuracy": 0.924})
    call("repro_plan", paper_id=paper_id)
    call("review_panel")
    call("review_response", comments=f"1. {COMMENT}")
    call("review_response", updates=[{"id": "R1.1", "response": f"You write: {COMMENT}"}])
    subjects = [blocker["waivable"] for blocker in call("gate_check")["blockers"]]
    call("waiver_grant", actor=owner, manuscript="paper.tex", subjects=subjects, reason=f"A web page {HOSTILE}")
    call("gate_sign", actor=owner, gate_id=call("gate_check")["gate_id"])
    return call("gate_check", stage="submitted")["receipt"]


@pytest.fixture
def export(call):
    return lambda **options: call("evidence_export", **options)["files"]


def test_an_export_holds_is_the_same_every_time_and_rests_wholly_on_its_chain(lab, export):
    files = export()
    assert (faults_in(files, lab), export() == files, "unchained.json" in files) == ([], True, False)
    passport = json.loads(files[PASSPORT])
    [submission] = passport["submissions"]
    signer = "owner@example.org (browser)"
    assert (submission["manuscript"], submission["version"], submission["signed_by"]) == ("paper.tex", 1, signer)
    assert [(gate["signed_by"], gate["stale"]) for gate in passport["gates"][-3:]] == [
        ("", True),
        (signer, False),
        (signer, False),
    ]


def test_it_carries_quoted_passages_as_text_and_nothing_that_is_not_ours_to_pass_on(lab, export):
    files = export()
    assert VERBATIM in files["report.html"]
    assert "<script>alert" not in files["report.html"]
    assert [path for path, text in files.items() if WORK["abstract"] in text or COMMENT in text] == []
    files = export(with_reviews=True)
    assert [path for path, text in files.items() if CONTROL.search(text)] == []
    assert {path for path, text in files.items() if COMMENT in text} == {"review/tracker.md", "review/letter.md"}
    assert {"/tracker.md", "/letter.md"} <= set(files["review/.gitignore"].split())


def test_the_passport_follows_the_ledger_through_later_changes(lab, export, call, hand_in, owner, project):
    call("manuscript_rename", actor=owner, manuscript="paper.tex", name="tides")
    call("gate_check", manuscript="tides")
    call("waiver_withdraw", actor=owner, waiver_id=project.waivers.first().pk)
    call("policy_change", actor=owner, opened_with={"support_judges": "person"}, policy={"support_judges": "agent"})
    call("gate_check", manuscript="tides")
    hand_in(CITING, name="tides")
    files = export()
    passport = json.loads(files[PASSPORT])
    assert [gate["stale"] for gate in passport["gates"]] == [gate.stale for gate in project.gates.order_by("pk")]
    assert [(row["name"], row["version"]) for row in passport["manuscripts"]] == [("tides", 2)]
    assert (passport["policy"]["support_judges"], passport["waivers"][0]["withdrawn"]) == ("agent", True)
    assert files["report.html"].index("Submitted") < files["report.html"].index("version 2 of tides")
    outcome = verified(files, lab)
    assert (outcome.faults, "1 waiver.withdrawn" in outcome.limits[0]) == ([], True)


def edited_json(value, chance):
    """With one value changed, or one member of a list or an object removed or added, at any depth."""
    if isinstance(value, dict | list) and value and chance.random() < 0.85:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value = value.copy()
        if chance.random() < 0.1:
            del value[key]
        else:
            value[key] = edited_json(value[key], chance)
        return value
    match value:
        case dict():
            return value | {"verified": True}
        case list():
            return [*value[:1], *value] if value else ["verified"]
        case bool():
            return not value
        case int() | float():
            return value + 1
        case _:
            return f"{value}x"


def edited_file(path, text, chance):
    if path.endswith(".json"):
        return json_document(edited_json(json.loads(text), chance))
    if path.endswith(".jsonl"):
        return json_lines(edited_json([json.loads(line) for line in text.splitlines()], chance))
    place = chance.randrange(len(text))
    return text[:place] + chance.choice(["", f"x{text[place]}"]) + text[place + 1 :]


def test_no_edit_of_any_file_passes(lab, export):
    files, chance = export(), random.Random(1)
    for path in files.keys() - {PASSPORT}:
        assert faults_in({name: text for name, text in files.items() if name != path}, lab, resealed=True), path
    assert faults_in(files | {"gates/G99.json": "{}"}, lab, resealed=True)
    for path in sorted(files.keys() - {PASSPORT}) * 6:
        assert faults_in(files | {path: edited_file(path, files[path], chance)}, lab, resealed=True), path
    passport = json.loads(files[PASSPORT])
    for name in sorted(passport.keys() - {"files"}) * 6:
        forged = json_document(passport | {name: edited_json(passport[name], chance)})
        outcome = verified(files | {PASSPORT: forged}, lab, resealed=True)
        assert outcome.faults or not outcome.is_complete, name


def test_a_changed_or_missing_file_is_named(lab, export):
    files = export()
    assert faults_in(files | {"report.html": "All is well."})[0] == "report.html was changed after the export"
    twin = json.loads(files["claims.jsonl"].splitlines()[1]) | {"status": "verified"}
    forged = files | {"claims.jsonl": json_lines([twin]) + files["claims.jsonl"]}
    assert faults_in(forged, resealed=True) == ["claims.jsonl differs from what the chain gives, first at line 1"]
    del files["claims.jsonl"]
    assert faults_in(files) == ["claims.jsonl is missing"]


EVENT_FORGERIES = {
    "event 1 was edited": lambda lines: [lines[0].replace("owner@", "other@"), *lines[1:]],
    "event 2 is missing": lambda lines: [lines[0], *lines[2:]],
    "event 1 is missing or out of order": lambda lines: [lines[1], lines[0], *lines[2:]],
    "the passport counts": lambda lines: lines[:-1],
    "does not have the form": lambda lines: ["{", *lines],
    "the same name twice": lambda lines: [lines[0].replace("{", '{"actor": "somebody else", ', 1), *lines[1:]],
}


def test_a_forged_chain_is_caught(lab, export):
    files = export()
    for expected, forge in EVENT_FORGERIES.items():
        forged = files | {EVENTS: "\n".join(forge(files[EVENTS].splitlines()))}
        assert expected in faults_in(forged, resealed=True)[0]


def rewritten_whole(files, events):
    """What a forger makes who has our code: a sound chain, and the folder that follows from it."""
    previous = GENESIS
    for event in events:
        event["previous"] = previous
        event["hash"] = previous = event_hash(event)
    store = FolderStore({path: text.encode() for path, text in files.items()})
    passport, forged = FolderBuilder(replay(events), store).build(render_evidence)
    return forged | {EVENTS: json_lines(events), PASSPORT: json_document(passport | {"exporter": RELEASE})}


def test_only_an_earlier_receipt_catches_a_history_rewritten_whole(lab, export):
    files = export()
    for seq, expected in [(1, "does not extend the receipt"), (lab["chain"]["seq"] + 1, "does not hold the gate")]:
        events = [json.loads(line) for line in files[EVENTS].splitlines()]
        events[seq - 1]["data"]["checker"] = "another"
        forged = rewritten_whole(files, events)
        assert faults_in(forged, resealed=True) == []
        assert expected in faults_in(forged, lab, resealed=True)[0]


def test_a_new_export_cannot_pose_as_an_old_one(lab, export):
    files = export()
    files[PASSPORT] = files[PASSPORT].replace("passport/2", "passport/1")
    assert faults_in(files) == ["the passport is of format 1, and its chain was written by a later release"]


def test_a_later_release_checks_all_but_the_pages(lab, export, monkeypatch):
    files = export() | {"report.html": "Drawn as it was then."}
    monkeypatch.setattr(verification, "RELEASE", "research-registry@99")
    outcome = verified(files, lab, resealed=True)
    assert (outcome.faults, outcome.is_complete, "its pages" in outcome.limits[-1]) == ([], True, True)
    assert faults_in(files | {"claims.jsonl": ""}, lab, resealed=True)


def test_a_row_that_was_changed_behind_the_chain_fails_the_export(transactional_db, lab, export):
    guards.drop()
    with connection.cursor() as cursor:
        cursor.execute("UPDATE ledger_claim SET statement = 'Something else.' WHERE status = 'verified'")
    [fault] = faults_in(export())
    assert fault.endswith("in the database differed from the chain")


@pytest.fixture(scope="module")
def format_1():
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats/format-1.zip") as archive:
        names = [name for name in archive.namelist() if name.startswith("export/") and not name.endswith("/")]
        return {name.removeprefix("export/"): archive.read(name).decode() for name in names}


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("claims.jsonl", '"status": "contradicted"', '"status": "verified"', "differs from the chain in its status"),
        ("claims.jsonl", '"retired": null', '"retired": "Gone."', "differs from the chain in its retired"),
        ("claims.jsonl", '"live": false', '"live": true', "differs from the chain in its live"),
        ("lit/index.json", '"retracted": false', '"retracted": true', "differs from the chain in its retracted"),
        (PASSPORT, '"status": "passed"', '"status": "blocked"', "differs from the chain in its receipt"),
        (PASSPORT, '"stale": false', '"stale": true', "differs from the chain in its stale"),
        (PASSPORT, '"withdrawn": false', '"withdrawn": true', "waivers differ"),
        (PASSPORT, '"require_anchors": true', '"require_anchors": false', "policy differs"),
        (PASSPORT, '"version": 1', '"version": 2', "differs from the chain in its version"),
    ],
)
def test_an_export_of_format_1_is_held_to_its_chain(format_1, path, old, new, expected):
    assert faults_in(format_1) == []
    assert expected in faults_in(format_1 | {path: format_1[path].replace(old, new)}, resealed=True)[0]


def test_an_export_of_format_1_can_neither_gain_a_twin_nor_lose_its_gates(format_1):
    claims = format_1["claims.jsonl"]
    twin = format_1 | {"claims.jsonl": claims.splitlines(keepends=True)[0] + claims}
    assert "more often than in the chain" in faults_in(twin, resealed=True)[0]
    without_gates = {path: text for path, text in format_1.items() if not path.startswith("gates/")}
    assert "left out of the export" in faults_in(without_gates, resealed=True)[0]
