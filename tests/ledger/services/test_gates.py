import pytest

from ledger.models import Gate, Manuscript, Waiver
from ledger.services.claims import claim_judge, claim_retire
from ledger.services.gates import gate_sign
from ledger.services.policy import policy_change
from ledger.services.waivers import waiver_withdraw, waivers_grant
from registry_common.errors import Refusal
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import BIB, CITING
from tests.ledger.services.test_claims import age_the_answers, row
from tests.ledger.services.test_papers import take_down


@pytest.fixture
def claim_id(call, paper_id):
    claim = call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    call("claim_check")
    return claim["claim_id"]


@pytest.fixture
def codes(call):
    return lambda **more: [blocker["code"] for blocker in call("gate_check", **more)["blockers"]]


@pytest.fixture
def passed(claim_id, hand_in, call):
    hand_in()
    gate = call("gate_check")
    assert gate["status"] == "passed"
    return Gate.objects.get(pk=gate["gate_id"][1:])


def is_stale(gate):
    return Gate.objects.get(pk=gate.pk).stale


def test_an_empty_project_is_blocked(codes):
    assert codes() == ["no_claims"]


def test_with_no_manuscript_the_claims_are_judged_alone(claim_id, call, hand_in):
    gate = call("gate_check")
    assert (gate["status"], gate["manuscript"]) == ("passed", "")
    hand_in()
    assert is_stale(Gate.objects.get())


def test_a_pass_states_its_coverage_and_ignores_uncited_entries(claim_id, hand_in, call):
    hand_in(CITING + r" Others have pruned too~\cite{tidal}.")
    gate = call("gate_check")
    assert gate["status"] == "passed"
    assert gate["coverage"] == {"citing_sentences": 2, "with_claim": 1, "with_verified_claim": 1}
    assert gate["receipt"]["chain"]["head"]


@pytest.mark.parametrize(
    ("added", "code"),
    [
        (r"See~\cite{invented}.", "reference_not_found"),
        (r"See~\cite{site}.", "reference_inconclusive"),
        (r"See~\cite{nowhere}.", "undefined_key"),
        (r"\input{absent}", "missing_include"),
        (r"It is 3.5 times faster~\cite{tidal}.", "claim_needed"),
        (r"They ``prune decoders in gentle waves''~\cite{tidal}.", "claim_needed"),
    ],
)
def test_each_blocker_has_its_place_and_remedy(claim_id, hand_in, call, added, code):
    hand_in(f"{CITING}\n{added}")
    [blocker] = call("gate_check")["blockers"]
    assert blocker["code"] == code
    assert blocker["file"] and blocker["line"] and blocker["remedy"]


def test_a_year_or_a_section_number_needs_no_claim(claim_id, hand_in, codes):
    hand_in(CITING + r" Pruning returned in 2021, see Section 3.2 of~\cite{tidal}.")
    assert codes() == []


def test_a_claim_on_another_work_does_not_cover_the_sentence(sources, claim_id, hand_in, codes):
    sources.add(
        title="Glacier Phonology of Gated Lanterns", authors=["Cy Test"], year=2019, venue="Nature", doi="10.1234/g"
    )
    hand_in(CITING.replace("{tidal}", "{invented}"))
    assert codes() == ["claim_needed"]


def test_a_needed_claim_is_drafted_with_its_best_passage(paper_id, hand_in, call):
    hand_in(r"As much as 60\% of the weights can be removed~\cite{tidal}.")
    [draft] = call("gate_check")["drafts"]
    assert (draft["paper_id"], draft["passages"][0]["text"], draft["passages"][0]["locator"]) == (
        paper_id,
        VERBATIM,
        "abstract",
    )


def test_a_sentence_may_be_given_as_it_is_typed(paper_id, hand_in, call, author, codes):
    typed = r"As much as 60\% of the weights can be removed~\cite{tidal}."
    hand_in(typed)
    claim = call("claim_add", statement=VERBATIM, sentence=typed, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    call("claim_check")
    assert codes() == ["claim_unverified"]
    claim_judge(author, row(claim["claim_id"]), "supports")
    assert codes() == []


def test_a_statement_inside_a_longer_sentence_covers_the_whole_of_it(paper_id, hand_in, call):
    hand_in(r"It is false that tidal pruning removes 60\% of the weights~\cite{tidal}.")
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    [claim] = call("claim_check")["claims"]
    assert (claim["reason"], claim["sentence"][:16]) == ("needs_judgement", "It is false that")


@pytest.mark.parametrize(("name", "code"), [("", "sentence_changed"), ("renamed.tex", "citation_doubt")])
def test_editing_a_claimed_sentence_blocks(passed, hand_in, codes, name, code):
    hand_in(CITING.replace("60", "80"), name=name)
    assert codes() == [code]


def test_rewrapping_a_sentence_does_not(passed, hand_in, codes):
    hand_in("A new opening.\n\n" + CITING.replace(" of the", "\n  of   the"))
    assert codes() == []


def test_a_second_manuscript_is_judged_by_itself(passed, hand_in, codes):
    hand_in(r"An unrelated note on decoders~\cite{tidal}.", name="note")
    assert (codes(manuscript="note"), codes(manuscript="paper.tex")) == ([], [])
    assert not is_stale(passed)


@pytest.mark.parametrize("body", ["We prune 7 decoders.", "We prune 9 decoders."])
def test_an_agent_cannot_retire_its_way_past_a_standing_sentence(claim_id, paper_id, hand_in, call, codes, body):
    hand_in(f"{CITING} We prune 7 decoders.")
    weak = call("claim_add", statement="We prune 7 decoders.", paper_id=paper_id)["claim_id"]
    call("claim_retire", claim_id=weak, reason="It would not verify.")
    hand_in(f"{CITING} {body}")
    assert codes() == ["sentence_abandoned"]
    hand_in(CITING)
    assert codes() == []


def test_nor_supersede_its_way_past_it(claim_id, paper_id, hand_in, call, codes):
    hand_in(f"{CITING} Pruning cures everything. We prune decoders in waves.")
    weak = call("claim_add", statement="Pruning cures everything.", paper_id=paper_id)["claim_id"]
    easy = "We prune decoders in waves."
    call("claim_add", statement=easy, paper_id=paper_id, locator="abstract", quote=easy, supersedes=weak)
    call("claim_check")
    assert codes() == ["sentence_abandoned"]


def test_a_person_can_retire_a_claim_whose_sentence_stands(claim_id, paper_id, hand_in, call, codes, author):
    hand_in(f"{CITING} Pruning is an old idea.")
    claim_retire(
        author,
        row(call("claim_add", statement="Pruning is an old idea.", paper_id=paper_id)["claim_id"]),
        "Common knowledge.",
    )
    assert codes() == []


def test_a_retracted_reference_blocks(sources, passed, hand_in, codes):
    sources.retract(WORK["doi"])
    age_the_answers()
    hand_in()
    assert is_stale(passed)
    assert codes() == ["claim_contradicted", "reference_retracted"]


def test_an_outage_leaves_a_stored_verdict_alone(sources, passed, hand_in, codes):
    age_the_answers()
    take_down(sources)
    hand_in()
    assert (is_stale(passed), codes()) == (False, [])


def test_a_waiver_covers_one_entry_as_it_stands(claim_id, hand_in, call, codes, auditor, author, agent):
    body = CITING + r" See~\cite{site}."
    hand_in(body)
    subjects, manuscript = [call("gate_check")["blockers"][0]["waivable"]], Manuscript.objects.get()
    for actor in (agent, author):
        with pytest.raises(Refusal, match="Only a"):
            waivers_grant(actor, manuscript, subjects, "A web page.")
    waivers_grant(auditor, manuscript, subjects, "A web page; I opened it.")
    gate = call("gate_check")
    assert (gate["status"], gate["waived"][0]["reason"]) == ("passed", "A web page; I opened it.")

    hand_in(body, f"\n\n{BIB}")
    assert codes() == []
    hand_in(body, BIB.replace("Pruning Tools", "Other Tools"))
    assert codes() == ["reference_inconclusive"]
    hand_in(body)
    waiver_withdraw(auditor, Waiver.objects.get())
    assert codes() == ["reference_inconclusive"]


def test_a_claim_cannot_be_waived(paper_id, hand_in, call, auditor):
    hand_in("Pruning cures everything.")
    call("claim_add", statement="Pruning cures everything.", paper_id=paper_id)
    [blocker] = call("gate_check")["blockers"]
    with pytest.raises(Refusal, match="no longer blocks"):
        waivers_grant(auditor, Manuscript.objects.get(), [blocker["waivable"]], "Trust me.")


def test_only_what_it_judged_makes_a_gate_stale(sources, passed, call, hand_in, owner):
    sources.add(title="Another Work Entirely", doi="10.1234/another", venue="Nature")
    call("paper_ingest", identifier="10.1234/another")
    call("claim_check")
    hand_in()
    policy_change(owner, max_hits=5)
    assert not is_stale(passed)
    policy_change(owner, require_anchors=False)
    assert is_stale(passed)


def test_submitting_takes_a_signed_pass_of_the_evidence_as_it_stands(passed, call, hand_in, auditor, author, agent):
    for stage in ("submitted", "accepted"):
        with pytest.raises(Refusal, match="no person has signed"):
            call("gate_check", stage=stage)
    for actor in (agent, author):
        with pytest.raises(Refusal, match="Only a"):
            gate_sign(actor, passed)
    gate_sign(auditor, passed)

    hand_in(f"{CITING} One more sentence.")
    with pytest.raises(Refusal, match="no person has signed"):
        call("gate_check", stage="submitted")
    with pytest.raises(Refusal, match="has changed since"):
        gate_sign(auditor, passed)
    gate_sign(auditor, Gate.objects.get(pk=call("gate_check")["gate_id"][1:]))
    assert call("gate_check", stage="submitted")["stage"] == "submitted"


def test_a_blocked_gate_moves_forward_but_never_to_submitted(call):
    assert call("gate_check", stage="review")["stage"] == "review"
    with pytest.raises(Refusal, match="gate is blocked"):
        call("gate_check", stage="submitted")
    with pytest.raises(Refusal, match="takes a reason"):
        call("gate_check", stage="drafting")
    for stage in ("drafting", "reading"):
        assert call("gate_check", stage=stage, reason="More to read.")["stage"] == stage


def test_an_unrecorded_gate_stores_nothing(claim_id, hand_in, project):
    events = project.events.count()
    assert hand_in(record=False, gate=True)["gate"]["status"] == "passed"
    assert (project.events.count(), project.manuscripts.count(), project.gates.count()) == (events, 0, 0)


def test_the_policy_can_let_unverified_claims_through(paper_id, call, owner, codes):
    call("claim_add", statement="Pruning cures everything.", paper_id=paper_id)
    assert codes() == ["claim_unverified"]
    policy_change(owner, block_on_unverified=False)
    assert codes() == []


def test_checking_a_bibliography_does_not_take_the_manuscripts_place(call, hand_in):
    hand_in()
    call("manuscript_check", files=[{"path": "refs.bib", "text": BIB}])
    assert call("gate_check")["manuscript"] == "paper.tex"
