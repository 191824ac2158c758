"""Sharing one worker's threads between projects."""

import threading
from collections import Counter
from collections.abc import Callable


class FairScheduler:
    """Any project may use the shared threads. The rest are kept for projects that have nothing running.

    A job that is held back takes no thread. It stays queued in the database, so another worker may take it too.
    """

    def __init__(self, shared: int) -> None:
        self.shared, self.lock = shared, threading.Lock()
        self.running: Counter[int] = Counter()
        self.waiting: dict[int, dict[str, None]] = {}  # each project's jobs, in order of arrival

    def run(self, project: int, job_id: str, perform: Callable[[str], None]) -> None:
        """Performs whatever may start now, and then whatever its end makes room for."""
        with self.lock:
            self.waiting.setdefault(project, {})[job_id] = None
        while admitted := self._admit():
            project, job_id = admitted
            try:
                perform(job_id)
            finally:
                with self.lock:
                    self.running -= Counter([project])

    def _admit(self) -> tuple[int, str] | None:
        with self.lock:
            project = min(self.waiting, key=self.running.__getitem__, default=None)
            if project is None or (self.running[project] and self.running.total() >= self.shared):
                return None
            jobs = self.waiting.pop(project)
            job_id = next(iter(jobs))
            del jobs[job_id]
            if jobs:
                self.waiting[project] = jobs  # at the back, so that equals take turns
            self.running[project] += 1
            return project, job_id
