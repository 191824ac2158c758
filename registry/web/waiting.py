"""Replying when a job has ended, without holding a thread meanwhile."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from django.core.handlers.asgi import ASGIRequest
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from ledger.services.actors import Actor
from registry.jobs.queue import job_start
from registry.jobs.watching import watcher
from registry.models import Job
from registry.operations.base import Input, Operation
from registry.operations.jobs import JobState, JobStatusInput, job_named


class PendingResponse(HttpResponse):
    """Stands in for a reply on its way through the middleware. registry.web.handler waits, and sends the real one."""

    def __init__(
        self,
        request: HttpRequest,
        jobs: Sequence[Job],
        seconds: float,
        reply: Callable[[], HttpResponse],
        on_disconnect: Callable[[], None] | None,
    ) -> None:
        super().__init__()
        self.request, self.jobs, self.reply, self.on_disconnect = request, jobs, reply, on_disconnect
        self.over = watcher.watch([job.pk for job in jobs], seconds)

    def finish(self) -> HttpResponse:
        for job in self.jobs:
            # Without the database the job is given as still open, and its caller asks again.
            with suppress(OperationalError, InterfaceError):
                job.refresh_from_db(fields=["status", "progress", "result", "error", "error_status"])
        response = self.reply()
        for name, value in self.items():
            if name != "Content-Length":
                response.setdefault(name, value)
        response.cookies.update(self.cookies)
        return response


def reply_when_ended(
    request: HttpRequest,
    jobs: Sequence[Job],
    seconds: float,
    reply: Callable[[], HttpResponse],
    on_disconnect: Callable[[], None] | None = None,
) -> HttpResponse:
    """Calls `reply` once the jobs have ended or the time is up, with each of them read afresh."""
    open_jobs = [job for job in jobs if job.status in Job.OPEN]
    if not open_jobs or seconds <= 0:
        return reply()
    pending = PendingResponse(request, open_jobs, seconds, reply, on_disconnect)
    if isinstance(request, ASGIRequest):
        return pending
    pending.over.result()  # a WSGI server, such as Django's own, can only wait on the request's thread
    return pending.finish()


@dataclass(frozen=True)
class ToolCall:
    """A call that has been started, and what its reply waits for: its own job, or the one that it asks after."""

    job: Job
    awaited: Job
    seconds: float

    @classmethod
    def start(
        cls, actor: Actor, operation: Operation, arguments: Input, seconds: float, key: str = "", mcp_request: str = ""
    ) -> "ToolCall":
        job = job_start(actor, operation, arguments, key, mcp_request)
        if isinstance(arguments, JobStatusInput) and arguments.wait_seconds:
            return cls(job, job_named(actor.project, arguments.job_id), arguments.wait_seconds)
        return cls(job, job, seconds)

    def outcome(self) -> Job:
        if self.awaited is not self.job:
            self.job.result = JobState.of(self.awaited).model_dump(mode="json")
        return self.job
