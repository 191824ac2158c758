from datetime import timedelta

import pytest
from django.utils import timezone

from ledger.models import Claim, Paper
from ledger.services.claims import claim_judge, claim_retire
from ledger.services.policy import policy_change
from registry_common.errors import Refusal
from tests.fixtures.ledger import VERBATIM, WORK
from tests.ledger.services.test_papers import take_down

PARAPHRASE = "Most weights, 60%, can go."


@pytest.fixture
def add(call, paper_id):
    def add(statement=VERBATIM, **changes):
        evidence = {"paper_id": paper_id, "locator": "abstract", "quote": VERBATIM} | changes
        return call("claim_add", statement=statement, **evidence)["claim_id"]

    return add


@pytest.fixture
def check(call):
    return lambda claim_id, **more: call("claim_check", claim_id=claim_id, **more)["claims"][0]


def row(claim_id):
    return Claim.objects.get(pk=claim_id[1:])


def age_the_answers():
    from retrieval.models import CachedAnswer

    CachedAnswer.objects.all().delete()
    Paper.objects.update(checked_at=timezone.now() - timedelta(days=2))


def test_a_claim_starts_unverified_and_a_whole_sentence_verifies_itself(add, check):
    claim_id = add()
    assert row(claim_id).status == "unverified"
    checked = check(claim_id)
    assert (checked["status"], checked["basis"], checked["quote_found"]) == ("verified", "verbatim", True)
    assert checked["checked_at"]
    assert checked["checker"].startswith("research-registry@")


@pytest.mark.parametrize(
    ("statement", "changes", "reason"),
    [
        (PARAPHRASE, {}, "needs_judgement"),
        ("help encoders", {"quote": "help encoders"}, "needs_judgement"),
        ("It does help encoders.", {"quote": "It does not help encoders."}, "needs_judgement"),
        (VERBATIM, {"sentence": "It is false that tidal pruning removes 60% of the weights."}, "needs_judgement"),
        ("We prune decoders in waves.", {"quote": "It does not help encoders."}, "needs_judgement"),
        (VERBATIM, {"quote": "Tidal pruning removes 80% of the weights."}, "quote_not_found"),
        ("It removes 80% of the weights.", {}, "figure_not_in_quote"),
        (VERBATIM, {"locator": "p. 7"}, "quote_elsewhere"),
        (VERBATIM, {"locator": ""}, "no_locator"),
        (PARAPHRASE, {"quote": ""}, "no_quote"),
    ],
)
def test_whatever_is_missing_is_named_with_its_next_step(add, check, statement, changes, reason):
    checked = check(add(statement, **changes))
    assert (checked["status"], checked["reason"]) == ("unverified", reason)
    assert checked["next_step"]


def test_a_clipped_quotation_is_shown_in_its_sentence(add, check):
    assert check(add("It helps.", quote="help encoders"))["context"] == "It does not «help encoders»."


def test_a_person_judges_and_may_change_their_mind(add, check, author):
    claim = row(add(PARAPHRASE))
    assert claim_judge(author, claim, "supports").basis == "person"
    assert claim_judge(author, claim, "unsupported").reason == "judged_unsupported"
    assert check(claim.public_id)["status"] == "unverified"


def test_support_does_not_excuse_a_misquotation_but_reading_the_page_verifies(add, author):
    claim = row(add(PARAPHRASE, locator="p. 7", quote="words from a page that we do not hold"))
    assert claim_judge(author, claim, "supports").reason == "quote_not_found"
    assert claim_judge(author, claim, "read").basis == "person_read"


def test_an_agent_judges_only_while_the_policy_allows(add, check, owner):
    claim_id = add(PARAPHRASE)
    with pytest.raises(Refusal, match="Only a person"):
        check(claim_id, judgement="supports")
    policy_change(owner, support_judges="agent")
    assert check(claim_id, judgement="supports")["basis"] == "agent"
    policy_change(owner, support_judges="person")
    assert row(claim_id).reason == "needs_judgement"


def test_an_agent_cannot_overrule_a_person(add, check, owner):
    policy_change(owner, support_judges="agent")
    claim = claim_judge(owner, row(add(PARAPHRASE)), "unsupported")
    assert check(claim.public_id, judgement="supports")["status"] == "unverified"


def test_a_policy_of_no_judgement_says_so_in_the_basis(add, check, owner):
    policy_change(owner, support_judges="none")
    assert check(add(PARAPHRASE))["basis"] == "unjudged"


def test_only_an_owner_in_the_browser_changes_policy(agent, auditor):
    for actor in (agent, auditor):
        with pytest.raises(Refusal, match="Only a"):
            policy_change(actor, support_judges="none")


def test_a_contradicted_claim_stays_until_a_person_retires_it(add, check, call, author, auditor):
    claim = claim_judge(author, row(add(PARAPHRASE)), "refutes", "It says the opposite.")
    add(VERBATIM, supersedes=claim.public_id)
    assert call("gate_check")["blockers"][0]["code"] == "claim_contradicted"
    with pytest.raises(Refusal, match="is contradicted"):
        add(PARAPHRASE.upper(), quote="removes 60% of the weights")
    with pytest.raises(Refusal, match="only an owner or an auditor"):
        call("claim_retire", claim_id=claim.public_id, reason="Inconvenient.")
    with pytest.raises(Refusal, match="contradicted, superseded or retired"):
        claim_judge(auditor, claim, "supports")

    claim_retire(auditor, claim, "The sentence was removed.")
    call("claim_check")
    gate = call("gate_check")
    assert (gate["status"], gate["retired"][0]["claim_id"]) == ("passed", claim.public_id)
    assert check(claim.public_id)["status"] == "contradicted"
    assert add(PARAPHRASE) != claim.public_id


def test_superseding_ends_an_open_claim_and_a_repeat_is_not_doubled(add, call):
    wrong = add(quote="Tidal pruning removes 80% of the weights.")
    right = add(supersedes=wrong)
    assert add(supersedes=wrong) == right
    assert [claim["claim_id"] for claim in call("claim_check")["claims"]] == [right]


def test_a_retraction_contradicts_after_a_second_answer(sources, add, check):
    claim_id = add()
    sources.retract(WORK["doi"])
    age_the_answers()
    sources.reset()
    checked = check(claim_id)
    assert (checked["status"], checked["reason"]) == ("contradicted", "source_retracted")
    assert len(sources.requests("crossref")) >= 2
    with pytest.raises(Refusal, match="retracted"):
        add(PARAPHRASE)


def test_a_cached_retraction_that_the_source_no_longer_gives_contradicts_nothing(sources, add, check, call):
    claim_id = add()
    sources.retract(WORK["doi"])
    age_the_answers()
    assert call("ref_verify", identifier=WORK["doi"])["retracted_by"]
    sources.change(sources.standin.store.by_doi(WORK["doi"]), retracted=None)
    assert check(claim_id)["status"] == "verified"


def test_a_retraction_that_cannot_be_confirmed_only_unverifies(sources, add, check, call):
    claim_id = add()
    sources.retract(WORK["doi"])
    age_the_answers()
    call("ref_verify", identifier=WORK["doi"])
    take_down(sources)
    assert check(claim_id)["reason"] == "source_in_doubt"


def test_an_outage_changes_no_status(sources, add, check):
    claim_id = add()
    check(claim_id)
    age_the_answers()
    take_down(sources)
    assert check(claim_id)["status"] == "verified"


OTHER_WORK = {"identifier": WORK["doi"], "title": "Glacier Phonology Revisited", "authors": ["Cy Test"], "year": 2001}


def test_a_mistyped_identifier_is_refused_by_name(add, call):
    with pytest.raises(Refusal, match="names a different work"):
        add(paper_id=call("paper_ingest", **OTHER_WORK)["paper_id"])


def test_one_that_could_not_be_seen_contradicts_once_it_is(sources, call, check):
    sources.add(**WORK)
    take_down(sources)
    paper_id = call("paper_ingest", **OTHER_WORK)["paper_id"]
    claim_id = call("claim_add", statement="Glaciers speak.", paper_id=paper_id, locator="p. 1")["claim_id"]
    assert check(claim_id)["reason"] == "reference_inconclusive"
    sources.reset()
    assert check(claim_id)["reason"] == "different_work"


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        (
            {"identifier": WORK["doi"], "title": WORK["title"], "authors": WORK["authors"], "year": 2011},
            "reference_mismatch",
        ),
        (OTHER_WORK | {"identifier": "10.1234/nothing", "venue": "Nature"}, "reference_not_found"),
    ],
)
def test_a_slip_or_a_missing_record_never_contradicts(sources, call, check, given, reason):
    sources.add(**WORK)
    paper_id = call("paper_ingest", **given)["paper_id"]
    claim = call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    assert check(claim["claim_id"])["reason"] == reason


def test_a_metadata_only_paper_takes_no_claim(add, call):
    with pytest.raises(Refusal, match="is unknown"):
        add(paper_id=call("paper_ingest", title="A Title That No Source Has Heard Of")["paper_id"])


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"paper_id": "", "locator": "", "quote": ""}, "evidence_required"),
        ({"metric": "accuracy"}, "one_kind_of_evidence"),
        ({"paper_id": "C1"}, "paper_not_found"),
        ({"statement": "…"}, "empty_statement"),
        ({"statement": "a\0b"}, "invalid_arguments"),
        ({"status": "verified"}, "invalid_arguments"),
    ],
)
def test_bad_input_is_refused_with_a_code(add, changes, code):
    with pytest.raises(Refusal) as refusal:
        add(**changes)
    assert refusal.value.code == code
    assert not Claim.objects.exists()
