"""What the sources have said, kept for the whole team. A failure is never kept."""

import hashlib
import json
import time
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from retrieval.models import CachedAnswer
from retrieval.records import Json, Record, stated_fields

FOUND_FOR, MISSING_FOR = 24 * 3600, 3600  # seconds
KEYS_IN_A_QUERY = 900
# They describe works that others registered, and some of what they hold is wrong.
AGGREGATORS = ("openalex", "semanticscholar", "dblp", "exa", "openlibrary", "local")

Question = tuple[str, str]  # the name of a look-up, and the identifier or title that was looked up


def recall(kind: str, names: Iterable[str]) -> dict[str, Any]:
    """What `keep` was given for those of these names that have not expired."""
    by_key = {_key(kind, name): name for name in names}
    return {by_key[key]: stored for key, stored in _read(list(by_key)).items()}


def keep(kind: str, values: Mapping[str, object], seconds: float) -> None:
    """Keeps JSON under the hash of its name, so the name itself is not stored."""
    _write([(_key(kind, name), value, seconds) for name, value in values.items()])


def answers(questions: Iterable[Question]) -> dict[Question, list[Record]]:
    by_key = {_key(*question): question for question in questions}
    return {by_key[key]: list(map(Record.from_json, stored)) for key, stored in _read(list(by_key)).items()}


def keep_answers(found: Mapping[Question, Sequence[Record]]) -> None:
    _write(
        [
            (_key(*question), list(map(stated_fields, records)), FOUND_FOR if records else MISSING_FOR)
            for question, records in found.items()
        ]
    )
    from retrieval.index import store  # a warm run keeps nothing, and is spared the import

    store.add(record for records in found.values() for record in records)


def remember(records: Iterable[Record]) -> None:
    """Keeps records that a registry gave in a search, so that verifying their identifiers needs no request.

    An arXiv record must be the paper's latest version. Aggregators' records are passed over.
    """
    found: dict[Question, Sequence[Record]] = {}
    for record in records:
        if record.source.startswith(AGGREGATORS) or record.is_dumped:
            continue
        if record.source == "europepmc":
            found["pmid", record.pmid] = [record]
        elif record.source == "arxiv":
            found["arxiv", record.arxiv] = [record]
        elif record.source == "datacite" and record.arxiv and not record.doi:
            found["arxiv copy", record.arxiv] = [record]
        elif record.doi:
            found["doi", record.doi] = [record]
    keep_answers(found)


def reply(request: str) -> Json | None:
    return recall("reply", [request]).get(request)


def keep_reply(request: str, stored: Json, *, found: bool) -> None:
    keep("reply", {request: stored}, FOUND_FOR if found else MISSING_FOR)


def prune() -> int:
    """Deletes what has expired, and says how many answers that was."""
    return CachedAnswer.objects.filter(expires__lte=time.time()).delete()[0]


def _key(kind: str, name: str) -> str:
    return hashlib.sha256(f"{kind} {name}".encode(errors="replace")).hexdigest()


def _read(keys: list[str]) -> dict[str, Any]:
    live = CachedAnswer.objects.filter(expires__gt=time.time())
    return {
        key: json.loads(body)
        for start in range(0, len(keys), KEYS_IN_A_QUERY)
        for key, body in live.filter(key__in=keys[start : start + KEYS_IN_A_QUERY]).values_list("key", "body")
    }


def _write(entries: list[tuple[str, object, float]]) -> None:
    now = time.time()
    rows = [CachedAnswer(key, json.dumps(body, default=stated_fields), now + seconds) for key, body, seconds in entries]
    rows.sort(key=lambda row: row.key)  # two writers then lock rows in the same order
    CachedAnswer.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["key"], update_fields=["body", "expires"]
    )
