"""One request and its reply, within a time limit and a size limit."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache

import httpx
from django.conf import settings

from registry_common.messages import message as _
from retrieval.failures import SourceFailure
from retrieval.http.messages import Reply, Request
from retrieval.services import SERVICES
from retrieval.time_limits import TimeLimit

CHECK_EVERY = 0.02  # seconds
_creating = threading.Lock()


def exchange(
    source: str, url: str, request: Request, time_limit: TimeLimit, still_waiting: Callable[[], None]
) -> Reply:
    """A socket's time-out restarts with every byte and cannot be interrupted, so another thread does the reading."""
    time_limit = time_limit.within(request.timeout or SERVICES[source].timeout)
    outcome: Future[Reply] = Future()

    def read() -> None:
        try:
            outcome.set_result(_send(source, url, request, time_limit))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=read, daemon=True).start()
    while not wait([outcome], CHECK_EVERY).done:
        time_limit.check(source)
        still_waiting()
    return outcome.result()


def _send(source: str, url: str, request: Request, time_limit: TimeLimit) -> Reply:
    with _creating:
        client = _client(through_proxies=not settings.SOURCES_URL)
    time_limit.check(source)
    method = "GET" if request.json is None and request.form is None else "POST"
    headers = SERVICES[source].headers | {"Accept": request.accept}
    # httpx's own messages may quote a header, and so a key: only the kind of error is passed on.
    try:
        with client.stream(
            method, url, json=request.json, data=request.form, headers=headers, timeout=max(time_limit.left, 0.001)
        ) as response:
            body = _read(source, response, request.max_bytes, time_limit)
    except httpx.TimeoutException:
        raise SourceFailure(source, "timeout", _("it did not answer in time")) from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        raise SourceFailure(
            source, "network_error", _("the connection failed ({error})", error=type(error).__name__)
        ) from None
    return Reply(response.status_code, body, dict(response.headers), url, time.time())


def _read(source: str, response: httpx.Response, most: int, time_limit: TimeLimit) -> bytes:
    too_large = SourceFailure(
        source, "too_large", _("its reply is over the limit of {megabytes} MB", megabytes=most // 10**6)
    )
    if int(response.headers.get("content-length", 0)) > most:
        raise too_large
    body = bytearray()
    for chunk in response.iter_bytes():
        time_limit.check(source)
        body += chunk
        if len(body) > most:
            raise too_large
    return bytes(body)


@cache
def _client(*, through_proxies: bool) -> httpx.Client:
    return httpx.Client(trust_env=through_proxies, limits=httpx.Limits(max_connections=None))
