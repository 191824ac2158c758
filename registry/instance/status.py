"""How the sources, the workers and the schedule stand. It holds counts, and nothing of any one project."""

from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Max, Min, Q
from django.db.models.functions import Now

from ledger.services.reverification import references_due
from registry.jobs.heartbeats import WORKER_ROLES, heartbeats_alive, why_unserved
from registry.models import Delivery, Heartbeat, Job, ScheduledTask
from retrieval.records import Json
from retrieval.throttle import ThrottleState, source_states


@dataclass(frozen=True, slots=True)
class Status:
    sources: list[ThrottleState]  # each with its cooldown, the reason for it, and the budget that is left
    workers: list[Heartbeat]  # those that are alive
    beat_alive: bool
    last_beat: datetime | None
    jobs_queued: int
    jobs_running: int
    oldest_queued_at: datetime | None
    references_due: int
    reverifying: Json  # {"done", "total", "note"} while a round is under way, and otherwise empty
    last_reverified_at: datetime | None  # the end of the last round that had work to do
    messages_waiting: int
    messages_failed: int  # given up after their last attempt


def why_jobs_wait() -> list[str]:
    return [reason for queue in WORKER_ROLES if (reason := why_unserved(queue))]


def instance_status() -> Status:
    queued = Q(status=Job.Status.QUEUED)
    jobs = Job.objects.filter(finished_at=None).aggregate(
        jobs_queued=Count("pk", filter=queued),
        jobs_running=Count("pk", filter=~queued),
        oldest_queued_at=Min("created_at", filter=queued),
    )
    messages = Delivery.objects.filter(sent_at=None).aggregate(
        messages_waiting=Count("due_at"), messages_failed=Count("pk", filter=Q(due_at=None))
    )
    task = ScheduledTask.objects.filter(name="reverify")
    return Status(
        sources=source_states(),
        workers=list(heartbeats_alive("worker")),
        beat_alive=heartbeats_alive("beat").exists(),
        last_beat=Heartbeat.objects.filter(role="beat").aggregate(last=Max("seen_at"))["last"],
        references_due=references_due(),
        reverifying=task.filter(lease_ends_at__gt=Now()).values_list("progress", flat=True).first() or {},
        last_reverified_at=task.values_list("finished_at", flat=True).first(),
        **jobs,
        **messages,
    )
