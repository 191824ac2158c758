"""The texts that a project holds, as the rules read them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ledger.models import Document, Paper
from ledger.quotations.anchors import DocumentText
from ledger.quotations.texts import Text
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append
from retrieval.records import Record


@lru_cache(maxsize=128)
def _text(document_id: int, sha256: str) -> Text:
    """A document never changes. The hash is in the cache's key because ids recur in a new database."""
    document = Document.objects.get(pk=document_id)
    return Text(document.pages, document.labels, is_abstract=document.kind == Document.Kind.ABSTRACT)


def texts_held(paper_ids: Iterable[int]) -> defaultdict[int, list[DocumentText]]:
    """Each paper's texts: trusted PDFs first, then those in doubt, the latest first, and the abstract last."""
    documents = Document.objects.filter(paper__in=paper_ids).defer("pages", "labels", "manifest")
    held: defaultdict[int, list[DocumentText]] = defaultdict(list)
    for document in sorted(
        documents, key=lambda each: (each.kind == Document.Kind.ABSTRACT, not each.trusted, -each.pk)
    ):
        held[document.paper_id].append(DocumentText(document.pk, _text(document.pk, document.sha256), document.trusted))
    return held


def abstract_pin(actor: Actor, paper: Paper, record: Record) -> None:
    """Call it inside `locked`, for a paper that has no abstract yet."""
    document = Document.objects.create(
        project=actor.project,
        paper=paper,
        kind=Document.Kind.ABSTRACT,
        sha256=hashlib.sha256(record.abstract.encode()).hexdigest(),
        pages=[record.abstract],
        manifest={"source": record.source, "source_id": record.source_id, "title": record.title},
        created_by=actor.name,
    )
    pinned = {"paper": paper.public_id, "kind": document.kind, "sha256": document.sha256, "source": record.source}
    events_append(actor, Change("document.pinned", document.public_id, pinned))
    if paper.evidence_level == Paper.Level.RECORD:
        paper.evidence_level = Paper.Level.ABSTRACT
        paper.save(update_fields=["evidence_level"])
