"""Starting and stopping."""

import os
import signal
import subprocess

import httpx
import pytest

from tests.deployment.caller import Caller
from tests.fixtures.instances import wait_until
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import files_argument
from tests.ports import CLOSED


def alive_in_group(process):
    listed = subprocess.run(["ps", "-A", "-o", "pgid=,stat="], capture_output=True, text=True).stdout.splitlines()
    return [state for group, state in map(str.split, listed) if int(group) == process.pid and state[0] != "Z"]


@pytest.mark.parametrize(
    ("send", "stop"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM)], ids=["Ctrl-C", "TERM"]
)
def test_serve_stops_cleanly_in_mid_job_and_leaves_the_job_for_the_next_start(embedded, sources, send, stop):
    sources.add(**WORK)
    sources.fault("crossref", "hang")
    for name in ("registry", "psutil", "feedparser"):  # the user's own, which must never be imported
        (embedded.folder / f"{name}.py").write_text("raise SystemExit('imported from the working folder')")
    server = embedded.serve()
    caller, said = Caller.of(embedded), server.log.read_text()
    job = caller.start("paper_ingest", identifier=WORK["doi"])
    wait_until(lambda: sources.requests("crossref"))
    send(server.pid, stop)
    assert server.wait(30) == 0
    wait_until(lambda: not alive_in_group(server), 10)
    assert server.log.read_text() == said
    assert not list(embedded.folder.glob("celerybeat*"))
    assert embedded.call("job_status", job_id=job)["status"] == "running"


def test_a_server_that_is_killed_leaves_no_process_behind(embedded):
    server = embedded.serve()
    assert len(alive_in_group(server)) > 1
    server.kill()
    wait_until(lambda: not alive_in_group(server), 30)


@pytest.mark.team
@pytest.mark.parametrize("role", ["worker", "beat"])
def test_a_part_is_healthy_once_it_runs_and_stops_cleanly(team, role):
    assert team.run(role, "--check").returncode == 3
    part = team.part(role)
    wait_until(lambda: team.run(role, "--check").returncode == 0)
    assert not list(team.folder.glob("celerybeat*"))
    part.terminate()
    assert (part.wait(30), part.log.read_text().count("\n")) == (0, 1)
    wait_until(lambda: not alive_in_group(part), 10)


@pytest.mark.team
def test_a_missing_worker_is_named_and_the_broker_is_not_blamed(team):
    def warnings():
        return httpx.get(f"{team.url}/healthz", trust_env=False).raise_for_status().json().get("warnings", [])

    team.serve("--web-only")
    caller = Caller.of(team)
    audit = caller.start("manuscript_audit", files=files_argument(), only="numbers")
    assert warnings() == [f"No worker for the queue “{queue}” has started." for queue in ("general", "models")]
    assert ("has started" in team.logs(), "broker" in team.logs()) == (True, False)

    team.part("beat")
    team.part("worker", "--queue", "general")
    assert caller.call("ref_verify", title="Tides", year=2020)["verdict"]
    assert (caller.job(audit)["status"], len(warnings())) == ("queued", 1)
    team.part("worker", "--queue", "models")
    assert (caller.ended(audit)["status"], warnings()) == ("done", [])


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("REGISTRY_DATABASE_URL", f"postgres://me:very/secret@{CLOSED}/registry"),
        ("REGISTRY_EMAIL_PORT", "secret"),
        ("REGISTRY_PUBLIC_URL", "secret.example.org"),
    ],
    ids=["database", "port", "address"],
)
def test_a_wrong_setting_is_named_and_not_shown(embedded, name, value):
    refused = embedded.run("doctor", env={name: value})
    assert (refused.returncode, name in refused.stderr, "secret" in refused.stderr) == (2, True, False)


def test_doctor_reports_a_database_that_is_down_without_its_password(embedded):
    report = embedded.run("doctor", env={"REGISTRY_DATABASE_URL": f"postgres://me:secret@{CLOSED}/registry"})
    assert (report.returncode, "FAIL database" in report.stdout, "secret" in report.stdout) == (3, True, False)
