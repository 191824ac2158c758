"""Rate limits and their refusals. No 429 body here is a recording."""

import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from . import openalex
from .wire import Reply, Request, as_html, as_json

JITTER = 0.25  # seconds; a client that keeps exactly to a limit is not refused because one call was delayed


@dataclass(frozen=True)
class Limit:
    pool: str
    calls: int
    seconds: float = 1
    at_once: int | None = None
    daily_credits: int | None = None


def limit_for(source: str, request: Request) -> Limit | None:
    polite = "mailto" in request.params or "mailto:" in request.headers.get("user-agent", "")
    match source:
        case "arxiv" if request.path == "/api/query":
            return Limit("api", 1, 3, at_once=1)
        case "crossref" if request.path.rstrip("/").endswith("/works"):
            return Limit("polite-array", 3, at_once=3) if polite else Limit("public-array", 1, at_once=1)
        case "crossref":
            return Limit("polite-single", 10, at_once=3) if polite else Limit("public-single", 5, at_once=1)
        case "openalex" if "api_key" in request.params or "authorization" in request.headers:
            return Limit("key", 30, daily_credits=10_000)
        case "openalex":
            return Limit("anonymous", 10, daily_credits=1_000)
        case "s2":
            return Limit("all", 1)
        case "dblp":
            return Limit("sparql", 1, 10)
        case "datacite":
            return Limit("identified", 1000, 300) if polite else Limit("anonymous", 500, 300)
        case "europepmc":
            return Limit("all", 5)
        case "openreview":
            return Limit("search", 20, 60)
        case "exa":
            return Limit("key", 10)
        case "openlibrary":
            return Limit("identified", 3) if polite else Limit("anonymous", 1)
    return None


def too_many(source: str, message: str = "Too many requests.", retry_after: int = 1) -> Reply:
    match source:
        case "arxiv":
            return Reply("Rate exceeded.", 429)
        case "crossref" | "datacite":
            return Reply("", 429)
        case "openalex":
            reply = as_json({"error": "Rate limit exceeded", "message": message, "retryAfter": retry_after}, 429)
            reply.headers["Retry-After"] = str(retry_after)
            return reply
        case "s2":
            return as_json({"message": "Too Many Requests. Please wait and try again.", "code": "429"}, 429)
    return as_html("429 Too Many Requests", 429)


class Limiter:
    """A token bucket for each pool. speed multiplies every allowance."""

    def __init__(self, speed: float) -> None:
        self.speed = speed
        self._lock = threading.Lock()
        self._busy: Counter[str] = Counter()
        self._full_at: dict[str, float] = {}
        self._spent: Counter[str] = Counter()

    @contextmanager
    def admit(self, source: str, request: Request) -> Iterator[tuple[Reply | None, dict[str, str]]]:
        """Yields the refusal, if there is one, and the source's rate headers. Holds a connection meanwhile."""
        limit = limit_for(source, request)
        with self._lock:
            refusal = self._refusal(source, limit, request) if limit else None
            headers = self._headers(source, limit, request) if limit else {}
            holds = int(bool(limit and limit.at_once and not refusal))
            self._busy[source] += holds
        try:
            yield refusal, headers
        finally:
            with self._lock:
                self._busy[source] -= holds

    def _refusal(self, source: str, limit: Limit, request: Request) -> Reply | None:
        pool, now = f"{source} {limit.pool}", time.monotonic()
        cost = openalex.credits(request) if limit.daily_credits else 0
        if limit.daily_credits and self._spent[pool] + cost > limit.daily_credits * self.speed:
            return too_many(source, "Insufficient budget. Resets at midnight UTC.", _until_midnight())
        window = limit.seconds / self.speed
        full_at = max(now, self._full_at.get(pool, now)) + window / limit.calls
        crowded = limit.at_once is not None and self._busy[source] >= limit.at_once * self.speed
        if crowded or full_at > now + window + max(JITTER / self.speed, 0.02):
            return too_many(source)
        self._full_at[pool] = full_at
        self._spent[pool] += cost
        return None

    def _headers(self, source: str, limit: Limit, request: Request) -> dict[str, str]:
        if source == "crossref":
            return {
                "x-api-pool": limit.pool,
                "x-rate-limit-limit": str(round(limit.calls * self.speed)),
                "x-rate-limit-interval": "1s",
                "x-concurrency-limit": str(round((limit.at_once or 1) * self.speed)),
            }
        if limit.daily_credits:
            budget = round(limit.daily_credits * self.speed)
            return {
                "X-RateLimit-Limit": str(budget),
                "X-RateLimit-Remaining": str(budget - self._spent[f"{source} {limit.pool}"]),
                "X-RateLimit-Credits-Used": str(openalex.credits(request)),
                "X-RateLimit-Reset": str(_until_midnight()),
            }
        return {}


def _until_midnight() -> int:
    return 86_400 - int(time.time()) % 86_400
