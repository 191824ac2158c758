"""Running a Celery worker and beat on threads: of the server when embedded, and of their own processes for a team."""

import os
import signal
import socket
import threading
from typing import Literal, NoReturn

from celery.beat import Service

from registry.celery import app
from registry.jobs.heartbeats import heartbeat_start

Role = Literal["worker", "beat"]


def background_start(role: Role) -> threading.Thread:
    app.loader.import_default_modules()
    if role == "beat":
        part = Service(app, max_interval=1)
    else:
        name = f"{os.getpid()}@{socket.gethostname()}"
        part = app.WorkController(hostname=name, without_heartbeat=True, without_mingle=True, without_gossip=True)
    thread = threading.Thread(target=part.start, name=role, daemon=True)
    thread.start()
    heartbeat_start(role, thread)
    return thread


def background_run(role: Role) -> NoReturn:
    """Until Ctrl-C or SIGTERM."""
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: leave(0))
    background_start(role).join()
    leave(1)


def leave(code: int) -> NoReturn:
    """Ends at once, and the next worker takes over the open jobs when their leases lapse.

    Python's own exit would wait for them while refusing them new threads, and so make them fail.
    """
    os._exit(code)
