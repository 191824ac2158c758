"""What a benchmark of a running instance needs around it."""

import tempfile
import threading
from contextlib import contextmanager
from pathlib import Path

import psutil

from tests.fixtures.sources import SPEED, Sources
from tests.standin.server import Server, StandIn


@contextmanager
def folder_and_sources():
    """A scratch folder, and the stand-in for the sources on loopback."""
    standin = StandIn(SPEED)
    with tempfile.TemporaryDirectory() as scratch, Server(standin) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield Path(scratch), Sources(standin, f"http://127.0.0.1:{server.server_port}")
        standin.stopped.set()


def processor_seconds(product):
    """Of an instance's processes and all their children, including those that have ended."""
    parents = [psutil.Process(process.pid) for process in product.processes]
    return sum(sum(each.cpu_times()[:4]) for parent in parents for each in (parent, *parent.children(recursive=True)))
