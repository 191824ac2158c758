"""The web server, and the Celery worker and beat that an embedded instance runs on its threads."""

import gc
import multiprocessing
import os
import socket
import threading
import time
from collections.abc import Callable
from functools import partial
from importlib import import_module
from multiprocessing.util import Finalize
from typing import Any

import django
from granian import Granian
from granian.constants import Interfaces
from granian.log import LogLevels


def serve(host: str, port: int, processes: int, *, background: bool, when_ready: Callable[[], None]) -> None:
    # A fork would share this process's open database, and its threads' locks, with the server.
    multiprocessing.set_start_method("spawn", force=True)
    threading.Thread(target=_announce, args=(host, port, when_ready), daemon=True).start()
    server = Granian(
        __name__,
        address=host,
        port=port,
        interface=Interfaces.ASGINL,
        websockets=False,
        workers=processes,
        backpressure=4096,
        log_level=LogLevels.error,
        respawn_failed_workers=True,
        workers_kill_timeout=3,
    )
    server.serve(target_loader=partial(_load, background), wrap_loader=False)


def _announce(host: str, port: int, when_ready: Callable[[], None]) -> None:
    """Waits for a whole reply: the port opens before the application has loaded."""
    while True:
        try:
            with socket.create_connection(({"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host), port)) as link:
                link.sendall(b"GET /healthz HTTP/1.0\r\nHost: localhost\r\n\r\n")
                if link.recv(1):
                    return when_ready()
        except OSError:
            pass
        time.sleep(0.05)


def _load(background: bool) -> Any:
    """Runs in each serving process: a broker in memory reaches no other."""
    threading.Thread(target=_end_with_parent, daemon=True).start()
    django.setup()
    from ledger import guards
    from registry.web.handler import Handler

    guards.require()
    application = Handler()
    import_module("registry.web.urls")  # so that the first request does not wait for it

    if background:
        from registry.jobs.background import beat_start, exit_at_once, worker_start

        worker_start()
        beat_start()
        # It runs once the requests have ended, and before Python would begin to wait for the worker's threads.
        Finalize(None, exit_at_once, args=(0,), exitpriority=0)
    gc.freeze()  # what was imported stays for good, and need not be searched for garbage again and again
    gc.set_threshold(20_000)
    return application


def _end_with_parent() -> None:
    """Otherwise a server that was killed outright would leave this process holding its port."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
