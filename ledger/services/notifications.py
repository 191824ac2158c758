"""Telling a project's members, once, what has happened to a work that they lean on."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from ledger.models import CheckedReference, Citation, Claim, Manuscript, Notification, Paper, Project
from ledger.quotations.quotes import wording
from ledger.rules.news import news_between
from ledger.rules.units import TextUnit
from ledger.rules.works import WorkIdentity
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append
from ledger.services.units import standing_versions
from retrieval.findings import Finding
from retrieval.records import Json


def notifications_raise(actor: Actor, checked: Sequence[tuple[CheckedReference, Finding]]) -> None:
    """Takes each row with the finding that it had before. Call it inside the `locked` that stores the new ones."""
    project, dependents = actor.project, Dependents(actor.project)
    for row, known in checked:
        for news in news_between(known, row.finding):
            if project.notifications.filter(fingerprint=news.fingerprint).exists():
                continue
            sentences, claims = dependents.on(
                WorkIdentity.of(row.reference, known), WorkIdentity.of(row.reference, row.finding)
            )
            project.notifications.create(
                kind=news.kind,
                title=row.title,
                message=news.message,
                sentences=sentences,
                claims=claims,
                fingerprint=news.fingerprint,
                created_by=actor.name,
            )
            events_append(actor, Change("members.notified", data={"kind": news.kind, "title": row.title}))


def notification_mark_read(actor: Actor, notification: Notification) -> None:
    """For the acting member alone: the others still see it."""
    actor.require_person("dismiss a notification")
    assert actor.member
    actor.project.notifications.get(pk=notification.pk).read_by.add(actor.member)


class Dependents:
    """What in a project leans on a work. News is rare, so nothing is read until there is some."""

    def __init__(self, project: Project) -> None:
        self.project = project

    @cached_property
    def papers(self) -> list[tuple[WorkIdentity, Paper]]:
        rested_on = self.project.papers.filter(pk__in=self.project.claims.values("paper"))
        return [(WorkIdentity.of(paper.reference, paper.finding), paper) for paper in rested_on]

    @cached_property
    def citations(self) -> list[tuple[WorkIdentity, Citation]]:
        current = self.project.citations.filter(version__in=self.project.manuscripts.values("latest"))
        return [(WorkIdentity.of(citation.reference, citation.finding), citation) for citation in current]

    @cached_property
    def units(self) -> list[tuple[Manuscript, TextUnit]]:
        """The sentences and table rows of the manuscripts that are not archived."""
        states = sorted(standing_versions(self.project).items(), key=lambda pair: pair[0].name)
        return [(manuscript, unit) for manuscript, state in states for unit in state.units]

    def on(self, *views: WorkIdentity) -> tuple[list[Json], list[str]]:
        """The sentences and rows that cite the work or are covered by a claim on it, and those claims' ids."""
        papers = [paper for work, paper in self.papers if any(map(work.same_as, views))]
        claims = list(self.project.claims.live().filter(paper__in=papers).order_by("pk"))
        return self.sentences_on(views, claims), [claim.public_id for claim in claims]

    def sentences_on(self, views: Sequence[WorkIdentity], claims: Iterable[Claim]) -> list[Json]:
        covered = {wording(claim.sentence or claim.statement) for claim in claims}
        cited = {(row.version_id, row.key) for work, row in self.citations if any(map(work.same_as, views))}
        return [
            {"manuscript": manuscript.name, "file": unit.file, "line": unit.line, "text": unit.text}
            for manuscript, unit in self.units
            if any((manuscript.latest_id, key) in cited for key in unit.keys) or unit.full_wording in covered
        ]
