"""Asking a source: its turn, redirects, retries, the meaning of each status, and the cache of whole replies."""

import json
import re
import time
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz
from typing import TypeVar
from urllib.parse import urljoin, urlsplit

from django.conf import settings

from registry_common.messages import message as _
from retrieval import cache, throttle
from retrieval.failures import BUDGET_SPENT, SourceFailure, Status
from retrieval.http.messages import Reply, Request
from retrieval.services import SERVICES, scaled
from retrieval.time_limits import TimeLimit, current_time_limit

Parsed = TypeVar("Parsed")
ATTEMPTS, MOST_REDIRECTS = 3, 4
LONGEST_WAIT = 120.0  # seconds for one `ask` that names no deadline, its time in the queue included
FIRST_BACK_OFF, FIRST_CHALLENGE_PAUSE, LONGEST_PAUSE = 0.5, 60.0, 86_400.0
REDIRECTS = (301, 302, 303, 307, 308)
# What a parser trips over when a reply does not have the documented shape.
MISSHAPEN = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def ask(
    request: Request,
    parse: Callable[[Reply], Parsed],
    *,
    cached: bool = False,
    deadline: float | None = None,
    attempts: int = ATTEMPTS,
) -> Parsed:
    """The reply as `parse` reads it, within `deadline` seconds. Never call it inside a transaction.

    With `cached`, the team's stored reply is used if there is one, and a new one is stored once it has been parsed.
    """
    key = json.dumps([request.source, request.path, request.params, request.json, request.form], sort_keys=True)
    if cached and (stored := cache.reply(key)):
        return parse(Reply(stored["status"], stored["body"].encode(), {}, request.url, stored["fetched_at"], True))
    time_limit = current_time_limit().within(LONGEST_WAIT if deadline is None else deadline)
    attempt = 1
    while True:
        try:
            reply = _follow(request, time_limit)
            parsed = _parsed(request.source, reply, parse)
            break
        except SourceFailure as failure:
            pause = failure.retry_after or scaled(FIRST_BACK_OFF * 2 ** (attempt - 1))
            too_long = pause > min(time_limit.left, throttle.LONGEST_COOLDOWN_WAITED)
            if attempt >= attempts or too_long or not _may_pass(failure):
                raise
            time_limit.sleep(request.source, pause)
            attempt += 1
    if cached:
        stored = {"status": reply.status, "body": reply.body.decode(errors="replace"), "fetched_at": reply.fetched_at}
        cache.keep_reply(key, stored, found=reply.status == 200 and bool(parsed))
    return parsed


def _may_pass(failure: SourceFailure) -> bool:
    server_error = failure.kind == "http_error" and (failure.http_status or 0) >= 500
    return server_error or failure.kind in ("rate_limited", "network_error", "invalid_response")


def _parsed(source: str, reply: Reply, parse: Callable[[Reply], Parsed]) -> Parsed:
    try:
        return parse(reply)
    except MISSHAPEN as error:
        raise SourceFailure(source, "invalid_response", _("its reply could not be read"), reply.status) from error


def _follow(request: Request, time_limit: TimeLimit) -> Reply:
    from retrieval.http.exchange import exchange  # httpx is slow to import, and a warm run never needs it

    source, url = request.source, request.url
    for _redirect in range(MOST_REDIRECTS + 1):
        with throttle.turn(source, time_limit) as lease:
            reply = exchange(source, url, request, time_limit, lease.renew)
            _learn_limits(reply, lease)
            if reply.status not in REDIRECTS:
                _check(reply, request, lease)
                return reply
        source, url = _listed(source, url, reply.headers.get("location", ""))
    raise SourceFailure(request.source, "http_error", _("it redirects too many times"), reply.status)


def _listed(source: str, url: str, location: str) -> tuple[str, str]:
    """The service that a redirect leads to, whose limit and key then apply, and the address to ask."""
    rejected = SourceFailure(source, "boundary_rejected", _("it redirects to an address that is not a listed source"))
    try:
        target = urlsplit(urljoin(url, location))
    except ValueError:
        raise rejected from None
    for name, service in SERVICES.items():
        if settings.SOURCES_URL:
            if target.geturl().startswith(f"{service.base}/"):
                return name, target.geturl()
        elif target.scheme in ("http", "https") and target.netloc.lower() in service.hosts:
            return name, target._replace(scheme="https").geturl()
    raise rejected


def _check(reply: Reply, request: Request, lease: throttle.Lease) -> None:
    def paused(status: Status, reason: str, first: float) -> SourceFailure:
        pause = lease.refused(status, reason, first, _retry_after(reply))
        return SourceFailure(lease.source, status, reason, reply.status, pause)

    is_page = re.match(rb"\s*<(!doctype html|html)", reply.body[:200], re.I)
    if reply.status in request.overloaded and not _retry_after(reply):
        raise SourceFailure(
            lease.source, "timeout", _("it gave up on the query ({status})", status=reply.status), reply.status
        )
    if reply.status == 429:
        spent = b"Insufficient budget" in reply.body
        raise paused("rate_limited", BUDGET_SPENT if spent else _("it asked us to slow down (429)"), 1)
    if is_page and reply.status in (200, 202, 403):
        raise paused("access_denied", _("it sent a web page or a bot challenge instead of data"), FIRST_CHALLENGE_PAUSE)
    if reply.status == 200 or reply.status in request.answers:
        return lease.answered()
    if reply.status == 503 and _retry_after(reply):
        raise paused("http_error", _("it is out of service for a while (503)"), 1)
    if reply.status in (401, 402, 403):
        raise SourceFailure(
            lease.source, "access_denied", _("it refused access ({status})", status=reply.status), reply.status
        )
    status: Status = "not_found" if reply.status == 404 else "http_error"
    raise SourceFailure(lease.source, status, _("it answered with status {status}", status=reply.status), reply.status)


def _retry_after(reply: Reply) -> float | None:
    given = reply.headers.get("retry-after", "").strip()
    date = parsedate_tz(given)
    seconds = float(given) if given.isdecimal() else mktime_tz(date) - time.time() if date else 0
    return min(seconds, LONGEST_PAUSE) if seconds > 0 else None


def _learn_limits(reply: Reply, lease: throttle.Lease) -> None:
    def number(header: str) -> int | None:
        found = re.fullmatch(r"([0-9]{1,9})s?", reply.headers.get(header, ""))
        return int(found[1]) if found else None

    if (calls := number("x-rate-limit-limit")) and (seconds := number("x-rate-limit-interval")):  # Crossref
        lease.announce_rate(calls, seconds)
    if (left := number("x-ratelimit-remaining")) is not None and (reset := number("x-ratelimit-reset")):  # OpenAlex
        lease.announce_budget(left, reset)
