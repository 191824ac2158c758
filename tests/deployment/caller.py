"""A careful client of the REST API: it keeps each write's key, and tries again until it is told how the write ended."""

import time
import uuid
from collections import Counter

import httpx


class Caller:
    def __init__(self, url, token, project="default", seconds=240):
        base, headers = f"{url}/api/v1/projects/{project}/", {"Authorization": f"Bearer {token}"}
        self.http = httpx.Client(base_url=base, headers=headers, timeout=60, trust_env=False)
        self.seconds, self.statuses = seconds, Counter()

    @classmethod
    def of(cls, instance, project="default"):
        return cls(instance.url, instance.client_env(project)["REGISTRY_TOKEN"], project)

    def send(self, method, path, **options):
        """The first reply that is not "try again"."""
        deadline = time.monotonic() + self.seconds
        while time.monotonic() < deadline:
            try:
                reply = self.http.request(method, path, **options)
                self.statuses[reply.status_code] += 1
                if reply.status_code != 503:
                    assert reply.is_success, reply.text
                    return reply
            except httpx.TransportError:
                self.statuses["unreachable"] += 1
            time.sleep(0.3)
        raise AssertionError(f"{path} was not answered in {self.seconds} s")

    def start(self, tool, /, **arguments):
        """The id of a queued call's job, without waiting for it."""
        return self.send("POST", f"tools/{tool}", json=arguments, headers={"Prefer": "wait=0"}).json()["job_id"]

    def job(self, job_id, wait=0):
        return self.send("GET", f"jobs/{job_id}", headers={"Prefer": f"wait={wait}"}).json()

    def ended(self, job_id):
        """A job that was accepted is never sent again: it must end by itself."""
        deadline = time.monotonic() + self.seconds
        while (job := self.job(job_id, wait=1))["status"] in ("queued", "running"):
            assert time.monotonic() < deadline, job
            time.sleep(0.3)
        return job

    def call(self, tool, /, **arguments):
        headers = {"Idempotency-Key": uuid.uuid4().hex, "Prefer": "wait=1"}
        reply = self.send("POST", f"tools/{tool}", json=arguments, headers=headers)
        if reply.status_code == 200:
            return reply.json()
        job = self.ended(reply.json()["job_id"])
        if job["error"] and job["error"]["code"] == "job_abandoned":  # it wrote nothing, and asks for this
            return self.call(tool, **arguments)
        assert job["status"] == "done", job
        return job["result"]
