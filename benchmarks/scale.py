"""Every tool through REST, MCP and the command, on a full instance.

    python -m benchmarks.scale [FOLDER]

The instance has 200 projects, 100,000 papers, 100,000 claims and a million events. Tools are timed in an empty project
and in one with 1,000 claims. The stand-in for the sources answers at once, and a first call has filled the cache.
A FOLDER keeps the filled database. It runs on REGISTRY_DATABASE_URL and REGISTRY_REDIS_URL if those are set.
"""

import json
import os
import statistics
import sys
import threading
import time
from http.client import HTTPConnection
from itertools import count
from pathlib import Path
from urllib.parse import urlsplit

from benchmarks.admin import fill, fill_project
from benchmarks.surroundings import folder_and_sources
from registry.cli.startup import start_django
from tests.fixtures.instances import Instance
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import files_argument
from tests.fixtures.pdfs import make_pdf

REPEATS = 20
ARXIV = "2103.00017"
numbers = count(time.time_ns() // 1000)


class Client:
    """The standard library's client costs the least of the two cores that it shares with the server."""

    def __init__(self, product, project):
        self.product, self.project, self.env = product, project, product.client_env(project)
        self.links = threading.local()

    def send(self, path, body=None, **headers):
        if not hasattr(self.links, "open"):
            self.links.open = HTTPConnection(urlsplit(self.product.url).netloc, timeout=120)
        headers |= {"Authorization": f"Bearer {self.env['REGISTRY_TOKEN']}", "Content-Type": "application/json"}
        path = path if path.startswith("/") else f"/api/v1/projects/{self.project}/{path}"
        method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
        self.links.open.request(method, path, content, headers)
        reply = self.links.open.getresponse()
        return reply.status, reply.read()

    def rest(self, tool, arguments):
        status, body = self.send(f"tools/{tool}", arguments)
        assert status == 200, (tool, body)
        return json.loads(body)

    def mcp(self, tool, arguments):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        result = json.loads(self.send("/mcp", message)[1])["result"]
        assert not result["isError"], result

    def command(self, tool, arguments):
        self.product.call(tool, env=self.env, **arguments)


def new_claim(paper_id):
    return {"statement": f"Pruning helps ({next(numbers)}).", "paper_id": paper_id, "locator": "abstract"}


def calls(client):
    """Each tool with its arguments, or with a function that makes new ones."""
    paper = client.rest("paper_ingest", {"identifier": WORK["doi"]})["paper_id"]
    search = client.rest("academic_search", {"queries": ["tidal pruning"]})["run_id"]
    claim = client.rest("claim_add", new_claim(paper))["claim_id"]
    answer = {"answer": "It prunes.", "locator": "abstract", "quote": VERBATIM}
    job = json.loads(client.send("tools/ref_verify", {"identifier": WORK["doi"]}, Prefer="wait=0")[1])["job_id"]
    yield "project_status", {}
    yield "job_status", {"job_id": job}
    yield "paper_passages", {"paper_id": paper, "statement": VERBATIM}
    yield "academic_read", {"run_id": search}
    yield "academic_export", {"run_id": search}
    yield "ref_verify", {"identifier": WORK["doi"]}
    yield "academic_resolve", {"identifier": WORK["doi"]}
    yield "academic_search", {"queries": ["tidal pruning"]}
    yield "paper_search", {"query": "tidal pruning"}
    yield "academic_expand", {"identifier": WORK["doi"]}
    yield "exa_search", {"query": "tidal pruning"}
    yield "paper_ingest", {"identifier": WORK["doi"]}
    yield "academic_fetch", {"identifier": ARXIV}
    yield "note_read", {"paper_id": paper} | dict.fromkeys(("problem", "method", "evidence", "limits"), answer)
    yield "gate_check", {}
    yield "manuscript_check", {"files": files_argument(), "name": "small"}
    yield "review_panel", {"manuscript": "paper.tex" if client.project == "large" else "small"}
    yield "review_response", {"comments": "1. Why tides?\n2. Add a baseline."}
    yield "repro_plan", {"paper_id": paper}
    yield "repro_run", {"command": "python train.py"}
    yield "claim_add", lambda: new_claim(paper)
    yield "claim_retire", lambda: {"claim_id": client.rest("claim_add", new_claim(paper))["claim_id"], "reason": "No."}
    yield "claim_check", {"claim_id": claim}


def milliseconds(act, subject, arguments, repeats):
    times = []
    for _ in range(repeats + 1):
        given = arguments() if callable(arguments) else arguments
        start = time.perf_counter()
        act(subject, given)
        times.append(1000 * (time.perf_counter() - start))
    return sorted(times[1:])


def time_tools(client):
    print(f"\n{client.project + ', ms':24}{'REST':>8}{'95th':>8}{'MCP':>8}{'command':>8}")
    for tool, arguments in calls(client):
        rest = milliseconds(client.rest, tool, arguments, REPEATS)
        others = (milliseconds(client.mcp, tool, arguments, 5), milliseconds(client.command, tool, arguments, 1))
        figures = (statistics.median(rest), rest[-2], *map(statistics.median, others))
        print(f"{tool:24}" + "".join(f"{figure:8.0f}" for figure in figures), flush=True)
    for name in ("papers", "claims", "runs", "gates", "events"):
        rest = milliseconds(client.send, name, None, REPEATS)
        print(f"{'GET ' + name:24}{statistics.median(rest):8.0f}{rest[-2]:8.0f}", flush=True)


def fill_once():
    from django.db import transaction

    from ledger.models import Claim
    from ledger.services.actors import Actor
    from ledger.services.projects import project_create
    from registry.accounts.users import user_for

    if not Claim.objects.exists():
        with transaction.atomic():
            fill_project(Actor.of(project_create("large", user_for()).members.get(), "command"), 1000, 10_000)
        fill(200)


def main(folder, sources):
    team = {name: os.environ.get(name, "") for name in ("REGISTRY_DATABASE_URL", "REGISTRY_REDIS_URL")}
    os.environ |= sources.environment | {"EXA_API_KEY": "any"}
    product = Instance(folder, **team)
    os.environ["REGISTRY_HOME"] = str(product.home)
    start_django()
    fill_once()
    sources.add(**WORK, arxiv=ARXIV)
    sources.pdf(ARXIV, make_pdf(f"{WORK['title']}\n\n{WORK['abstract']}"))
    try:
        product.serve("--processes", "2")
        for project in ("default", "large"):
            time_tools(Client(product, project))
        print(f"load average: {os.getloadavg()[0]:.1f}")
    finally:
        product.stop()


if __name__ == "__main__":
    with folder_and_sources() as (folder, sources):
        main(Path(sys.argv[1]) if sys.argv[1:] else folder, sources)
