"""Sharing one worker between projects."""

import logging
import threading
from collections import Counter
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor

log = logging.getLogger(__name__)


class FairScheduler:
    """Runs up to `slots` jobs at once. Any project may use the `shared` slots, and the rest are kept for projects
    that have nothing running.

    A job that waits takes no thread. It stays queued in the database, so another worker may take it too.
    """

    def __init__(self, run: Callable[[str], None], *, slots: int, shared: int) -> None:
        self.run, self.slots, self.shared = run, slots, shared
        self.threads = ThreadPoolExecutor(slots, thread_name_prefix="job")
        self.lock = threading.Lock()
        self.running: Counter[int] = Counter()
        self.waiting: dict[int, dict[str, None]] = {}  # each project's jobs, in order of arrival

    def offer(self, jobs: Iterable[tuple[str, int]]) -> None:
        """Takes pairs of a job and its project, and returns at once."""
        with self.lock:
            for job_id, project in jobs:
                self.waiting.setdefault(project, {})[job_id] = None
            self._start_what_fits()

    def _start_what_fits(self) -> None:
        while self.waiting:
            project = min(self.waiting, key=lambda project: self.running[project])
            if self.running.total() >= (self.shared if self.running[project] else self.slots):
                return
            jobs = self.waiting.pop(project)
            job_id = next(iter(jobs))
            del jobs[job_id]
            if jobs:
                self.waiting[project] = jobs  # at the back, so that equals take turns
            self.running[project] += 1
            self.threads.submit(self._run, job_id, project)

    def _run(self, job_id: str, project: int) -> None:
        try:
            self.run(job_id)
        except Exception:
            log.exception("Job %s could not be run, and waits for the next sweep", job_id)
        finally:
            with self.lock:
                self.running -= Counter([project])
                self._start_what_fits()
