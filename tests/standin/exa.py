"""Exa's search, over the corpus as if each work were a web page. Its error bodies are not recordings."""

import json

from .store import Store, Work
from .wire import Json, Reply, Request, Unsupported, as_json, only, present

PRICES = {"lite": 0.004, "deep-lite": 0.012, "deep": 0.012, "deep-reasoning": 0.015}
TYPES = ("auto", "fast", "instant", *PRICES)


def handle(request: Request, store: Store) -> Reply:
    if (request.method, request.path) != ("POST", "/search"):
        raise Unsupported("endpoint")
    if not (request.headers.get("x-api-key") or request.headers.get("authorization")):
        return error("x-api-key header is required", "INVALID_API_KEY", 401)
    body = json.loads(request.body)
    only(body, ("query", "type", "numResults", "contents"), "field")
    only(body.get("contents", {}), ("highlights",), "contents")
    kind, size = body.get("type", "auto"), body.get("numResults", 10)
    if kind not in TYPES or not 1 <= size <= 100 or not body.get("query"):
        return error("Invalid request body", "INVALID_REQUEST_BODY", 400)
    results = [page(work, "contents" in body) for _, work in store.nearest(body["query"])[:size]]
    cost = PRICES.get(kind, 0.007) + 0.001 * max(0, len(results) - 10)
    return as_json({"requestId": "0" * 32, "results": results, "costDollars": {"total": round(cost, 6)}})


def page(work: Work, with_contents: bool) -> Json:
    url = work.url or (f"https://doi.org/{work.doi}" if work.doi else f"https://arxiv.org/abs/{work.arxiv}")
    highlights = [work.abstract] if with_contents and work.abstract else None
    dated = {"publishedDate": f"{work.year}-01-01T00:00:00.000Z", "highlights": highlights}
    return {"id": url, "url": url, "title": work.title, "author": ", ".join(work.authors) or None} | present(dated)


def error(message: str, tag: str, status: int) -> Reply:
    return as_json({"requestId": "0" * 32, "error": message, "tag": tag}, status)
