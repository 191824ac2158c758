"""The one way out to the sources: `ask(Request(...), parse)` gives the parsed reply or raises `SourceFailure`."""

from retrieval.failures import SourceFailure
from retrieval.http.client import ask
from retrieval.http.messages import Reply, Request

__all__ = ["Reply", "Request", "SourceFailure", "ask"]
