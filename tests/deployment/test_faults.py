"""Thirty faults in a seeded order, each struck while jobs are in flight."""

import json
import random
import signal
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import httpx
import pytest

from tests.deployment.caller import Caller
from tests.deployment.servers import Supervised, free_port, postgres_answers, postgres_command, postgres_folder
from tests.fixtures.instances import COMMAND, Instance, wait_until
from tests.fixtures.manuscripts import files_argument

pytestmark = pytest.mark.outside


class Trial:
    """Writes through the API without pause, and remembers what was acknowledged."""

    def __init__(self, instance, sources, port, token, seed):
        self.instance, self.sources, self.random = instance, sources, random.Random(seed)
        self.url, self.token = f"http://127.0.0.1:{port}", token
        self.caller, self.pool, self.writes = Caller(self.url, token), ThreadPoolExecutor(200), []

    def write(self, n):
        """A queued write, a quick one, an audit, and a gate that stores its audit with a new manuscript."""
        paper = self.caller.call("paper_ingest", identifier=f"10.1234/fault.{n}")["paper_id"]
        claim = self.caller.call("claim_add", statement=f"Statement {n} holds.", paper_id=paper)["claim_id"]
        entry = f"title={{Study {n} of Tides}}, author={{Ada Example}}, year=2020, doi={{10.1234/fault.{n}}}"
        files = files_argument(
            rf"Tides were studied~\cite{{k}}. We reach 61.{n}\% accuracy.", f"@article{{k, {entry}}}"
        )
        audit = self.caller.call("manuscript_audit", files=files)
        assert [len(audit[part]) for part in ("references", "citations", "numbers")] == [1, 1, 1]
        gate = self.caller.call("gate_check", files=files, manuscript=f"paper {n}")["gate_id"]
        return {"paper.ingested": paper, "claim.added": claim, "gate.judged": gate}

    def start_a_write(self):
        n = len(self.writes)
        self.sources.add(title=f"Study {n} of Tides", doi=f"10.1234/fault.{n}", venue="Nature")
        self.writes.append(self.pool.submit(self.write, n))
        return f"fault.{n}"

    def is_healthy(self):
        with suppress(httpx.TransportError):
            return httpx.get(f"{self.url}/healthz", trust_env=False, timeout=30).status_code == 200

    def suffer(self, faults):
        for fault in self.random.sample(faults, len(faults)):
            wait_until(self.is_healthy)
            newest = [self.start_a_write() for _ in range(2)]
            # Once a source has its request, a worker is in the middle of the job: so the last fault has been survived.
            wait_until(lambda: any(name in str(asked) for asked in self.sources.requests() for name in newest))  # noqa: B023
            time.sleep(self.random.uniform(0, 0.25))
            fault()

    def fill(self, server):
        """Keeps the disk full until a write has been refused."""
        refused = self.caller.statuses[503]
        # A database has some room of its own, which only a large write is sure to use up.
        files = [*files_argument(), {"path": "notes.txt", "text": self.random.randbytes(2**20).hex()}]
        with server.disk_full() as top_up:
            for _ in range(40):
                self.start_a_write()
                self.pool.submit(self.caller.call, "manuscript_audit", files=files, only="numbers")
                time.sleep(1)
                top_up()
                if self.caller.statuses[503] > refused:
                    return
        raise AssertionError("the full disk refused no write")

    def check(self):
        acknowledged = Counter(item for write in self.writes for item in write.result().items())
        client = {"REGISTRY_URL": self.url, "REGISTRY_TOKEN": self.token}
        self.pool.shutdown()
        assert self.instance.run("export", env=client).returncode == self.instance.run("verify").returncode == 0
        events = list(map(json.loads, (self.instance.folder / ".research/events.jsonl").read_text().splitlines()))
        versions = Counter(event["data"]["name"] for event in events if event["kind"] == "manuscript.recorded")
        assert versions == {f"paper {n}": 1 for n in range(len(self.writes))}
        kinds = {kind for kind, _ in acknowledged}
        assert Counter((e["kind"], e["subject"]) for e in events if e["kind"] in kinds) == acknowledged
        assert set(acknowledged.values()) == {1}
        for rows in ("papers", "claims", "gates"):
            assert self.caller.send("GET", rows).json()["count"] == len(self.writes)
        assert set(self.caller.statuses) <= {200, 202, 503, "unreachable"}


@pytest.fixture
def alone(tmp_path, sources):
    """An instance whose sources take a tenth of a second to answer, which is the time to strike in."""
    sources.standin.speed = 2
    sources.reset()
    instance = Instance(tmp_path, REGISTRY_SOURCES_URL=sources.url, REGISTRY_SOURCES_SPEED="2")
    instance.env["REGISTRY_CONTACT_EMAIL"] = "lab@example.org"
    yield instance
    instance.stop()


def test_an_embedded_instance_loses_and_doubles_nothing(alone, sources):
    port, token = free_port(), alone.run("token", "create").stdout.strip()
    server = Supervised(alone, COMMAND, "serve", "--bind", f"127.0.0.1:{port}", disk=alone.home, megabytes=32)
    trial = Trial(alone, sources, port, token, seed=1)
    trial.suffer([server.kill] * 7 + [lambda: trial.fill(server)] * 3)
    trial.check()


@pytest.mark.team
def test_a_team_instance_loses_and_doubles_nothing(alone, sources):
    port, database_port, redis_port = free_port(), free_port(), free_port()
    alone.env["REGISTRY_DATABASE_URL"] = f"postgres://postgres@127.0.0.1:{database_port}/postgres"
    alone.env["REGISTRY_REDIS_URL"] = f"redis://127.0.0.1:{redis_port}/0"
    with postgres_folder("--auth-host=trust") as folder:
        command = postgres_command(folder, database_port, "-c", "max_connections=300")
        postgres = Supervised(alone, *command, disk=folder, megabytes=128)
        redis = Supervised(alone, "redis-server", "--bind", "127.0.0.1", "--port", redis_port, "--save", "")
        wait_until(lambda: postgres_answers(folder, database_port))
        created = alone.run("token", "create")
        assert created.returncode == 0, created.stderr + alone.logs()
        token = created.stdout.strip()
        web = Supervised(alone, COMMAND, "serve", "--web-only", "--bind", f"127.0.0.1:{port}")
        worker, beat = Supervised(alone, COMMAND, "worker"), Supervised(alone, COMMAND, "beat")
        trial = Trial(alone, sources, port, token, seed=2)
        restarts = [lambda: postgres.kill(signal.SIGINT), lambda: postgres.kill(signal.SIGQUIT)]  # orderly, and a crash
        kills = [web.kill, beat.kill, redis.kill] * 3 + [worker.kill] * 5
        trial.suffer(kills + restarts * 2 + [lambda: trial.fill(postgres)] * 2)
        trial.check()
        assert alone.sql("SELECT count(*) FROM registry_job WHERE finished_at IS NULL") == [(0,)]
        assert alone.sql("SELECT count(*) FROM registry_job WHERE attempt > 1") > [(0,)]
        alone.stop()
