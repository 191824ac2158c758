"""The command, against real records and labelled references."""

import json
import re

import pytest

from tests.fixtures.rig import COMMAND, rig_folder, rig_script, running_rig, scores

pytestmark = pytest.mark.shared


def test_the_labelled_references(tmp_path):
    rig_script("score.py", rig_folder() / "hallmark-dev.jsonl", "--write-bib", tmp_path / "dev.bib")
    with running_rig(1000) as rig:
        scored = scores(rig.check(tmp_path / "dev.bib", tmp_path), tmp_path)
        assert rig.counts()["unsupported"] == 0
    assert scored["f1"] >= 0.988
    assert scored["false_positive_rate"] <= 0.007
    assert scored["hallucinated_verified"] <= 0.012


def test_real_entries_beside_their_recorded_replies():
    scored = json.loads(rig_script("recorded.py", rig_folder() / "recorded-dev.jsonl.gz", COMMAND).splitlines()[-1])
    share = {name: count / scored["right"] for name, count in scored.items()}
    assert share["right_verified"] >= 0.7 and share["right_accused"] <= 0.15
    assert share["right_accused_as_errors"] <= 0.03 and share["right_rewritten"] <= 0.03
    assert scored["wrong_verified"] <= 1


def test_the_hard_cases(shared, tmp_path):
    listed = shared / "samples/reference-cases.jsonl"
    cases = [json.loads(line) for line in listed.read_text(encoding="utf-8").splitlines()]
    fields = {re.search(r"@(?!string)\w+[{(]([^,]+)", case["entry"])[1]: case["field"] for case in cases}
    expected = dict(line.split("\t") for line in rig_script("cases.py", listed, tmp_path / "cases").splitlines())
    with running_rig(1000, "--corpus", tmp_path / "cases", "--cache", tmp_path / "index") as rig:
        rows = {row["key"]: row for row in rig.check(tmp_path / "cases/cases.bib", tmp_path)}
    assert len(expected) >= 58
    assert {key: rows[key]["verdict"] for key in expected} == expected
    wrong = [
        key for key in expected if fields[key] and [field["name"] for field in rows[key]["fields"]] != [fields[key]]
    ]
    assert wrong == []
