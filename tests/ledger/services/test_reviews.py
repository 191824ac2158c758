import pytest

from ledger.models import Gate
from tests.fixtures.manuscripts import CITING
from tests.fixtures.runs import refused_as

REVIEWS = "Reviewer 2:\nThanks for the paper.\n1. Add a baseline. TODO\n2. Fix <b>this</b>.\n\nReviewer 1:\n- Why?"


def test_rounds_say_what_is_new_and_what_was_fixed(call, hand_in):
    hand_in(f"{CITING}\n\n\\begin{{todo}}Fill me in.\\end{{todo}}\n% TODO in a comment")
    gate = call("gate_check")
    first, second = call("review_panel"), call("review_panel")
    assert [found["code"] for found in first["findings"]] == ["placeholder", *(row["code"] for row in gate["blockers"])]
    assert (second["round"], second["findings"], second["new"]) == (2, first["findings"], [])
    assert not Gate.objects.get().stale

    hand_in(f"We are the first to prune.\n\n{CITING}")
    third = call("review_panel")
    assert [found["code"] for found in third["fixed"]] == ["placeholder"]
    assert [found["code"] for found in third["findings"] if found["id"] in third["new"]] == ["unbacked_first"]
    assert "1 new, 1 fixed" in call("evidence_export", with_reviews=True)["files"]["review/round-3.md"]


def test_a_round_is_compared_with_the_last_on_the_same_manuscript(call, hand_in):
    hand_in("TODO", name="one")
    call("review_panel")
    hand_in("Done.", name="two")
    assert (call("review_panel")["fixed"], call("review_panel", manuscript="one")["previous_round"]) == ([], 1)


def test_a_figure_that_changes_in_a_macro_blocks(call, hand_in, report):
    body = "\\newcommand{\\Acc}{\\qty{%s}{\\percent}}\nOur model reaches \\Acc{} accuracy."
    hand_in(body % "92.4")
    run_id = report(metrics={"accuracy": 0.924}, commit="a" * 40, dirty=True)
    call("claim_add", statement="Our model reaches 92.4% accuracy.", run_id=run_id, metric="accuracy")
    call("claim_check")
    clear = call("review_panel")
    assert (clear["status"], [found["code"] for found in clear["findings"]]) == ("clear", ["run_dirty"])
    hand_in(body % "94.2")
    blocked = call("review_panel")
    assert (blocked["status"], blocked["findings"][0]["line"]) == ("blocked", 4)
    assert "94.2" in blocked["findings"][0]["sentence"] and "92.4" in blocked["findings"][0]["message"]


def test_the_panel_raises_what_the_audit_found_in_the_numbers(call, hand_in):
    hand_in("\\begin{abstract}It has 93.1\\% recall.\\end{abstract}\n\nIt solves 26 of 40 (56\\%).")
    assert {found["code"] for found in call("review_panel")["findings"]} == {"number_conflict", "number_untraced"}


def ids(tracker):
    return [item["id"] for item in tracker["items"]]


def test_the_letter_invents_nothing_and_is_ready_only_when_all_is_answered(call):
    tracker = call("review_response", comments=REVIEWS)
    assert (ids(tracker), tracker["counts"]) == (["R1.1", "R2.1", "R2.2"], {"AUTHOR_INPUT_NEEDED": 3})
    assert tracker["letter"].count("**Response:** [AUTHOR_INPUT_NEEDED]") == 3
    assert "> Thanks for the paper." in tracker["letter"] and "<b>" not in tracker["letter"]

    updates = [{"id": "R1.1", "status": "NO_RESPONSE_NEEDED"}, {"id": "r2.1", "response": "Added.", "location": "§4"}]
    updates.append({"id": "R2.2", "response": "It gains XX%.", "status": "ADDRESSED"})
    assert call("review_response", updates=updates)["outstanding"] == ["R2.2 has a placeholder in its answer: XX."]
    tracker = call("review_response", updates=[{"id": "R2.2", "response": "It gains 2%."}])
    assert tracker["ready"] and "AUTHOR_INPUT_NEEDED" not in tracker["letter"]
    assert call("evidence_export", with_reviews=True)["files"]["review/letter.md"] == tracker["letter"]


def test_pasting_again_keeps_ids_and_answers(call):
    call("review_response", comments=REVIEWS, updates=[{"id": "R2.1", "response": "Added."}])
    tracker = call("review_response", comments=REVIEWS.replace("\n", "\r\n") + "\n- And how?")
    assert (ids(tracker), tracker["items"][2]["response"]) == (["R1.1", "R1.2", "R2.1", "R2.2"], "Added.")


def test_reviews_with_no_name_are_told_apart(call):
    for comments, reviewer in (("Too long.", ""), ("Too short.", ""), ("Too long.", ""), ("Too dull.", "R2")):
        tracker = call("review_response", comments=comments, reviewer=reviewer)
    assert ids(tracker) == ["R1.1", "R2.1", "R2.2"]


def test_an_answer_is_only_as_sound_as_its_links(call, report):
    run_id = report(status="running")
    claim_id = call("claim_add", statement="It reaches 92.4%.", run_id=run_id, metric="acc")["claim_id"]
    update = {"id": "R1.1", "response": "We ran it.", "claim_ids": [claim_id], "run_ids": [run_id]}
    assert len(call("review_response", comments="Run it.", updates=[update])["outstanding"]) == 2
    report(run_id, metrics={"acc": 0.924})
    assert call("review_response")["ready"]
    call("claim_retire", claim_id=claim_id, reason="Dropped.")
    assert not call("review_response")["ready"]


def test_a_withdrawn_paste_leaves_the_letter(call):
    tracker = call("review_response", comments="Buy milk.", updates=[{"id": "R1.1", "status": "WITHDRAWN"}])
    assert "milk" not in tracker["letter"] and not tracker["ready"]


@pytest.mark.parametrize(
    ("update", "code"),
    [
        ({"id": "R9.9"}, "comment_not_found"),
        ({"id": "R1.1", "status": "ADDRESSED"}, "response_required"),
        ({"id": "R1.1", "claim_ids": ["C99999"]}, "claim_not_found"),
    ],
)
def test_a_bad_update_changes_nothing(call, update, code):
    before = call("review_response", comments=REVIEWS)
    with refused_as(code):
        call("review_response", updates=[{"id": "R2.1", "response": "Added."}, update])
    assert call("review_response") == before


def test_another_project_has_its_own_tracker(call, outsider):
    call("review_response", comments=REVIEWS)
    assert call("review_response", actor=outsider)["items"] == []
