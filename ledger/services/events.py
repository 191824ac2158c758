"""Writing to a project: one writer at a time, and every change in the chain."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction
from django.utils import timezone

from ledger.models import Event, Manuscript, Project
from ledger.rules.chain import GENESIS, canonical, event_hash
from ledger.services.actors import Actor
from retrieval.records import Json


@dataclass(frozen=True, slots=True)
class Change:
    kind: str
    subject: str = ""
    data: Json = field(default_factory=dict)


@contextmanager
def locked(project: Project) -> Iterator[None]:
    """A transaction in which nobody else writes to the project, with the project's own row read afresh.

    Every service writes inside one, so whoever holds it sees one consistent state. They may be nested.
    """
    with transaction.atomic():
        project.refresh_from_db(from_queryset=Project.objects.select_for_update(no_key=True))
        yield


def chain_head(project: Project) -> tuple[int, str]:
    return project.events.order_by("-seq").values_list("seq", "hash").first() or (0, GENESIS)


def events_append(actor: Actor, *changes: Change, outdates: Project | Manuscript | None = None) -> None:
    """Call it inside `locked`. `outdates` names whose gates these changes make stale."""
    if not changes:
        return
    (seq, previous), now, events = chain_head(actor.project), timezone.now(), []
    for change in changes:
        seq += 1
        event = Event(
            project=actor.project,
            seq=seq,
            at=now,
            actor=actor.name,
            kind=change.kind,
            subject=change.subject,
            data=canonical(change.data),
            previous=previous,
        )
        event.hash = previous = event_hash(event.as_json())
        events.append(event)
    Event.objects.bulk_create(events)
    if outdates:
        outdates.changed_seq = seq
        outdates.save(update_fields=["changed_seq"])
