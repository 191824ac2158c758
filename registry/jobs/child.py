"""The process in which a worker has its jobs performed. Importing this module loads Django and every operation."""

import gc
import multiprocessing
import os
import signal
import threading
import time
from multiprocessing.connection import Connection

import django
import psutil

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "registry.settings")
django.setup()

from django.db import close_old_connections  # noqa: E402

from registry.jobs.errors import LeaseLost  # noqa: E402
from registry.jobs.processes import kill_descendants  # noqa: E402
from registry.jobs.queue import job_perform  # noqa: E402
from registry.operations.catalogue import every_operation  # noqa: E402

REPORT_SECONDS = 0.1
NICENESS = 5  # pages and quick calls go first

every_operation()
gc.freeze()  # so that forks go on sharing what was imported


class ProgressPipe:
    """Passes progress on to the worker, and stops the job when the worker asks."""

    def __init__(self, pipe: Connection) -> None:
        self.pipe, self.note, self.sent_at = pipe, "", 0.0

    def __call__(self, done: int, total: int, note: str) -> None:
        if note == self.note and time.monotonic() - self.sent_at < REPORT_SECONDS:
            return
        if self.pipe.poll():
            raise LeaseLost
        self.pipe.send((done, total, note))
        self.note, self.sent_at = note, time.monotonic()


def perform_jobs(pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C reaches us too, and is the worker's to act on
    threading.Thread(target=_end_with_worker, daemon=True).start()
    if hasattr(os, "nice"):
        os.nice(NICENESS)
    try:
        while job := pipe.recv():
            close_old_connections()
            job_perform(job[0], job[1], ProgressPipe(pipe))
            pipe.send(None)
    except (EOFError, ConnectionError, LeaseLost):
        pass
    _end()


def _end_with_worker() -> None:
    if worker := multiprocessing.parent_process():
        worker.join()
        _end()


def _end() -> None:
    kill_descendants(psutil.Process())
    os._exit(0)  # Python's own exit would wait for threads that are still asking sources
