"""Durable calls. A job outlives the process that took it, and its write happens once however often it is run."""

import logging
import time
from datetime import timedelta
from uuid import UUID

from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F, Q, QuerySet, Window
from django.db.models.functions import Now, RowNumber

from ledger.rules.chain import digest
from ledger.services.actors import Actor
from registry.celery import app
from registry.jobs.leases import LEASE, LeaseLost, renewed
from registry.models import Job
from registry.operations.base import Call, Input, Operation
from registry.operations.catalogue import operation_named
from registry_common.errors import Conflict, Refusal
from retrieval.records import Json

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 5
KEPT_FOR = timedelta(days=7)  # also how long an idempotency key is honoured


def job_start(actor: Actor, operation: Operation, arguments: Input, key: str = "") -> Job:
    """Queues a slow operation and runs a quick one at once. A key that was used before gives its first job again."""
    assert actor.member
    if len(key) > 255 or not key.isprintable():
        raise Refusal("invalid_idempotency_key", "An Idempotency-Key is printable, and 255 characters at most.")
    stored = arguments.model_dump(mode="json", exclude_unset=True)
    job = Job(project=actor.project, member=actor.member, via=actor.via, tool=operation.name, idempotency_key=key)
    job.arguments_sha256 = digest([operation.name, stored]) if key else ""

    def keep(result: Json) -> None:
        job.status, job.result = Job.Status.DONE, result
        if key and operation.writes:
            job.finished_at = Now()
            job.save(force_insert=True)

    if earlier := _earlier(job):
        return earlier
    try:
        if operation.queued:
            job.arguments = stored
            with transaction.atomic():
                job.save(force_insert=True)
                transaction.on_commit(lambda: job_wake(job.pk, job.project_id))
        else:
            operation.run(Call(actor), arguments, keep)
    except (IntegrityError, Refusal):
        if earlier := _earlier(job):  # the same request, sent twice at once
            return earlier
        raise
    return job


def _earlier(job: Job) -> Job | None:
    if not job.idempotency_key:
        return None
    earlier = Job.objects.defer("arguments").filter(member=job.member, idempotency_key=job.idempotency_key).first()
    if earlier and earlier.arguments_sha256 != job.arguments_sha256:
        raise Conflict(
            "idempotency_key_reused", "This Idempotency-Key was used for another request.", "Send a new one."
        )
    return earlier


def job_wake(job_id: UUID, project_id: int) -> None:
    try:
        app.send_task("registry.tasks.job_run", [str(job_id), project_id], expires=60)
    except Exception as problem:
        log.warning("Job %s waits for the next sweep: the broker is unreachable (%s)", job_id, type(problem).__name__)


def job_wait(job: Job, seconds: float) -> Job:
    """The job once it has ended, or as it stands when the time is up."""
    deadline, pause = time.monotonic() + seconds, 0.005
    while job.status in Job.OPEN and (left := deadline - time.monotonic()) > 0:
        time.sleep(min(pause, left))
        pause = min(pause * 1.2, 0.1)
        job.refresh_from_db(fields=["status", "progress", "result", "error", "error_status"])
    return job


def _takeable() -> QuerySet[Job]:
    abandoned = Q(status=Job.Status.RUNNING, lease_ends_at__lt=Now())
    return Job.objects.filter(Q(status=Job.Status.QUEUED) | abandoned, finished_at=None)


def jobs_waiting() -> list[tuple[UUID, int]]:
    """Those whose message was lost or whose worker died. A new job's own message gets a moment to arrive."""
    waiting = _takeable().filter(created_at__lt=Now() - timedelta(seconds=1))
    place = Window(RowNumber(), partition_by="project", order_by="created_at")  # projects take turns
    return list(waiting.order_by(place, "created_at").values_list("pk", "project")[:100])


def job_run(job_id: str) -> None:
    with transaction.atomic():
        taking = {"status": Job.Status.RUNNING, "attempt": F("attempt") + 1, "lease_ends_at": Now() + LEASE}
        if not _takeable().filter(pk=job_id).update(**taking):
            return
        job = Job.objects.select_related("member__project", "member__user").get(pk=job_id)
    ours = Job.objects.filter(pk=job_id, status=Job.Status.RUNNING, attempt=job.attempt)
    try:
        if job.attempt > MOST_ATTEMPTS:
            _fail(ours, Refusal("job_abandoned", f"The job was cut off {MOST_ATTEMPTS} times.", "Try again."), 503)
        else:
            _perform(job, ours)
    except LeaseLost:
        return
    except Refusal as refusal:
        _fail(ours, refusal, refusal.status)
    except (OperationalError, InterfaceError):
        log.exception("Job %s lost the database; it will be taken again when its lease ends", job_id)
    except Exception:
        log.exception("Job %s (%s) failed", job_id, job.tool)
        _fail(ours, Refusal("internal_error", "The job failed on a fault of ours.", "The worker's log has it."), 500)


def _perform(job: Job, ours: QuerySet[Job]) -> None:
    def keep(result: Json) -> None:
        if not ours.update(status=Job.Status.DONE, result=result, arguments={}, finished_at=Now()):
            raise LeaseLost

    operation = operation_named(job.tool)
    with renewed(ours) as progress:
        actor = Actor.of(job.member, job.via)  # type: ignore[arg-type]
        operation.run(Call(actor, progress), operation.parse(job.arguments), keep)


def _fail(ours: QuerySet[Job], refusal: Refusal, status: int) -> None:
    # A failed job wrote nothing, so its key is freed for another try.
    ended = {"arguments": {}, "idempotency_key": "", "finished_at": Now()}
    ours.update(status=Job.Status.FAILED, error=refusal.as_json(), error_status=status, **ended)


def jobs_prune() -> None:
    Job.objects.filter(finished_at__lt=Now() - KEPT_FOR).delete()
