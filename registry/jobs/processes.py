"""Performing jobs in child processes, because a thread cannot be stopped and would hold up its neighbours.

The worker takes the job, renews its lease and watches the child. The child (registry.jobs.child) does the work.
"""

import logging
import multiprocessing
import os
import threading
import time
from contextlib import suppress
from importlib import import_module
from multiprocessing.connection import Connection
from multiprocessing.context import SpawnContext
from typing import Any

import psutil

from registry.jobs.errors import LeaseLost
from registry_common.errors import TooLarge
from registry_common.messages import message as _
from registry_common.progress import Progress

log = logging.getLogger(__name__)

MOST_BYTES = 4 * 10**9
MOST_PROCESSOR_SECONDS = 3600
WATCH_SECONDS = 0.2
GRACE_SECONDS = 1.0  # for a job to stop by itself, and so give back its turns at the sources
CHILD_MODULE = "registry.jobs.child"


def _context() -> Any:
    """A fork server has Django loaded already, so that a child starts in milliseconds."""
    if "forkserver" not in multiprocessing.get_all_start_methods():
        return SpawnContext()
    os.environ["PYTHONSAFEPATH"] = "1"  # or it would import from the folder in which the user started us
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([CHILD_MODULE])
    return context


def _child_main(module: str, pipe: Connection) -> None:
    import_module(module).perform_jobs(pipe)


def kill_descendants(process: psutil.Process) -> None:
    """A job may have started a PDF reader."""
    with suppress(psutil.NoSuchProcess):
        for descendant in process.children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                descendant.kill()


class JobProcess:
    """It is sent a job and its attempt, reports progress, and answers None at the end. None asks it to stop."""

    def __init__(self) -> None:
        self.pipe, childs_end = multiprocessing.Pipe()
        self.child = _context().Process(target=_child_main, args=(CHILD_MODULE, childs_end))
        self.child.start()
        childs_end.close()
        self.usage = psutil.Process(self.child.pid)

    def perform(self, job_id: str, attempt: int, progress: Progress) -> None:
        deadline = self._processor_seconds() + MOST_PROCESSOR_SECONDS
        self.pipe.send((job_id, attempt))
        latest = (0, 0, "")
        while True:
            if self.pipe.poll(WATCH_SECONDS):
                if (report := self.pipe.recv()) is None:
                    return
                latest = report
            progress(*latest)  # it raises if the job was cancelled
            self._require_within_limits(deadline)

    def _processor_seconds(self) -> float:
        times = self.usage.cpu_times()
        return times.user + times.system

    def _require_within_limits(self, deadline: float) -> None:
        if self.usage.memory_info().rss > MOST_BYTES:
            message = _("The job was stopped at the limit of {size} GB of memory.", size=f"{MOST_BYTES / 10**9:g}")
            raise TooLarge("job_too_large", message, _("Hand in less at a time."))
        if self._processor_seconds() > deadline:
            minutes = MOST_PROCESSOR_SECONDS // 60
            message = _("The job was stopped at the limit of {minutes} minutes of processor time.", minutes=minutes)
            raise TooLarge("job_too_slow", message, _("Hand in less at a time."))

    def stop(self) -> None:
        deadline = time.monotonic() + GRACE_SECONDS
        with suppress(EOFError, OSError):
            self.pipe.send(None)
            while (left := deadline - time.monotonic()) > 0 and self.pipe.poll(left):
                self.pipe.recv()  # until the child closes its end
        kill_descendants(self.usage)
        self.child.join(0.05)  # one that has closed its end is on its way out
        self.child.kill()
        self.child.join()
        self.pipe.close()


class JobProcesses:
    """Keeps a few children between jobs, with the models and texts that they have loaded."""

    def __init__(self, spare: int) -> None:
        self.spare, self.lock = spare, threading.Lock()
        self.idle: list[JobProcess] = []

    def warm_up(self) -> None:
        self._give_back(JobProcess())

    def perform(self, job_id: str, attempt: int, progress: Progress) -> None:
        process = self._take()
        try:
            process.perform(job_id, attempt, progress)
        except (EOFError, OSError, psutil.NoSuchProcess):
            process.stop()
            if process.child.exitcode == 0:  # it was the first to see that the job is no longer ours
                raise LeaseLost from None
            log.error("The process of job %s died; the job will be taken again when its lease ends", job_id)
        except BaseException:
            process.stop()
            raise
        else:
            self._give_back(process)

    def _take(self) -> JobProcess:
        with self.lock:
            self.idle = [process for process in self.idle if process.child.is_alive()]
            if self.idle:
                return self.idle.pop()
        return JobProcess()

    def _give_back(self, process: JobProcess) -> None:
        # What one job leaves behind must not count much against the next one's limit.
        is_small = process.usage.memory_info().rss < MOST_BYTES / 2
        with self.lock:
            if is_small and len(self.idle) < self.spare:
                self.idle.append(process)
                return
        process.stop()
