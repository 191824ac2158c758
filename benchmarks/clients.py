"""The same calls over REST, over MCP and inside the real DSH, and what the bundle adds to DSH's start.

    eval "$(bash .ci/dsh.sh)" && python -m benchmarks.clients

DSH's time runs from the model's call to the model's sight of the result. References are cached by a first call.
"""

import json
import os
import statistics
import tempfile
import threading
import time
from pathlib import Path

import httpx

from tests.fixtures.instances import Instance
from tests.fixtures.manuscripts import manuscript_files
from tests.fixtures.sources import SPEED, Sources
from tests.registry.dsh.harness import Harness
from tests.standin.server import Server, StandIn

CITED, REPEATS = 60, 7


def entry(number):
    described = f"title = {{Study {number} of Tidal Decoders}}, author = {{Ada Example}}, doi = {{10.1234/{number}}}"
    return f"@article{{k{number}, {described}, journal = {{Nature}}, year = 2020}}\n"


def calls(work):
    """Each has a label, a tool, its arguments for the server, and its arguments for the bundle."""
    yield "project_status", "project_status", {}, {}
    yield "ref_verify", "ref_verify", {"identifier": "10.1234/1"}, {"identifier": "10.1234/1"}
    for entries in (100_000, CITED):
        files = manuscript_files(r"\input{parts/body}", "".join(map(entry, range(entries))))
        files["parts/body.tex"] = "\n".join(rf"Decoders were studied~\cite{{k{n}}}." for n in range(CITED))
        (work / f"{entries}/parts").mkdir(parents=True)
        for name, text in files.items():
            (work / str(entries) / name).write_text(text)
        sent = {"files": [{"path": name, "text": text} for name, text in files.items()]}
        yield f"manuscript_check, {entries:,} entries", "manuscript_check", sent, {"path": f"{entries}/paper.tex"}
    yield "gate_check", "gate_check", {}, {}


def median_ms(act, *arguments):
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        act(*arguments)
        times.append(time.perf_counter() - started)
    return 1000 * statistics.median(times)


def inside_dsh(dsh, tool, arguments):
    times = []

    def script():
        for _ in range(REPEATS):
            started = time.perf_counter()
            seen = yield tool, arguments
            times.append(time.perf_counter() - started)
            assert not seen.failed, seen.text

    dsh.converse(script())
    return 1000 * statistics.median(times)


def measure(product):
    product.serve()
    token, work = product.client_env()["REGISTRY_TOKEN"], product.folder / "work"
    work.mkdir()
    http = httpx.Client(base_url=product.url, headers={"Authorization": f"Bearer {token}"}, timeout=90)

    def rest(tool, arguments):
        reply = http.post(f"/api/v1/projects/default/tools/{tool}", json=arguments, headers={"Prefer": "wait=60"})
        assert reply.status_code == 200, reply.text

    def mcp(tool, arguments):
        message = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": tool, "arguments": arguments}}
        assert not http.post("/mcp", json=message).json()["result"]["isError"]

    dsh = Harness(product.folder / "dsh", work)
    dsh.env["REGISTRY_TOKEN"] = token
    bare, own_tools = median_ms(dsh.converse), dsh.converse().tools
    dsh.add_plugin(product.run("dsh", "bundle").stdout.strip())
    product.run("dsh", "enable", cwd=work)
    print(f"An empty conversation: {bare:.0f} ms without the bundle, {median_ms(dsh.converse):.0f} ms with it on")
    print(f"Our tools add {len(json.dumps(dsh.converse().tools)) - len(json.dumps(own_tools)):,} characters a request")
    print(f"{f'median of {REPEATS}, ms':36}{'REST':>8}{'MCP':>8}{'DSH':>8}")
    for label, tool, sent, given in calls(work):
        rest(tool, sent)
        times = median_ms(rest, tool, sent), median_ms(mcp, tool, sent), inside_dsh(dsh, tool, given)
        print(f"{label:36}" + "".join(f"{each:8.0f}" for each in times), flush=True)


def main():
    standin = StandIn(SPEED)
    with tempfile.TemporaryDirectory() as folder, Server(standin) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        sources = Sources(standin, f"http://127.0.0.1:{server.server_port}")
        for number in range(CITED):
            sources.add(title=f"Study {number} of Tidal Decoders", venue="Nature", doi=f"10.1234/{number}")
        os.environ |= sources.environment
        product = Instance(Path(folder))
        try:
            measure(product)
        finally:
            product.stop()


if __name__ == "__main__":
    main()
