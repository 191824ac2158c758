"""Durable calls. A job outlives the process that took it, and its write happens once however often it is run."""

import logging
from collections import defaultdict
from collections.abc import Callable
from datetime import timedelta
from uuid import UUID

from django.conf import settings
from django.db import IntegrityError, InterfaceError, OperationalError, transaction
from django.db.models import F, Q, Window
from django.db.models.functions import Now, RowNumber
from kombu.exceptions import OperationalError as BrokerError

from ledger.rules.chain import digest
from ledger.services.actors import Actor
from registry.celery import GENERAL, MODELS, app
from registry.instance.disks import full_disk
from registry.jobs.errors import LeaseLost
from registry.jobs.heartbeats import why_unserved
from registry.jobs.leases import LEASE, renewed
from registry.models.jobs import Job, JobQuerySet
from registry.operations.base import Call, Input, Operation
from registry.operations.catalogue import operation_named
from registry_common.errors import Conflict, Fault, Forbidden, Missing, Refusal, Unavailable
from registry_common.messages import message as _
from registry_common.progress import Progress
from retrieval.records import Json

log = logging.getLogger(__name__)

MOST_ATTEMPTS = 5
KEPT_FOR = timedelta(days=7)  # also how long an idempotency key is honoured
# A person answers these refusals on the job's page, and the files that they uploaded are then used again.
QUESTIONS = ("several_mains", "manuscript_unclear")


def job_start(actor: Actor, operation: Operation, arguments: Input, key: str = "", mcp_request: str = "") -> Job:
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
            job.arguments, job.mcp_request = stored, mcp_request
            with transaction.atomic():
                job.save(force_insert=True)
                transaction.on_commit(lambda: job_wake(job.pk, queue_of(job.tool)))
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


def queue_of(tool: str) -> str:
    return MODELS if operation_named(tool).uses_models else GENERAL


def job_wake(job_id: UUID, queue: str) -> None:
    _send([job_id], queue)
    if settings.REDIS_URL and (reason := why_unserved(queue)):
        log.warning("Job %s waits. %s Start one with `research-registry worker`.", job_id, reason)


def _send(job_ids: list[UUID], queue: str) -> None:
    """The jobs are stored already, so a failure here only delays them."""
    try:
        app.send_task("registry.tasks.jobs_offer", [queue, list(map(str, job_ids))], queue=queue, expires=60)
    except BrokerError as problem:
        cause = type(problem.__cause__ or problem).__name__  # its text may hold the broker's password
        log.warning("Jobs wait for the next sweep: the broker is unreachable (%s)", cause)
    except Exception:
        log.exception("Jobs wait for the next sweep: their message could not be sent")


def _takeable() -> JobQuerySet:
    abandoned = Q(status=Job.Status.RUNNING, lease_ends_at__lt=Now())
    return Job.objects.filter(Q(status=Job.Status.QUEUED) | abandoned, finished_at=None)


def jobs_waiting() -> dict[str, list[UUID]]:
    """By queue, those whose message was lost or whose worker died. A new job's own message gets a moment to arrive."""
    waiting = _takeable().filter(created_at__lt=Now() - timedelta(seconds=1))
    place = Window(RowNumber(), partition_by=["project", "tool"], order_by="created_at")  # projects take turns
    queues = defaultdict(list)
    for job_id, tool in waiting.order_by(place, "created_at").values_list("pk", "tool")[:100]:
        try:
            queues[queue_of(tool)].append(job_id)
        except Missing as unknown:  # it was queued before an upgrade
            _takeable().filter(pk=job_id).end(Job.Status.FAILED, unknown)
    return queues


def jobs_sweep() -> None:
    for queue, job_ids in jobs_waiting().items():
        _send(job_ids, queue)


def projects_of(job_ids: list[str]) -> list[tuple[str, int]]:
    """Those of the jobs that can still be taken, oldest first, each with its project."""
    jobs = _takeable().filter(pk__in=job_ids).order_by("created_at").values_list("pk", "project")
    return [(str(job_id), project) for job_id, project in jobs]


def _taken(job_id: str, attempt: int) -> JobQuerySet:
    """The job, for as long as it is this attempt's to finish."""
    return Job.objects.filter(pk=job_id, status=Job.Status.RUNNING, attempt=attempt)


def job_perform(job_id: str, attempt: int, progress: Progress) -> None:
    """Raises LeaseLost if the job stops being ours, and then has written nothing."""
    ours = _taken(job_id, attempt).exclude(member=None)

    def keep(result: Json) -> None:
        if not ours.update(status=Job.Status.DONE, result=result, arguments={}, finished_at=Now()):
            raise LeaseLost

    try:
        job = ours.select_related("member__project", "member__user").first()
        if not job or not job.member:
            raise LeaseLost
        operation = operation_named(job.tool)
        actor = Actor.of(job.member, job.via)  # type: ignore[arg-type]
        operation.run(Call(actor, progress), operation.parse(job.arguments), keep)
    except Refusal as refusal:
        if refusal.code in QUESTIONS:
            ours.filter(via="browser").end(Job.Status.FAILED, refusal, keep_arguments=True)
        ours.end(Job.Status.FAILED, refusal)
    except (OperationalError, InterfaceError) as problem:
        cause = full_disk(problem) or problem
        log.error("Job %s cannot use the database, and will be taken again when its lease ends: %s", job_id, cause)
    except Exception as problem:
        log.exception("Job %s failed", job_id)
        fault = Fault("internal_error", _("The job failed on a fault of ours."), _("The worker's log has it."))
        ours.end(Job.Status.FAILED, full_disk(problem) or fault)


def job_run(job_id: str, perform: Callable[[str, int, Progress], None] = job_perform) -> None:
    """Takes the job unless another worker has it, and holds its lease while it is performed."""
    with transaction.atomic():
        taking = {"status": Job.Status.RUNNING, "attempt": F("attempt") + 1, "lease_ends_at": Now() + LEASE}
        if not _takeable().filter(pk=job_id).update(**taking):
            return
        attempt = Job.objects.values_list("attempt", flat=True).get(pk=job_id)
    taken = _taken(job_id, attempt)
    try:
        if attempt > MOST_ATTEMPTS:
            message = _("The job was cut off {count} times.", count=MOST_ATTEMPTS)
            raise Unavailable("job_abandoned", message, _("Try again."))
        with renewed(taken.exclude(member=None)) as progress:
            perform(job_id, attempt, progress)
    except Refusal as refusal:
        taken.end(Job.Status.FAILED, refusal)
    except LeaseLost:
        removed = Forbidden("member_removed", _("The member who started the job has been removed from the project."))
        taken.filter(member=None).end(Job.Status.FAILED, removed)


def jobs_prune() -> None:
    Job.objects.filter(finished_at__lt=Now() - KEPT_FOR).delete()
