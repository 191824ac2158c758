"""Holding work for as long as its process lives. A lease that nobody renews lapses, and another worker takes over."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.db import InterfaceError, OperationalError, connection
from django.db.models import F, QuerySet
from django.db.models.functions import Now

from registry.jobs.errors import LeaseLost
from registry.models import Job, ScheduledTask
from registry_common.progress import Progress
from retrieval.records import Json

LEASE = timedelta(seconds=10)
RENEW_SECONDS = 0.5


class LeaseRenewer(threading.Thread):
    """Renews a lease and stores the progress, however long the work goes without a word."""

    def __init__(self, ours: QuerySet[Job] | QuerySet[ScheduledTask]) -> None:
        super().__init__(daemon=True)
        self.ours, self.over, self.lost = ours, threading.Event(), False
        self.progress: Json = {}

    def report(self, done: int, total: int, note: str) -> None:
        if self.lost:
            raise LeaseLost
        if total or note:
            self.progress = {"done": done, "total": total, "note": note}

    def run(self) -> None:
        while not self.lost and not self.over.wait(RENEW_SECONDS):
            try:
                self.lost = not self.ours.update(progress=self.progress, lease_ends_at=Now() + LEASE)
            except (OperationalError, InterfaceError):
                connection.close()
        connection.close()


@contextmanager
def renewed(ours: QuerySet[Job] | QuerySet[ScheduledTask]) -> Iterator[Progress]:
    """`ours` is the row for as long as we hold it. Reporting progress raises `LeaseLost` once we do not."""
    renewer = LeaseRenewer(ours)
    renewer.start()
    try:
        yield renewer.report
    finally:
        renewer.over.set()


def run_exclusively(name: str, work: Callable[[Progress], object]) -> None:
    """Does the work unless another worker is doing it. After a failure it stays held until the lease lapses."""
    task = ScheduledTask.objects.get_or_create(name=name)[0]
    free = ScheduledTask.objects.filter(name=name, attempt=task.attempt).exclude(lease_ends_at__gt=Now())
    if not free.update(attempt=F("attempt") + 1, lease_ends_at=Now() + LEASE):
        return
    ours = ScheduledTask.objects.filter(name=name, attempt=task.attempt + 1, lease_ends_at__isnull=False)
    try:
        with renewed(ours) as progress:
            work(progress)
    except LeaseLost:
        return
    ours.update(lease_ends_at=None, progress={}, finished_at=Now())
