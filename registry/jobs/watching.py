"""Learning that jobs have ended. One thread asks the database on behalf of every request that waits."""

import threading
import time
from concurrent.futures import Future
from dataclasses import dataclass, field
from uuid import UUID

from django.db import DatabaseError, InterfaceError, connection

from registry.models import Job

# A job is asked after less often as it ages, so that a quick one is seen at once and hundreds of slow ones cost little.
SHORTEST_PAUSE, LONGEST_PAUSE, PAUSE_BY_AGE = 0.004, 0.25, 0.1
IDLE_SECONDS = 1  # after which the thread ends, and gives its connection back


@dataclass(eq=False)
class Watch:
    job_ids: set[UUID]
    deadline: float
    started: float = field(default_factory=time.monotonic)
    asked: float = 0.0
    over: Future[None] = field(default_factory=Future)

    @property
    def pause(self) -> float:
        return min(max((self.asked - self.started) * PAUSE_BY_AGE, SHORTEST_PAUSE), LONGEST_PAUSE)


class JobWatcher:
    def __init__(self) -> None:
        self.changed = threading.Condition()
        self.watches: set[Watch] = set()
        self.is_running = False

    def watch(self, job_ids: list[UUID], seconds: float) -> Future[None]:
        """It is done once all of the jobs have ended, or the time is up."""
        watch = Watch(set(job_ids), time.monotonic() + seconds)
        watch.over.set_running_or_notify_cancel()  # so that only we can finish it
        with self.changed:
            self.watches.add(watch)
            if not self.is_running:
                self.is_running = True
                threading.Thread(target=self._run, name="job watcher", daemon=True).start()
            self.changed.notify()
        return watch.over

    def _run(self) -> None:
        while (due := self._next_due()) is not None:
            still_open = _open_among({job_id for watch in due for job_id in watch.job_ids})
            now = time.monotonic()
            for watch in due:
                watch.asked = now
                if now >= watch.deadline or watch.job_ids.isdisjoint(still_open):
                    with self.changed:
                        self.watches.remove(watch)
                    watch.over.set_result(None)
        connection.close()

    def _next_due(self) -> list[Watch] | None:
        with self.changed:
            if not self.changed.wait_for(lambda: self.watches, IDLE_SECONDS):
                self.is_running = False
                return None
            soonest = min(min(watch.asked + watch.pause, watch.deadline) for watch in self.watches)
            self.changed.wait(max(soonest - time.monotonic(), 0))
            now = time.monotonic()
            # Those that are halfway to their turn go along, so that many watches fall into step and share a query.
            return [watch for watch in self.watches if min(watch.asked + watch.pause / 2, watch.deadline) <= now]


def _open_among(job_ids: set[UUID]) -> set[UUID]:
    try:
        return set(Job.objects.filter(pk__in=job_ids, status__in=Job.OPEN).values_list("pk", flat=True))
    except (DatabaseError, InterfaceError):
        connection.close()
        return job_ids


watcher = JobWatcher()
