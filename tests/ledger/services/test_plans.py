import pytest

from tests.fixtures.ledger import VERBATIM
from tests.fixtures.runs import refused_as

TOPICS = ["code", "data", "seeds", "splits", "hyperparameters", "hardware", "metrics", "licences"]


def risks(plan):
    return {risk["topic"]: (risk["level"], risk["origin"], risk["value"]) for risk in plan["risks"]}


def test_with_nothing_known_every_risk_is_unknown_and_planning_again_changes_nothing(call, project):
    plan = call("repro_plan")
    assert risks(plan) == dict.fromkeys(TOPICS, ("high", "unknown", ""))
    assert (call("repro_plan"), project.reproplans.count()) == (plan, 1)


def test_a_sound_run_supplies_what_it_recorded(call, report):
    command = "python train.py --seed 7 --lr=3e-4 --max-epochs 3"
    failed = report(exit_code=1, command="python train.py --split dev")
    run_id = report(command=command, commit="a" * 40, dirty=True, inputs={"data.csv": "b" * 64})
    found = risks(call("repro_plan", run_ids=[run_id, failed]))
    assert found["seeds"] == ("low", "run", "--seed 7")
    assert found["hyperparameters"][2] == "--lr=3e-4 --max-epochs 3"
    assert found["data"][2].startswith("data.csv")
    assert (found["code"][0], found["splits"][1]) == ("high", "unknown")


def test_only_a_quotation_that_stands_makes_a_fact_low_risk_and_facts_accumulate(call, paper_id):
    def fact(topic, **fields):
        return {"topic": topic, "value": "60%", "origin": "paper", "locator": "abstract"} | fields

    call("repro_plan", paper_id=paper_id, facts=[fact("hyperparameters", quote=VERBATIM), fact("code")])
    later = [
        fact("seeds", quote="We use five seeds."),
        fact("data"),
        fact("splits", origin="guess"),
        fact("code", value=""),
    ]
    found = risks(call("repro_plan", paper_id=paper_id, facts=later))
    assert [found[topic][0] for topic in TOPICS[:5]] == ["high", "medium", "high", "high", "low"]
    assert found["code"][1] == "unknown"


def test_a_sentence_of_the_paper_is_a_lead_and_never_a_value(call, sources):
    sources.add(title="Waves", doi="10.1234/w", abstract="We prune. It trains on 8 V100 GPUs.")
    plan = call("repro_plan", paper_id=call("paper_ingest", identifier="10.1234/w")["paper_id"])
    hardware = plan["risks"][TOPICS.index("hardware")]
    assert (hardware["origin"], hardware["leads"]) == (
        "unknown",
        [{"locator": "abstract", "text": "It trains on 8 V100 GPUs."}],
    )


def test_the_delta_has_a_row_for_each_run_under_the_stated_tolerance(call, report, project):
    runs = [report(metrics={"acc": value}) for value in (0.919, 91.8)] + [report(exit_code=1, metrics={"acc": 0.924})]
    figures = [{"metric": "acc", "value": "92.4%", "locator": "Table 2"}]
    plan = call("repro_plan", figures=figures, run_ids=runs, tolerance=0.5, tolerance_kind="absolute")
    rows = [(row["status"], row["difference"]) for row in plan["delta"]]
    assert rows == [("matched", -0.5), ("differs", -0.6), ("not_run", None)]
    assert "Tolerance: 0.5 in the figure's own unit" in call("evidence_export")["files"]["repro/delta.md"]
    assert call("repro_plan", tolerance=0.01)["delta"][1]["status"] == "matched"


def test_a_figure_in_millions_is_compared_in_millions(call, report):
    figures = [{"metric": "weights", "value": "1.5M", "run_id": report(metrics={"weights": 1_480_000})}]
    [row] = call("repro_plan", figures=figures)["delta"]
    assert (row["status"], row["measured"]) == ("matched", 1.48)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [({"tolerance": 2}, "invalid_arguments"), ({"figures": [{"metric": "a", "value": "high"}]}, "bad_value")],
)
def test_a_bad_plan_is_refused_and_not_kept(call, project, arguments, code):
    with refused_as(code):
        call("repro_plan", **arguments)
    assert "repro/plan.md" not in call("evidence_export")["files"]


def test_another_projects_run_cannot_be_named(call, report, outsider):
    with refused_as("run_not_found"):
        call("repro_plan", run_ids=[report(actor=outsider)])
