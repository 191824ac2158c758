"""What every REST route shares: who is calling, how long they wait, and the form of a reply."""

import json
import re
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from ninja import Schema
from ninja.security import HttpBearer

from ledger.models import Member
from ledger.services.actors import Actor
from registry.accounts.users import token_holder
from registry.models import Job
from registry.operations.base import Operation
from registry.operations.jobs import JobState
from registry.web.waiting import ToolCall, reply_when_ended
from registry_common.errors import Missing, Refusal
from retrieval.records import Json

SHORT_WAIT, LONGEST_WAIT = 10, 60  # seconds


class Error(Schema):
    code: str
    message: str
    hint: str


class ErrorReply(Schema):
    error: Error


class Accepted(Schema):
    job_id: UUID


# RegistryAPI documents the other statuses. Ninja would build a model for each on every route, at every start.
ERRORS: dict[Any, Any] = {400: ErrorReply}


class TokenAuth(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> Member | None:
        return token_holder(token)


def actor_in(request: HttpRequest, slug: str) -> Actor:
    """Another project reads as absent, so that a token learns nothing of it."""
    member: Member = request.auth  # type: ignore[attr-defined]
    if member.project.slug != slug:
        hint = f"This token belongs to project {member.project.slug}."
        raise Missing("project_not_found", f"There is no project {slug!r} for this token.", hint)
    return Actor.of(member, "token")


def json_reply(body: Json, status: int = 200) -> HttpResponse:
    return JsonResponse(body, status=status)


def error_reply(refusal: Refusal, status: int | None = None) -> HttpResponse:
    return json_reply({"error": refusal.as_json()}, status or refusal.status)


def json_body(request: HttpRequest) -> object:
    try:
        return json.loads(request.body or b"{}")
    except (ValueError, RecursionError) as problem:
        raise Refusal("invalid_json", f"The body is not JSON: {problem}") from None


def seconds_to_wait(request: HttpRequest, default: float) -> float:
    """A client chooses with `Prefer: wait=SECONDS`, as in RFC 7240."""
    match = re.search(r"\bwait=([0-9]{1,6})\b", request.headers.get("Prefer", ""))
    return min(int(match[1]), LONGEST_WAIT) if match else default


def wants_text(request: HttpRequest) -> bool:
    return bool(re.search(r"\btext\b", request.headers.get("Prefer", "")))


def call_reply(request: HttpRequest, actor: Actor, operation: Operation, arguments: object) -> HttpResponse:
    """Runs an operation for a request: its result, its error, or 202 if it outlasts the wait."""
    seconds, key = seconds_to_wait(request, SHORT_WAIT), request.headers.get("Idempotency-Key", "")
    call = ToolCall.start(actor, operation, operation.parse(arguments), seconds, key)
    return reply_when_ended(
        request, [call.awaited], call.seconds, lambda: _job_reply(request, actor, operation, call.outcome())
    )


def _job_reply(request: HttpRequest, actor: Actor, operation: Operation, job: Job) -> HttpResponse:
    text = wants_text(request)
    if job.status == Job.Status.DONE:
        assert job.result is not None
        return json_reply({"result": job.result, "text": operation.text(job.result)} if text else job.result)
    if job.status not in Job.OPEN:
        return json_reply({"error": job.error}, job.error_status or 500)
    reply = json_reply({"job_id": job.pk} | ({"text": JobState.of(job).as_text()} if text else {}), 202)
    reply["Location"] = f"/api/v1/projects/{actor.project.slug}/jobs/{job.pk}"
    return reply
