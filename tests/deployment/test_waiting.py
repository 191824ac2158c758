"""Requests that wait for their jobs, and jobs that are cancelled, on a real server."""

import json
import socket
from urllib.parse import urlsplit

import psutil
import pytest

from registry.web.handler import READ_AHEAD_BYTES, THREADS
from tests.deployment.caller import Caller
from tests.fixtures.instances import wait_until
from tests.fixtures.manuscripts import files_argument
from tests.ports import CLOSED

LATEST = "2026-07-28"


def post(instance, caller, path, body, **headers):
    """Sends a request, and gives its connection with the reply unread."""
    address, content = urlsplit(instance.url), json.dumps(body)
    headers |= {"Host": "localhost", "Authorization": caller.http.headers["Authorization"], "Prefer": "wait=60"}
    head = "".join(f"{name}: {value}\r\n" for name, value in (headers | {"Content-Length": len(content)}).items())
    link = socket.create_connection((address.hostname, address.port), timeout=30)
    link.sendall(f"POST {path} HTTP/1.1\r\n{head}\r\n{content}".encode())
    return link


def mcp_call(request_id, tool, meta=None, **arguments):
    params = {"name": tool, "arguments": arguments, "_meta": meta}
    return {"jsonrpc": "2.0", "id": request_id, "method": "tools/call", "params": params}


def count(instance, status):
    return instance.sql(f"SELECT count(*) FROM registry_job WHERE status = '{status}'")[0][0]


def test_more_requests_wait_than_there_are_threads_and_each_gets_its_own_end(instance):
    instance.env["REGISTRY_REDIS_URL"] = instance.env.get("REGISTRY_REDIS_URL") or f"redis://{CLOSED}/0"
    instance.serve("--web-only")  # so that no job ends by itself
    caller, asked = Caller.of(instance), {"identifier": "10.1234/tides"}
    over_rest = [post(instance, caller, "/api/v1/projects/default/tools/ref_verify", asked) for _ in range(THREADS + 1)]
    over_mcp = [post(instance, caller, "/mcp", mcp_call(n, "ref_verify", **asked)) for n in range(THREADS + 1)]
    wait_until(lambda: count(instance, "queued") == 2 * THREADS + 2, 30)
    long_body = {"comments": "1. " + "Why tides? " * (READ_AHEAD_BYTES // 10)}
    assert len(caller.call("review_response", **long_body)["letter"]) > READ_AHEAD_BYTES

    notice = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": 3}}
    assert caller.http.post(f"{instance.url}/mcp", json=notice).status_code == 202
    assert (over_mcp[3].recv(12), count(instance, "cancelled")) == (b"HTTP/1.1 200", 1)

    # In the latest revision a client cancels by leaving. In the others it may only have lost its connection.
    over_mcp[4].close()
    call = mcp_call(1, "ref_verify", {"io.modelcontextprotocol/protocolVersion": LATEST}, **asked)
    headers = {"MCP-Protocol-Version": LATEST, "Mcp-Method": "tools/call", "Mcp-Name": "ref_verify"}
    with post(instance, caller, "/mcp", call, **headers):
        wait_until(lambda: count(instance, "queued") == 2 * THREADS + 2, 30)
    wait_until(lambda: count(instance, "cancelled") == 2, 30)

    instance.sql("UPDATE registry_job SET status = 'done', result = '{}' WHERE status = 'queued' AND mcp_request = ''")
    assert {link.recv(12) for link in over_rest} == {b"HTTP/1.1 200"}
    assert count(instance, "cancelled") == 2
    for link in (*over_rest, *over_mcp):
        link.close()


@pytest.mark.outside
def test_a_long_audit_leaves_another_project_served_and_stops_when_it_is_cancelled(instance):
    instance.run("project", "create", "other")
    instance.serve_in_parts() if "REGISTRY_REDIS_URL" in instance.env else instance.serve()
    busy, other = Caller.of(instance), Caller.of(instance, "other")
    thesis = "\n\n".join(rf"Model {n} reaches {n % 97}.{n % 7}\% accuracy on the tides." for n in range(60_000))
    job = busy.start("manuscript_audit", files=files_argument(thesis), only="numbers")

    def at_work():
        family = [each for part in instance.processes for each in psutil.Process(part.pid).children(recursive=True)]
        return next(
            (each for each in family if each.nice() > psutil.Process().nice() and each.cpu_times().user > 1), None
        )

    process = wait_until(at_work)
    process.suspend()  # as if it were deep in a library, and heard nothing
    assert other.call("manuscript_audit", files=files_argument(), only="numbers")["numbers"]
    assert busy.send("DELETE", f"jobs/{job}").json()["status"] == "cancelled"
    wait_until(lambda: not process.is_running(), 10)
    assert "Traceback" not in instance.logs()
