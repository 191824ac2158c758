"""What each released format stored opens whole. Never make these fixtures again: add a migration instead."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest

from tests.fixtures.instances import Instance
from tests.retrieval.verify.works import CONFERENCE

LAB = {"REGISTRY_PROJECT": "lab"}


@pytest.fixture(params=["format-1.zip", "format-2.zip"])
def stored(request, tmp_path):
    with zipfile.ZipFile(Path(__file__).with_name(request.param)) as archive:
        archive.extractall(tmp_path / "stored")
    return tmp_path / "stored"


def holds_all_of(stored, instance):
    assert instance.run("export", "again", "--with-reviews", env=LAB).returncode == 0
    assert instance.run("verify", "again", "--receipt", stored / "export/passport.json").returncode == 0
    again = instance.folder / "again"
    assert {file.relative_to(stored / "export") for file in stored.glob("export/**/*")} <= {
        file.relative_to(again) for file in again.rglob("*")
    }
    for name in ("claims.jsonl", "runs.jsonl", "events.jsonl"):
        assert (again / name).read_bytes() == (stored / "export" / name).read_bytes()
    then, now = json.loads((stored / "status.json").read_text()), instance.call("project_status", env=LAB)
    assert [now[part] for part in ("papers", "claims", "runs")] == [then[part] for part in ("papers", "claims", "runs")]
    gate = instance.call("gate_check", env=LAB)
    assert (gate["status"], len(gate["waived"]), len(gate["retired"])) == ("passed", 1, 1)
    assert instance.sql("SELECT count(*) FROM ledger_signature") == [(1,)]
    # A signature of format 1 was given before there was an audit, so it covers no gate that has one.
    assert bool(gate["signed_by"]) == (then["stage"] == "submitted")
    [(paper,)] = instance.sql("SELECT id FROM ledger_paper")
    assert "harbours" in str(instance.call("paper_passages", env=LAB, paper_id=f"P{paper}", locator="p. 2"))
    from_the_dump = instance.call("ref_verify", title=CONFERENCE["title"], venue="ICLR")
    assert from_the_dump["record"]["source"].startswith("dblp dump")


def test_an_export_verifies(stored):
    assert Instance(stored).run("verify", "export").returncode == 0


def test_a_data_folder_opens_whole(stored, tmp_path, sources):
    instance = Instance(tmp_path, REGISTRY_SOURCES_URL=sources.url)
    instance.home.mkdir()
    shutil.copy(stored / "registry.sqlite3", instance.home)
    holds_all_of(stored, instance)


@pytest.mark.team
def test_a_backup_opens_whole_on_postgresql(stored, team):
    assert team.run("restore", stored / "registry.sqlite3").returncode == 0
    holds_all_of(stored, team)
