"""The tool calls of one HTTP request: starting them, replying when they have ended, and cancelling them."""

from collections.abc import Callable
from contextlib import suppress

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse

from ledger.rules.chain import digest
from ledger.services.actors import Actor
from registry.models import Job
from registry.operations.catalogue import operation_named
from registry.operations.jobs import job_cancel
from registry.web.api import as_refusal
from registry.web.mcp.results import job_result, refusal_result
from registry.web.waiting import ToolCall, reply_when_ended
from registry_common.errors import Missing
from retrieval.records import Json

WAIT_SECONDS = 45  # clients commonly give a call 60


class ToolCalls:
    def __init__(self, request: HttpRequest, actor: Actor) -> None:
        self.request, self.actor = request, actor
        self.started: list[tuple[ToolCall, Json]] = []
        self.cancelled_by_leaving = False  # in later revisions, closing the connection is how a client cancels

    def start(self, request_id: object, params: Json) -> Json:
        """Gives the call's result, which is filled in when the call ends.

        An unknown tool is the client's error, and raises. Any other failure is a result, so that the model reads it.
        """
        operation = operation_named(str(params.get("name")))
        if not operation.listed:
            raise Missing("unknown_tool", f"There is no tool {operation.name!r}.")
        try:
            arguments = operation.parse(params.get("arguments") or {})
            call = ToolCall.start(self.actor, operation, arguments, WAIT_SECONDS, mcp_request=self._name(request_id))
        except Exception as problem:
            return refusal_result(as_refusal(problem))
        result: Json = {}
        self.started.append((call, result))
        return result

    def cancel(self, request_id: object) -> None:
        """There are no sessions, so clients that share a token may be waiting under one id. Then none is cancelled."""
        waiting = self.actor.project.jobs.defer("arguments").filter(finished_at=None)
        if len(jobs := waiting.filter(mcp_request=self._name(request_id))) == 1:
            job_cancel(jobs[0])

    def _name(self, request_id: object) -> str:
        return digest([self.request.headers["Authorization"], repr(request_id)])

    def reply_when_ended(self, reply: Callable[[], HttpResponse]) -> HttpResponse:
        def finish() -> HttpResponse:
            for call, result in self.started:
                result |= self._result(call.outcome())
            return reply()

        awaited = [call.awaited for call, _ in self.started]
        seconds = max((call.seconds for call, _ in self.started), default=0)
        return reply_when_ended(self.request, awaited, seconds, finish, self._left)

    def _result(self, job: Job) -> Json:
        if job.status in Job.OPEN:  # the request is answered, and its id may be used again
            with suppress(OperationalError, InterfaceError):
                Job.objects.filter(pk=job.pk).update(mcp_request="")
        try:
            return job_result(job, whole="return=representation" in self.request.headers.get("Prefer", ""))
        except Exception as problem:
            return refusal_result(as_refusal(problem))

    def _left(self) -> None:
        for call, _ in self.started:
            if self.cancelled_by_leaving and call.job.status in Job.OPEN:
                job_cancel(call.job)
