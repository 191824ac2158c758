import hashlib
from datetime import timedelta
from uuid import uuid4

import pytest
from django.utils import timezone

from ledger.models import Claim, Run
from ledger.services.runs import LOST_AFTER, runs_mark_lost
from tests.fixtures.exports import faults_in
from tests.fixtures.runs import refused_as

STATEMENT = "Our model reaches 92.4% accuracy."


def bind(call, run_id, statement=STATEMENT, **more):
    call("claim_add", statement=statement, run_id=run_id, metric="accuracy", **more)
    return call("claim_check")["claims"][-1]


@pytest.mark.parametrize(
    ("ending", "status", "reason"),
    [
        ({"metrics": {"accuracy": 0.92351}}, "verified", "supported"),
        ({"metrics": {"accuracy": 92.4}}, "verified", "supported"),
        ({"metrics": {"accuracy": 0.942}}, "contradicted", "metric_differs"),
        ({"metrics": {"accuracy": 0.942}, "exit_code": 1}, "unverified", "run_failed"),
        ({"metrics": {"accuracy": 0.924}, "status": "cancelled"}, "unverified", "run_cancelled"),
        ({"metrics": {"accuracy": 0.924}, "status": "lost"}, "unverified", "run_lost"),
        ({}, "unverified", "metric_missing"),
    ],
)
def test_a_runs_end_settles_its_claims(call, report, ending, status, reason):
    run_id = report(status="running")
    assert bind(call, run_id)["reason"] == "run_unfinished"
    report(run_id, **ending)
    assert Claim.objects.values_list("status", "reason").get() == (status, reason)


def test_a_bare_figure_against_a_fraction_is_a_question_and_no_contradiction(call, report):
    run_id = report(status="running")
    bind(call, run_id, "Ours | 92.4")
    report(run_id, metrics={"accuracy": 0.924})
    assert Claim.objects.get().reason == "metric_scale_unclear"
    assert bind(call, run_id, "Ours | 92.4", value="92.4%")["status"] == "verified"


def test_repeated_and_overtaken_reports_keep_one_run(project, report):
    run_id = report(status="running")
    for status in ("running", "finished", "finished", "running", "lost"):
        report(run_id, status)
    assert project.runs.get().status == "finished"
    assert [event.kind for event in project.events.filter(subject=run_id).order_by("seq")] == [
        "run.running",
        "run.finished",
    ]


@pytest.mark.parametrize(("change", "code"), [({"metrics": {"a": 2}}, "run_over"), ({"command": "x"}, "run_differs")])
def test_a_record_cannot_be_rewritten(report, change, code):
    run_id = report(metrics={"a": 1})
    with refused_as(code):
        report(run_id, **{"metrics": {"a": 1}} | change)


@pytest.mark.parametrize(
    "fields",
    [
        {"status": "cancelled", "exit_code": 0},
        {"exit_code": None},
        {"metrics": {"a": float("nan")}},
        {"metrics": {"a": True}},
        {"metrics": {"a": 10**400}},
        {"env_keys": ["TOKEN=abc"]},
        {"started_at": "0001-01-01T00:00:00+08:00"},
    ],
    ids=str,
)
def test_unsound_reports_are_refused(report, fields):
    with refused_as("invalid_arguments"):
        report(**fields)


def test_a_silent_run_is_lost_until_its_report_arrives(call, report):
    silent, beating = report(status="running"), report(status="running")
    bind(call, silent)
    Run.objects.update(heard_at=timezone.now() - LOST_AFTER - timedelta(seconds=1))
    report(beating, "running")
    assert (runs_mark_lost(), runs_mark_lost(), Claim.objects.get().reason) == (1, 0, "run_lost")
    report(silent, metrics={"accuracy": 0.924})
    assert Claim.objects.get().status == "verified"


def test_the_server_only_records_a_dry_run(call, tmp_path):
    dry = call("repro_run", command=f"touch {tmp_path}/ran --token abc", metrics_file="m 1.json", timeout=5)
    assert not (tmp_path / "ran").exists()
    assert dry["to_run"].startswith("research-registry run '--metrics=m 1.json' --timeout=5 -- sh -c 'touch ")
    assert "abc" not in dry["to_run"] + dry["command"]
    assert (dry["status"], dry["exit_code"], bind(call, dry["run_id"])["reason"]) == ("dry", None, "run_dry")


def test_runs_are_listed_for_their_own_project_only(api, report, outsider):
    mine = report()
    report(actor=outsider)
    page = api.get("runs").json()
    assert (page["count"], page["items"][0]["run_id"], page["items"][0]["self_reported"]) == (1, mine, True)


def test_a_runs_output_is_in_the_chain_only_as_a_hash_and_an_owner_can_erase_it(api, call, project, owner, auditor):
    log, moment = "patient 4711: positive", "2026-01-01T10:00:00Z"
    record = {"run_id": str(uuid4()), "status": "finished", "exit_code": 0, "command": "train", "started_at": moment}
    reported = api.tool("run_report", record | {"log_tail": log}, Idempotency_Key="first").json()
    assert (reported["log_tail"], reported["log_sha256"]) == (log, hashlib.sha256(log.encode()).hexdigest())
    exported = "".join(call("evidence_export")["files"].values())
    assert (log in exported, reported["log_sha256"] in exported) == (False, True)

    with refused_as("person_required"):
        call("run_log_erase", run_id=record["run_id"])
    with refused_as("role_required"):
        call("run_log_erase", actor=auditor, run_id=record["run_id"])
    call("run_log_erase", actor=owner, run_id=record["run_id"])
    assert api.tool("run_report", record | {"log_tail": log}).json()["log_tail"] == ""  # a late copy of the report
    assert log not in str([list(rows.values()) for rows in (project.runs, project.jobs, project.events)])
    assert (Run.objects.get().log_is_erased, project.events.last().kind) == (True, "run.log_erased")


def test_the_export_shows_metrics_and_agrees_with_the_chain(call, report):
    metrics = {"items": 0.924, "flops": 3.14e23, "tiny": 1e-30, "zero": -0.0}
    report(report(status="running"), metrics=metrics, finished_at="2026-01-01T11:00:00.123456+08:00")
    files = call("evidence_export")["files"]
    assert "items = 0.924" in files["report.html"]
    assert faults_in(files) == []
