"""The columns, filters and searches of each list."""

import unicodedata
from typing import Any

from django.contrib import admin
from django.db.models import Case, Exists, OuterRef, Q, QuerySet, TextField, Value, When
from django.db.models.functions import Concat
from django.http import HttpRequest
from django.utils.html import format_html, format_html_join
from django.utils.translation import gettext_lazy as _

from ledger.models import (
    Claim,
    Event,
    Gate,
    Manuscript,
    Notification,
    Paper,
    Project,
    ReproPlan,
    ReviewComment,
    ReviewRound,
    Run,
    Waiver,
)
from ledger.models.claims import is_live
from ledger.services.gates import with_signatures
from registry.models import Job
from registry.web.admin.labels import label
from registry.web.admin.lists import ProjectList, choice, column
from registry.web.admin.site import site
from registry.web.admin.standing import with_waiver_status
from registry.web.admin.template_tags import badge, moment, run_badge, who
from retrieval.findings import Verdict

ID = column(_("Id"), lambda row: row.public_id)
BY = column(_("By"), lambda row: who(row.created_by))
WHEN = column(_("When"), lambda row: moment(row.created_at))
STATUS = column(_("Status"), lambda row: badge(row.status))
SUPERSEDED = Q(Exists(Claim.objects.filter(supersedes=OuterRef("pk"))))


def _short(text: str, most: int = 220) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def text(heading: Any, field: str) -> Any:
    return column(heading, lambda row: format_html('<span class="cell">{}</span>', _short(getattr(row, field)) or "—"))


def badges(*codes: Any) -> str:
    return format_html_join(" ", "{}", ([badge(code)] for code in codes if code))


def _claim_status(claim: Any) -> str:
    return badges(claim.status, claim.standing != "live" and claim.standing)


@admin.register(Claim, site=site)
class Claims(ProjectList):
    title, empty = _("Claims"), _("No claim has been made yet. Open a manuscript, and add one to a citing sentence.")
    tools = "admin/parts/claim_tools.html"
    list_display = [
        ID,
        text(_("Statement"), "statement"),
        column(_("Status"), _claim_status),
        column(_("Why"), lambda claim: label(claim.basis or claim.reason)),
        column(_("Evidence"), lambda claim: claim.metric or f"{Paper.id_for(claim.paper_id)} {claim.locator}"),
    ]
    list_display_links = list_display[:2]
    list_filter = [
        choice("status", _("Status"), Claim.Status.values),
        choice("on", _("Evidence"), {"paper": Q(run=None), "run": Q(run__isnull=False)}),
        choice(
            "life",
            _("Standing"),
            {
                "live": is_live(),
                "retired": Q(retirement__isnull=False),
                "superseded": Q(pk__in=Claim.objects.exclude(supersedes=None).values("supersedes")),
            },
        ),
    ]
    search_fields = ["statement", "sentence", "quote", "metric", "paper__title", "paper__key"]
    csv_fields = (
        *("id", "statement", "sentence", "status", "standing", "reason", "basis"),
        *("paper_name", "paper__key", "paper__title", "locator", "quote", "run__uid"),
        *("metric", "value", "supersedes", "retirement__reason", "checked_at", "checker", "created_by", "created_at"),
    )

    def prepared(self, rows: Any, project: Project) -> Any:
        retired = When(retirement__isnull=False, then=Value("retired"))
        superseded = When(SUPERSEDED, then=Value("superseded"))
        return rows.annotate(standing=Case(retired, superseded, default=Value("live")))

    def csv_table(self, queryset: QuerySet[Any]) -> Any:
        paper_name = Concat(Value(Paper.LETTER), "paper", output_field=TextField())
        return super().csv_table(queryset.annotate(paper_name=Case(When(paper__isnull=False, then=paper_name))))


VERDICTS = {verdict.value: Q(verdict=verdict) for verdict in Verdict} | {"retracted": Q(retracted=True)}


@admin.register(Paper, site=site)
class Papers(ProjectList):
    title, empty = _("Papers"), _("No paper has been taken in yet.")
    tools = "admin/parts/paper_tools.html"
    list_display = [
        ID,
        text(_("Title"), "title"),
        column(_("Key"), lambda paper: paper.key),
        column(_("Verdict"), lambda paper: badge("retracted" if paper.retracted else paper.verdict)),
        column(_("Text held"), lambda paper: label(paper.evidence_level)),
    ]
    list_display_links = list_display[:2]
    list_filter = [
        choice("verdict", _("Verdict"), VERDICTS),
        choice("evidence_level", _("Text held"), Paper.Level.values),
    ]
    search_fields = ["search_text"]
    csv_fields = ("id", "key", "title", "verdict", "retracted", "evidence_level", "checked_at", "created_by")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.defer("reference_json", "finding_json")

    def containing(self, word: str) -> Q:
        """The text is stored folded, in an index that spares reading the rows."""
        return Q(search_text__contains=unicodedata.normalize("NFKC", word).casefold())

    def csv_table(self, queryset: QuerySet[Any]) -> Any:
        rows = (self._csv_row(paper) for paper in queryset.defer(None).iterator())
        return [*self.csv_fields, "doi", "authors", "year"], rows

    def _csv_row(self, paper: Paper) -> list[object]:
        cited, record = paper.reference, paper.finding.record
        work, year = (record, next(iter(record.years), None)) if record else (cited, cited.year)
        stored = [getattr(paper, field) for field in self.csv_fields[1:]]
        return [paper.public_id, *stored, work.doi, "; ".join(work.authors), year]


@admin.register(Manuscript, site=site)
class Manuscripts(ProjectList):
    title, empty = _("Manuscripts"), _("No manuscript has been handed in yet.")
    tools = "admin/parts/manuscript_tools.html"
    ordering = ["-handed_in_at", "-pk"]
    list_display = [
        text(_("Name"), "name"),
        column(_("Title"), lambda manuscript: manuscript.latest.title),
        column(_("Version"), lambda manuscript: manuscript.latest.number),
        column(_("Handed in"), lambda manuscript: moment(manuscript.handed_in_at)),
        column(_("Status"), lambda manuscript: badge("archived") if manuscript.archived else "—"),
    ]
    search_fields = ["name", "latest__title"]
    csv_fields = ("name", "latest__title", "latest__number", "latest__sha256", "handed_in_at", "archived")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.select_related("latest").defer("latest__sentences", "latest__tables")


@admin.register(Gate, site=site)
class Gates(ProjectList):
    title, empty = _("Gates"), _("The gate has not been run yet.")
    list_display = [
        ID,
        column(_("Manuscript"), lambda gate: gate.version or _("The claims alone")),
        column(_("Status"), lambda gate: badges(gate.status, gate.stale and "stale")),
        column(_("Signed by"), lambda gate: who(gate.signed_by)),
        BY,
        WHEN,
    ]
    list_display_links = list_display[:2]
    list_filter = [choice("status", _("Status"), Gate.Status.values)]
    search_fields = ["version__manuscript__name"]
    csv_fields = ("id", "version__manuscript__name", "version__number", "status", "signed_by", "judged", "created_at")

    def prepared(self, rows: Any, project: Project) -> Any:
        return with_signatures(rows).defer("report", "receipt")


RUN_OUTCOMES = {status: Q(status=status) for status in Run.Status.values} | {
    "finished": Q(exit_code=0),
    "failed": Q(exit_code__isnull=False) & ~Q(exit_code=0),
}


def _metrics(run: Run) -> str:
    return _short(", ".join(f"{name} = {value}" for name, value in list(run.metrics.items())[:6]), 120)


@admin.register(Run, site=site)
class Runs(ProjectList):
    title, empty = _("Runs"), _("No run has been reported yet. The command “research-registry run” records one.")
    list_display = [
        text(_("Command"), "command"),
        column(_("Status"), run_badge),
        column(_("Metrics"), _metrics),
        BY,
        column(_("Started"), lambda run: moment(run.started_at)),
    ]
    list_filter = [choice("status", _("Status"), RUN_OUTCOMES)]
    search_fields = ["command", "commit", "metrics"]
    csv_fields = ("uid", "command", "status", "exit_code", "metrics", "commit", "dirty", "started_at", "finished_at")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.defer("log_tail", "inputs", "outputs", "env_keys")


@admin.register(Waiver, site=site)
class Waivers(ProjectList):
    title, empty = _("Waivers"), _("Nothing has been waived.")
    list_display = [
        text(_("Covers"), "label"),
        text(_("Reason"), "reason"),
        STATUS,
        BY,
        WHEN,
    ]
    list_filter = [choice("kind", _("Covers"), Waiver.Kind.values)]
    search_fields = ["label", "reason"]
    csv_fields = ("kind", "label", "reason", "status", "withdrawn", "created_by", "created_at")

    def prepared(self, rows: Any, project: Project) -> Any:
        return with_waiver_status(rows, project.pk)


@admin.register(Notification, site=site)
class Notifications(ProjectList):
    title, empty = _("Notifications"), _("No cited work has been retracted, corrected or put in doubt.")
    list_display = [text(_("Title"), "title"), column(_("Notice"), lambda row: badge(row.kind)), WHEN]
    search_fields = ["title"]
    csv_fields = ("kind", "title", "message", "claims", "created_at")


@admin.register(ReviewComment, site=site)
class Comments(ProjectList):
    title, empty = _("Reviewers' comments"), _("No review has been taken in yet.")
    ordering = ["pk"]
    list_display = [ID, text(_("Comment"), "text"), STATUS, text(_("Response"), "response")]
    list_display_links = list_display[:2]
    list_filter = [choice("status", _("Status"), ReviewComment.Status.values)]
    search_fields = ["text", "response"]
    csv_fields = ("reviewer", "number", "text", "status", "response", "location", "claim_ids", "run_ids")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.exclude(number=None)


@admin.register(ReviewRound, site=site)
class Rounds(ProjectList):
    title, empty = _("Review rounds"), _("No round of review has been run yet.")
    list_display = [
        column(_("Round"), lambda row: str(row.number)),
        column(_("Manuscript"), lambda row: row.version or _("The claims alone")),
        BY,
        WHEN,
    ]
    list_display_links = list_display[:2]
    csv_fields = ("number", "version__main", "version__number", "created_by", "created_at")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.select_related("version").defer("report", "version__sentences", "version__tables")


@admin.register(ReproPlan, site=site)
class Plans(ProjectList):
    title, empty = _("Reproduction plans"), _("No reproduction has been planned yet.")
    list_display = [column(_("Title"), str), BY, WHEN]
    csv_fields = ("report__title", "created_by", "created_at")


@admin.register(Event, site=site)
class Events(ProjectList):
    title, empty = _("History"), _("Nothing has happened yet.")
    ordering = ["-seq"]
    list_display = [
        column("#", lambda event: str(event.seq)),
        column(_("Event"), lambda event: format_html("<code>{}</code>", event.kind)),
        column(_("Subject"), lambda event: _short(event.subject, 14)),
        column(_("By"), lambda event: who(event.actor)),
        column(_("When"), lambda event: moment(event.at)),
    ]
    list_display_links = list_display[:2]
    search_fields = ["subject"]
    search_help_text = _("An id, such as C12, or an event's number")
    csv_fields = ("seq", "at", "actor", "kind", "subject", "data", "previous", "hash")

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        """Whole values only, which the indexes find at once however long the chain is."""
        term = search_term.strip()
        if term.isdecimal() and len(term) < 19:
            return queryset.filter(seq=int(term)), False
        subject = term.upper() if term[1:].isdecimal() else term
        return (queryset.filter(subject=subject) if term else queryset), False


@admin.register(Job, site=site)
class Jobs(ProjectList):
    title, empty = _("Jobs"), _("No job has run in the last week.")
    ordering = ["-created_at", "pk"]
    list_display = [text(_("Tool"), "tool"), STATUS, column(_("By"), lambda job: str(job.member or "—")), WHEN]
    list_filter = [choice("status", _("Status"), Job.Status.values)]
    search_fields = ["tool"]
    csv_fields = ("id", "tool", "status", "member__user__username", "via", "created_at", "finished_at")

    def prepared(self, rows: Any, project: Project) -> Any:
        return rows.select_related("member__user").defer("arguments", "result")


MODELS = (Claim, Event, Gate, Job, Manuscript, Notification, Paper, ReproPlan, ReviewComment, ReviewRound, Run, Waiver)
LISTS: list[Any] = [site.get_model_admin(model) for model in MODELS]
