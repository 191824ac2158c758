"""Running a Celery worker and beat on threads: of the server when embedded, and of their own processes for a team."""

import os
import signal
import socket
import threading
from collections.abc import Callable, Sequence
from typing import NoReturn

from celery.beat import Service

from registry.celery import GENERAL, QUEUES, app
from registry.jobs.heartbeats import WORKER_ROLES, heartbeat_start
from registry.tasks import processes


def worker_start(queues: Sequence[str] = tuple(QUEUES)) -> threading.Thread:
    name = f"{os.getpid()}@{socket.gethostname()}"
    worker = app.WorkController(
        hostname=name, queues=list(queues), without_heartbeat=True, without_mingle=True, without_gossip=True
    )
    if GENERAL in queues:
        threading.Thread(target=processes[GENERAL].warm_up, daemon=True).start()
    return _start(worker.start, [WORKER_ROLES[queue] for queue in queues])


def beat_start() -> threading.Thread:
    # Unlike Celery's command, Service ignores the `beat_scheduler` setting, and its default keeps a file.
    # What is due is kept in rows, so beat needs none, and a second beat does no harm.
    beat = Service(app, max_interval=1, scheduler_cls="celery.beat:Scheduler")
    return _start(beat.start, ["beat"])


def _start(run: Callable[[], None], roles: list[str]) -> threading.Thread:
    thread = threading.Thread(target=run, name=roles[0], daemon=True)
    thread.start()
    heartbeat_start(roles, thread)
    return thread


def run_until_stopped(start: Callable[[], threading.Thread]) -> int:
    """Until Ctrl-C or SIGTERM."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: exit_at_once(0))
    start().join()
    exit_at_once(1)


def exit_at_once(code: int) -> NoReturn:
    """The next worker takes over the open jobs when their leases lapse.

    Python's own exit would wait for them while refusing them new threads, and so make them fail.
    """
    os._exit(code)
