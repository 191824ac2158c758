"""Commands that ran on a researcher's machine, as that machine reported them."""

from datetime import UTC

from django.db import models
from django.utils.translation import gettext_lazy as _

from ledger.models.base import ProjectRow, in_order_of_creation, json_field
from retrieval.records import Json

# What is known when a run starts, and what only its end can tell.
SETTING = ("command", "directory", "commit", "dirty", "diff_sha256", "env_keys", "inputs", "platform")
OUTCOME = ("status", "exit_code", "cancelled", "metrics", "outputs", "log_sha256")


class Run(ProjectRow):
    class Status(models.TextChoices):
        RUNNING = "running", _("Running")
        LOST = "lost", _("Lost")  # not final: a report that was held up may still arrive
        FINISHED = "finished", _("Finished")
        CANCELLED = "cancelled", _("Cancelled")
        DRY = "dry", _("Dry run")

    # Chosen by the client, so that a run can begin while the server is down and be delivered once.
    uid = models.UUIDField()
    status = models.CharField(max_length=9, choices=Status)
    command = models.TextField()
    directory = models.TextField(blank=True)  # from the root of the repository
    commit = models.CharField(max_length=64, blank=True)
    dirty = models.BooleanField(null=True)
    diff_sha256 = models.CharField(max_length=64, blank=True)
    env_keys = json_field(list)
    inputs = json_field()
    outputs = json_field()
    metrics = json_field()
    platform = models.TextField(blank=True)
    log_tail = models.TextField(blank=True)  # the one part of a run that can be erased
    log_sha256 = models.CharField(max_length=64, blank=True)
    exit_code = models.BigIntegerField(null=True)
    cancelled = models.BooleanField(default=False)
    started_at = models.DateTimeField()
    finished_at = models.DateTimeField(null=True)
    heard_at = models.DateTimeField()

    class Meta:
        indexes = [in_order_of_creation()]
        constraints = [
            models.UniqueConstraint(name="run_once_in_a_project", fields=["project", "uid"]),
            models.CheckConstraint(
                name="run_status_is_known",
                condition=models.Q(status__in=["running", "lost", "finished", "cancelled", "dry"]),
            ),
            models.CheckConstraint(
                name="run_has_an_exit_code_only_when_finished",
                condition=models.Q(status="finished", exit_code__isnull=False)
                | (~models.Q(status="finished") & models.Q(exit_code__isnull=True)),
            ),
            models.CheckConstraint(
                name="run_cancelled_agrees_with_its_status",
                condition=models.Q(status="cancelled", cancelled=True)
                | (~models.Q(status="cancelled") & models.Q(cancelled=False)),
            ),
        ]

    def __str__(self) -> str:
        return str(self.uid)

    @property
    def is_over(self) -> bool:
        return self.status not in (self.Status.RUNNING, self.Status.LOST)

    @property
    def log_is_erased(self) -> bool:
        return bool(self.log_sha256) and not self.log_tail

    def as_json(self) -> Json:
        """As the chain has it. A program may print anything, so its output is there only as a hash."""
        return {
            "run_id": str(self.uid),
            **{name: getattr(self, name) for name in (*SETTING, *OUTCOME)},
            "started_at": self.started_at.astimezone(UTC).isoformat(),
            "finished_at": self.finished_at and self.finished_at.astimezone(UTC).isoformat(),
            "created_by": self.created_by,
            "self_reported": True,
        }
