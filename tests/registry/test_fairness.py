import threading
from collections import defaultdict

import pytest

from registry.jobs.fairness import FairScheduler
from tests.fixtures.instances import wait_until


class Jobs:
    """Each is named by its project's letter and a number, and runs until the test ends it."""

    def __init__(self, **sizes):
        self.started, self.ends = [], defaultdict(threading.Event)
        self.scheduler = FairScheduler(self.run, **sizes)

    def run(self, job):
        self.started.append(job)
        self.ends[job].wait(10)
        if job.endswith("!"):
            raise ZeroDivisionError

    def offer(self, *jobs):
        for job in jobs:
            self.ends[job].clear()
        self.scheduler.offer((job, job[0]) for job in jobs)

    def have_started(self, *jobs):
        wait_until(lambda: len(self.started) >= len(jobs), 10)
        still_waiting = {job for waiting in self.scheduler.waiting.values() for job in waiting}
        return set(self.started) == set(jobs) == self.ends.keys() - still_waiting


@pytest.fixture
def jobs():
    made = Jobs(slots=3, shared=2)
    yield made
    for end in made.ends.values():
        end.set()


def test_a_busy_project_waits_while_another_starts_at_once(jobs):
    jobs.offer("a1", "a2", "a3", "a4", "a3")
    assert jobs.have_started("a1", "a2")
    jobs.offer("b1", "c1")
    assert jobs.have_started("a1", "a2", "b1")


def test_a_freed_slot_goes_to_the_project_with_least_running(jobs):
    jobs.offer("a1", "a2", "a3")
    jobs.offer("b1", "c1")
    jobs.ends["a1"].set()
    assert jobs.have_started("a1", "a2", "b1", "c1")


def test_a_job_that_raises_gives_its_slot_back(jobs):
    jobs.offer("a1!", "a2", "a3")
    jobs.ends["a1!"].set()
    assert jobs.have_started("a1!", "a2", "a3")
