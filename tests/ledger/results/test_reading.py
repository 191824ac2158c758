import random
import sys

import pytest

from ledger.results import read_results, reading, run_results
from tests.ledger.results.samples import events, workbook

RUN = "mlruns/1/" + "ab" * 16
PLAIN = {("ours", "acc"): 0.91, ("ours", "n"): 1200, ("base", "acc"): 0.85, ("base", "n"): 900}


def values(files):
    """Each value, by its row's labels and its column's name."""
    results = read_results({name: data.encode() if isinstance(data, str) else data for name, data in files.items()})
    assert results.unread == {}
    return {
        (" ".join(filter(None, (labels[row] for labels in frame.labels.values()))), name): value
        for frame in results.frames
        for name, column in frame.values.items()
        for row, value in enumerate(column)
        if value == value
    }


@pytest.mark.parametrize(
    "saved",
    [
        "model,acc,n\nours,0.91,1200\nbase,0.85,900\n",
        "model\tacc\tn\r\nours\t0.91\t1200\r\nbase\t0.85\t900",
        '\ufeff"model","acc","n"\n"ours","0.91","1,200"\n"base",".85","900"\n',
        "model;acc;n\nours;0,91;1200\nbase;0,85;900\n",
        "sep=;\nmodel;acc;n\nours;0,91;1200\nbase;0,85;900\n",
        'model,acc,n\nours,"0,91",1200\nbase,"0,85",900\n',
        "# written by eval.py\nmodel, acc, n\n\nours, 0.91, 1200\nbase, 0.85, 900\n,,\n",
        "model,acc,n\nours,0.91***,1200\nbase,(0.85),900\nfailed,NA,\n",
        '="model",="acc",="n"\n="ours",="0.91",="1200"\n="base",="0.85",="900"\n',
        "model,acc,n\rours,0.91,1200\rbase,0.85,900\r",
        "model\tacc\tn\nours\t0.91\t1200\nbase\t0.85\t900\n".encode("utf-16"),
    ],
)
def test_a_table_as_people_save_it(saved):
    assert values({"r.csv": saved}) == PLAIN


@pytest.mark.parametrize(
    ("name", "saved", "expected"),
    [
        ("r.csv", "m,acc\nours,91.2% ± 0.3\n", {("ours", "acc %"): 91.2, ("ours", "acc % ±"): 0.3}),
        ("r.csv", ",acc,acc\n,mean,std\nm,,\nours,0.9,0.1\n", {("ours", "acc mean"): 0.9, ("ours", "acc std"): 0.1}),
        ("r.csv", "Scores,\nm,acc\nours,0.9\n\nm,f1\nours,0.8\n", {("Scores ours", "acc"): 0.9, ("ours", "f1"): 0.8}),
        ("r.csv", "m,set,acc\nours,a,0.9\n,b,0.8\n", {("ours a", "acc"): 0.9, ("ours b", "acc"): 0.8}),
        ("r.csv", "m,acc\nfailed,\nours,0.9\n", {("ours", "acc"): 0.9}),
        ("r.csv", "accuracy,0.9\nf1,0.8\n", {("accuracy", "#2"): 0.9, ("f1", "#2"): 0.8}),
        ("r.csv", "m,1,5\nours,0.9,0.8\n", {("ours", "1"): 0.9, ("ours", "5"): 0.8}),
        ("r.csv", "m;größe\nours;1.234,5\n".encode("cp1252"), {("ours", "größe"): 1234.5}),
        ("r.xlsx", workbook(Test=[["m", "acc"], ["ours", 0.9]]), {("Test ours", "acc"): 0.9}),
        ("r.json", '{"ours": {"test": {"acc": 0.9, "loss": NaN}}}', {("ours/test", "acc"): 0.9}),
        ("r.json", '[{"m": "ours", "by_set": {"a": "0.9"}}]', {("by_set ours", "a"): 0.9}),
        ("r.json", '{"config": {"m": "ours"}, "acc": [0.9]}', {("ours", "acc"): 0.9}),
        ("r.json", '{"m": "a", "acc": 0.9}\n{"m": "b", "acc": 0.8}\n', {("a", "acc"): 0.9, ("b", "acc"): 0.8}),
        ("r.jsonl", '{"m": "a", "acc": 0.9}\n\n{"m": "b", "ac', {("a", "acc"): 0.9}),
        ("r.yaml", "ours:\n  lr: 1e-3\n  when: 2020-01-01\n", {("ours 2020-01-01", "lr"): 0.001}),
        ("r.yml", "a: !!python/object:Result\n  acc: 0.9\n", {("a", "acc"): 0.9}),
        ("r.log", "2024-05-01 10:00:01,5 INFO Test accuracy: 91.2%\n", {("", "Test accuracy %"): 91.2}),
        ("r.log", "model: bert\nacc: 0.9\nmodel: gpt\nacc: 0.8", {("bert", "acc"): 0.9, ("gpt", "acc"): 0.8}),
        ("r.out", "== Ours ==\n[test] acc=0.9, f1=0.8\n", {("Ours test", "acc"): 0.9, ("Ours test", "f1"): 0.8}),
        ("r.out", "model=bert acc=0.9 took 12:30:01", {("bert", "acc"): 0.9}),
        ("r.txt", "\x1b[1m{'eval_f1': tensor(0.8)}\x1b[0m", {("", "eval_f1"): 0.8}),
        (
            "r.txt",
            "     Estimate Std. Error\nage  0.12  0.05 *\n",
            {("age", "Estimate"): 0.12, ("age", "Std.Error"): 0.05},
        ),
        ("paper.log", "This is pdfTeX\nwidth: 12.5\n", {}),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_each_format(name, saved, expected):
    assert values({name: saved}) == expected


def test_an_mlflow_run_is_named_by_its_settings_and_ends_at_its_last_step():
    files = {f"{RUN}/metrics/val/acc": "3 0.8 2\n1 0.5 0\n2 0.9 1\n", f"{RUN}/params/model": "bert"}
    assert values(files) == {("bert", "val/acc"): 0.8, ("bert", "val/acc (max)"): 0.9, ("bert", "val/acc (min)"): 0.5}


def test_a_wandb_run_is_named_by_its_settings():
    folder = "wandb/run-20240501_100000-x1y2/files"
    files = {f"{folder}/wandb-summary.json": '{"acc": 0.9}', f"{folder}/config.yaml": "model:\n  value: bert\n"}
    assert values(files) == {("bert", "acc"): 0.9}


@pytest.mark.parametrize("as_tensors", [False, True])
def test_an_event_file_gives_the_end_and_the_extremes_of_a_curve(as_tensors):
    data = events("acc", [0.25, 0.5, 1.0, 0.75, 0.125], as_tensors=as_tensors)[:-9]  # the job is still writing
    found = values({"runs/events.out.tfevents.1.host": data})
    assert found == {("", "acc"): 0.75, ("", "acc (max)"): 1.0, ("", "acc (min)"): 0.25}


def test_event_files_say_which_extra_they_need(monkeypatch):
    monkeypatch.setitem(sys.modules, "tensorboard.compat.proto.event_pb2", None)
    assert "pip install tensorboard" in read_results({"events.out.tfevents.1": b"x"}).unread["events.out.tfevents.1"]


@pytest.mark.parametrize(
    ("name", "data", "reason"),
    [
        ("r.json", b'{"a": 1,\n"b": }', "Line 2 is not valid JSON."),
        ("r.json", b"[" * 100_000, "not valid JSON"),
        ("r.jsonl", b'{"a": 1}\nbroken\n{"a": 2}\n', "Line 2"),
        ("r.yaml", b"a: [1,\nb: }", "not valid YAML"),
        ("r.yaml", b"[" * 100, "nested too deeply"),
        ("r.xlsx", b"PK not a workbook", "not an Excel workbook"),
        ("r.csv", b'a,b\n1,"' + b"x" * 200_000, "not valid CSV"),
        ("r.csv", b"version https://git-lfs.github.com/spec/v1\nsize 12\n", "Git LFS"),
        (f"{RUN}/metrics/acc", b"words", "MLflow"),
        ("events.out.tfevents.1", b"words, and more of them", "TensorBoard"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_and_stops_nothing(name, data, reason):
    results = read_results({name: data, "good.json": b'{"acc": 0.9}', "figure.png": b""})
    assert list(results.unread) == [name] and reason in results.unread[name]
    assert list(results.digests) == ["good.json"]


def test_what_only_repeats_the_paper_is_no_result():
    files = {
        "audit.json": '{"numbers": [{"number_id": "a", "text": "91.3"}]}',
        "gate.json": '{"receipt": {}, "blockers": [{"sentence": "91.3"}]}',
        "nohup.out": "paper.tex:3  CONFLICT  91.3\n  sentence: accuracy = 91.3\n".encode("utf-16"),
        "evidence/passport.json": '{"format": "research-registry.passport/2", "events": 3}',
        "evidence/attachments.jsonl": '{"value": "91.3"}',
        "paper.tex": "",
        "paper.txt": "accuracy = 91.3",
        "evidence-of-ours.json": '{"acc": 0.5}',
    }
    assert values(files) == {("", "acc"): 0.5}


def test_yaml_aliases_do_not_multiply():
    levels = "".join(f"k{n}: &k{n} [{', '.join([f'*k{n - 1}'] * 9)}]\n" for n in range(1, 12))
    assert values({"r.yaml": "k0: &k0 [0.5]\n" + levels}) == {("", "k0"): 0.5}


@pytest.mark.parametrize("limit", ["MOST_FILES", "MOST_BYTES", "MOST_VALUES"])
def test_what_is_past_a_limit_is_named(monkeypatch, limit):
    monkeypatch.setattr(reading, limit, 1)
    results = read_results(dict.fromkeys(["a.json", "b.json", "c.json"], b'{"acc": 0.9}'))
    assert list(results.digests) == ["a.json"]
    assert results.unread["b.json"].startswith("It and 1 more were left out")


def test_only_runs_that_ended_well_are_results():
    good = {"run_id": "a", "status": "finished", "exit_code": 0, "command": "train", "metrics": {"acc": 0.9}}
    others = [good | {"run_id": "b", "exit_code": 1}, good | {"run_id": "c", "status": "running"}]
    assert [(frame.file, frame.origin) for frame in run_results([good, *others]).frames] == [("run a", "run")]


def test_damaged_files_are_read_or_named():
    seeds = {
        "r.csv": b'# note\nm;acc;"n"\r\nours;0,91 \xc2\xb1 0,1;1.200\n\nm;f1\n;(3e-2)**\n',
        "r.json": b'{"config": {"m": "a"}, "x": [1, [2e400, {"y": "3%"}], null, true], "\\ud800": 1}',
        "config.json": b'{"m": {"value": "a"}, "n": 3}',
        "r.jsonl": b'{"a": 1}\n[{"b": 2}]\n3\n',
        "r.yaml": b"a: &x {b: [1, 2], ? [c] : 3}\nd: *x\n---\n- !t 4\n",
        "r.log": b"12:00:01 INFO [a] m=b acc: 0.9 +/- 0.1, n = 1,200\n  x  y\nz | 1.0 <2e-3 ***\n",
        "r.xlsx": workbook(A=[["m", "acc"], ["ours", 0.9]]),
        f"{RUN}/metrics/acc": b"1 0.5 0\n2 nan 1\n",
        "events.out.tfevents.1": events("acc", [0.5, 0.75], as_tensors=True),
    }
    generator, unread = random.Random(14), 0
    for name, seed in seeds.items():
        for _ in range(40 if name.endswith("xlsx") else 150):
            data = bytearray(seed)
            for _ in range(generator.randint(1, 4)):
                start, other = generator.randrange(len(data) + 1), generator.randrange(len(seed))
                piece = generator.choice([b"", generator.randbytes(1), seed[other : other + 9]])
                data[start : start + generator.randint(0, 5)] = piece
            results = read_results({name: bytes(data)})
            unread += len(results.unread)
            for frame in results.frames:
                assert {len(column) for column in [*frame.labels.values(), *frame.values.values()]} == {
                    len(frame.places)
                }
    assert 100 < unread < 1000
