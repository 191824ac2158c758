import pytest

from ledger.rules.metrics import MOST_METRICS, Metrics


@pytest.mark.parametrize(
    ("lines", "values"),
    [
        (["REGISTRY_METRIC accuracy=0.924"], {"accuracy": 0.924}),
        (["12:00 INFO REGISTRY_METRIC val/f1 = 88.1 %, n=3"], {"val/f1": 88.1, "n": 3}),
        (["REGISTRY_METRIC loss=-1.5e-3 准确率=.5"], {"loss": -0.0015, "准确率": 0.5}),
        (["REGISTRY_METRIC loss=2", "REGISTRY_METRIC loss=1"], {"loss": 1}),
        (["accuracy=0.9"], {}),
    ],
)
def test_marked_lines(lines, values):
    metrics = Metrics()
    for line in lines:
        metrics.read_line(line)
    assert (metrics.values, metrics.complaints) == (values, {})


@pytest.mark.parametrize("last", ["nan", "inf", "1e999", "0,92", "tensor(0.9)", ""])
def test_a_last_value_that_is_no_number_does_not_leave_an_earlier_one_standing(last):
    metrics = Metrics()
    metrics.read_line("REGISTRY_METRIC loss=0.1")
    metrics.read_line(f"REGISTRY_METRIC loss={last}")
    assert metrics.values == {}
    assert "not a finite number" in metrics.complaints["loss"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_gives_its_numbers_however_it_was_saved(encoding):
    text = '{"test": {"acc": 0.9, "folds": [1, "2.5"]}, "model": "x", "ok": true, "loss": NaN, "curve": %s}'
    metrics = Metrics()
    metrics.read_file("m.json", (text % list(range(99))).encode(encoding))
    assert metrics.values == {"test.acc": 0.9, "test.folds.0": 1, "test.folds.1": 2.5}
    assert list(metrics.complaints) == ["loss"]


@pytest.mark.parametrize("content", [b"", b"[1]", b'{"a": 1}\n{"a": 2}', b"\xff\x00\x01", b"[" * 100_000], ids=range(5))
def test_a_file_that_is_no_object_is_named(content):
    metrics = Metrics()
    metrics.read_file("m.json", content)
    assert metrics.values == {}
    assert "m.json is not" in metrics.complaints["m.json"]


def test_the_limit_is_named_and_known_metrics_still_change():
    metrics = Metrics()
    for number in range(MOST_METRICS + 5):
        metrics.read_line(f"REGISTRY_METRIC m{number}=1")
    metrics.read_line("REGISTRY_METRIC m0=2")
    assert (len(metrics.values), metrics.values["m0"]) == (MOST_METRICS, 2)
    assert "10,000" in metrics.complaints["count"]
