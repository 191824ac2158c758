"""The texts that a project holds, as the rules read them."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache

from ledger.models import Document, Paper
from ledger.quotations.abstracts import abstract_text
from ledger.quotations.anchors import DocumentText
from ledger.quotations.texts import Text
from ledger.services.actors import Actor
from ledger.services.events import Change, events_append
from registry_common.messages import message as _
from retrieval.records import Record

NOT_BY_A_PERSON = _("It was uploaded with a token or the command, not by a person in the admin.")


@lru_cache(maxsize=128)
def _text(document_id: int, sha256: str) -> Text:
    """A document's text never changes. The hash is in the cache's key because ids recur in a new database."""
    document = Document.objects.get(pk=document_id)
    is_abstract = document.kind == Document.Kind.ABSTRACT
    return abstract_text(document.pages[0]) if is_abstract else Text(document.pages, document.labels)


def pinned_texts(paper_ids: Iterable[int]) -> defaultdict[int, list[DocumentText]]:
    """Each paper's texts: trusted PDFs, the latest first, then the abstract, and last the PDFs in doubt."""
    documents = Document.objects.filter(paper__in=paper_ids, rejected_by="").defer("pages", "labels", "manifest")
    texts: defaultdict[int, list[DocumentText]] = defaultdict(list)
    for each in sorted(documents, key=lambda each: (not each.trusted, each.kind == Document.Kind.ABSTRACT, -each.pk)):
        text = DocumentText(each.pk, _text(each.pk, each.sha256), each.trusted, each.sha256, is_the_paper(each))
        texts[each.paper_id].append(text)
    return texts


def is_the_paper(document: Document) -> bool:
    """Nothing speaks against it, though a person may still have to confirm it."""
    return document.trusted or (document.doubt == NOT_BY_A_PERSON and not document.rejected_by)


def sha256_of_abstract(abstract: str) -> str:
    return hashlib.sha256(abstract.encode()).hexdigest()


def abstract_pin(actor: Actor, paper: Paper, record: Record) -> None:
    """Call it inside `locked`, for a paper that has no abstract yet."""
    document = Document.objects.create(
        project=actor.project,
        paper=paper,
        kind=Document.Kind.ABSTRACT,
        sha256=sha256_of_abstract(record.abstract),
        pages=[record.abstract],
        manifest={"source": record.source, "source_id": record.source_id, "title": record.title},
        created_by=actor.name,
    )
    document_changed(actor, document, "document.pinned")


def document_changed(actor: Actor, document: Document, kind: str, *, outdates_gates: bool = False) -> None:
    """Brings its paper's evidence level into line, and records how the document now stands."""
    paper = document.paper
    kinds = {each.kind for each in paper.documents.defer("pages", "labels", "manifest") if is_the_paper(each)}
    if kinds - {Document.Kind.ABSTRACT}:
        paper.evidence_level = Paper.Level.FULL_TEXT
    else:
        paper.evidence_level = Paper.Level.ABSTRACT if kinds else Paper.Level.RECORD
    paper.save(update_fields=["evidence_level"])
    standing = {
        "paper": paper.public_id,
        "evidence_level": paper.evidence_level,
        "sha256": document.sha256,
        "trusted": document.trusted and not document.removed_by,
        "doubt": document.doubt,
        "confirmed_by": document.confirmed_by,
    }
    if kind == "document.pinned":
        standing |= {"kind": document.kind, "source": document.manifest["source"], "manifest": document.manifest}
    if kind == "document.confirmed":
        standing["by"] = document.confirmed_by
    events_append(actor, Change(kind, document.public_id, standing), outdates=actor.project if outdates_gates else None)
