"""Reading notes: four questions about a paper, each answer anchored as a claim would be."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass

from ledger.models import Note, Paper
from ledger.quotations.anchors import DocumentText, anchoring
from ledger.quotations.locators import parse_locator
from ledger.rules.chain import digest
from ledger.rules.notes import QUESTIONS
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append, locked
from ledger.services.texts import pinned_texts
from retrieval.records import Json


@dataclass(frozen=True, slots=True)
class NoteReply:
    answer: str
    locator: str
    quote: str


def note_write(actor: Actor, paper: Paper, replies: Mapping[str, NoteReply]) -> Note:
    """An answer whose anchor does not hold is kept, and marked."""
    texts = pinned_texts([paper.pk])[paper.pk]
    answers = [{"question": question, **_checked(replies[question], texts)} for question in QUESTIONS]
    with locked(actor.project):
        note = Note.objects.create(project=actor.project, paper=paper, answers=answers, created_by=actor.name)
        events_append(actor, Change("note.written", paper.public_id, {"sha256": digest(answers)}))
    return note


def _checked(reply: NoteReply, texts: list[DocumentText]) -> Json:
    parse_locator(reply.locator)
    found = anchoring(reply.quote, reply.locator, texts, require_locator=True)
    return {
        **asdict(reply),
        "anchored": found.gap is None,
        "quote_found": bool(found.anchor and found.anchor.found),
        "page": found.anchor and found.anchor.page,
        **(asdict(found.gap) if found.gap else {"reason": "anchored", "message": "", "next_step": ""}),
    }
