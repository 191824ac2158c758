"""Reads and writes from 50 clients at once, and a read's time while 200 requests wait for jobs.

    python -m benchmarks.load

It runs on REGISTRY_DATABASE_URL and REGISTRY_REDIS_URL if those are set, with a worker and beat of their own.
The clients share the machine, so it also gives the server's processor time for each request.
"""

import asyncio
import json
import os
import statistics
import time
from collections import Counter
from itertools import count
from urllib.parse import urlsplit

from benchmarks.surroundings import folder_and_sources, processor_seconds
from tests.fixtures.instances import Instance
from tests.fixtures.ledger import WORK

CLIENTS, WAITERS, PROJECTS = 50, 200, 5
SECONDS, PROCESSES = float(os.environ.get("LOAD_SECONDS", 10)), os.environ.get("LOAD_PROCESSES", "2")
numbers = count(time.time_ns() // 1000)


class Client:
    """One connection, and as little HTTP as will do, so that the server gets the processor."""

    def __init__(self, url, project, token):
        self.address, self.project, self.token, self.streams = urlsplit(url), project, token, None

    async def send(self, path, body=None):
        self.streams = self.streams or await asyncio.open_connection(self.address.hostname, self.address.port)
        reader, writer = self.streams
        path = path if path.startswith("/") else f"/api/v1/projects/{self.project}/{path}"
        method, content = ("GET", "") if body is None else ("POST", json.dumps(body))
        headers = f"Host: localhost\r\nAuthorization: Bearer {self.token}\r\nPrefer: wait=40\r\n"
        writer.write(f"{method} {path} HTTP/1.1\r\n{headers}Content-Length: {len(content)}\r\n\r\n{content}".encode())
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        return int(head[9:12]), await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))

    def over_rest(self, tool, **arguments):
        return self.send(f"tools/{tool}", arguments)

    def over_mcp(self, tool, **arguments):
        params = {"name": tool, "arguments": arguments}
        return self.send("/mcp", {"jsonrpc": "2.0", "id": next(numbers), "method": "tools/call", "params": params})


async def throughput(label, product, clients, act):
    async def keep_asking(client):
        while time.monotonic() < until:
            statuses[(await act(client))[0]] += 1

    statuses, until, before = Counter(), time.monotonic() + SECONDS, processor_seconds(product)
    await asyncio.gather(*map(keep_asking, clients))
    cost = 1000 * (processor_seconds(product) - before) / statuses.total()
    print(f"{label}: {statuses.total() / SECONDS:.0f} a second, {cost:.1f} ms of processor each, {dict(statuses)}")


async def read_times(reader, interface):
    times = []
    for _ in range(100):
        started = time.perf_counter()
        assert (await interface(reader, "project_status"))[0] == 200
        times.append(1000 * (time.perf_counter() - started))
        await asyncio.sleep(0.02)
    return f"{statistics.median(times):.1f} ms (95th percentile {sorted(times)[94]:.1f})"


async def while_waiting(label, product, connect, interface):
    reader = connect(0)
    idle = await read_times(reader, interface)
    asked = (interface(connect(1), "ref_verify", identifier=f"10.1234/{next(numbers)}") for _ in range(WAITERS))
    waiting = list(map(asyncio.ensure_future, asked))
    await asyncio.sleep(8)  # in which the jobs that may run have started
    before = processor_seconds(product)
    await asyncio.sleep(3)
    print(f"Waiting, with its running jobs, takes {(processor_seconds(product) - before) / 3:.0%} of a core")
    busy, still = await read_times(reader, interface), sum(not request.done() for request in waiting)
    print(f"A read over {label}: {idle} when idle, {busy} while {still} requests wait")
    product.sql("UPDATE registry_job SET status = 'cancelled', finished_at = created_at WHERE finished_at IS NULL")
    await asyncio.gather(*waiting)


async def measure(product, sources):
    projects = [f"load{next(numbers)}" for _ in range(PROJECTS)]
    for project in projects:
        product.run("project", "create", project)
    tokens = [product.client_env(project)["REGISTRY_TOKEN"] for project in projects]

    def connect(number):
        return Client(product.url, projects[number % PROJECTS], tokens[number % PROJECTS])

    papers = {}
    for client in map(connect, range(PROJECTS)):
        papers[client.project] = json.loads((await client.over_rest("paper_ingest", identifier=WORK["doi"]))[1])

    def add_claim(client):
        statement, paper_id = f"Pruning helps ({next(numbers)}).", papers[client.project]["paper_id"]
        return client.over_rest("claim_add", statement=statement, paper_id=paper_id, locator="abstract")

    clients = list(map(connect, range(CLIENTS)))
    await throughput("Adding claims", product, clients, add_claim)
    await throughput("Reading pages of 10 claims", product, clients, lambda client: client.send("claims?limit=10"))
    sources.standin.speed = 1  # so that a hanging source keeps its callers waiting
    sources.fault("crossref", "hang")
    await while_waiting("REST", product, connect, Client.over_rest)
    await while_waiting("MCP", product, connect, Client.over_mcp)


def main(folder, sources):
    team = {name: os.environ.get(name, "") for name in ("REGISTRY_DATABASE_URL", "REGISTRY_REDIS_URL")}
    product = Instance(folder, **team, **sources.environment)
    product.env["REGISTRY_SOURCES_SPEED"] = "1"
    sources.add(**WORK)
    try:
        if team["REGISTRY_REDIS_URL"]:
            product.serve("--processes", PROCESSES, "--web-only")
            product.part("worker")
            product.part("beat")
        else:
            product.serve("--processes", PROCESSES)
        asyncio.run(measure(product, sources))
        print(f"load average: {os.getloadavg()[0]:.1f}\n{product.logs().partition('works once)')[2]}")
    finally:
        product.stop()


if __name__ == "__main__":
    with folder_and_sources() as (folder, sources):
        main(folder, sources)
