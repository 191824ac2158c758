import json
import random
from dataclasses import asdict

import pytest

from ledger.numbers import NumberFinding, Pin, Tracing, audit_numbers, trace_numbers
from ledger.results import run_results
from tests.ledger.numbers.papers import audited, conflicts, paper, statuses, table, traced
from tests.ledger.results.samples import events

SCORES = {"r.csv": "method,precision,recall\nguarded_GP,0.9132,0.8471\nplain_GP,0.8819,0.7935\nrandom,0.6127,0.5584\n"}
SEEDS = [0.901, 0.915, 0.926]  # their mean is 0.914, their median 0.915, and their deviation 0.0125


def scores(*rows):
    plain = ["Guarded GP | 91.3 | 84.7", "Plain GP | 88.2 | 79.4", "Random | 61.3 | 55.8"]
    return table("Method | Precision (%) | Recall (%)", *rows, *plain[len(rows) :])


def mlflow(run, seed, value):
    folder = f"mlruns/1/{run:032x}"
    model = "bert" if run < 3 else "lstm"
    return {
        f"{folder}/metrics/acc": f"1 {value} 0",
        f"{folder}/params/seed": str(seed),
        f"{folder}/params/model": model,
    }


@pytest.mark.parametrize(
    ("text", "files", "number", "source"),
    [
        (scores(), SCORES, "84.7", "r.csv"),
        ("Guarded GP has a recall of 0.85.", SCORES, "0.85", "r.csv"),
        (
            "BERT has an F1 of 88.1%.",
            {"bert/m.json": '{"f1": 0.881}', "gpt/m.json": '{"f1": 0.881}'},
            "88.1%",
            "bert/m.json",
        ),
        ("Its latency is 13.6 ms.", {"t.yaml": "latency_s: 0.01361"}, "13.6", "t.yaml"),
        ("It has 1.5M parameters.", {"t.log": "parameters: 1,512,000"}, "1.5M", "t.log"),
        ("The test accuracy is 91.2%.", {"m.csv": "metric,value\ntest_acc,0.912\nloss,0.3"}, "91.2%", "m.csv"),
        ("The error fell by 0.021.", {"m.json": '{"error_delta": -0.0212}'}, "0.021", "m.json"),
        ("Age has b = 0.412, p < 0.001.", {"m.csv": "term,p,b\nage,3e-5,0.412\nsex,0.2,0.1"}, "0.001", "m.csv"),
        (
            "Its accuracy is 87.5%.",
            {"events.out.tfevents.1": events("acc", [0.5, 0.875])},
            "87.5%",
            "events.out.tfevents.1",
        ),
    ],
)
def test_a_number_is_traced_by_its_labels(text, files, number, source):
    found = {finding.text: finding.evidence[0].file for finding in audited(text, files) if finding.status == "traced"}
    assert found.get(number) == source


@pytest.mark.parametrize(
    "files",
    [
        {"r.csv": "model,seed,acc\n" + "".join(f"bert,{n},{v}\nlstm,{n},{v - 0.2}\n" for n, v in enumerate(SEEDS))},
        {f"bert/seed{n}/m.json": json.dumps({"acc": value}) for n, value in enumerate(SEEDS)},
        {f"bert_s{n}.log": f"acc: {value}" for n, value in enumerate(SEEDS)},
        {"r.json": json.dumps({"bert": {"acc": SEEDS}, "lstm": {"acc": [0.7, 0.8]}})},
        {"r.json": json.dumps({"bert": {f"seed_{n}": {"acc": value} for n, value in enumerate(SEEDS)}})},
        {name: text for run in range(6) for name, text in mlflow(run, run % 3, SEEDS[run % 3] - run // 3 / 5).items()},
    ],
)
def test_means_and_deviations_over_seeds_that_no_file_stores(files):
    assert statuses("BERT's accuracy is 91.4 ± 1.3.", files) == {"91.4": "traced", "1.3": "traced"}
    assert statuses(table("Model | Acc.", "BERT | 91.4 ± 1.0"), files) == {"91.4": "traced", "1.0": "traced"}


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("The harbour is 84.7 km long.", SCORES),
        ("The test accuracy is 91.2%.", {"m.json": '{"train_accuracy": 0.912}'}),
        ("The test accuracy is 91.2%.", {"m.json": '{"train": {"accuracy": 0.912}}'}),
        ("Its accuracy is 0.9%.", {"m.json": '{"accuracy": 0.9238}'}),
        ("On another corpus, Guarded GP has a precision of 71.2% and a recall of 66.0%.", SCORES),
        ("If Guarded GP had a recall of 0.80, it would do.", SCORES),
        ("Guarded GP improves recall by 0.79 points.", SCORES),
        (table("Method | Precision | Recall", "Guarded GP | 41.0 | 52.3", "Plain GP | 38.7 | 44.9"), SCORES),
        (
            "Its accuracy is 0.731.",
            {f"{name}.json": json.dumps({"acc": 0.725 + n / 500, name: 1}) for n, name in enumerate("bcdefg")},
        ),
        ("Its accuracy is 0.731.", {"log.csv": "acc\n" + "".join(f"{n / 1000}\n" for n in range(500, 999))}),
    ],
)
def test_a_value_alone_neither_traces_a_number_nor_accuses_it(text, files):
    assert set(statuses(text, files).values()) == {"untraced"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (scores("Guarded GP | 91.3 | 86.2"), ["86.2"]),
        (scores("Guarded GP | 84.7 | 91.3"), ["84.7", "91.3"]),
        (scores("Guarded GP | 91.3 | 79.4", "Plain GP | 88.2 | 84.7"), ["79.4", "84.7"]),
        (scores("Guarded GP | 93.0 | 86.2"), ["93.0", "86.2"]),
        (scores("Guarded GP | 91.3 | 84.8"), ["84.8"]),
        (scores("Guarded GP | 91.3 | 8.47"), ["8.47"]),
        (table("Method | Recall", "Guarded GP | 0.861", "Plain GP | 0.794", "Random | 0.558"), ["0.861"]),
        (table("| Guarded | Plain", "First | 0.913 | 0.882", "Second | 0.861 | 0.794"), ["0.861"]),
        ("Guarded GP has a recall of 86.2%.", ["86.2%"]),
        ("It has a precision of 91.3% and a recall of 86.2%.", ["86.2%"]),
        ("It has a precision of 84.7% and a recall of 91.3%.", ["84.7%", "91.3%"]),
        ("Guarded GP has a recall of 91.3%.", ["91.3%"]),
        ("Guarded GP has a recall of 79.4%.", ["79.4%"]),
        ("It does better than Plain GP, with a recall of 84.7%.", []),
        ("It does better than Plain GP, with a recall of 86.0%.", []),
        ("The best recall is 0.8741.", ["0.8741"]),
    ],
)
def test_a_number_whose_own_source_says_otherwise(text, expected):
    assert conflicts(text, SCORES) == expected


def test_a_conflict_shows_both_numbers_and_the_place():
    [found] = [
        finding for finding in audited(scores("Guarded GP | 91.3 | 86.2"), SCORES) if finding.status == "conflict"
    ]
    assert found.message.startswith("This is 86.2, but r.csv (line 2, recall) has 84.7.")
    assert [(one.file, one.line, one.value, one.origin) for one in found.evidence] == [
        ("r.csv", 2, "0.8471", "imported")
    ]


def test_neighbours_find_a_stale_cell_across_files_and_under_names_that_do_not_fit():
    files = {
        f"{folder}/out.json": json.dumps({"k1": {"y": base + 0.1234}, "k2": {"y": base + 0.2718}, "k3": {"y": base}})
        for folder, base in (("alpha", 0.4142), ("beta", 0.5772), ("gamma", 0.6931))
    }
    rows = ["Alpha | 0.5376 | 0.6860 | 0.4142", "Beta | 0.7006 | 0.8150 | 0.5772", "Gamma | 0.8165 | 0.9649 | 0.6931"]
    assert conflicts(table("System | Small | Medium | Large", *rows), files) == ["0.8150"]


def test_cells_that_changed_places_are_found_by_their_labels_alone():
    files = {"r.json": json.dumps({"bi_n3": {"ppl": 74.74}, "bi_n5": {"ppl": 186.88}})}
    assert conflicts(table("Method | n=3 | n=5", "BI | 74.7 | 186.9", caption="PPL."), files) == []
    assert conflicts(table("Method | n=3 | n=5", "BI | 186.9 | 74.7", caption="PPL."), files) == ["186.9", "74.7"]


def test_a_rerun_that_has_the_number_is_its_source():
    rerun = {"rerun/r.csv": SCORES["r.csv"].replace("0.8471", "0.8502")}
    findings = audited(scores("Guarded GP | 91.3 | 85.0"), SCORES | rerun)
    assert {finding.status for finding in findings} == {"traced"}
    assert findings[1].evidence[0].file == "rerun/r.csv"


def test_several_near_misses_are_another_run_and_no_mistake():
    findings = audited(scores("Guarded GP | 91.4 | 84.7", "Plain GP | 88.2 | 79.5"), SCORES)
    assert [(one.text, "close" in one.message) for one in findings if one.status != "traced"] == [
        ("91.4", True),
        ("79.5", True),
    ]
    assert "conflict" not in {finding.status for finding in findings}


def test_no_result_vouches_for_a_cited_figure():
    assert statuses("Guarded GP has a recall of 84.7% [@smith].", SCORES) == {"84.7%": "cited"}
    found = statuses(scores("Guarded GP [@smith] | 91.3 | 84.7", "Other [@smith] | 70.1 | 66.6"), SCORES)
    assert (found["91.3"], found["70.1"]) == ("traced", "cited")


def test_a_recorded_run_is_a_source():
    manuscript = paper("Our model reaches 94.2% accuracy.")
    run = {"run_id": "a", "status": "finished", "exit_code": 0, "command": "train", "metrics": {"accuracy": 0.924}}
    [found] = audit_numbers(manuscript, [trace_numbers(manuscript, run_results([run]))])
    assert (found.status, found.evidence[0].file, found.evidence[0].origin) == ("conflict", "run a", "run")


@pytest.mark.parametrize(
    ("place", "stored", "status"),
    [("", 84.71, "traced"), ("b.x", 84.71, "traced"), ("b, x", 80.2, "conflict"), ("", 80.2, "untraced")],
)
def test_a_pin_lasts_while_the_number_stands(place, stored, status):
    files = {"r.json": json.dumps({"a": {"x": 12.5}, "b": {"x": stored}})}
    [before] = audited("The harbour is 84.7 km long.", files)
    pins = [Pin(before.number_id, "r.json", place)]
    assert audited("# Moved\n\nIt is wide. The harbour is 84.7 km long.", files, pins)[0].status == status
    assert audited("The harbour is 85 km long.", files, pins)[0].status == "untraced"


def test_an_edited_number_is_held_against_the_value_that_was_kept():
    kept = Tracing.from_json(json.loads(json.dumps(asdict(traced(scores("Guarded GP | 91.3 | 86.2"), SCORES)))))
    assert list(kept.used) == ["r.csv"]
    after = audit_numbers(paper(scores("Guarded GP | 95.0 | 84.7")), [kept])
    assert [finding.status for finding in after[:3]] == ["conflict", "traced", "traced"]
    assert NumberFinding.from_json(json.loads(json.dumps(asdict(after[0])))) == after[0]


def test_a_table_among_many_values_is_traced_whole_and_its_stale_cell_is_found():
    generator = random.Random(14)
    stored = {(m, d): [generator.uniform(0.5, 1) for _ in range(4)] for m in range(40) for d in range(25)}
    lines = [f"net{m},set{d},{','.join(map(str, values))}" for (m, d), values in stored.items()]
    files = {"all.csv": "\n".join(["model,data,acc,f1,auc,recall", *lines])}
    cells = [[f"{100 * value:.1f}" for value in stored[m, 7]] for m in range(8)]
    cells[3][2] = stale = f"{100 * stored[3, 7][2] - 2.3:.1f}"
    rows = [" | ".join([f"Net{m}", *row]) for m, row in enumerate(cells)]
    findings = audited(table("Model | Acc | F1 | AUC | Recall", *rows, caption="Results on Set7."), files)
    assert [(one.text, one.status) for one in findings if one.status != "traced"] == [(stale, "conflict")]


@pytest.mark.parametrize("seed", range(10))
def test_the_chosen_one_of_a_grid_of_settings_is_no_conflict(seed):
    draw = random.Random(seed)
    grid = {name: sorted(draw.sample(range(1050, 4050, 150), 3)) for name in ("alpha", "beta", "gamma", "delta")}
    files = {"grid.json": json.dumps({name: {"depth": depths} for name, depths in grid.items()})}
    rows = [f"{name} | {depths[0]} to {depths[-1]} | {draw.choice(depths)}" for name, depths in grid.items()]
    assert conflicts(table("Layout | Depths tried | Best depth", *rows), files) == []
