"""A read-only list of one project's rows, with search, filters and CSV."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from django.contrib import admin
from django.contrib.admin.options import IncorrectLookupParameters
from django.contrib.admin.views.main import ChangeList
from django.core.exceptions import SuspiciousOperation
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.translation import gettext as _

from ledger.models import Project
from registry.reports.spreadsheets import csv_chunks
from registry.web.admin.access import member_actor
from registry.web.admin.labels import label
from registry.web.admin.pages import ROWS_ON_A_PAGE, page
from registry_common.errors import Refusal

COUNTED_AHEAD = 1000


def column(heading: Any, cell: Callable[[Any], object]) -> Any:
    return admin.display(description=heading)(lambda row: cell(row))


def choice(name: str, heading: Any, options: dict[str, Q] | Iterable[str]) -> type[admin.SimpleListFilter]:
    """A filter with fixed options. Django's own would list the values found in every project."""
    conditions = options if isinstance(options, dict) else {value: Q(**{name: value}) for value in options}

    class Choice(admin.SimpleListFilter):
        title, parameter_name = heading, name

        def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
            return [(value, label(value)) for value in conditions]

        def queryset(self, request: HttpRequest, queryset: QuerySet[Any]) -> QuerySet[Any]:
            if self.value() not in (None, *conditions):
                raise IncorrectLookupParameters
            return queryset.filter(conditions.get(self.value() or "", Q()))

    return Choice


class CappedChangeList(ChangeList):
    """Counts only so far ahead, since counting a million events would take longer than showing fifty."""

    model: Any
    model_admin: "ProjectList"

    def get_filters_params(self, params: Any = None) -> Any:
        return {name: value for name, value in super().get_filters_params(params).items() if name != "project"}

    def get_ordering(self, request: HttpRequest, queryset: QuerySet[Any]) -> list[Any]:
        return list(self.model_admin.ordering or ())

    def get_results(self, request: HttpRequest) -> None:
        if not 0 < self.page_num < 10**9:
            raise IncorrectLookupParameters
        self.before = (self.page_num - 1) * ROWS_ON_A_PAGE
        keys = list(self.queryset.values_list("pk", flat=True)[self.before : self.before + COUNTED_AHEAD + 1])
        self.result_count = self.before + min(len(keys), COUNTED_AHEAD)
        self.has_uncounted, self.has_next = len(keys) > COUNTED_AHEAD, len(keys) > ROWS_ON_A_PAGE
        # By key alone: given the project too, SQLite would walk all of its rows.
        rows = self.model_admin.prepared(self.model.objects, member_actor(request).project).in_bulk(
            keys[:ROWS_ON_A_PAGE]
        )
        self.result_list = [rows[key] for key in keys if key in rows]


class ProjectList(admin.ModelAdmin):  # type: ignore[type-arg]
    """None of Django's forms is routed, so nothing can be added, changed or deleted except through a service."""

    title: Any
    empty: Any  # what to say while there are no rows
    csv_fields: Sequence[str] = ()
    tools = ""  # a template with buttons for the top of the page
    ordering = ["-pk"]
    actions = None
    sortable_by = ()
    preserve_filters = False
    show_facets = admin.ShowFacets.NEVER

    def get_queryset(self, request: HttpRequest) -> QuerySet[Any]:
        project = member_actor(request).project
        return self.prepared(self.model.objects.filter(project=project), project)

    def prepared(self, rows: Any, project: Project) -> QuerySet[Any]:
        """Adds whatever the columns need, so that no row costs a query."""
        return rows.all()  # type: ignore[no-any-return]

    def lookup_allowed(self, lookup: str, value: str, request: HttpRequest | None = None) -> bool:
        return lookup in {each.parameter_name for each in self.list_filter}  # type: ignore[union-attr]

    def get_search_results(self, request: HttpRequest, queryset: QuerySet[Any], search_term: str) -> Any:
        letter, number = search_term.strip()[:1].upper(), search_term.strip()[1:]
        if letter == getattr(self.model, "LETTER", None) and number.isdecimal() and len(number) < 19:
            return queryset.filter(pk=int(number)), False
        for word in search_term[:200].split():
            queryset = queryset.filter(self.containing(word))
        return queryset, False

    def containing(self, word: str) -> Q:
        """By pattern, because SQLite's LIKE overlooks case only in ASCII. JSON is stored with other scripts escaped."""
        pattern = "|".join(re.escape(spelling) for spelling in sorted({word, json.dumps(word)[1:-1]}))
        return Q(*(Q(**{f"{field}__iregex": pattern}) for field in self.search_fields), _connector=Q.OR)

    def get_changelist(self, request: HttpRequest, **kwargs: Any) -> type[ChangeList]:
        return CappedChangeList

    def listing(self, request: HttpRequest) -> ChangeList:
        try:
            listing = self.get_changelist_instance(request)
        except (IncorrectLookupParameters, SuspiciousOperation):
            raise Refusal("invalid_filter", _("This list has no such filter or page.")) from None
        listing.formset = None
        return listing

    def list_view(self, request: HttpRequest) -> HttpResponse:
        listing = self.listing(request)
        filters = [(spec.title, list(spec.choices(listing))) for spec in listing.filter_specs]
        return page(
            request, member_actor(request), "list", cl=listing, opts=self.opts, filters=filters, title=self.title
        )

    def csv_table(self, queryset: QuerySet[Any]) -> tuple[Sequence[str], Iterable[Sequence[object]]]:
        rows = queryset.values_list(*self.csv_fields).iterator()
        if letter := getattr(self.model, "LETTER", ""):
            rows = ((f"{letter}{number}", *rest) for number, *rest in rows)
        return [field.replace("__", "_") for field in self.csv_fields], rows

    def csv_view(self, request: HttpRequest) -> StreamingHttpResponse:
        name = f"{member_actor(request).project.slug}-{self.opts.model_name}s.csv"
        return StreamingHttpResponse(
            csv_chunks(*self.csv_table(self.listing(request).queryset)),
            content_type="text/csv; charset=utf-8",
            headers={"Content-Disposition": f'attachment; filename="{name}"'},
        )
