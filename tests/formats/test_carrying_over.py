"""Format 1 read table rows, displayed maths and \\citet sentences differently. What people decided on them holds."""

import json
import shutil
import zipfile
from pathlib import Path

from tests.fixtures.instances import Instance
from tests.fixtures.ledger import WORK

LAB = {"REGISTRY_PROJECT": "lab"}


def test_judgements_and_waivers_hold_until_their_text_changes(tmp_path, sources):
    with zipfile.ZipFile(Path(__file__).with_name("format-1-submitted.zip")) as archive:
        archive.extractall(tmp_path)
    sources.add(**WORK)
    instance = Instance(tmp_path, REGISTRY_SOURCES_URL=sources.url)
    instance.home.mkdir()
    shutil.copy(tmp_path / "registry.sqlite3", instance.home)
    paper = tmp_path / "paper/paper.tex"

    def gate():
        result = json.loads(instance.run("gate", paper, "--format", "json", env=LAB).stdout)
        # A model's doubts are new since format 1, and nobody has judged them.
        return result, [(row["code"], row["line"]) for row in result["blockers"] if row["code"] != "citation_doubt"]

    result, blockers = gate()
    assert (blockers, result["version"], result["claims"], len(result["waived"])) == ([], 2, {"verified": 2}, 4)
    assert instance.sql("SELECT count(*) FROM ledger_submittedversion") == [(1,)]

    paper.write_text(paper.read_text().replace("0.4", "0.9").replace(r"& 60\%", r"& 61\%"))
    assert gate()[1] == [("sentence_changed", 13), ("claim_needed", 7)]
    assert instance.run("export", "again", env=LAB).returncode == 0
    assert instance.run("verify", "again", "--receipt", "export/passport.json").returncode == 0
