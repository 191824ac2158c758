"""What one source said to one query. Answers are kept for the team, and failures never."""

import json
from dataclasses import asdict, dataclass, replace

from retrieval import cache
from retrieval.failures import SourceFailure
from retrieval.records import with_tuples
from retrieval.search.queries import Query, SearchScope


@dataclass(frozen=True, slots=True)
class Page:
    names: tuple[str, ...] = ()  # of its records in the index, best first
    total: int | None = None  # unknown for a query that shared a request and did not fit in it
    executed_query: str = ""
    url: str = ""
    fetched_at: float = 0
    pooled: bool = False  # it shared a request with other queries, and the order is ours
    relaxed: bool = False
    cached: bool = False
    elapsed: float = 0


Outcome = Page | SourceFailure


def recall(source: str, query: Query, scope: SearchScope, *, pooled_will_do: bool) -> Page | None:
    for pooled in (False, True)[: 1 + pooled_will_do]:
        if stored := cache.reply(_key(source, query, scope, pooled)):
            return replace(Page(**with_tuples(stored)), cached=True, elapsed=0)
    return None


def keep(source: str, query: Query, scope: SearchScope, page: Page) -> None:
    cache.keep_reply(_key(source, query, scope, page.pooled), asdict(page), found=bool(page.names))


def _key(source: str, query: Query, scope: SearchScope, pooled: bool) -> str:
    return json.dumps(["search", source, query.text if scope.semantic else query.keywords, asdict(scope), pooled])
