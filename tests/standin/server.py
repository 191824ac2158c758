"""Routing, latency, faults and counters."""

import sys
import threading
import time
import traceback
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, unquote, urlsplit

from . import archives, arxiv, crossref, datacite, doi, europepmc, exa, openalex, openlibrary, openreview, s2, sparql
from .limits import Limiter, too_many
from .store import Store
from .wire import Json, Reply, Request, Unsupported, as_html, as_json

LATENCY, SPARQL_LATENCY = 0.2, 1.0  # seconds
FAULTS = ("outage", "429", "html", "truncated", "hang")
SOURCES: dict[str, Callable[[Request, Store], Reply]] = {
    "arxiv": arxiv.handle,
    "crossref": crossref.handle,
    "openalex": openalex.handle,
    "s2": s2.handle,
    "dblp": sparql.handle,
    "datacite": datacite.handle,
    "doi": doi.handle,
    "europepmc": europepmc.handle,
    "openlibrary": openlibrary.handle,
    "pmc": archives.pmc,
    "acl": archives.acl,
    "openreview": openreview.handle,
    "exa": exa.handle,
}


@dataclass
class Fault:
    mode: str
    left: int | None = None  # how many more requests it affects; None means until it is cleared


class StandIn:
    def __init__(self, speed: float) -> None:
        self.store, self.speed = Store(), speed
        self.stopped = threading.Event()
        self._lock = threading.Lock()
        self.reset()

    def reset(self) -> None:
        self.limiter = Limiter(self.speed)
        self.faults: dict[str, Fault] = {}
        self.counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        self.unsupported: Counter[str] = Counter()
        self.requests: list[tuple[str, Request]] = []
        self.canned: defaultdict[str, list[Reply]] = defaultdict(list)  # served first, once each

    def set_fault(self, source: str, mode: str, count: int | None = None) -> None:
        if source not in SOURCES or mode not in (*FAULTS, "none"):
            raise ValueError(f"source is one of {', '.join(SOURCES)}; mode is one of {', '.join(FAULTS)}, none")
        self.faults[source] = Fault(mode, count)

    def stats(self) -> Json:
        names = ("requests", "429", "unsupported", "faults")
        sources = {source: {name: counts[name] for name in names} for source, counts in sorted(self.counts.items())}
        total = {name: sum(counts[name] for counts in sources.values()) for name in names}
        return {"speed": self.speed, "total": total, "sources": sources, "unsupported": dict(self.unsupported)}

    def answer(self, source: str, request: Request) -> tuple[Reply, str]:
        """The reply, and the fault with which to deliver it ("none" if all is well)."""
        with self._lock:
            self.counts[source]["requests"] += 1
            self.requests.append((source, request))
            fault = self._take_fault(source)
            canned = self.canned[source].pop(0) if self.canned[source] else None
        due = time.monotonic() + (SPARQL_LATENCY if request.path == "/sparql" else LATENCY) / self.speed
        with self.limiter.admit(source, request) as (refusal, headers):
            reply = faulty(source, fault) or canned or refusal or self._serve(source, request)
            reply.headers = headers | reply.headers
            time.sleep(max(0, due - time.monotonic()))
        with self._lock:
            events = {"429": reply.status == 429, "faults": fault != "none"}
            self.counts[source].update(name for name, happened in events.items() if happened)
        return reply, fault

    def _take_fault(self, source: str) -> str:
        fault = self.faults.get(source)
        if fault is None or fault.left == 0:
            return "none"
        if fault.left:
            fault.left -= 1
        return fault.mode

    def _serve(self, source: str, request: Request) -> Reply:
        try:
            if source not in SOURCES:
                raise Unsupported("source")
            return SOURCES[source](request, self.store)
        except Unsupported as gap:
            reason = str(gap)
        except Exception as crash:  # a gap in the stand-in must not pass for a source's outage
            traceback.print_exc()
            reason = f"input ({crash!r})"
        with self._lock:
            self.counts[source]["unsupported"] += 1
            self.unsupported[f"{source} {request.path[:60]}: {reason}"] += 1
        return as_json({"error": f"The stand-in does not model this {reason}."}, 501)


def faulty(source: str, fault: str) -> Reply | None:
    replies = {"outage": as_html("503 Service Unavailable", 503), "html": as_html("Just a moment...")}
    return too_many(source) if fault == "429" else replies.get(fault)


class Server(ThreadingHTTPServer):
    request_queue_size = 256

    def __init__(self, standin: StandIn) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.standin = standin

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # clients may hang up
            super().handle_error(request, client_address)


class Handler(BaseHTTPRequestHandler):
    server: Server
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def respond(self) -> None:
        url, headers = urlsplit(self.path), {name.lower(): value for name, value in self.headers.items()}
        body = self.rfile.read(int(headers.get("content-length", 0)))
        params = dict(parse_qsl(url.query, keep_blank_values=True))
        source, _, rest = unquote(url.path)[1:].partition("/")
        request = Request(self.command, f"/{rest}", params, headers, body)
        self.deliver(*self.server.standin.answer(source, request))

    do_GET = do_POST = respond

    def deliver(self, reply: Reply, fault: str) -> None:
        self.close_connection = self.close_connection or fault in ("hang", "truncated")
        if fault == "hang":
            self.server.standin.stopped.wait()
            return
        body = reply.body.encode() if isinstance(reply.body, str) else reply.body
        self.send_response(reply.status)
        for name, value in {"Content-Type": reply.content_type, "Content-Length": len(body), **reply.headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[: len(body) // 2] if fault == "truncated" else body)

    def log_message(self, format: str, *args: Any) -> None:
        """StandIn keeps the requests."""
