"""Telling manuscripts apart, renaming and archiving them, and recording what was submitted."""

import pytest

from ledger.models import SubmittedVersion
from ledger.rules.recognition import ManuscriptProfile, recognise
from tests.fixtures.gates import codes_of
from tests.fixtures.manuscripts import BIB
from tests.fixtures.runs import refused_as

TIDES = ["Decoders carry idle weights.", "We prune them in waves.", "Each wave is followed by a short rest."]
POEMS = ["Poems resist translation.", "Rhyme and metre must both survive."]
MIXED = [*TIDES[:2], *POEMS]


@pytest.mark.parametrize(
    ("main", "title", "sentences", "likeness"),
    [
        ("main.tex", "Tides", [*TIDES, "It is quick."], "same"),
        ("revised.tex", "Tides", TIDES, "same"),
        ("revised.tex", "Tidal Pruning", TIDES, "same"),
        ("main.tex", "Tides", POEMS, "same"),
        ("main.tex", "Poems", POEMS, "different"),
        ("supplement.tex", "Tides", POEMS, "different"),
        ("refs.bib", "", [], "different"),
        ("main.tex", "", POEMS, "unsure"),
        ("main.tex", "Poems", MIXED, "unsure"),
        ("other.tex", "Tides", MIXED, "unsure"),
    ],
)
def test_a_manuscript_is_known_by_its_content(main, title, sentences, likeness):
    known = {"tides": ManuscriptProfile.of("main.tex", "Tides", TIDES)}
    assert recognise(ManuscriptProfile.of(main, title, sentences), known)[0] == likeness


@pytest.fixture
def upload(call, sources):
    def upload(sentences, title="Tides", main="main.md", **more):
        text = f"---\ntitle: {title}\n---\n\n{' '.join(sentences)}\n"
        return call("gate_check", files=[{"path": main, "text": text}], **more)

    return upload


@pytest.fixture
def signed(upload, call, auditor):
    gate_id = upload(TIDES)["gate_id"]
    call("gate_sign", actor=auditor, gate_id=gate_id)
    return gate_id


def test_a_second_paper_with_the_same_main_file_is_another_manuscript(upload):
    results = [upload(TIDES), upload(POEMS, "Poems"), upload([*POEMS, "It is hard."], "Poems")]
    assert [(row["manuscript"], row["version"]) for row in results] == [("main.md", 1), ("Poems", 1), ("Poems", 2)]


def test_when_unsure_it_asks(upload):
    upload(TIDES)
    with refused_as("manuscript_unclear"):
        upload(MIXED, "Poems")
    assert upload(MIXED, "Poems", manuscript="main.md")["version"] == 2


def test_a_renamed_revision_ends_the_old_pass(signed, upload, call, author):
    assert upload([*TIDES, "It is quick."], main="revised.md")["version"] == 2
    with refused_as("gate_stale"):
        call("manuscript_submit", actor=author, gate_id=signed)
    assert not SubmittedVersion.objects.exists()


def test_a_submission_records_its_version_and_its_signer(signed, call, upload, project):
    result = call("gate_check", stage="submitted")
    submitted = SubmittedVersion.objects.get()
    assert result["signed_by"] == submitted.signature.created_by == "auditor@example.org (browser)"
    assert (submitted.gate.version.number, result["stage"]) == (1, "submitted")
    assert project.events.filter(kind="manuscript.submitted", subject=result["gate_id"]).exists()

    upload([*TIDES, "It is quick."])
    with refused_as("signature_required"):
        call("gate_check", stage="submitted")


def test_submitting_twice_records_once(signed, call, author):
    for _ in range(2):
        assert call("manuscript_submit", actor=author, gate_id=signed)["stage"] == "submitted"
    assert SubmittedVersion.objects.count() == 1


def test_a_member_renames_a_manuscript_and_its_signature_stays(signed, upload, call, author):
    upload(POEMS, "Poems")
    with refused_as("name_taken"):
        call("manuscript_rename", actor=author, manuscript="main.md", name="Poems")
    call("manuscript_rename", actor=author, manuscript="main.md", name=" Tides ")
    result = upload(TIDES)
    assert (result["manuscript"], result["version"], bool(result["signed_by"])) == ("Tides", 1, True)


def test_an_archived_manuscript_is_passed_over_until_it_is_handed_in_again(upload, call, author, auditor):
    upload(TIDES)
    upload(POEMS, "Poems")
    call("manuscript_archive", actor=author, manuscript="Poems")
    assert call("gate_check")["manuscript"] == "main.md"
    with refused_as("manuscript_archived"):
        call("gate_sign", actor=auditor, gate_id=call("gate_check", manuscript="Poems")["gate_id"])
    upload(POEMS, "Poems")
    assert call("gate_check")["manuscript"] == "Poems"


def test_a_claim_blocks_only_its_own_manuscript(signed, upload, call, paper_id):
    upload(POEMS, "Poems")
    call("claim_add", statement=POEMS[0], paper_id=paper_id)
    assert codes_of(call("gate_check", manuscript="Poems")) == ["claim_unverified"]
    assert call("gate_check", manuscript="main.md")["signed_by"]


def test_a_claim_follows_a_sentence_that_moves_but_not_one_that_is_edited(upload, call, paper_id):
    upload(TIDES)
    call("claim_add", statement=TIDES[2], paper_id=paper_id)
    upload([*POEMS, TIDES[2]], "Supplement", manuscript="supplement")
    assert codes_of(upload(TIDES[:2], manuscript="main.md")) == []
    edited = [*TIDES[:2], TIDES[2].replace("short", "long")]
    assert codes_of(upload(edited, manuscript="main.md")) == ["sentence_changed"]


def test_a_bibliography_gets_a_result_on_its_references_only(call, paper_id, auditor):
    call("claim_add", statement="Pruning cures everything.", paper_id=paper_id)
    result = call("gate_check", files=[{"path": "refs.bib", "text": BIB[: BIB.index("@online")]}])
    assert (result["status"], result["scope"]) == ("passed", "references")
    with refused_as("references_only"):
        call("gate_sign", actor=auditor, gate_id=result["gate_id"])


@pytest.mark.parametrize(
    ("tool", "arguments"),
    [
        ("manuscript_rename", {"manuscript": "main.md", "name": "x"}),
        ("manuscript_archive", {"manuscript": "main.md"}),
        ("manuscript_submit", {"gate_id": "G1"}),
        ("claim_judge", {"claim_id": "C1", "outcome": "supports"}),
        ("waiver_grant", {"subjects": ["x"], "reason": "x"}),
        ("doubt_judge", {"manuscript": "main.md", "subject": "x"}),
        ("numbers_vouch", {"manuscript": "main.md", "subject": "x"}),
        ("number_pin", {"manuscript": "main.md", "number_id": "x", "file": "x"}),
        ("policy_change", {"opened_with": {}, "policy": {"network": False}}),
    ],
)
def test_a_token_does_no_deed_of_a_person(upload, call, tool, arguments):
    upload(TIDES)
    with refused_as("person_required"):
        call(tool, **arguments)


def test_a_page_left_open_cannot_undo_another_owners_policy(call, owner):
    seen = {"network": True, "max_hits": 20, "exa_daily_budget": "1.00"}
    call("policy_change", actor=owner, opened_with=seen, policy=seen | {"network": False})
    with refused_as("policy_changed"):
        call("policy_change", actor=owner, opened_with=seen, policy=seen | {"max_hits": 5})
    assert call("project_status")["policy"]["network"] is False
