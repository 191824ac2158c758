"""Abstracts for many works in a few requests. Many publishers give Crossref none, and dblp holds none."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

from registry_common.progress import Progress, unwatched
from retrieval import cache
from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.matching.bylines import shared_authors
from retrieval.matching.titles import is_main_title, same_title
from retrieval.records import Record
from retrieval.search.sidebyside import watched
from retrieval.sources import arxiv, europepmc, openalex, semanticscholar
from retrieval.sources.text import search_words

Versions = Sequence[Record]  # the records of one work
LONGEST_WAIT = 30  # seconds for one source; a reading can do without an abstract


@dataclass(frozen=True, slots=True)
class AbstractSource:
    name: str
    question: Callable[[Versions], str]  # what to ask about a work, or nothing if this source cannot be asked
    look_up: Callable[[Sequence[str]], list[Record]]
    batch: int


def abstracts_for(
    works: Sequence[Versions], *, offline: bool = False, progress: Progress = unwatched
) -> list[Record | None]:
    """For each work, a record that has its abstract. A source that cannot be asked is passed over."""
    found = [next((record for record in versions if record.abstract), None) for versions in works]
    for source in SOURCES:
        lacking = {n: source.question(works[n]) for n, record in enumerate(found) if works[n] and not record}
        lacking = {n: question for n, question in lacking.items() if question}
        report = partial(progress, sum(map(bool, found)), len(found), "abstracts")
        answers = _answers(source, {question: works[n] for n, question in lacking.items()}, offline, report)
        for n, question in lacking.items():
            found[n] = next(iter(answers.get(question, ())), None)
    return found


def is_same_work(record: Record, versions: Versions) -> bool:
    """Aggregators hold some works under another's title, and such a record brings the other's abstract."""

    def agrees(known: Record) -> bool:
        titles = (record.title, known.title)
        if not (same_title(*titles) or is_main_title(*titles) or is_main_title(*titles[::-1])):
            return False
        same_id = (record.doi and record.doi == known.doi) or (record.arxiv and record.arxiv == known.arxiv)
        return bool(same_id or (same_title(*titles) and shared_authors(record.authors, known.authors)))

    return any(map(agrees, versions))


def first(versions: Versions, field: str) -> str:
    return next((value for record in versions if (value := getattr(record, field))), "")


def _answers(
    source: AbstractSource, works: dict[str, Versions], offline: bool, report: Callable[[], None]
) -> dict[str, list[Record]]:
    answers = {question: records for (_, question), records in cache.answers((source.name, q) for q in works).items()}
    unknown = [] if offline else [question for question in works if question not in answers]
    for start in range(0, len(unknown), source.batch):
        batch = unknown[start : start + source.batch]
        try:
            records = watched(partial(source.look_up, batch), report, LONGEST_WAIT)
        except SourceFailure:
            break
        new = {
            q: [record for record in records if record.abstract and is_same_work(record, works[q])][:1] for q in batch
        }
        cache.keep_answers({(source.name, question): found for question, found in new.items()})
        answers |= new
    return answers


def _flattened(look_up: Callable[[Sequence[str]], dict[str, list[Record]]], ids: Sequence[str]) -> list[Record]:
    return [record for records in look_up(ids).values() for record in records]


def _semanticscholar_id(versions: Versions) -> str:
    own = first([record for record in versions if record.source == semanticscholar.NAME], "source_id")
    doi = first(versions, "doi")
    return own or (doi and f"DOI:{doi}")


def _at_semanticscholar(ids: Sequence[str]) -> list[Record]:
    def parse(reply: Reply) -> list[Record]:
        if reply.status == 400:  # it knows none of them
            return []
        return [semanticscholar.parse_paper(paper) for paper in reply.json() if paper]

    path, fields = f"{semanticscholar.PAPERS}/batch", {"fields": semanticscholar.FIELDS}
    return ask(Request(semanticscholar.NAME, path, fields, json={"ids": list(ids)}, answers=(400,)), parse)


def at_europepmc(dois: Sequence[str]) -> list[Record]:
    query = " OR ".join(f'DOI:"{doi}"' for doi in dois if not re.search(r'["\\]', doi))
    params: dict[str, str | int] = {"query": query, "format": "json", "resultType": "core", "pageSize": 2 * len(dois)}
    return ask(Request(europepmc.NAME, europepmc.SEARCH, params), europepmc.parse) if query else []


def _title_without_doi(versions: Versions) -> str:
    """Most papers of machine-learning conferences have no DOI."""
    return "" if first(versions, "doi") else " ".join(search_words(versions[0].title))


def _titles_at_arxiv(titles: Sequence[str]) -> list[Record]:
    query = arxiv.query({"search_query": " OR ".join(f'ti:"{title}"' for title in titles), "max_results": 100})
    return ask(query, arxiv.parse_feed)[0]


def _titles_at_openalex(titles: Sequence[str]) -> list[Record]:
    params: dict[str, str | int] = {
        "filter": f"title.search:{'|'.join(map(openalex.searchable, titles))}",
        "select": openalex.SELECT,
    }
    return ask(Request(openalex.NAME, "/works", params | {"per_page": openalex.PAGE}), openalex.parse_list)


SOURCES = (
    AbstractSource("abstract at arxiv", partial(first, field="arxiv"), partial(_flattened, arxiv.by_ids), 100),
    AbstractSource("abstract at openalex", partial(first, field="doi"), partial(_flattened, openalex.by_dois), 50),
    AbstractSource("abstract at semanticscholar", _semanticscholar_id, _at_semanticscholar, 200),
    AbstractSource("abstract at europepmc", partial(first, field="doi"), at_europepmc, 25),
    AbstractSource("abstract by title at arxiv", _title_without_doi, _titles_at_arxiv, 10),
    AbstractSource("abstract by title at openalex", _title_without_doi, _titles_at_openalex, 10),
)
