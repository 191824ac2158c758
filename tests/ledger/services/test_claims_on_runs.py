"""Claims on runs, at the gate."""

import pytest

from tests.fixtures.gates import codes_of
from tests.fixtures.runs import refused_as

OURS = "Our decoder reaches 92.4% accuracy."


def typed(sentence):
    return sentence.replace("%", r"\%")


@pytest.fixture
def claim(call, report):
    def add(statement, metrics, metric=None, value=""):
        run_id = report(metrics=metrics)
        added = call("claim_add", statement=statement, run_id=run_id, metric=metric or next(iter(metrics)), value=value)
        return call("claim_check", claim_id=added["claim_id"])["claims"][0]

    return add


@pytest.mark.parametrize(
    ("statement", "metrics", "value"),
    [
        (OURS, {"accuracy": 0.9238}, ""),
        ("It reaches 92.4%.", {"acc": 0.9238}, ""),
        ("It has 92.4% accuracy and 41.0% F1.", {"accuracy": 0.924, "f1": 0.41}, "92.4%"),
        ("With 3 seeds, the accuracy is 61.0%.", {"seeds": 3, "accuracy": 0.61}, "3"),
        ("Precision is 0.91 and recall is 0.72.", {"precision": 0.91, "recall": 0.72}, "0.91"),
        ("The test accuracy is 0.88.", {"test_accuracy": 0.88}, ""),
        ("The gain is significant (p < 0.001).", {"p": 0.00003}, ""),
        ("The error rate is 0.9%.", {"error_percent": 0.9238}, ""),
    ],
)
def test_a_run_verifies_what_it_bears_out_whole(claim, statement, metrics, value):
    assert claim(statement, metrics, value=value)["basis"] == "run"


@pytest.mark.parametrize(
    ("statement", "metrics", "value"),
    [
        ("It has 92.4% accuracy and 99.9% F1.", {"accuracy": 0.924, "f1": 0.41}, "92.4%"),
        ("It has 92.4% accuracy and 99.9% F1.", {"accuracy": 0.924}, "92.4%"),
        ("With 3 seeds, the accuracy is 99.9%.", {"seeds": 3, "accuracy": 0.61}, "3"),
        ("Precision is 0.72 and recall is 0.91.", {"precision": 0.91, "recall": 0.72}, "0.91"),
        ("Precision and recall are 0.72 and 0.91.", {"precision": 0.91, "recall": 0.72}, "0.91"),
        ("The yield is 0.72 and the purity is 0.91.", {"yield": 0.91, "purity": 0.72}, "0.91"),
        ("The yield is 0.91.", {"purity": 0.91, "yield": 0.2}, ""),
        ("The test accuracy is 0.99.", {"train_accuracy": 0.99}, ""),
        ("The accuracy is up to 99%.", {"accuracy": 0.4}, ""),
    ],
)
def test_one_figure_does_not_verify_the_rest(claim, statement, metrics, value):
    assert claim(statement, metrics, value=value)["reason"] == "needs_judgement"


@pytest.mark.parametrize(
    ("statement", "result"),
    [("The error is 0.9%.", 0.9238), ("The error is 0%.", 0.38), ("It is significant (p < 0.001).", 0.02)],
)
def test_another_figure_is_refused(claim, statement, result):
    with refused_as("metric_differs"):
        claim(statement, {"result": result})


def test_claims_on_two_runs_verify_a_sentence_together(claim, call):
    both = "It has 92.4% accuracy and 41.0% F1."
    assert claim(both, {"accuracy": 0.924}, value="92.4%")["status"] == "unverified"
    claim(both, {"f1": 0.41}, value="41.0%")
    assert [row["basis"] for row in call("claim_check")["claims"]] == ["run", "run"]


@pytest.mark.parametrize(("cells", "reason"), [("91.0 & 72.0", "supported"), ("72.0 & 91.0", "needs_judgement")])
def test_a_rows_figures_are_bound_by_their_columns(gate, claim, cells, reason):
    gate(rf"\begin{{tabular}}{{lrr}}Model & Precision & Recall\\ Ours & {cells}\\ \end{{tabular}}")
    checked = claim(f"Ours | {cells.replace('&', '|')}", {"precision": 0.91, "recall": 0.72}, value="91.0%")
    assert (checked["covers_a_sentence"], checked["reason"]) == (True, reason)


@pytest.mark.parametrize(
    "body",
    [
        "Our decoder reaches 99.0% accuracy.",
        "On news our decoder reaches 99.0% accuracy. On speech our decoder reaches 99.0% accuracy.",
        "On news our decoder reaches 92.4% accuracy. Even so our decoder reaches 92.4% accuracy. "
        "Our decoder reaches 99.0% accuracy.",
    ],
)
def test_a_claim_that_covers_nothing_blocks_where_the_manuscript_gives_another_figure(gate, claim, body):
    gate(typed(body))
    assert not claim(OURS, {"accuracy": 0.924})["covers_a_sentence"]
    blocker = gate()["blockers"][0]
    assert (blocker["code"], "99.0%" in blocker["sentence"]) == ("sentence_changed", True)


def test_a_claim_that_covers_nothing_counts_for_nothing(gate, claim):
    claim(OURS, {"accuracy": 0.924})
    result = gate("Decoders are large.")
    assert (result["claims"], len(result["loose_claims"])) == ({}, 1)


@pytest.mark.parametrize(
    "body",
    [
        r"Tidal pruning reaches 92.4\% accuracy~\cite{tidal}.",
        r"We reach 92.4\% accuracy, though ``no decoder can ever be pruned''~\cite{tidal}.",
    ],
)
def test_a_run_does_not_vouch_for_a_cited_work(gate, claim, call, auditor, body):
    [blocker] = gate(body)["blockers"]
    checked = claim(blocker["sentence"], {"accuracy": 0.924})
    assert checked["status"] == "unverified"
    call("claim_judge", actor=auditor, claim_id=checked["claim_id"], outcome="supports")
    assert codes_of(gate()) == [blocker["code"]]


def test_a_rerun_with_another_result_blocks_until_it_is_waived(gate, claim, report, settle):
    claim(OURS, {"accuracy": 0.924})
    report(metrics={"accuracy": 0.9241})
    report(metrics={"accuracy": 0.5}, command="python train.py --tiny")
    assert "result_changed" not in codes_of(gate(typed(OURS)))

    report(metrics={"accuracy": 0.61})
    [blocker] = gate()["blockers"]
    assert (blocker["code"], "0.61" in blocker["message"]) == ("result_changed", True)
    settle("waiver_grant", blocker)
    assert "result_changed" not in codes_of(gate())
    report(metrics={"accuracy": 0.55})
    assert codes_of(gate()) == ["result_changed"]
