"""The works that a paper cites, and those that cite it."""

from dataclasses import asdict, dataclass, replace
from time import time
from typing import Literal, NamedTuple

from registry_common.errors import Missing
from retrieval import cache
from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.index import store
from retrieval.matching.identifiers import ARXIV_DOI_PREFIX, split_arxiv
from retrieval.records import Record
from retrieval.search.confirming import confirm
from retrieval.search.dialects import read_openalex, readable
from retrieval.search.resolving import Identifier, openalex_request
from retrieval.sources import openalex, semanticscholar

Direction = Literal["references", "citations"]
SAVED = 100  # one page at either source
ROUTES = {  # by the kind of identifier
    "doi": (openalex.NAME, semanticscholar.NAME),
    "arxiv": (semanticscholar.NAME, openalex.NAME),
    "openalex": (openalex.NAME,),
    "semanticscholar": (semanticscholar.NAME,),
}


class Linked(NamedTuple):
    records: list[Record]
    total: int | None
    missing_ids: list[str]  # references that OpenAlex lists and no longer holds


@dataclass(frozen=True, slots=True)
class Expansion:
    source: str
    names: list[str]  # of the records in the index
    total: int | None
    missing_ids: list[str]
    fetched_at: float
    doubtful: bool = False  # it is empty, and the other source could not be asked


def expand(seed: Identifier, direction: Direction) -> Expansion:
    """The second source is asked when the first fails, lacks the paper, or knows of no links."""
    key = f"expand {direction} {seed.kind} {seed.value}"
    if stored := cache.reply(key):
        return Expansion(**stored)
    failure, expansion = None, None
    for source in ROUTES[seed.kind]:
        follow = _at_openalex if source == openalex.NAME else _at_semanticscholar
        try:
            linked = follow(seed, direction)
        except SourceFailure as failed:
            failure = failure or failed
            continue
        if linked and (linked.records or not expansion):
            store.add(linked.records)
            confirm(linked.records)
            names = list(dict.fromkeys(map(store.name_of, linked.records)))
            expansion = Expansion(source, names, linked.total, linked.missing_ids, time())
            if names:
                break
    if not expansion:
        raise failure or Missing("not_found", f"No citation index has a paper {seed.value}.", "Check the identifier.")
    if failure and not expansion.names:
        return replace(expansion, doubtful=True)
    cache.keep_reply(key, asdict(expansion), found=bool(expansion.names))
    return expansion


def _at_openalex(seed: Identifier, direction: Direction) -> Linked | None:
    def read_seed(reply: Reply) -> list[str]:
        work = reply.json() if reply.status == 200 else None
        return [link.rpartition("/")[2] for link in [work["id"], *work["referenced_works"]]] if work else []

    if seed.kind == "arxiv":
        seed = Identifier("doi", ARXIV_DOI_PREFIX + split_arxiv(seed.value)[0])
    ids = ask(openalex_request(seed, "id,referenced_works"), read_seed)
    if not ids:
        return None
    page: dict[str, str | int] = {"per_page": SAVED, "select": openalex.SELECT}
    if direction == "citations":
        page |= {"filter": f"cites:{ids[0]}", "sort": "cited_by_count:desc"}
        listing = ask(Request(openalex.NAME, "/works", page), read_openalex)
        return Linked(listing.records, listing.total, [])
    wanted = ids[1 : SAVED + 1]
    page["filter"] = f"openalex:{'|'.join(wanted)}"
    records = ask(Request(openalex.NAME, "/works", page), read_openalex).records if wanted else []
    by_id = {record.source_id: record for record in records}
    return Linked(
        [by_id[id_] for id_ in wanted if id_ in by_id], len(ids) - 1, [id_ for id_ in wanted if id_ not in by_id]
    )


def _at_semanticscholar(seed: Identifier, direction: Direction) -> Linked | None:
    def read(reply: Reply) -> Linked | None:
        if reply.status == 404:
            return None
        page, end = reply.json(), "citedPaper" if direction == "references" else "citingPaper"
        if page["data"] is None:
            raise SourceFailure(semanticscholar.NAME, "access_denied", "the publisher withholds this list")
        records = readable(semanticscholar.parse_paper, (link[end] for link in page["data"]))
        return Linked(records, None if "next" in page else len(page["data"]), [])

    name = {"doi": f"DOI:{seed.value}", "arxiv": f"ARXIV:{split_arxiv(seed.value)[0]}"}.get(seed.kind, seed.value)
    params: dict[str, str | int] = {"fields": semanticscholar.FIELDS, "limit": SAVED}
    return ask(
        Request(semanticscholar.NAME, f"{semanticscholar.PAPERS}/{name}/{direction}", params, answers=(404,)), read
    )
