"""Celery's tasks. Each takes ids at most, and is safe to run twice."""

from django.core.management import call_command

from ledger.services.reverification import references_due, references_reverify
from ledger.services.runs import runs_mark_lost
from registry.celery import SHARED_THREADS, app
from registry.jobs import queue
from registry.jobs.fairness import FairScheduler
from registry.jobs.heartbeats import heartbeats_prune
from registry.jobs.leases import run_exclusively
from registry.notifications.deliveries import deliveries_are_due, deliveries_send
from retrieval import cache
from retrieval.dumps.loading import changed_dumps, refresh_dumps

share = FairScheduler(SHARED_THREADS)


@app.task
def job_run(job_id: str, project_id: int) -> None:
    share.run(project_id, job_id, queue.job_run)


@app.task
def jobs_sweep() -> None:
    for job_id, project_id in queue.jobs_waiting():
        queue.job_wake(job_id, project_id)


@app.task
def reverify() -> None:
    if references_due():
        run_exclusively("reverify", references_reverify)


@app.task
def deliver() -> None:
    if deliveries_are_due():
        run_exclusively("deliver", deliveries_send)


@app.task
def reload_dumps() -> None:
    if changed_dumps():
        run_exclusively("reload dumps", refresh_dumps)


@app.task
def mark_lost_runs() -> None:
    runs_mark_lost()


@app.task
def tidy() -> None:
    queue.jobs_prune()
    cache.prune()
    heartbeats_prune()
    call_command("clearsessions")
