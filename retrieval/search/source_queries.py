"""Putting a search's queries to one source, in as few turns as its rate limit calls for."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from retrieval import cache
from retrieval.http import SourceFailure, ask
from retrieval.index import store
from retrieval.matching.terms import RecordTerms, TermFrequencies, text_scores
from retrieval.records import Record
from retrieval.search import pages
from retrieval.search.dialects import DIALECTS, SourceListing
from retrieval.search.pages import Outcome, Page
from retrieval.search.queries import Query, SearchScope
from retrieval.services import scaled
from retrieval.time_limits import current_time_limit

IMPROVE_UNTIL = 3.0  # seconds into a search; a query that has some hits is not asked again later than this
SEMANTIC_GAP = 1.0  # seconds; OpenAlex allows fewer of these searches than of others
REFUSED_REQUEST = (400, 413, 414)
LONGEST_POOL = 1500  # characters of queries, which travel in the URL


@dataclass
class SourceQueries:
    source: str
    queries: Sequence[Query]
    scope: SearchScope
    may_pool: bool
    outcomes: dict[Query, Outcome] = field(default_factory=dict)  # by the query as it was given
    records: list[Record] = field(default_factory=list)
    started: float = field(default_factory=time.monotonic)

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def run(self) -> None:
        waiting, alone = list(self.queries), set[Query]()
        while waiting:
            batch = self._next_batch(waiting, alone)
            try:
                again = self._ask(batch)
            except SourceFailure as failure:
                # Only a refused request says nothing of how the next would fare.
                batch, again = batch if failure.http_status in REFUSED_REQUEST else waiting, []
                self.outcomes |= {_as_given(query): failure for query in batch if not self._hits(query)}
            if len(batch) > 1 and set(again) >= set(batch):  # the same request would bring the same page
                alone.update(batch)
            waiting = [query for query in waiting if query not in batch] + again
            if self.elapsed > IMPROVE_UNTIL:
                waiting = [query for query in waiting if not self._hits(query)]
        for query, outcome in self.outcomes.items():
            if isinstance(outcome, Page):
                pages.keep(self.source, query, self.scope, outcome)

    def _hits(self, query: Query) -> tuple[str, ...]:
        outcome = self.outcomes.get(_as_given(query))
        return outcome.names if isinstance(outcome, Page) else ()

    def _next_batch(self, waiting: list[Query], alone: set[Query]) -> list[Query]:
        pools_after = DIALECTS[self.source].pools_after
        if not self.may_pool or pools_after is None or self.elapsed < pools_after:
            return waiting[:1]
        # Hits on any one word would crowd out hits on all the words, and only arXiv ranks them.
        loose = waiting[0].relaxed and self.source == "arxiv"
        pool = [query for query in waiting if query.is_plain and query.relaxed == loose and query not in alone]
        while sum(len(query.keywords) for query in pool) > LONGEST_POOL:
            pool.pop()
        return pool or waiting[:1]

    def _ask(self, batch: list[Query]) -> list[Query]:
        """Notes an outcome for each query, and gives those that are worth asking again."""
        dialect = DIALECTS[self.source]
        request, executed = dialect.request(batch, self.scope)
        current_time_limit().sleep(self.source, scaled(SEMANTIC_GAP) if self.scope.semantic and self.outcomes else 0)
        listing = ask(request, dialect.read)
        asked = Page((), listing.total, executed, request.url, time.time(), len(batch) > 1, elapsed=self.elapsed)
        texts = list(map(RecordTerms.of, listing.records)) if asked.pooled or batch[0].relaxed else []
        again, found = [], []
        for query in batch:
            hits = _share(query, listing, texts) if texts else listing.records
            total = listing.total if not (asked.pooled or query.relaxed) else len(hits) if listing.whole else None
            hits = hits[: self.scope.size]
            found += hits
            if len(hits) >= len(self._hits(query)):
                names = tuple(dict.fromkeys(map(store.name_of, hits)))
                self.outcomes[_as_given(query)] = replace(asked, names=names, total=total, relaxed=query.relaxed)
            if asked.pooled and not listing.whole and len(hits) < self.scope.size:
                again.append(query)
            elif not hits and dialect.needs_every_word and not self.scope.semantic:
                again += filter(None, [query.loosened()])
        store.add(found)
        cache.remember(found)
        self.records += found
        return again


def _as_given(query: Query) -> Query:
    return replace(query, relaxed=False)


def _share(query: Query, listing: SourceListing, texts: list[RecordTerms]) -> list[Record]:
    """The records that answer this query, best first, on a page that was not made for it alone."""
    scores = text_scores(query.terms, texts, TermFrequencies.among(texts, query.terms))
    answering = [n for n, text in enumerate(texts) if query.is_met_by(text)]
    return [listing.records[n] for n in sorted(answering, key=lambda n: -scores[n])]
