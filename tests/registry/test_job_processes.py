import psutil
import pytest

from registry.jobs import processes
from registry.jobs.errors import LeaseLost
from tests.fixtures.instances import wait_until
from tests.fixtures.runs import refused_as


@pytest.fixture
def pool(monkeypatch):
    monkeypatch.setattr(processes, "CHILD_MODULE", "tests.registry.stubborn_jobs")
    monkeypatch.setattr(processes, "GRACE_SECONDS", 0.05)
    monkeypatch.setenv("PYTHONSAFEPATH", "1")
    made = processes.JobProcesses(spare=1)
    yield made
    for process in made.idle:
        process.stop()


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_a_process_is_used_again_until_it_crashes(pool):
    pids = []
    for job in ("quick", "quick", "crash", "quick"):
        pool.perform(job, 1, lambda pid, *_: pid and pids.append(pid))
    assert (len(set(pids[:-1])), len(set(pids))) == (1, 2)


def test_a_cancelled_job_that_never_listens_is_killed_with_what_it_started(pool):
    pids = []

    def cancel(pid, its_child, note):
        if its_child:
            pids.extend([pid, its_child])
            raise LeaseLost

    with pytest.raises(LeaseLost):
        pool.perform("spin", 1, cancel)
    assert wait_until(lambda: all(map(has_ended, pids)), 5)


@pytest.mark.parametrize(
    ("job", "limit", "value", "code"),
    [("swell", "MOST_BYTES", 150 * 10**6, "job_too_large"), ("spin", "MOST_PROCESSOR_SECONDS", 0.2, "job_too_slow")],
)
def test_a_job_past_a_limit_is_killed(pool, monkeypatch, job, limit, value, code):
    monkeypatch.setattr(processes, limit, value)
    pids = []
    with refused_as(code):
        pool.perform(job, 1, lambda pid, *_: pids.append(pid))
    assert has_ended(pids[-1])
