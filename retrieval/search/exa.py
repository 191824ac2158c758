"""Exa's paid search of the web. What it finds is a lead to resolve elsewhere, and never evidence."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal, get_args

from django.conf import settings

from registry_common.errors import Refusal, Unavailable
from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.matching.identifiers import clean_doi, split_arxiv
from retrieval.records import Json
from retrieval.services import SERVICES
from retrieval.sources.text import plain

SearchType = Literal["auto", "lite", "fast", "instant", "deep-lite", "deep", "deep-reasoning"]
# Exa's list prices in dollars, for a call with ten results. What a reply says that it cost replaces the estimate.
PRICES = {"lite": "0.004", "deep-lite": "0.012", "deep": "0.012", "deep-reasoning": "0.015"}
USUAL_PRICE, FURTHER_RESULT = Decimal("0.007"), Decimal("0.001")
NUMBERS = {  # each setting's default and greatest value
    "TIMEOUT_MS": (30_000, 120_000),
    "DEFAULT_NUM_RESULTS": (5, 100),
    "MAX_NUM_RESULTS": (25, 100),
    "MAX_OUTPUT_CHARS": (40_000, 10**7),
    "MAX_RESPONSE_CHARS": (1_000_000, 16_000_000),
}
CODES = {
    "timeout": "EXA_TIMEOUT",
    "network_error": "EXA_REQUEST_ERROR",
    "boundary_rejected": "EXA_REQUEST_ERROR",
    "too_large": "EXA_RESPONSE_TOO_LARGE",
    "invalid_response": "EXA_INVALID_RESPONSE",
}
HINTS = {401: "Check EXA_API_KEY on the server.", 402: "The account's credit at Exa is spent."}
SUMMARY_CHARS = 1000


class ExaFailure(Unavailable):
    def __init__(self, failure: SourceFailure, limits: "Limits") -> None:
        code = "EXA_INVALID_RESPONSE" if failure.http_status == 200 else CODES.get(failure.kind, "EXA_HTTP_ERROR")
        too_large = f"Exa's reply is over the limit of {limits.max_response_chars:,} characters."
        message = too_large if failure.kind == "too_large" else failure.message
        super().__init__(code, message, HINTS.get(failure.http_status or 0, failure.hint))
        # Exa charges for what it has searched, whether or not its answer reached us.
        self.maybe_charged = code in ("EXA_TIMEOUT", "EXA_RESPONSE_TOO_LARGE", "EXA_INVALID_RESPONSE")


@dataclass(frozen=True, slots=True)
class Limits:
    default_type: str
    timeout_ms: int
    default_num_results: int
    max_num_results: int
    max_output_chars: int
    max_response_chars: int


@dataclass(frozen=True, slots=True)
class WebHit:
    title: str
    url: str
    author: str
    published_at: str
    summary: str
    doi: str
    arxiv: str


def configured_limits() -> Limits:
    """Read at each call, so that a slip in them stops this tool alone."""

    def misconfigured(name: str, allowed: str) -> Refusal:
        return Refusal("EXA_CONFIG_ERROR", f"{name} must be {allowed}.", "Mend it on the server, and restart.")

    numbers = {}
    for name, (default, most) in NUMBERS.items():
        given = settings.EXA.get(name, "").strip() or str(default)
        if not (given.isdecimal() and len(given) < 10 and 1 <= int(given) <= most):
            raise misconfigured(f"REGISTRY_EXA_{name}", f"a whole number from 1 to {most:,}")
        numbers[name.lower()] = int(given)
    limits = Limits(settings.EXA.get("DEFAULT_TYPE", "").strip() or "auto", **numbers)
    if limits.default_type not in get_args(SearchType):
        raise misconfigured("REGISTRY_EXA_DEFAULT_TYPE", f"one of {', '.join(get_args(SearchType))}")
    if limits.default_num_results > limits.max_num_results:
        raise misconfigured("REGISTRY_EXA_DEFAULT_NUM_RESULTS", "no more than REGISTRY_EXA_MAX_NUM_RESULTS")
    key = SERVICES["exa"].identity
    if not key:
        raise Refusal("EXA_API_KEY_MISSING", "The server has no key for Exa.", "Set EXA_API_KEY there, and restart.")
    if not (key.isascii() and key.isprintable()):
        raise misconfigured("EXA_API_KEY", "one line of ASCII")
    return limits


def estimated_cost(search_type: str, results: int) -> Decimal:
    return Decimal(PRICES.get(search_type, USUAL_PRICE)) + FURTHER_RESULT * max(0, results - 10)


def web_search(query: str, search_type: str, results: int, limits: Limits) -> tuple[list[WebHit], Decimal | None]:
    """The hits, and what Exa says they cost. It is asked once, since every try is paid for."""

    def read(reply: Reply) -> tuple[list[WebHit], Decimal | None]:
        if len(reply.body.decode()) > limits.max_response_chars:
            raise SourceFailure("exa", "too_large", "its reply is too long")
        page = reply.json()
        if not isinstance(page["results"], list):
            raise TypeError("results is not a list")
        cost = (page.get("costDollars") or {}).get("total")
        is_price = isinstance(cost, int | float) and 0 <= cost < 1000
        return [_hit(item) for item in page["results"] if item.get("url")], Decimal(str(cost)) if is_price else None

    body = {"query": query, "type": search_type, "numResults": results, "contents": {"highlights": True}}
    seconds = limits.timeout_ms / 1000
    request = Request("exa", "/search", json=body, max_bytes=4 * limits.max_response_chars, timeout=seconds)
    try:
        return ask(request, read, deadline=seconds, attempts=1)
    except SourceFailure as failure:
        raise ExaFailure(failure, limits) from None


def _hit(item: Json) -> WebHit:
    def text(value: str | None) -> str:
        return plain(value).replace(SERVICES["exa"].identity, "[key]")

    url, title = text(item["url"]), text(item.get("title"))
    summary = text(item.get("summary") or " … ".join(item.get("highlights") or []) or item.get("text"))
    # A page's own address says what it is. Its text may only be citing something.
    named = [part for part in (url, title, summary) if clean_doi(part) or split_arxiv(part)[0]][:1] or [""]
    arxiv, doi = split_arxiv(named[0])[0], clean_doi(named[0])
    date = text(item.get("publishedDate"))[:10]
    return WebHit(
        title, url, text(item.get("author")), date, summary[:SUMMARY_CHARS], "" if split_arxiv(doi)[0] else doi, arxiv
    )
