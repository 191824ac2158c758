"""Calling an operation from a page, and watching one that takes a while."""

from urllib.parse import urlencode
from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from ledger.models import Claim, Gate, Paper
from ledger.services.actors import Actor
from registry.jobs.queue import job_start, job_wait
from registry.models import Job
from registry.operations.catalogue import operation_named
from registry.web.admin.access import own_row
from registry.web.admin.pages import address_of, local, page
from registry_common.errors import Refusal
from retrieval.records import Json

SHORT_WAIT = 1.5  # seconds; most jobs end within it, and their page is never seen


def call(actor: Actor, tool: str, /, **arguments: object) -> Json:
    """Runs an operation that is not queued."""
    operation = operation_named(tool)
    return job_start(actor, operation, operation.parse(arguments)).result or {}


def perform(actor: Actor, tool: str, /, then: str = "", **arguments: object) -> HttpResponse:
    """Starts an operation. The browser ends up at `then`, or else at whatever the operation made."""
    operation = operation_named(tool)
    job = job_wait(job_start(actor, operation, operation.parse(arguments)), SHORT_WAIT)
    if job.status == Job.Status.FAILED and job.error:
        raise Refusal(**job.error)
    if job.status == Job.Status.DONE:
        return redirect(then or _made_by(job) or "admin:index")
    return redirect(f"{address_of(job)}?{urlencode({'then': then})}")


def _made_by(job: Job) -> str:
    result = job.result or {}
    if gate_id := result.get("gate_id"):
        gate = Gate.named(job.project, gate_id)
        return address_of(gate.version.manuscript if gate.version else gate)
    for name, model in (("claim_id", Claim), ("paper_id", Paper)):
        if result.get(name):
            return address_of(model.named(job.project, result[name]))
    return ""


def job_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    """With `then`, somebody is waiting, and is sent on when the job is done."""
    actor, job = own_row(request, Job.objects.defer("arguments"), pk)
    made = _made_by(job)
    if job.status == Job.Status.DONE and "then" in request.GET and (then := local(request.GET["then"]) or made):
        return redirect(then)
    return page(request, actor, "job", job=job, made=made, is_open=job.status in Job.OPEN)


def job_progress(request: HttpRequest, pk: UUID) -> HttpResponse:
    _, job = own_row(request, Job.objects.only("project", "status", "progress"), pk)
    return JsonResponse({"open": job.status in Job.OPEN, **job.progress})


@require_POST
def job_cancel(request: HttpRequest, pk: UUID) -> HttpResponse:
    actor, job = own_row(request, Job.objects.only("project"), pk)
    call(actor, "job_status", job_id=pk, cancel=True)
    return redirect(reverse("admin:registry_job_change", args=[job.pk]))
