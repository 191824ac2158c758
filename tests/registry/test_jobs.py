"""Leases, in one process. tests/deployment/ kills real ones."""

from dataclasses import replace
from datetime import timedelta

import pytest
from django.db import OperationalError
from django.utils import timezone

from ledger.models import Member, Search
from ledger.services import searches
from registry import tasks
from registry.jobs import queue
from registry.jobs.leases import run_exclusively
from registry.models import Job, ScheduledTask
from registry.operations.catalogue import operation_named
from tests.fixtures.ledger import WORK

LONG_AGO = timezone.now() - timedelta(hours=1)


@pytest.fixture
def job(sources, agent, monkeypatch):
    monkeypatch.setattr(queue, "job_wake", lambda *ids: None)
    sources.add(**WORK)
    ingest = operation_named("paper_ingest")
    return queue.job_start(agent, ingest, ingest.parse({"identifier": WORK["doi"]}))


def run(job, monkeypatch=None, meanwhile=None):
    """`meanwhile` happens after the job is taken, and before its write."""
    if meanwhile:
        real = operation_named(job.tool)
        interrupted = replace(real, ask=lambda *given: (real.ask(*given), meanwhile())[0])
        monkeypatch.setattr(queue, "operation_named", lambda name: interrupted)
    queue.job_run(str(job.pk))
    if meanwhile:
        monkeypatch.setattr(queue, "operation_named", operation_named)
    job.refresh_from_db()
    return job.status, job.project.papers.count()


def test_a_second_message_for_a_job_does_nothing(job):
    assert run(job) == run(job) == ("done", 1)
    assert job.attempt == 1


def test_a_worker_that_was_given_up_for_dead_writes_nothing(job, monkeypatch):
    assert run(job, monkeypatch, lambda: Job.objects.update(attempt=2)) == ("running", 0)


def test_a_job_that_lost_the_database_is_taken_again_when_its_lease_ends(job, monkeypatch):
    def lose():
        raise OperationalError

    assert run(job, monkeypatch, lose) == run(job) == ("running", 0)
    Job.objects.update(lease_ends_at=LONG_AGO, created_at=LONG_AGO)
    assert queue.jobs_waiting() == {"general": [job.pk]}
    assert run(job) == ("done", 1)


def test_a_job_that_keeps_killing_its_worker_is_given_up(job):
    Job.objects.update(status="running", lease_ends_at=LONG_AGO, attempt=queue.MOST_ATTEMPTS)
    assert (*run(job), job.error["code"]) == ("failed", 0, "job_abandoned")


def test_one_projects_backlog_does_not_crowd_another_out_of_the_sweep(owner, outsider):
    Job.objects.bulk_create(
        Job(project=actor.project, member=actor.member, tool="ref_verify") for actor in [owner] * 150 + [outsider]
    )
    Job.objects.filter(project=owner.project).update(created_at=LONG_AGO - timedelta(hours=1))
    Job.objects.filter(project=outsider.project).update(created_at=LONG_AGO)
    assert queue.jobs_waiting()["general"][1] == outsider.project.jobs.get().pk


def test_a_job_of_a_tool_that_is_gone_fails_and_does_not_stop_the_sweep(job):
    gone = Job.objects.create(project=job.project, member=job.member, tool="removed_tool")
    Job.objects.update(created_at=LONG_AGO)
    assert queue.jobs_waiting() == {"general": [job.pk]}
    gone.refresh_from_db()
    assert (gone.status, gone.error["code"]) == ("failed", "unknown_tool")


@pytest.mark.parametrize("when", ["queued", "running"])
def test_a_removed_members_job_stays_on_record_and_writes_nothing(job, monkeypatch, when):
    remove = Member.objects.filter(pk=job.member_id).delete
    if when == "queued":
        remove()
    outcome = run(job, monkeypatch, remove if when == "running" else None)
    assert (*outcome, job.error["code"], job.error_status) == ("failed", 0, "member_removed", 403)


def test_a_scheduled_task_has_one_holder_and_outlives_its_crash(transactional_db):
    done = []
    with pytest.raises(ZeroDivisionError):
        run_exclusively("count", lambda progress: 1 / 0)
    run_exclusively("count", lambda progress: done.append("while it is held"))
    ScheduledTask.objects.update(lease_ends_at=LONG_AGO)
    run_exclusively("count", lambda progress: done.append("once the lease has lapsed"))
    run_exclusively("count", lambda progress: done.append("once it is free"))
    assert done == ["once the lease has lapsed", "once it is free"]


def test_old_searches_are_pruned(project):
    old, new = (Search.objects.create(project=project, tool="academic_search") for _ in range(2))
    Search.objects.filter(pk=old.pk).update(created_at=timezone.now() - searches.KEPT_FOR - timedelta(hours=1))
    tasks.tidy()
    assert Search.objects.get() == new
