"""Asking the registries about an aggregator's hits.

That brings retractions, which Semantic Scholar lacks, and the publisher's own title, year and venue. It also leaves
the answers that taking a hit into a project would otherwise have to fetch.
"""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from retrieval import cache
from retrieval.http import SourceFailure
from retrieval.patience import current_patience, with_patience
from retrieval.records import Record
from retrieval.search.works import REGISTRIES
from retrieval.sources import crossref, datacite

BATCH = 50
SECONDS = 2.5  # a search never waits longer for a source that it was not asked to search


def confirm(records: Iterable[Record]) -> None:
    """Does what it can in a short time. The hits stand without it."""
    copied = [record for record in records if record.source not in REGISTRIES]
    with with_patience(replace(current_patience().within(SECONDS), bulk=True)):
        _look_up("arxiv", [record.arxiv for record in copied if record.arxiv], datacite.by_arxiv_ids)
        _look_up("doi", [record.doi for record in copied if record.doi], crossref.by_dois)


def _look_up(kind: str, ids: list[str], fetch: Callable[[Sequence[str]], dict[str, list[Record]]]) -> None:
    # A miss at one registry is no answer about the identifier, so it is kept under another name.
    missed = f"unconfirmed {kind}"
    known = cache.answers((name, value) for name in (kind, missed) for value in ids)
    unknown = [value for value in dict.fromkeys(ids) if not {(kind, value), (missed, value)} & known.keys()]
    with suppress(SourceFailure):
        for start in range(0, len(unknown), BATCH):
            held = fetch(unknown[start : start + BATCH])
            found = [record for records in held.values() for record in records]
            cache.remember(found)
            cache.keep_answers({(missed, value): [] for value, records in held.items() if not records})
