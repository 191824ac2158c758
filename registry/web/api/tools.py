"""A route for each operation, the catalogue, and jobs."""

from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from ninja import Router, Schema

from registry.operations.base import Operation
from registry.operations.catalogue import every_operation, parameters, tools
from registry.operations.jobs import JobState, job_cancel, job_named
from registry.web.api.calls import (
    ERRORS,
    Accepted,
    actor_in,
    call_reply,
    json_body,
    json_reply,
    seconds_to_wait,
    wants_text,
)
from registry.web.waiting import reply_when_ended

router = Router(tags=["tools"])
IDEMPOTENCY_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "description": "Sending a request again with the same key gives the first result, and writes nothing twice.",
    "schema": {"type": "string", "maxLength": 255},
}


class Tool(Schema):
    name: str
    description: str
    parameters: dict[str, Any]


class Catalogue(Schema):
    tools: list[Tool]


@router.get("/tools", response={200: Catalogue, **ERRORS}, summary="The catalogue")
def list_tools(request: HttpRequest) -> HttpResponse:
    return json_reply({"tools": tools()})


@router.get("/projects/{slug}/jobs/{job_id}", response={200: JobState, **ERRORS}, summary="Follow a job")
def get_job(request: HttpRequest, slug: str, job_id: UUID) -> HttpResponse:
    job = job_named(actor_in(request, slug).project, job_id)

    def reply() -> HttpResponse:
        state = JobState.of(job)
        return json_reply(state.model_dump(mode="json") | ({"text": state.as_text()} if wants_text(request) else {}))

    return reply_when_ended(request, [job], seconds_to_wait(request, 0), reply)


@router.delete("/projects/{slug}/jobs/{job_id}", response={200: JobState, **ERRORS}, summary="Cancel a job")
def cancel_job(request: HttpRequest, slug: str, job_id: UUID) -> HttpResponse:
    project = actor_in(request, slug).project
    job_cancel(job_named(project, job_id))
    state = JobState.of(job_named(project, job_id))
    return json_reply(state.model_dump(mode="json"))


def _add_route(operation: Operation) -> None:
    # The operation validates its own arguments, as it does for every other interface; ninja only documents them.
    def call(request: HttpRequest, slug: str) -> HttpResponse:
        return call_reply(request, actor_in(request, slug), operation, json_body(request))

    router.add_api_operation(
        f"/projects/{{slug}}/tools/{operation.name}",
        ["POST"],
        call,
        operation_id=operation.name,
        url_name=operation.name,
        summary=operation.name,
        description=operation.description,
        response={200: operation.output, **({202: Accepted} if operation.queued else {}), **ERRORS},
        openapi_extra={
            "requestBody": {"content": {"application/json": {"schema": parameters(operation)}}},
            "parameters": [IDEMPOTENCY_KEY] if operation.writes else [],
        },
    )


for each in every_operation():
    _add_route(each)
