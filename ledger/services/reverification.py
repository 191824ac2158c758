"""Asking the sources again about what has fallen due, for every project at once.

A row's `due_at` moves on in the transaction that stores its answer, so a round that is cut off loses nothing.
"""

import logging
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace

from django.db import InterfaceError, OperationalError
from django.db.models import Q, QuerySet
from django.utils import timezone

from ledger.models import Citation, Paper, Project
from ledger.rules.news import news_between
from ledger.rules.works import records_of
from ledger.services.actors import Actor
from ledger.services.checks import claims_assess
from ledger.services.events import locked
from ledger.services.manuscripts import citations_update
from ledger.services.papers import papers_update
from ledger.services.references import RETRY_AFTER, Answer, answers_for
from registry_common.progress import Progress, unwatched
from retrieval.time_limits import TimeLimit, with_time_limit

log = logging.getLogger(__name__)

Row = Paper | Citation
BATCH = 1000  # rows asked about together
ROWS_IN_A_WRITE = 50  # a project's other writers wait for no more than these
NEARLY_DUE = RETRY_AFTER / 2  # these come along, so that rows falling due one by one do not cost a request each


def _watched() -> list[QuerySet[Paper] | QuerySet[Citation]]:
    """A project whose policy switches the network off sends nothing to a source, on a schedule or otherwise."""
    watched = Q(project__network=True, due_at__isnull=False)
    return [Paper.objects.filter(watched), Citation.objects.filter(watched)]


def references_due() -> int:
    return sum(rows.filter(due_at__lte=timezone.now()).count() for rows in _watched())


def references_reverify(progress: Progress = unwatched) -> int:
    """Works until nothing is due, and says how many rows that took."""
    done = due = 0

    def report(_done: int, _total: int, note: str) -> None:
        progress(done, done + due, note)

    while due := references_due():
        soon = timezone.now() + NEARLY_DUE
        oldest = [row for rows in _watched() for row in rows.filter(due_at__lte=soon).order_by("due_at", "pk")[:BATCH]]
        batch = sorted(oldest, key=lambda row: row.due_at or soon)[:BATCH]
        with _postponed_on_a_fault(batch):
            _reverify(batch, report)
        done += len(batch)
    return done


def _reverify(batch: Sequence[Row], progress: Progress) -> None:
    answers = _ask(batch, progress)
    answers |= _ask(_sharing_the_news(answers), progress)
    by_project: dict[int, list[Row]] = defaultdict(list)
    # Papers go first, so that claims are contradicted by the time that members are told.
    for row in sorted(answers, key=lambda row: isinstance(row, Citation)):
        by_project[row.project_id].append(row)
    for project in Project.objects.filter(pk__in=by_project):
        rows = by_project[project.pk]
        for start in range(0, len(rows), ROWS_IN_A_WRITE):
            progress(0, 0, "storing")
            part = rows[start : start + ROWS_IN_A_WRITE]
            with _postponed_on_a_fault(part):
                _store(Actor(project, "schedule"), {row: answers[row] for row in part})


def _ask(rows: Sequence[Row], progress: Progress) -> dict[Row, Answer]:
    """Equal entries are judged once. Unequal entries for one work share its look-up, through the cache."""
    entries = {row: replace(row.reference, key="", file="", line=None) for row in rows}
    distinct = list(dict.fromkeys(entries.values()))
    with with_time_limit(TimeLimit(bulk=True)):
        answers = dict(zip(distinct, answers_for(distinct, progress=progress), strict=True)) if distinct else {}
    return {row: answers[entry] for row, entry in entries.items()}


def _sharing_the_news(answers: Mapping[Row, Answer]) -> list[Row]:
    """Other rows, in any project, for the works that there is news of. They need not wait until they fall due."""
    newsworthy = [answer.finding for row, answer in answers.items() if news_between(row.finding, answer.finding)]
    records = [record for finding in newsworthy for record in records_of(finding)]
    if not records:
        return []
    same = Q(finding_json__record__doi__in={record.doi for record in records} - {""})
    same |= Q(finding_json__record__arxiv__in={record.arxiv for record in records} - {""})
    return [row for rows in _watched() for row in rows.filter(same) if row not in answers]


def _store(actor: Actor, answers: Mapping[Row, Answer]) -> None:
    papers = {row: answer for row, answer in answers.items() if isinstance(row, Paper)}
    with locked(actor.project):
        if papers:
            papers_update(actor, papers)
            answered = [paper for paper, answer in papers.items() if not answer.finding.unasked]
            claims_assess(actor, actor.project.claims.filter(paper__in=answered).exclude(checked_at=None))
        if citations := {row: answer.finding for row, answer in answers.items() if isinstance(row, Citation)}:
            citations_update(actor, citations)


@contextmanager
def _postponed_on_a_fault(rows: Sequence[Row]) -> Iterator[None]:
    """Otherwise one row that trips a fault of ours would stay first in line, and no other would get its turn."""
    try:
        yield
    except (OperationalError, InterfaceError):
        raise
    except Exception:
        log.exception("Re-verifying %d references failed; they will be tried again later", len(rows))
        for watched in _watched():
            own = [row.pk for row in rows if isinstance(row, watched.model)]
            watched.filter(pk__in=own).update(due_at=timezone.now() + RETRY_AFTER)
