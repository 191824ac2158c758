"""Following and cancelling a call that outlasted its wait."""

from typing import Any
from uuid import UUID

from pydantic import Field

from ledger.models import Project
from registry.models import Job
from registry.operations.base import Call, Input, Output, operation
from registry.operations.catalogue import operation_named
from registry_common.errors import Conflict, Missing
from registry_common.messages import message as _


class JobStatusInput(Input):
    job_id: UUID
    cancel: bool = Field(False, description="Stop the job. One that has ended is left as it is.")
    wait_seconds: int = Field(0, ge=0, le=45, description="Wait up to this long for the job to end.")


class JobState(Output):
    job_id: UUID
    tool: str
    status: Job.Status
    progress: dict[str, Any]
    result: dict[str, Any] | None
    error: dict[str, str] | None
    error_status: int | None = Field(description="The HTTP status that the error would have had.")

    @classmethod
    def of(cls, job: Job) -> "JobState":
        return cls(
            job_id=job.pk,
            tool=job.tool,
            status=Job.Status(job.status),
            progress=job.progress,
            result=job.result,
            error=job.error,
            error_status=job.error_status,
        )

    def as_text(self) -> str:
        if self.result is not None:
            return operation_named(self.tool).text(self.result)
        if self.error:
            return "{code}: {message} {hint}".format_map(self.error).strip()
        so_far = " ({done} of {total}: {note})".format_map(self.progress) if self.progress else ""
        return (
            f"Job {self.job_id} ({self.tool}) is {self.status}{so_far}. Do not call {self.tool} again. Call "
            f'job_status with {{"job_id": "{self.job_id}", "wait_seconds": 45}} until it gives the result.'
        )


def job_named(project: Project, job_id: UUID) -> Job:
    if job := project.jobs.defer("arguments").filter(pk=job_id).first():
        return job
    raise Missing("job_not_found", _("This project has no job {job}.", job=job_id), _("Jobs are kept for a week."))


def job_cancel(job: Job) -> None:
    """Its worker notices when it next renews the lease, and stops the job's process."""
    cancelled = Conflict(operation_named(job.tool).cancelled_code, _("The job was cancelled."))
    Job.objects.filter(pk=job.pk, status__in=Job.OPEN).end(Job.Status.CANCELLED, cancelled)


@operation()
def job_status(call: Call, args: JobStatusInput) -> JobState:
    """Follow a call that answered with a job_id: its progress, then its result. It can also cancel the job."""
    if args.cancel:
        job_cancel(job_named(call.project, args.job_id))
    return JobState.of(job_named(call.project, args.job_id))
