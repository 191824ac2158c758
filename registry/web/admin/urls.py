"""Every address of the admin. Rows keep Django's own addresses, which results and messages link to."""

from collections.abc import Callable
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.urls import URLPattern, path
from django.views.i18n import set_language

from registry.web.admin import (
    account_urls,
    claims,
    decisions,
    documents,
    drafts,
    gates,
    jobs,
    manuscripts,
    papers,
    records,
    references,
    uploads,
)
from registry.web.admin.overview import overview
from registry.web.admin.queue import queue
from registry.web.admin.site import public, site
from registry.web.admin.tables import LISTS

app_name = "admin"


def private(route: str, view: Callable[..., Any], name: str) -> URLPattern:
    return path(route, site.members_only(view), name=name)


def row(table: str, view: Callable[..., Any], action: str = "change", key: str = "int") -> URLPattern:
    return private(f"{table.replace('_', '/')}/<{key}:pk>/{action}/", view, f"{table}_{action}")


def in_project(route: str, view: Callable[..., Any], name: str) -> URLPattern:
    return private(f"projects/<slug:slug>/{route}", view, name)


def lists() -> list[URLPattern]:
    tables = {f"{each.opts.app_label}_{each.opts.model_name}": each for each in LISTS}
    return [
        private(f"{table.replace('_', '/')}/{route}", view, f"{table}_{name}")
        for table, each in tables.items()
        for route, view, name in (("", each.list_view, "changelist"), ("csv/", each.csv_view, "csv"))
    ]


def no_such_page(request: HttpRequest, rest: str) -> HttpResponse:
    raise Http404


urlpatterns = [
    *account_urls.urlpatterns,
    path("language/", set_language, name="language"),
    private("", overview, "index"),
    private("status/", records.status_page, "status"),
    in_project("review/", queue, "queue"),
    in_project("upload/", uploads.upload, "upload"),
    in_project("papers/add/", papers.add, "paper_add"),
    in_project("claims/add/", claims.add, "claim_add"),
    in_project("gate/", gates.run, "gate_run"),
    in_project("stage/", gates.stage, "stage"),
    *lists(),
    row("ledger_manuscript", manuscripts.manuscript_page),
    row("ledger_manuscript", manuscripts.take_in, "take-in"),
    row("ledger_manuscript", decisions.waive, "waive"),
    row("ledger_manuscript", decisions.judge_doubt, "judge"),
    row("ledger_manuscript", decisions.vouch, "vouch"),
    row("ledger_manuscript", decisions.pin, "pin"),
    row("ledger_manuscript", drafts.accept, "accept"),
    row("ledger_manuscript", uploads.add_evidence, "evidence"),
    row("ledger_manuscript", manuscripts.rename, "rename"),
    row("ledger_manuscript", manuscripts.archive, "archive"),
    private("ledger/manuscriptversion/<int:pk>/sentences/<int:number>/", drafts.sentence_page, "sentence"),
    row("ledger_citation", references.citation_page),
    row("ledger_paper", papers.paper_page),
    row("ledger_paper", documents.upload, "upload"),
    row("ledger_paper", documents.fetch, "fetch"),
    row("ledger_paper", papers.remove, "remove"),
    row("ledger_document", documents.document_page),
    row("ledger_document", documents.confirm, "confirm"),
    row("ledger_document", documents.reject, "reject"),
    row("ledger_document", documents.unconfirm, "unconfirm"),
    row("ledger_document", documents.remove, "remove"),
    row("ledger_document", documents.pdf, "pdf"),
    path(
        "ledger/document/<int:pk>/pages/<int:number>/",
        site.admin_view(public(documents.picture), cacheable=True),
        name="picture",
    ),
    row("ledger_claim", claims.claim_page),
    row("ledger_claim", claims.check, "check"),
    row("ledger_claim", claims.judge, "judge"),
    row("ledger_claim", claims.retire, "retire"),
    row("ledger_claim", claims.carry_over, "carry-over"),
    row("ledger_gate", gates.gate_page),
    row("ledger_gate", gates.sign, "sign"),
    row("ledger_gate", gates.submit, "submit"),
    row("ledger_waiver", decisions.waiver_page),
    row("ledger_waiver", decisions.withdraw, "withdraw"),
    row("ledger_run", records.run_page),
    row("ledger_run", records.erase_log, "erase"),
    row("ledger_event", records.event_page),
    row("ledger_notification", records.notification_page),
    row("ledger_notification", records.dismiss, "dismiss"),
    row("ledger_reviewcomment", records.comment_page),
    row("ledger_reviewround", records.round_page),
    row("ledger_reproplan", records.plan_page),
    row("registry_job", jobs.job_page, key="uuid"),
    row("registry_job", jobs.job_progress, "progress", key="uuid"),
    row("registry_job", jobs.job_cancel, "cancel", key="uuid"),
    row("registry_job", uploads.answer, "answer", key="uuid"),
    private("<path:rest>/", no_such_page, "elsewhere"),
]
