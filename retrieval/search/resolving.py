"""From an identifier to its work."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from time import time

from registry_common.errors import Missing, Refusal
from retrieval import cache
from retrieval.http import Request, SourceFailure, ask
from retrieval.index import store
from retrieval.matching.identifiers import identify, split_arxiv
from retrieval.records import Record
from retrieval.search.confirming import confirm
from retrieval.search.works import Work, work_named, works_of
from retrieval.sources import arxiv, crossref, datacite, doi, openalex, semanticscholar

OPENALEX_ID = re.compile(r"(?:https?://(?:api\.)?openalex\.org/(?:works/)?|openalex:)?(W\d{1,15})", re.I)
SEMANTICSCHOLAR_ID = re.compile(r"(?:https?://(?:www\.)?semanticscholar\.org/paper/(?:[^/]*/)?)?([0-9a-f]{40})", re.I)
WORK_ID = re.compile(r"[0-9a-f]{20}", re.I)


@dataclass(frozen=True, slots=True)
class Identifier:
    kind: str  # doi, arxiv, openalex or semanticscholar
    value: str

    @classmethod
    def read(cls, text: str) -> "Identifier":
        text = text.strip()
        if found := OPENALEX_ID.fullmatch(text):
            return cls("openalex", found[1].upper())
        if found := SEMANTICSCHOLAR_ID.fullmatch(text):
            return cls("semanticscholar", found[1].lower())
        known = _identifiers_of(work_named(text)) if WORK_ID.fullmatch(text) else identify(text)
        for kind in ("doi", "arxiv", "openalex", "semanticscholar"):
            if known.get(kind):
                return cls(kind, known[kind])
        hint = "Give a DOI, an arXiv id, an OpenAlex W id, a 40-digit Semantic Scholar id, or a link to one."
        raise Refusal("invalid_identifier", f"{text!r} names no paper that a source can look up.", hint)


@dataclass(frozen=True, slots=True)
class Resolved:
    work: Work
    name: str  # of the record that answered
    source: str
    fetched_at: float
    cached: bool


def _identifiers_of(work: Work) -> dict[str, str]:
    own = {source: work.id_at(source) for source in (openalex.NAME, semanticscholar.NAME)}
    return own | {"doi": work.citation.doi, "arxiv": work.citation.arxiv}


def resolve(identifier: Identifier) -> Resolved:
    key = f"resolve {identifier.kind} {identifier.value}"
    if stored := cache.reply(key):
        record, fetched_at = Record.from_json(stored["record"]), stored["fetched_at"]
    else:
        record, fetched_at = _first_record(identifier), time()
        store.add([record])
        confirm([record])
        cache.keep_reply(key, {"record": record, "fetched_at": fetched_at}, found=True)
    name = store.name_of(record)
    work = works_of([name])[name]
    if identifier.kind == "arxiv" and split_arxiv(identifier.value)[1]:  # the index keeps only the latest version
        work = replace(work, rows=tuple(row._replace(record=record) if row.name == name else row for row in work.rows))
    return Resolved(work, name, record.source, fetched_at, bool(stored))


def _first_record(identifier: Identifier) -> Record:
    """It does not exist only if every source that might hold it has answered."""
    failure = None
    for look_up in _routes(identifier):
        try:
            records = [record for record in look_up() if record and record.title]
        except SourceFailure as failed:
            failure = failure or failed
            continue
        if records:
            return records[0]
    raise failure or Missing("not_found", f"No source has a paper {identifier.value}.", "Check it, or search by title.")


def _routes(identifier: Identifier) -> list[Callable[[], list[Record]]]:
    value = identifier.value
    if identifier.kind == "arxiv":
        bare, version = split_arxiv(value)
        copies = [lambda: datacite.by_arxiv_ids([bare])[bare]] if version is None else []
        return [lambda: list(filter(None, [arxiv.record_of(bare, version)])), *copies]
    if identifier.kind == "doi":
        return [
            partial(_at_openalex, identifier),
            partial(crossref.by_doi, value),
            lambda: datacite.by_dois([value])[value],
            partial(doi.by_doi, value),
        ]
    return [partial(_at_openalex if identifier.kind == "openalex" else _at_semanticscholar, identifier)]


def openalex_request(identifier: Identifier, select: str) -> Request:
    path = f"doi:{identifier.value}" if identifier.kind == "doi" else identifier.value
    return Request(openalex.NAME, f"/works/{path}", {"select": select}, answers=(404,))


def _at_openalex(identifier: Identifier) -> list[Record]:
    request = openalex_request(identifier, openalex.SELECT)
    records = ask(request, lambda reply: [openalex.parse_work(reply.json())] if reply.status == 200 else [])
    return [_as_asked(record, identifier) for record in records]


def _at_semanticscholar(identifier: Identifier) -> list[Record]:
    path = f"{semanticscholar.PAPERS}/{identifier.value}"
    request = Request(semanticscholar.NAME, path, {"fields": semanticscholar.FIELDS}, answers=(404,))
    records = ask(request, lambda reply: [semanticscholar.parse_paper(reply.json())] if reply.status == 200 else [])
    return [_as_asked(record, identifier) for record in records]


def _as_asked(record: Record, identifier: Identifier) -> Record:
    if identifier.value not in (record.doi, record.source_id):
        raise SourceFailure(record.source, "invalid_response", "it answered with a paper that has another identifier")
    return record
