"""How long the work on this thread is willing to wait for a source."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field, replace

from registry_common.messages import message as _
from retrieval.failures import SourceFailure


@dataclass(frozen=True, slots=True)
class TimeLimit:
    until: float = float("inf")  # by time.monotonic()
    abandoned: threading.Event = field(default_factory=threading.Event)  # set when nobody needs the answer any more
    bulk: bool = False  # bulk work lets single look-ups go first

    @property
    def left(self) -> float:
        return self.until - time.monotonic()

    def within(self, seconds: float) -> "TimeLimit":
        return replace(self, until=min(self.until, time.monotonic() + seconds))

    def check(self, source: str) -> None:
        if self.abandoned.is_set() or self.left <= 0:
            raise SourceFailure(source, "timeout", _("it did not answer in time"))

    def sleep(self, source: str, seconds: float) -> None:
        self.abandoned.wait(max(0, min(seconds, self.left)))
        self.check(source)


_current: ContextVar[TimeLimit | None] = ContextVar("time_limit", default=None)


def current_time_limit() -> TimeLimit:
    return _current.get() or TimeLimit()


@contextmanager
def with_time_limit(time_limit: TimeLimit) -> Iterator[None]:
    token = _current.set(time_limit)
    try:
        yield
    finally:
        _current.reset(token)
