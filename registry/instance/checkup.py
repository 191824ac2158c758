"""What `doctor` looks at."""

import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Literal, NamedTuple

from django.conf import settings
from django.core.mail import get_connection
from django.db import connection
from redis import Redis, RedisError

from ledger import guards
from registry.instance.status import instance_status, why_jobs_wait
from retrieval.failures import SourceFailure
from retrieval.services import SERVICES
from retrieval.sources import arxiv, crossref, datacite, dblp, doi, europepmc, openalex, openlibrary, semanticscholar
from retrieval.time_limits import TimeLimit, with_time_limit

SOURCE_SECONDS = 20
LEAST_FREE_BYTES = 100 * 10**6
DOI, ARXIV, TITLE = "10.1038/nature14539", "1706.03762", "Attention is all you need"
# The requests that verifying makes. Any well-formed answer will do, "no such work" among them.
QUESTIONS: dict[str, Callable[[], object]] = {
    "arxiv": lambda: arxiv.by_ids([ARXIV]),
    "crossref": lambda: crossref.by_dois([DOI]),
    "openalex": lambda: openalex.by_dois([DOI]),
    "semanticscholar": lambda: semanticscholar.by_title(TITLE),
    "dblp": lambda: dblp.by_titles([TITLE]),
    "datacite": lambda: datacite.by_arxiv_ids([ARXIV]),
    "doi.org": lambda: doi.agencies([DOI]),
    "europepmc": lambda: europepmc.by_pmids(["26017442"]),
    "openlibrary": lambda: openlibrary.by_isbns(["9780262035613"]),
}


class CheckResult(NamedTuple):
    outcome: Literal["ok", "warn", "off", "FAIL"]
    name: str
    detail: str


def data_folder() -> CheckResult:
    free = shutil.disk_usage(settings.REGISTRY_HOME).free
    detail = f"{settings.REGISTRY_HOME}, {free // 10**6:,} MB free"
    return CheckResult("ok" if free >= LEAST_FREE_BYTES else "warn", "folder", detail)


def database_name() -> str:
    if connection.vendor == "sqlite":
        return "SQLite"
    return "PostgreSQL, {NAME} on {HOST} as {USER}".format_map(connection.settings_dict)


def everything_else() -> Iterator[CheckResult]:
    yield _database()
    if settings.REDIS_URL:
        yield _redis()
    yield from _work()
    yield _mail()
    if settings.SOURCES_URL:
        yield CheckResult("warn", "sources", "REGISTRY_SOURCES_URL is set, so it answers in place of every source")
    with ThreadPoolExecutor(len(QUESTIONS)) as pool:
        yield from pool.map(_source, QUESTIONS)
    if settings.EXA_API_KEY:
        yield CheckResult("ok", "exa", "has a key; not asked, since every request costs money")
    else:
        yield CheckResult("off", "exa", "EXA_API_KEY is not set")


def _database() -> CheckResult:
    if connection.vendor == "postgresql" and guards.are_ours():
        return CheckResult("warn", "database", f"{database_name()}, a role that can switch the guards off")
    return CheckResult("ok", "database", f"{database_name()}; migrated, and its guards stand")


def _redis() -> CheckResult:
    try:
        with Redis.from_url(settings.REDIS_URL, socket_connect_timeout=5, socket_timeout=5) as redis:
            redis.ping()
    except (RedisError, ValueError) as problem:
        return CheckResult("FAIL", "redis", f"REGISTRY_REDIS_URL does not answer ({type(problem).__name__})")
    return CheckResult("ok", "redis", "answers")


def _work() -> Iterator[CheckResult]:
    status = instance_status()
    if not (unserved := why_jobs_wait()):
        yield CheckResult("ok", "workers", f"{len(status.workers)} alive; {status.jobs_queued} jobs queued")
    else:
        yield _not_running("workers", " ".join(unserved))
    if status.beat_alive:
        yield CheckResult("ok", "beat", f"alive; {status.references_due} references due")
    else:
        yield _not_running("beat", "not heard from lately" if status.last_beat else "none has started")
    if status.messages_failed:
        yield CheckResult("warn", "messages", f"{status.messages_failed} could not be delivered")


def _not_running(name: str, detail: str) -> CheckResult:
    if settings.REDIS_URL:
        return CheckResult("FAIL", name, detail)
    return CheckResult("off", name, "`research-registry serve` is not running")


def _mail() -> CheckResult:
    if not settings.EMAIL_HOST:
        return CheckResult("off", "mail", "REGISTRY_EMAIL_HOST is not set")
    server = f"{settings.EMAIL_HOST}:{settings.EMAIL_PORT}"
    try:
        with get_connection():
            return CheckResult("ok", "mail", f"{server} answers")
    except (OSError, ValueError) as problem:
        return CheckResult("FAIL", "mail", f"{server} cannot be used ({type(problem).__name__})")


def _source(name: str) -> CheckResult:
    service, started = SERVICES[name], time.monotonic()
    try:
        with with_time_limit(TimeLimit().within(SOURCE_SECONDS)):
            QUESTIONS[name]()
    except SourceFailure as failure:
        return CheckResult("FAIL", name, failure.detail)
    finally:
        connection.close()
    detail = f"answered in {time.monotonic() - started:.1f} s"
    if service.key or service.identified:
        setting = service.key[0] if service.key else "REGISTRY_CONTACT_EMAIL"
        detail += f", {'with' if service.identity else 'without'} {setting}"
    return CheckResult("ok", name, detail)
