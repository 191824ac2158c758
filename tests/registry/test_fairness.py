import pytest

from registry.jobs.fairness import FairScheduler


def test_a_busy_project_is_held_back_while_another_starts_at_once():
    share, order = FairScheduler(shared=1), []

    def perform(job):
        order.append(job)
        if job == "a1":  # these arrive while it runs
            for project, later in [(1, "a2"), (1, "a3"), (1, "a2"), (2, "b1")]:
                share.run(project, later, perform)
            order.append("a1 ends")

    share.run(1, "a1", perform)
    assert order == ["a1", "b1", "a1 ends", "a2", "a3"]


def test_a_project_alone_gets_every_shared_thread():
    share, order = FairScheduler(shared=3), []

    def perform(job):
        order.append(job)
        if job < 4:
            share.run(1, job + 1, perform)
        order.append(-job)

    share.run(1, 1, perform)
    assert order == [1, 2, 3, -3, 4, -4, -2, -1]


def test_a_job_that_raises_gives_its_thread_back():
    share, done = FairScheduler(shared=1), []
    with pytest.raises(ZeroDivisionError):
        share.run(1, "first", lambda job: 1 / 0)
    share.run(1, "second", done.append)
    assert done == ["second"]
