"""The evidence folder, and what checking it catches."""

import json

import pytest

from ledger.rules.bundle import PASSPORT, Bundle, faults, sha256
from ledger.rules.chain import GENESIS, event_hash
from ledger.services.exports import evidence_files
from tests.fixtures.ledger import VERBATIM, WORK

MARKUP = "<script>alert(1)</script> cures everything."


def as_bundle(files, *, resealed=False):
    """A forger who edits a file also corrects its hash in the passport."""
    passport = json.loads(files[PASSPORT])
    contents = {path: text.encode() for path, text in files.items() if path != PASSPORT}
    if resealed:
        passport["files"] = {path: sha256(content) for path, content in contents.items()}
    return Bundle(passport, contents)


@pytest.fixture
def files(call, paper_id, hand_in, project):
    hand_in()
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    call("claim_add", statement=MARKUP, paper_id=paper_id)
    call("claim_check")
    call("gate_check", stage="drafting")
    return evidence_files(project)


def test_an_export_holds_and_is_the_same_every_time(files, project):
    assert faults(as_bundle(files)) == []
    assert evidence_files(project) == files
    assert {"claims.jsonl", "runs.jsonl", "events.jsonl", "lit/index.json", "sources/references.jsonl"} <= files.keys()


def test_it_carries_quoted_passages_as_text_and_no_whole_text(files):
    assert VERBATIM in files["report.html"]
    assert "<script>" not in files["report.html"]
    assert not any(WORK["abstract"] in text for text in files.values())


def test_any_changed_or_missing_file_is_named(files):
    assert faults(as_bundle(files | {"report.html": "All is well."})) == ["report.html was changed after the export"]
    del files["claims.jsonl"]
    assert faults(as_bundle(files)) == ["claims.jsonl is missing"]


EVENT_FORGERIES = {
    "edited": (lambda lines: [lines[0].replace("owner@", "other@"), *lines[1:]], "event 1 was edited"),
    "removed": (lambda lines: [lines[0], *lines[2:]], "event 2 is missing"),
    "reordered": (lambda lines: [lines[1], lines[0], *lines[2:]], "event 1 is missing or out of order"),
    "cut short": (lambda lines: lines[:-1], "the passport counts"),
    "not JSON": (lambda lines: ["{", *lines], "does not have the form"),
}


@pytest.mark.parametrize("forgery", EVENT_FORGERIES)
def test_a_forged_chain_is_caught(files, forgery):
    forge, expected = EVENT_FORGERIES[forgery]
    files["events.jsonl"] = "\n".join(forge(files["events.jsonl"].splitlines()))
    assert expected in faults(as_bundle(files, resealed=True))[0]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("claims.jsonl", '"status": "unverified"', '"status": "verified"', "differs from the chain in its status"),
        ("claims.jsonl", "60%", "80%", "differs from the chain in its"),
        ("claims.jsonl", '"retired": null', '"retired": "Gone."', "differs from the chain in its retired"),
        ("claims.jsonl", '"claim_id": "C', '"claim_id": "X', "left out of the export"),
        ("lit/index.json", '"retracted": false', '"retracted": true', "differs from the chain in its retracted"),
        (PASSPORT, '"status": "blocked"', '"status": "passed"', "differs from the chain"),
        (PASSPORT, '"signed_by": ""', '"signed_by": "owner"', "differs from the chain in its signed_by"),
        (PASSPORT, '"stage": "drafting"', '"stage": "submitted"', "the passport's stage"),
    ],
)
def test_a_file_that_disagrees_with_the_chain_is_caught(files, path, old, new, expected):
    files[path] = files[path].replace(old, new)
    assert expected in faults(as_bundle(files, resealed=True))[0]


def test_only_an_earlier_receipt_catches_a_history_rewritten_whole(files):
    passport = json.loads(files[PASSPORT])
    receipt = passport["gates"][0]["receipt"]
    assert faults(as_bundle(files), receipt) == []

    events, previous = [json.loads(line) for line in files["events.jsonl"].splitlines()], GENESIS
    events[0]["actor"] = "somebody else"
    for event in events:
        event["previous"] = previous
        event["hash"] = previous = event_hash(event)
    passport["chain"]["head"] = previous
    forged = files | {"events.jsonl": "\n".join(map(json.dumps, events)), PASSPORT: json.dumps(passport)}
    assert faults(as_bundle(forged, resealed=True)) == []
    assert "does not extend the receipt" in faults(as_bundle(forged, resealed=True), receipt)[0]
