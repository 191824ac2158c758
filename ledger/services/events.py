"""Writing to a project: one writer at a time, and every change in the chain."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from ledger.compiled_queries import compiled
from ledger.models import Attachment, Event, Manuscript, Project
from ledger.rules.chain import GENESIS, canonical, event_hash, sha256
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
        [fresh] = _lock_row(project.pk)
        vars(project).update(vars(fresh))
        yield


@compiled
def _lock_row(project_id: int) -> QuerySet[Project]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project_id)


def chain_head(project: Project) -> tuple[int, str]:
    return next(iter(_last_event(project.pk)), (0, GENESIS))


@compiled
def _last_event(project_id: int) -> QuerySet[Event, tuple[int, str]]:
    return Event.objects.filter(project=project_id).order_by("-seq").values_list("seq", "hash")[:1]


def attach(project: Project, content: object) -> str:
    """Keeps JSON as it is now, and gives the hash by which an event can name it. Call it inside `locked`."""
    text = canonical(content)
    attachment = Attachment(project=project, sha256=sha256(text), content=text)
    Attachment.objects.bulk_create([attachment], ignore_conflicts=True)
    return attachment.sha256


def finding_evidence(finding: Json) -> Json:
    """A stored finding as it may be attached. Abstracts are not ours to pass on."""
    return finding | {"record": finding["record"] and finding["record"] | {"abstract": ""}}


def events_append(actor: Actor, *changes: Change, outdates: Project | Manuscript | None = None) -> None:
    """Call it inside `locked`. `outdates` names whose gates these changes make stale."""
    if not changes:
        return
    (seq, previous), now, events = chain_head(actor.project), timezone.now(), []
    outdating = (
        {"outdates": {"manuscript": outdates.name if isinstance(outdates, Manuscript) else ""}} if outdates else {}
    )
    for change in changes:
        seq += 1
        event = Event(
            project=actor.project,
            seq=seq,
            at=now,
            actor=actor.name,
            kind=change.kind,
            subject=change.subject,
            data=canonical(change.data | outdating),
            previous=previous,
        )
        event.hash = previous = event_hash(event.as_json())
        events.append(event)
    Event.objects.bulk_create(events)
    if outdates:
        outdates.changed_seq = seq
        outdates.save(update_fields=["changed_seq"])
