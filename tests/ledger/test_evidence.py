"""The evidence folder, and what checking it catches."""

import zipfile
from pathlib import Path

import pytest

from ledger.evidence.folder import PASSPORT
from tests.fixtures.exports import faults_in


@pytest.fixture(scope="module")
def format_1():
    with zipfile.ZipFile(Path(__file__).parents[1] / "formats/format-1.zip") as archive:
        names = [name for name in archive.namelist() if name.startswith("export/") and not name.endswith("/")]
        return {name.removeprefix("export/"): archive.read(name).decode() for name in names}


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("claims.jsonl", '"status": "contradicted"', '"status": "verified"', "differs from the chain in its status"),
        ("claims.jsonl", '"retired": null', '"retired": "Gone."', "differs from the chain in its retired"),
        ("claims.jsonl", '"live": false', '"live": true', "differs from the chain in its live"),
        ("lit/index.json", '"retracted": false', '"retracted": true', "differs from the chain in its retracted"),
        (PASSPORT, '"status": "passed"', '"status": "blocked"', "differs from the chain in its receipt"),
        (PASSPORT, '"stale": false', '"stale": true', "differs from the chain in its stale"),
        (PASSPORT, '"withdrawn": false', '"withdrawn": true', "waivers differ"),
        (PASSPORT, '"require_anchors": true', '"require_anchors": false', "policy differs"),
        (PASSPORT, '"version": 1', '"version": 2', "differs from the chain in its version"),
    ],
)
def test_an_export_of_format_1_is_held_to_its_chain(format_1, path, old, new, expected):
    assert faults_in(format_1) == []
    assert expected in faults_in(format_1 | {path: format_1[path].replace(old, new)}, resealed=True)[0]


def test_an_export_of_format_1_can_neither_gain_a_twin_nor_lose_its_gates(format_1):
    claims = format_1["claims.jsonl"]
    twin = format_1 | {"claims.jsonl": claims.splitlines(keepends=True)[0] + claims}
    assert "more often than in the chain" in faults_in(twin, resealed=True)[0]
    without_gates = {path: text for path, text in format_1.items() if not path.startswith("gates/")}
    assert "left out of the export" in faults_in(without_gates, resealed=True)[0]
