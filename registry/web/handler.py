"""Django's plain, synchronous views behind an event loop, on which a request can wait for its job at no cost.

Django's own ASGI handler would give each request a new thread and database connection, and keep both while it waits.
"""

import asyncio
import io
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from django.core import signals
from django.core.handlers.asgi import ASGIRequest
from django.core.handlers.base import BaseHandler
from django.core.handlers.exception import convert_exception_to_response
from django.db import close_old_connections
from django.http import HttpResponseBadRequest, HttpResponseBase, StreamingHttpResponse

from registry.web.waiting import PendingResponse

Message = dict[str, Any]
THREADS = 32
READ_AHEAD_BYTES = 2**16  # a longer body is read only as its view asks, so that a stranger's is never stored


class Exchange(io.RawIOBase):
    """One request's connection. To Django it is the file that holds the request's body."""

    def __init__(self, receive: Callable[[], Awaitable[Message]], send: Callable[[Message], Awaitable[None]]) -> None:
        self.receive, self.send, self.loop = receive, send, asyncio.get_running_loop()
        self.body, self.has_more, self.is_cut_off = bytearray(), True, False

    async def read_ahead(self, size: float) -> None:
        while self.has_more and len(self.body) < size:
            message = await self.receive()
            self.body += message.get("body", b"")
            self.has_more = message.get("more_body", False)
            self.is_cut_off = message["type"] == "http.disconnect"

    def read(self, size: int = -1) -> bytes:
        if self.has_more and not 0 <= size <= len(self.body):
            asyncio.run_coroutine_threadsafe(self.read_ahead(size if size >= 0 else float("inf")), self.loop).result()
        if self.is_cut_off:
            raise ConnectionResetError("The client left before it had sent its request.")
        data = bytes(memoryview(self.body)[:size] if size >= 0 else self.body)
        del self.body[: len(data)]
        return data

    async def disconnected(self) -> None:
        while (await self.receive())["type"] != "http.disconnect":
            pass

    async def send_head(self, response: HttpResponseBase) -> None:
        cookies = [("Set-Cookie", cookie.OutputString()) for cookie in response.cookies.values()]
        headers = [(name.encode(), value.encode("latin-1")) for name, value in (*response.items(), *cookies)]
        await self.send({"type": "http.response.start", "status": response.status_code, "headers": headers})

    async def send_body(self, body: bytes, *, has_more: bool = False) -> None:
        await self.send({"type": "http.response.body", "body": body, "more_body": has_more})

    def stream(self, response: StreamingHttpResponse) -> None:
        """On the view's thread, since the response may be reading from its database connection."""
        asyncio.run_coroutine_threadsafe(self.send_head(response), self.loop).result()
        for chunk in response:
            asyncio.run_coroutine_threadsafe(self.send_body(chunk, has_more=True), self.loop).result()


class Handler(BaseHandler):
    def __init__(self) -> None:
        self.load_middleware()
        self.threads = ThreadPoolExecutor(THREADS, thread_name_prefix="request")

    async def __call__(
        self, scope: Message, receive: Callable[[], Awaitable[Message]], send: Callable[[Message], Awaitable[None]]
    ) -> None:
        exchange = Exchange(receive, send)
        await exchange.read_ahead(READ_AHEAD_BYTES)
        response = await exchange.loop.run_in_executor(self.threads, self._respond, scope, exchange)
        if isinstance(response, PendingResponse):
            response = await self._wait(response, exchange)
        if not response.streaming:
            await exchange.send_head(response)
        await exchange.send_body(b"" if response.streaming else b"".join(response))

    def _respond(self, scope: Message, exchange: Exchange) -> HttpResponseBase:
        try:
            request = ASGIRequest(scope, exchange)  # type: ignore[arg-type]
        except UnicodeDecodeError:
            return HttpResponseBadRequest()
        signals.request_started.send(sender=type(self), scope=scope)
        response = self.get_response(request)
        try:
            if isinstance(response, StreamingHttpResponse):
                exchange.stream(response)
        finally:
            response.close()
        return response

    async def _wait(self, pending: PendingResponse, exchange: Exchange) -> HttpResponseBase:
        left = asyncio.ensure_future(exchange.disconnected())
        await asyncio.wait([asyncio.wrap_future(pending.over), left], return_when=asyncio.FIRST_COMPLETED)
        has_left = not left.cancel()

        def finish(request: object) -> HttpResponseBase:
            close_old_connections()
            if has_left and pending.on_disconnect:
                pending.on_disconnect()
            return pending.finish()

        guarded: Callable[..., Any] = convert_exception_to_response(finish)
        response: HttpResponseBase = await exchange.loop.run_in_executor(self.threads, guarded, pending.request)
        return response
