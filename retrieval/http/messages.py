"""What goes to a source and what comes back."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote, urlencode

from retrieval.services import SERVICES

MAX_REPLY_BYTES = 16_000_000


@dataclass(frozen=True, slots=True)
class Request:
    source: str  # a key of SERVICES
    path: str  # not yet percent-encoded
    params: Mapping[str, str | int] = field(default_factory=dict)
    json: object = None  # this or `form` makes it a POST
    form: Mapping[str, str] | None = None
    accept: str = "application/json"
    answers: tuple[int, ...] = ()  # statuses besides 200 that are an answer, such as a 404 that means "no match"
    overloaded: tuple[int, ...] = ()  # statuses by which the source says that this request was too much work
    max_bytes: int = MAX_REPLY_BYTES
    timeout: float | None = None  # the service's own by default

    @property
    def url(self) -> str:
        """Safe to store and to show: it never holds a key or the contact address."""
        # A DOI may hold "/../", which a client would resolve.
        path = quote(self.path, safe="/,:").replace("/.", "%2F.")
        query = urlencode(self.params, safe=",:/")
        return SERVICES[self.source].base + path + (f"?{query}" if query else "")


@dataclass(frozen=True, slots=True)
class Reply:
    status: int
    body: bytes
    headers: Mapping[str, str] = field(default_factory=dict)  # names in lower case; a cached reply has none
    url: str = ""
    fetched_at: float = 0  # seconds since 1970
    cached: bool = False

    def json(self) -> Any:
        return json.loads(self.body)
