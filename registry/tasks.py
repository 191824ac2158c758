"""Celery's tasks. Each takes ids at most, and is safe to run twice."""

from functools import partial

from django.core.management import call_command
from django.db import close_old_connections

from ledger.services.reverification import references_due, references_reverify
from ledger.services.runs import runs_mark_lost
from ledger.services.searches import searches_prune
from registry.celery import QUEUES, app
from registry.jobs import queue
from registry.jobs.fairness import FairScheduler
from registry.jobs.heartbeats import heartbeats_prune
from registry.jobs.leases import run_exclusively
from registry.jobs.processes import JobProcesses
from registry.notifications.deliveries import deliveries_are_due, deliveries_send
from retrieval import cache
from retrieval.dumps.loading import changed_dumps, refresh_dumps

processes = {name: JobProcesses(size.spare) for name, size in QUEUES.items()}


def _run_in_child(queue_name: str, job_id: str) -> None:
    close_old_connections()
    queue.job_run(job_id, processes[queue_name].perform)


schedulers = {
    name: FairScheduler(partial(_run_in_child, name), slots=size.slots, shared=size.shared)
    for name, size in QUEUES.items()
}


@app.task
def jobs_offer(queue_name: str, job_ids: list[str]) -> None:
    schedulers[queue_name].offer(queue.projects_of(job_ids))


@app.task
def jobs_sweep() -> None:
    queue.jobs_sweep()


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
    searches_prune()
    call_command("clearsessions")
