"""Calling an operation from a page, and watching one that takes a while."""

from typing import Any
from urllib.parse import urlencode
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from pydantic import ValidationError

from ledger.models import Claim, Gate, Paper
from ledger.services.actors import Actor
from registry.jobs.queue import QUESTIONS, job_start
from registry.models import Job
from registry.operations.base import Input, Operation
from registry.operations.catalogue import operation_named
from registry.reports.translation import translated
from registry.web.admin.access import own_row
from registry.web.admin.labels import label
from registry.web.admin.pages import address_of, back_with, local, origin, page, refusal_text
from registry.web.waiting import reply_when_ended
from registry_common.errors import Refusal
from retrieval.records import Json

SHORT_WAIT = 1.5  # seconds; most jobs end within it, and their page is never seen
MOST_PDFS_NAMED = 5


def call(actor: Actor, tool: str, /, **arguments: object) -> Json:
    """Runs an operation that is not queued."""
    operation = operation_named(tool)
    return job_start(actor, operation, _parsed(operation, arguments)).result or {}


def perform(request: HttpRequest, actor: Actor, tool: str, /, then: str = "", **arguments: object) -> HttpResponse:
    """Starts an operation. The browser ends up at `then`, or else at what was made, or back at the form if it fails."""
    operation = operation_named(tool)
    job = job_start(actor, operation, _parsed(operation, arguments))
    address = f"{address_of(job)}?{urlencode({'then': then, 'back': origin(request)})}"
    return reply_when_ended(request, [job], SHORT_WAIT, lambda: redirect(address))


def _parsed(operation: Operation, arguments: dict[str, object]) -> Input:
    """An operation's own account of wrong arguments is written for programs."""
    try:
        return operation.input.model_validate(arguments)
    except ValidationError as invalid:
        problems = dict.fromkeys(map(_in_plain_words, invalid.errors()))
        raise Refusal("invalid_arguments", " ".join(problems)) from None


def _in_plain_words(error: Any) -> str:
    if not error["loc"]:
        return _("Some of what was entered is missing, or does not go together.")
    field = {"field": label(str(error["loc"][0]))}
    if error["type"] in ("missing", "string_too_short", "too_short"):
        return _("“%(field)s” must be filled in.") % field
    if error["type"] in ("string_too_long", "too_long"):
        return _("“%(field)s” is too long.") % field
    return _("“%(field)s” is not valid.") % field


def _made_by(job: Job) -> str:
    result = job.result or {}
    if gate_id := result.get("gate_id"):
        gate = Gate.named(job.project, gate_id)
        return address_of(gate.version.manuscript if gate.version else gate)
    if claim_id := result.get("claim_id"):
        return address_of(Claim.named(job.project, claim_id))
    if paper_id := result.get("paper_id"):
        return address_of(Paper(pk=int(paper_id[1:])))  # it may have been removed since
    return ""


def job_page(request: HttpRequest, pk: UUID) -> HttpResponse:
    """With `then`, somebody is waiting, and is sent on when the job has ended."""
    actor, job = own_row(request, Job.objects.defer("arguments"), pk)
    made, error = _made_by(job), refusal_text(Refusal(**job.error)) if job.error else ""
    if job.status == Job.Status.DONE and "then" in request.GET:
        _tell_of_unmatched_pdfs(request, (job.result or {}).get("unmatched_pdfs", {}))
        return redirect(local(request.GET["then"]) or made or "admin:index")
    if job.error and job.error["code"] in QUESTIONS and job.arguments and job.member == actor.member:
        return redirect("admin:registry_job_answer", job.pk)
    if job.status == Job.Status.FAILED and (form_page := local(request.GET.get("back", ""))):
        return back_with(request, error, form_page)
    return page(request, actor, "job", job=job, made=made, error=error, is_open=job.status in Job.OPEN)


def _tell_of_unmatched_pdfs(request: HttpRequest, reasons: dict[str, str]) -> None:
    for name, why in list(reasons.items())[:MOST_PDFS_NAMED]:
        messages.warning(request, _("%(file)s was not used. %(why)s") % {"file": name, "why": translated(why)})
    if (count := len(reasons)) > MOST_PDFS_NAMED:
        messages.warning(request, _("In all, %(count)d PDFs were not used.") % {"count": count})


def job_progress(request: HttpRequest, pk: UUID) -> HttpResponse:
    _actor, job = own_row(request, Job.objects.only("project", "status", "progress"), pk)
    note = translated(job.progress.get("note", ""))
    return JsonResponse({**job.progress, "open": job.status in Job.OPEN, "note": note})


@require_POST
def job_cancel(request: HttpRequest, pk: UUID) -> HttpResponse:
    actor, job = own_row(request, Job.objects.only("project"), pk)
    call(actor, "job_status", job_id=pk, cancel=True)
    return redirect(address_of(job))
