"""Celery's tasks. Each takes ids at most, and is safe to run twice."""

from registry import jobs
from registry.celery import app


@app.task
def job_run(job_id: str) -> None:
    jobs.job_run(job_id)


@app.task
def jobs_sweep() -> None:
    for job_id in jobs.jobs_waiting():
        job_run.delay(str(job_id))


@app.task
def tidy() -> None:
    jobs.jobs_prune()
