"""What a judgement or a waiver lasts through, and what ends it."""

from base64 import b64encode

import pytest

from ledger.quotations.texts import Text
from ledger.rules.pages import lacks_page
from tests.fixtures.gates import SECOND_ENTRY, codes_of
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import BIB
from tests.fixtures.pdfs import make_pdf
from tests.fixtures.runs import refused_as

FIGURE = r"As much as 60\% of the weights can go~\cite{tidal}."
PARAPHRASE = "Pruning depends heavily on the encoder."
CITED = r"Pruning depends heavily on the encoder~\cite{tidal}."


@pytest.fixture
def add(call, paper_id):
    def add(statement=PARAPHRASE, **more):
        evidence = {"paper_id": paper_id, "locator": "abstract", "quote": "It does not help encoders."}
        return call("claim_add", statement=statement, **evidence | more)["claim_id"]

    return add


@pytest.fixture
def judge(call, auditor):
    def judge(claim_id, outcome, actor=auditor):
        return call("claim_judge", actor=actor, claim_id=claim_id, outcome=outcome, note="I read it.")

    return judge


@pytest.mark.parametrize(
    "edited",
    [
        CITED.replace("tidal", "harbour"),
        CITED.replace("tidal", "tidal,harbour"),
        PARAPHRASE,
        CITED.replace("heavily", "weakly"),
    ],
)
def test_a_judgement_ends_when_the_sentence_or_its_works_change(gate, add, judge, edited):
    gate(CITED)
    judge(add(), "supports")
    assert codes_of(gate()) == []
    [blocker] = gate(edited)["blockers"]
    assert (blocker["code"], blocker["file"], blocker["line"]) == ("sentence_changed", "paper.tex", 3)


def test_a_judgement_and_waivers_survive_new_keys(gate, add, judge, settle):
    body = rf"{CITED} It is 3.5 times faster~\cite{{site}}."
    gate(body)
    judge(add(), "supports")
    for blocker in gate()["blockers"]:
        settle("waiver_grant", blocker)
    result = gate(
        body.replace("tidal", "one").replace("site", "two"), BIB.replace("{tidal", "{one").replace("{site", "{two")
    )
    assert (codes_of(result), len(result["waived"]), result["claims"]) == ([], 2, {"verified": 1})


def test_a_waiver_ends_when_its_key_names_another_work(gate, settle):
    body = r"It is 3.5 times faster~\cite{harbour}."
    settle("waiver_grant", gate(body)["blockers"][0])
    assert codes_of(gate()) == []
    assert codes_of(gate(body, BIB.replace("{tidal", "{harbour"))) == ["claim_needed"]


def test_a_waiver_survives_the_mending_of_a_slip(gate, settle):
    body = r"It is 3.5 times faster~\cite{harbour}."
    slipped = gate(body, SECOND_ENTRY.replace("year = {2022}", "year = {2012}"))
    assert codes_of(slipped) == ["reference_mismatch", "claim_needed"]
    settle("waiver_grant", slipped["blockers"][1])
    assert codes_of(gate(body)) == []


def test_a_waiver_ends_when_a_displayed_figure_changes(gate, settle):
    body = r"\citet{tidal} report a density of \[ d = 0.85 \] on news."
    settle("waiver_grant", gate(body)["blockers"][0])
    assert codes_of(gate()) == []
    assert codes_of(gate(body.replace("85", "99"))) == ["claim_needed"]


def test_a_waiver_ends_when_two_works_change_places(gate, settle):
    body = r"One is 3.5 times faster~\cite{%s}, and one 2.5 times~\cite{%s}."
    settle("waiver_grant", gate(body % ("tidal", "harbour"))["blockers"][0])
    assert codes_of(gate(body % ("harbour", "tidal"))) == ["claim_needed"]


def test_a_draft_is_accepted_with_one_call_by_a_person(gate, settle, author, agent):
    [blocker] = gate(FIGURE)["blockers"]
    with refused_as("person_required"):
        settle("draft_accept", blocker, actor=agent)
    accepted = settle("draft_accept", blocker, actor=author)
    assert (accepted["basis"], accepted["quote"], codes_of(gate())) == ("person", VERBATIM, [])


def test_a_draft_whose_passage_lacks_the_figure_leaves_nothing_behind(gate, settle, project):
    [blocker] = gate(r"Tidal pruning takes 14 waves~\cite{tidal}.")["blockers"]
    with refused_as("figure_not_in_quote"):
        settle("draft_accept", blocker)
    assert not project.claims.exists()


def test_each_work_answers_for_its_own_figure(gate, settle):
    [blocker] = gate(r"Weights fall by 60\% and latency by 35\%~\cite{tidal,harbour}.")["blockers"]
    settle("draft_accept", blocker, key="tidal")
    [blocker] = gate()["blockers"]
    assert ("35%" in blocker["message"], "60%" in blocker["message"]) == (True, False)
    settle("draft_accept", blocker)
    assert codes_of(gate()) == []


def test_a_reworded_sentence_is_settled_by_carrying_its_claim_over(gate, settle, author):
    settle("draft_accept", gate(FIGURE)["blockers"][0])
    [blocker] = gate(FIGURE.replace("can go", "may go"))["blockers"]
    assert "may go" in blocker["sentence"]
    settle("claim_carry_over", blocker, actor=author)
    assert codes_of(gate()) == []

    [blocker] = gate(FIGURE.replace("60", "80"))["blockers"]
    with refused_as("figure_not_in_quote"):
        settle("claim_carry_over", blocker)


def test_a_sentence_that_is_gone_is_shown_where_it_stood(gate, settle):
    settle("draft_accept", gate(f"An opening.\n\n{FIGURE}")["blockers"][0])
    [blocker] = gate("An opening.")["blockers"]
    assert (blocker["code"], blocker["line"], blocker["settled_by"]) == ("sentence_changed", 5, ["retire"])


@pytest.mark.parametrize("body", [CITED, CITED.replace("depends", "also depends"), PARAPHRASE])
def test_retiring_a_claim_does_not_undo_an_auditors_no(gate, add, judge, call, author, settle, body):
    gate(CITED)
    claim_id = add()
    judge(claim_id, "unsupported")
    call("claim_retire", actor=author, claim_id=claim_id, reason="In the way.")
    [blocker] = gate(body)["blockers"]
    assert (blocker["code"], "auditor@example.org" in blocker["message"]) == ("ruling_stands", True)
    assert codes_of(gate("Decoders are large.")) == []
    assert codes_of(gate(CITED.replace("tidal", "harbour"))) == []


def test_nor_does_an_authors_own_judgement_or_a_correction_that_corrects_nothing(gate, add, judge, author):
    gate(CITED)
    claim_id = add()
    judge(claim_id, "unsupported")
    with refused_as("role_required"):
        judge(claim_id, "supports", author)
    with refused_as("nothing_corrected"):
        add(supersedes=claim_id)
    again = add(supersedes=claim_id, quote="We prune decoders in waves.")
    with refused_as("role_required"):
        judge(again, "supports", author)
    assert codes_of(gate()) == ["claim_unverified"]
    judge(again, "supports")
    assert codes_of(gate()) == []


def test_a_retired_contradiction_comes_back_only_before_an_auditor(gate, add, judge, call, auditor):
    gate(VERBATIM.replace("%", r"\%"))
    first = add(VERBATIM, quote=VERBATIM)
    judge(first, "refutes")
    call("claim_retire", actor=auditor, claim_id=first, reason="To be removed.")
    second = add(VERBATIM, quote=VERBATIM)
    [checked] = call("claim_check")["claims"]
    assert (checked["reason"], first in checked["message"], "I read it." in checked["message"]) == (
        "needs_auditor",
        True,
        True,
    )
    assert judge(second, "supports")["status"] == "verified"
    assert codes_of(gate()) == []


@pytest.mark.parametrize("edited", ["Pruning truly cures everything.", "As is known, pruning cures nearly everything."])
def test_added_words_do_not_hide_an_abandoned_sentence(gate, add, call, edited):
    gate("Pruning cures everything.")
    call("claim_retire", claim_id=add("Pruning cures everything."), reason="It would not verify.")
    assert codes_of(gate(edited)) == ["sentence_abandoned"]


def test_nobody_has_read_a_page_that_the_paper_lacks(add, judge, call, paper_id, auditor):
    pdf = make_pdf(f"{WORK['title']}\n\nAda Example and Bo Sample", "The second page.")
    call("document_upload", actor=auditor, paper_id=paper_id, base64=b64encode(pdf).decode())
    assert judge(add(locator="p. 2"), "read")["basis"] == "person_read"
    with refused_as("no_such_page"):
        judge(add(locator="p. 99"), "read")


def test_a_preprint_does_not_rule_out_the_journals_pages():
    assert not lacks_page("p. 99", [Text(["The only page."])], published_pages="90-104")


def test_a_signature_does_not_return_over_a_later_waiver(gate, settle, call, auditor, owner):
    [blocker] = gate(r"We used tools~\cite{site}.")["blockers"]
    [first] = settle("waiver_grant", blocker)["waiver_ids"]
    call("gate_sign", actor=auditor, gate_id=gate()["gate_id"])
    assert gate()["signed_by"]
    call("waiver_withdraw", actor=auditor, waiver_id=first)
    settle("waiver_grant", blocker, actor=owner)
    result = gate()
    assert (result["status"], result["signed_by"]) == ("passed", "")
