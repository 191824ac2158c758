"""Asking the registries about an aggregator's hits.

That brings retractions, which Semantic Scholar lacks, and the publisher's own title, year and venue. The questions are
those of verification, so taking a hit into a project finds them answered.
"""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

from retrieval import cache
from retrieval.http import SourceFailure
from retrieval.records import Record
from retrieval.search.works import REGISTRIES
from retrieval.time_limits import current_time_limit, with_time_limit
from retrieval.verify.questions import LOOKUPS

SECONDS = 2.5  # a search waits no longer for a registry that it was not asked to search


def confirm(records: Iterable[Record]) -> None:
    """Does what it can in a short time. The hits stand without it."""
    copied = [record for record in records if record.source not in REGISTRIES]
    with with_time_limit(replace(current_time_limit().within(SECONDS), bulk=True)):
        _look_up("doi", [record.doi for record in copied if record.doi])
        preprints = [record.arxiv for record in copied if record.arxiv and not record.doi]
        from_arxiv = cache.answers(("arxiv", arxiv) for arxiv in preprints)
        _look_up("arxiv copy", [arxiv for arxiv in preprints if not from_arxiv.get(("arxiv", arxiv))])


def _look_up(name: str, ids: list[str]) -> None:
    lookup, known = LOOKUPS[name], cache.answers((name, value) for value in ids)
    unknown = [value for value in dict.fromkeys(ids) if (name, value) not in known]
    with suppress(SourceFailure):
        for start in range(0, len(unknown), lookup.most):
            answers = lookup.fetch(unknown[start : start + lookup.most])
            cache.keep_answers({(name, value): records for value, records in answers.items()})
