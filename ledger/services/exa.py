"""Searching the web within a project's daily budget."""

from datetime import date
from decimal import Decimal
from functools import partial

from django.db.models import F
from django.utils import timezone

from ledger.models import ExaSpend, Project
from registry_common.errors import Refusal
from registry_common.progress import Progress
from retrieval.search import exa
from retrieval.search.exa import ExaFailure, Limits, WebHit
from retrieval.search.sidebyside import watched


class OverBudget(Refusal):
    status = 429


def exa_search(
    project: Project, query: str, search_type: str, results: int, limits: Limits, progress: Progress
) -> tuple[list[WebHit], Decimal]:
    """The price is set aside first, so that calls made at once cannot overspend, and a crash hides no spending."""
    today, estimate = timezone.now().date(), exa.estimated_cost(search_type, results)
    _reserve(project, today, estimate)
    spend = ExaSpend.objects.filter(project=project, day=today)
    try:
        search = partial(exa.web_search, query, search_type, results, limits)
        hits, stated = watched(search, partial(progress, 0, 1, "asking Exa"))
    except ExaFailure as failure:
        if not failure.maybe_charged:
            spend.update(dollars=F("dollars") - estimate)
        raise
    cost = estimate if stated is None else stated
    spend.update(dollars=F("dollars") + cost - estimate)
    return hits, cost


def _reserve(project: Project, day: date, dollars: Decimal) -> None:
    spend, _ = ExaSpend.objects.get_or_create(project=project, day=day)
    # SQLite adds decimals as floats, which may leave a trace too much.
    room = project.exa_daily_budget - dollars + Decimal("0.0000001")
    if not ExaSpend.objects.filter(pk=spend.pk, dollars__lte=room).update(dollars=F("dollars") + dollars):
        message = f"This search would take project {project} past its daily budget of ${project.exa_daily_budget:.2f}."
        raise OverBudget("EXA_BUDGET_EXCEEDED", message, "It starts afresh at 00:00 UTC. An owner can raise it.")
