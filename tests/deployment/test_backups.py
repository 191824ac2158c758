import shutil
import sqlite3
from contextlib import closing

import pytest

from tests.fixtures.instances import Instance
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import files_argument


def exported(instance):
    assert instance.run("export").returncode == instance.run("verify").returncode == 0
    return {file.name: file.read_text() for file in (instance.folder / ".research").glob("*.jsonl")}


@pytest.fixture
def original(tmp_path_factory, sources, _migrated_database):
    instance = Instance(tmp_path_factory.mktemp("original"), REGISTRY_SOURCES_URL=sources.url)
    shutil.copytree(_migrated_database, instance.home)
    yield instance
    instance.stop()


def test_a_restored_or_moved_instance_holds_the_same_evidence_and_goes_on(original, instance, sources):
    sources.add(**WORK)
    paper_id = original.call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    original.call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    original.call("claim_check")
    original.call("manuscript_check", files=files_argument())
    original.sql("INSERT INTO ledger_storedfile (name, content) VALUES ('a.pdf', x'00ff5c0a')")
    before, backup = original.call("gate_check"), instance.folder / "backup 1?.sqlite3"
    assert original.run("backup", backup).returncode == 0
    assert backup.stat().st_mode & 0o077 == 0

    restored = instance.run("restore", backup)
    assert restored.returncode == 0, restored.stderr
    assert exported(instance) == exported(original)
    assert instance.sql("SELECT content FROM ledger_storedfile") == [(b"\x00\xff\\\n",)]
    after = instance.call("gate_check")
    assert (after["gate_id"], after["status"], after["receipt"]["judged"]) == (
        "G2",
        "passed",
        before["receipt"]["judged"],
    )
    again = instance.run("restore", backup)
    assert (again.returncode, "instance_in_use" in again.stderr) == (2, True)


def test_a_backup_overwrites_nothing_and_one_that_was_edited_or_cut_is_refused(embedded):
    backup = embedded.folder / "backup"
    assert [embedded.run("backup", backup).returncode for _ in range(2)] == [0, 2]
    (embedded.folder / "cut").write_bytes(backup.read_bytes()[:100_000])
    with closing(sqlite3.connect(backup)) as database:
        database.executescript("DROP TRIGGER guard_event_fixed; UPDATE ledger_event SET actor = 'somebody else'")
    for file, code in [("backup", "chain_broken"), ("cut", "not_copied"), ("absent", "not_copied")]:
        refused = embedded.run("restore", file)
        assert (refused.returncode, code in refused.stderr) == (2, True)
    assert embedded.sql("SELECT actor FROM ledger_event") == [("owner (command)",)]
