"""Exa's search."""

from .store import Store
from .wire import Reply, Request, Unsupported


def handle(request: Request, store: Store) -> Reply:
    raise Unsupported("endpoint")
