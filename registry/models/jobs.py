"""Jobs, scheduled work, and the workers that do them."""

import uuid

from django.db import models
from django.db.models.functions import Now

from ledger.models import Member, Project
from ledger.models.base import StorableJSON, json_field
from registry_common.errors import Refusal


class JobQuerySet(models.QuerySet["Job"]):
    def end(self, status: str, refusal: Refusal, *, keep_arguments: bool = False) -> None:
        """Ends them without a result. They wrote nothing, so their keys are freed for another try."""
        error = {"error": refusal.as_json(), "error_status": refusal.status}
        arguments: object = models.F("arguments") if keep_arguments else {}
        self.update(status=status, arguments=arguments, idempotency_key="", finished_at=Now(), **error)


class Job(models.Model):
    """A call of an operation. This row is the truth about it; a Celery message only wakes a worker."""

    class Status(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (Status.QUEUED, Status.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.PROTECT, related_name="jobs")
    member = models.ForeignKey(Member, models.SET_NULL, null=True, related_name="jobs")  # empty once they are removed
    via = models.CharField(max_length=8)
    tool = models.CharField(max_length=40)
    arguments = json_field()  # emptied at the end, since it may hold a manuscript
    arguments_sha256 = models.CharField(max_length=64, blank=True)
    idempotency_key = models.CharField(max_length=255, blank=True)
    mcp_request = models.CharField(max_length=64, blank=True)  # a hash of what an MCP client calls it
    status = models.CharField(max_length=9, choices=Status, default=Status.QUEUED)
    progress = json_field()
    result = models.JSONField(null=True, encoder=StorableJSON)
    error = models.JSONField(null=True, encoder=StorableJSON)
    error_status = models.PositiveSmallIntegerField(null=True)
    # A worker holds the job until its lease ends. Each taking counts, and only the latest taker may finish it.
    attempt = models.PositiveSmallIntegerField(default=0)
    lease_ends_at = models.DateTimeField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True, db_index=True)

    objects = JobQuerySet.as_manager()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="job_once_for_a_key", fields=["member", "idempotency_key"], condition=~models.Q(idempotency_key="")
            )
        ]

    def __str__(self) -> str:
        return f"{self.tool} {self.status}"


class ScheduledTask(models.Model):
    """Scheduled work that one worker at a time does. It is held on a lease, as a job is."""

    name = models.CharField(max_length=20, primary_key=True)
    attempt = models.PositiveBigIntegerField(default=0)
    lease_ends_at = models.DateTimeField(null=True)
    progress = json_field()
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return self.name


class Heartbeat(models.Model):
    """When a worker or beat was last known to be alive."""

    role = models.CharField(max_length=6)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    seen_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.role} {self.pid} on {self.host}"
