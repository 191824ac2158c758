"""OpenReview's search, built from its contract: no reply of it has been recorded."""

from .store import Store, Work
from .wire import Json, Reply, Request, Unsupported, as_json

SCOPE = "body ->> 'venue' IN ('ICLR', 'ICML', 'NeurIPS') AND year >= 2023"


def handle(request: Request, store: Store) -> Reply:
    if request.path != "/notes/search":
        raise Unsupported("endpoint")
    request.allow("term", "content", "source", "limit")
    nearest = store.nearest(request.params["term"], SCOPE, "title")[: request.number("limit", 25)]
    return as_json({"notes": [note(work) for _, work in nearest]})


def note(work: Work) -> Json:
    content = {"title": work.title, "authors": work.authors, "venueid": f"{work.venue}.cc/{work.year}/Conference"}
    return {"id": work.hash[:10], "content": {name: {"value": value} for name, value in content.items()}}
