"""How many questions go into one request. No source publishes all its limits, so they are learned from refusals."""

from functools import cached_property

from retrieval import cache
from retrieval.failures import SourceFailure
from retrieval.verify.questions import LOOKUPS

REFUSED = (400, 413, 414, 431)
GATEWAY_TIMEOUT = 504
KEPT_FOR = 24 * 3600  # seconds, after which the usual size is tried again


class BatchSizes:
    """For one inquiry. Each method takes the name of a look-up."""

    def __init__(self) -> None:
        self.halved: dict[str, int] = {}
        self.worked: dict[str, int] = {}
        self.probing: set[str] = set()  # after a time-out, one question alone shows whether the source is up at all

    @cached_property
    def remembered(self) -> dict[str, int]:
        return cache.recall("batch size", LOOKUPS)

    def of(self, name: str) -> int:
        usual = LOOKUPS[name].size
        return 1 if name in self.probing else min(usual, self.halved.get(name) or self.remembered.get(name, usual))

    def first_batch(self, name: str, queue: list[str]) -> list[str]:
        batch, room = queue[: self.of(name)], LOOKUPS[name].room
        for count, about in enumerate(batch):
            room -= len(about.encode(errors="replace")) * (1 if about.isascii() else 3) + 4  # as percent-encoded
            if room < 0 and count:
                return batch[:count]
        return batch

    def answered(self, name: str, size: int) -> None:
        self.probing.discard(name)
        if size == self.halved.get(name):
            self.worked[name] = size

    def halve(self, name: str, size: int, failure: SourceFailure) -> bool:
        """Takes note of a failure, and says whether its questions are worth asking again in smaller batches."""
        is_refused = failure.kind == "too_large" or failure.http_status in REFUSED
        is_slow = failure.kind == "timeout" or failure.http_status == GATEWAY_TIMEOUT
        if size == 1 and is_refused:  # it was this question that the source could not take, and not their number
            self.halved.pop(name, None)
            self.worked.pop(name, None)
        if size == 1 or not (is_refused or (is_slow and not LOOKUPS[name].optional)):
            return False
        self.halved[name] = min((size + 1) // 2, self.halved.get(name, size))
        if is_slow:
            self.probing.add(name)
        return True

    def remember(self) -> None:
        if self.worked:
            cache.keep("batch size", self.worked, KEPT_FOR)
