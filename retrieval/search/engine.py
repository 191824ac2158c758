"""One search over several sources, side by side, against a deadline."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from django.conf import settings

from registry_common.errors import Unavailable
from registry_common.progress import Progress, unwatched
from retrieval.failures import SourceFailure
from retrieval.index import fulltext
from retrieval.search import pages
from retrieval.search.confirming import confirm
from retrieval.search.dialects import DIALECTS
from retrieval.search.pages import Outcome, Page
from retrieval.search.queries import Query, SearchScope
from retrieval.search.sidebyside import side_by_side
from retrieval.search.source_queries import SourceQueries
from retrieval.search.works import Work, works_of

LOCAL = "local"
DEADLINES_WITHOUT_A_HIT = 3  # times the deadline: a late answer is better than none


@dataclass(frozen=True, slots=True)
class Sighting:
    """Where a work was found."""

    source: str
    query: str
    rank: int  # from 1
    fetched_at: float
    name: str  # of the record in the index


@dataclass(frozen=True, slots=True)
class Hit:
    work: Work
    sightings: list[Sighting]


Outcomes = dict[tuple[str, Query], Outcome]


def search(
    queries: Sequence[Query], sources: Sequence[str], scope: SearchScope, progress: Progress = unwatched
) -> tuple[list[Hit], Outcomes]:
    """Each work once, in no order, and what every source said to every query. Fails if none said anything."""
    outcomes: Outcomes = {}
    lanes = []
    for source in sources:
        for query in queries:
            known = _local(query, scope) if source == LOCAL else None
            if page := known or pages.recall(source, query, scope, pooled_will_do=len(queries) > 1):
                outcomes[source, query] = page
        if unanswered := [query for query in queries if (source, query) not in outcomes]:
            width = 1 if scope.semantic else min(DIALECTS[source].at_once, len(unanswered))
            lanes += [SourceQueries(source, unanswered[n::width], scope, len(queries) > 1) for n in range(width)]
    outcomes |= _run(lanes, list(outcomes.values()), progress)
    outcomes = {(source, query): outcomes[source, query] for source in sources for query in queries}
    failures = [outcome for outcome in outcomes.values() if isinstance(outcome, SourceFailure)]
    if len(failures) == len(outcomes):
        reasons = " ".join(dict.fromkeys(f"{failure.message[:-1]} [{failure.kind}]." for failure in failures))
        raise Unavailable("search_failed", f"No source answered. {reasons}", 'Try later, or with sources: ["local"].')
    return hits_on([(source, query.text, page) for (source, query), page in outcomes.items()]), outcomes


def hits_on(outcomes: Sequence[tuple[str, str, Outcome]]) -> list[Hit]:
    sightings = [
        Sighting(source, query, rank, page.fetched_at, name)
        for source, query, page in outcomes
        if isinstance(page, Page)
        for rank, name in enumerate(page.names, 1)
    ]
    works = works_of(sighting.name for sighting in sightings)
    hits: dict[str, Hit] = {}
    for sighting in sightings:
        work = works[sighting.name]
        hits.setdefault(work.work_id, Hit(work, [])).sightings.append(sighting)
    return list(hits.values())


def _run(lanes: list[SourceQueries], known: list[Outcome], progress: Progress) -> Outcomes:
    deadline = time.monotonic() + settings.SEARCH_SECONDS

    def keep_waiting() -> bool:
        settled = [outcome for lane in lanes for outcome in list(lane.outcomes.values())]
        progress(len(settled), sum(len(lane.queries) for lane in lanes), "Searching")
        has_hits = any(isinstance(outcome, Page) and outcome.names for outcome in known + settled)
        return time.monotonic() < deadline or not has_hits

    def run(lane: SourceQueries) -> None:
        lane.run()
        confirm(lane.records)

    side_by_side(
        [partial(run, lane) for lane in lanes], keep_waiting, settings.SEARCH_SECONDS * DEADLINES_WITHOUT_A_HIT
    )
    return {(lane.source, query): outcome for lane in lanes for query, outcome in lane.outcomes.items()}


def _local(query: Query, scope: SearchScope) -> Page:
    """The index holds several records of most works, and a page has one of each."""
    started = time.monotonic()
    names = fulltext.find(query.terms, query.phrases, scope.date_from, scope.date_to)
    firsts: dict[str, str] = {}
    read = 0
    while read < len(names) and len(firsts) < scope.size:
        batch = names[read : read + scope.size]
        works, read = works_of(batch), read + len(batch)
        for name in (name for name in batch if not query.is_boolean or query.is_met_by(works[name].text)):
            firsts.setdefault(works[name].work_id, name)
    total = len(firsts) if read == len(names) < fulltext.CANDIDATES else None
    chosen = tuple(firsts.values())[: scope.size]
    return Page(chosen, total, " ".join(query.wanted), "", time.time(), elapsed=time.monotonic() - started)
