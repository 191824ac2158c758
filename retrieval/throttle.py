"""Each source's rate limit and cooldown, shared by every process through the database.

A request queues for a turn, holds it while it is in flight, and leaves it taken for the source's gap after the reply.
Counting from the reply keeps the limit as the source sees it, however long a request is delayed on the way.
"""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import cast

from django.db import connection, transaction

from registry_common.messages import message as _
from retrieval.failures import SourceFailure, Status
from retrieval.models import SourceState, Turn
from retrieval.services import SERVICES, scaled
from retrieval.time_limits import TimeLimit

LEASE, RENEW_EVERY = 6.0, 1.5  # seconds
LONGEST_COOLDOWN_WAITED = 6.0
BULK_HANDICAP = 20.0  # a single look-up goes before the bulk requests that have waited for less than this


@dataclass(frozen=True, slots=True)
class ThrottleState:
    source: str
    label: str
    cooldown_until: datetime | None
    reason: str
    budget_left: int | None  # OpenAlex's credits for today, as it last reported them


def source_states() -> list[ThrottleState]:
    now, rows = _now(), SourceState.objects.in_bulk()
    states = []
    for name, service in SERVICES.items():
        row = rows.get(name) or SourceState()
        until = datetime.fromtimestamp(row.cooldown_until, UTC) if row.cooldown_until > now else None
        budget = row.budget_left if row.budget_until > now else None
        states.append(ThrottleState(name, service.label, until, row.reason if until else "", budget))
    return states


class Lease:
    """One request's turn at a source, and what its reply taught us about the source."""

    def __init__(self, source: str, time_limit: TimeLimit) -> None:
        self.source, self.time_limit, self.limit = source, time_limit, SERVICES[source].limit
        self.gap = scaled(self.limit.gap)
        self.row = Turn(source=source, rank=_now() + BULK_HANDICAP * time_limit.bulk)
        self.state = SourceState(name=source)
        self.learned: dict[str, object] = {}
        self.renewed = 0.0

    def take(self) -> None:
        while (wait := self._try_to_take()) is not None:
            self.time_limit.sleep(self.source, wait)

    def renew(self) -> None:
        if time.monotonic() - self.renewed > RENEW_EVERY:
            self.renewed = time.monotonic()
            Turn.objects.filter(pk=self.row.pk).update(until=_now() + LEASE + self.gap)

    def answered(self) -> None:
        if self.state.strikes:
            self.learned["strikes"] = 0

    def refused(self, status: Status, reason: str, first_pause: float, asked_pause: float | None = None) -> float:
        """Pauses the source for everyone: for as long as it asks, or else twice as long each time in a row."""
        pause = scaled(asked_pause or min(first_pause * 2.0 ** min(self.state.strikes, 12), 3600))
        self.learned |= {"cooldown_until": _now() + pause, "status": status, "reason": reason}
        self.learned["strikes"] = self.state.strikes + 1
        return pause

    def announce_rate(self, calls: float, seconds: float) -> None:
        if (gap := seconds * self.limit.at_once / calls) != self.state.announced_gap:
            self.learned["announced_gap"] = gap
            self.gap = max(self.gap, gap)

    def announce_budget(self, left: int, seconds: float) -> None:
        self.learned |= {"budget_left": left, "budget_until": _now() + seconds}

    def release(self) -> None:
        with transaction.atomic():
            if self.learned:
                SourceState.objects.filter(pk=self.source).update(**self.learned)
            mine = Turn.objects.filter(pk=self.row.pk)
            mine.update(until=_now() + self.gap) if self.row.taken else mine.delete()

    def _try_to_take(self) -> float | None:
        """None once the turn is ours, or else how long to wait before trying again."""
        with transaction.atomic():
            self.state = SourceState.objects.select_for_update().get_or_create(name=self.source)[0]
            self.gap = max(self.gap, min(self.state.announced_gap, 60))
            now = _now()
            cooling = self._cooldown_left(now)
            others = list(Turn.objects.filter(source=self.source).exclude(pk=self.row.pk or 0))
            if lapsed := [turn.pk for turn in others if turn.until <= now]:
                Turn.objects.filter(pk__in=lapsed).delete()
            ahead = [turn for turn in others if turn.until > now and (turn.taken or turn.rank < self.row.rank)]
            self.row.taken = cooling <= 0 and len(ahead) < self.limit.at_once
            if self.row.taken or time.monotonic() - self.renewed > RENEW_EVERY:
                self.renewed, self.row.until = time.monotonic(), now + LEASE + self.gap * self.row.taken
                self.row.save()
        if self.row.taken:
            return None
        # A turn in flight frees no sooner than one gap from now.
        freed = min((turn.until - now for turn in ahead), default=0)
        return min(max(cooling, min(freed, self.gap / 2), 0.003), RENEW_EVERY)

    def _cooldown_left(self, now: float) -> float:
        left = self.state.cooldown_until - now
        if left > min(LONGEST_COOLDOWN_WAITED, self.time_limit.left) and left > 0:
            status = cast(Status, self.state.status)
            raise SourceFailure(
                self.source, status, _("it is paused, because {reason}", reason=self.state.reason), retry_after=left
            )
        return left


@contextmanager
def turn(source: str, time_limit: TimeLimit) -> Iterator[Lease]:
    lease = Lease(source, time_limit)
    try:
        lease.take()
        yield lease
    finally:
        if lease.row.pk:
            lease.release()


def _now() -> float:
    """A team's machines share the database's clock."""
    if connection.vendor != "postgresql":
        return time.time()
    with connection.cursor() as cursor:
        cursor.execute("SELECT extract(epoch FROM clock_timestamp())")
        return float(cursor.fetchone()[0])
