"""`/mcp` at the level of its messages, and through the official SDK's client."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client

from registry.accounts.users import token_create
from registry.jobs import queue
from registry.jobs.queue import job_run
from registry.models import Job
from registry.operations.catalogue import tools
from registry.web.mcp import calls
from tests.fixtures.instances import wait_until
from tests.fixtures.ledger import VERBATIM, WORK, Api
from tests.fixtures.manuscripts import files_argument

PER_REQUEST = {"_meta": {"io.modelcontextprotocol/protocolVersion": "2026-07-28"}}


def send(api, method, params=None, **headers):
    message = {"jsonrpc": "2.0", "id": 7, "method": method, "params": params}
    return api.request("POST", "/mcp", json.dumps(message), **headers)


def use(api, tool, **arguments):
    return send(api, "tools/call", {"name": tool, "arguments": arguments}).json()["result"]


def text_of(result):
    return result["content"][0]["text"]


@pytest.mark.parametrize(("asked", "agreed"), [("2025-06-18", "2025-06-18"), ("1999-01-01", "2025-11-25")])
def test_the_handshake_agrees_on_a_revision_and_opens_no_session(api, asked, agreed):
    reply = send(api, "initialize", {"protocolVersion": asked})
    assert (reply.json()["id"], reply.json()["result"]["protocolVersion"]) == (7, agreed)
    assert "Mcp-Session-Id" not in reply.headers


def test_the_catalogue_is_the_one_that_rest_serves(api):
    listed = send(api, "tools/list").json()["result"]["tools"]
    assert [(tool["name"], tool["description"], tool["inputSchema"]) for tool in listed] == [
        (tool["name"], tool["description"], tool["parameters"]) for tool in api.get("/api/v1/tools").json()["tools"]
    ]
    read_only = {tool["name"] for tool in listed if tool["annotations"]["readOnlyHint"]}
    assert "project_status" in read_only
    assert "claim_add" not in read_only


def test_a_token_decides_the_project(api, client, outsider):
    assert use(api, "project_status")["structuredContent"]["project"] == "lab"
    assert use(Api(client, token_create(outsider)), "project_status")["structuredContent"]["project"] == "other"
    refused = send(Api(client, "wrong"), "tools/list")
    assert (refused.status_code, refused["WWW-Authenticate"]) == (401, "Bearer")
    assert "token create" in refused.json()["error"]["message"]


def test_a_page_of_another_site_is_refused(api):
    assert send(api, "ping", Origin="https://example.org").status_code == 403
    assert send(api, "ping", Origin="http://testserver").json()["result"] == {}


def test_a_refusal_is_a_result_with_its_code_and_remedy(api):
    result = use(api, "claim_add", statment="Mistyped.")
    assert result["isError"]
    assert text_of(result).startswith("invalid_arguments: ")
    assert "claim_add takes: statement" in text_of(result)


def test_tools_that_need_the_users_machine_say_what_to_run_there(api, worker):
    by_path = use(api, "manuscript_check", path="paper.tex")
    assert (by_path["isError"], "research-registry audit PATH" in text_of(by_path)) == (True, True)
    assert "research-registry run" in text_of(use(api, "repro_run", command="python train.py"))


def test_a_job_that_outlasts_the_wait_is_followed_with_job_status(api, sources, monkeypatch):
    sources.add(**WORK)
    monkeypatch.setattr(calls, "WAIT_SECONDS", 0)
    started = use(api, "ref_verify", identifier=WORK["doi"])
    advice = started["structuredContent"]["next"]
    assert (started["isError"], "job_status" in advice, text_of(started)) == (False, True, advice)

    arguments = json.loads(advice[advice.index("{") : advice.index("}") + 1])
    with ThreadPoolExecutor(1) as later:
        later.submit(lambda: (time.sleep(0.2), job_run(arguments["job_id"]), connection.close()))
        assert "VERIFIED" in text_of(use(api, "job_status", **arguments))


def test_a_long_result_keeps_its_short_fields_and_gains_the_text(api, worker):
    entries = "".join(f"@misc{{key{n}, note={{Entry {n}}}}}\n" for n in range(80))
    arguments = {"files": [{"path": "refs.bib", "text": entries}], "record": False}
    result = use(api, "manuscript_check", **arguments)
    short = result["structuredContent"]
    assert len(json.dumps(short)) < 13_000
    assert (short["main"], short["text"], "references" in short["omitted"]) == ("refs.bib", text_of(result), True)

    whole = send(
        api, "tools/call", {"name": "manuscript_check", "arguments": arguments}, Prefer="return=representation"
    )
    assert len(whole.json()["result"]["structuredContent"]["references"]) == 80


def test_a_cancellation_ends_the_one_call_that_it_names(transactional_db, api, client, owner, monkeypatch):
    monkeypatch.setattr(queue, "job_wake", lambda *given: None)

    def cancel(caller, request_id):
        notice = {"jsonrpc": "2.0", "method": "notifications/cancelled", "params": {"requestId": request_id}}
        assert caller.request("POST", "/mcp", json.dumps(notice)).status_code == 202
        return Job.objects.get().status

    stranger = Api(client, token_create(owner))
    with ThreadPoolExecutor(1) as elsewhere:
        waiting = elsewhere.submit(use, Api(Client(), api.token), "ref_verify", identifier=WORK["doi"])
        wait_until(Job.objects.exists, 10)
        assert [cancel(stranger, 7), cancel(api, 8), cancel(api, "7"), cancel(api, 7)] == [*["queued"] * 3, "cancelled"]
        assert text_of(waiting.result()).startswith("job_cancelled")
        elsewhere.submit(lambda: connection.close())


@pytest.mark.parametrize(
    ("method", "params", "headers", "status", "code"),
    [
        ("resources/list", None, {}, 200, -32601),
        ("tools/call", {"name": "claim_ad"}, {}, 200, -32602),
        ("tools/call", {"name": "run_report"}, {}, 200, -32602),
        ("tools/call", ["project_status"], {}, 400, -32602),
        ("prompts/get", {"name": "absent"}, {}, 200, -32602),
        ("tools/list", None, {"MCP_Protocol_Version": "1999-01-01"}, 400, -32022),
        ("tools/list", None, {"MCP_Protocol_Version": "2026-07-28"}, 400, -32602),
        ("tools/list", PER_REQUEST, {"MCP_Protocol_Version": "2026-07-28", "Mcp_Method": "ping"}, 400, -32020),
        ("absent", PER_REQUEST, {"MCP_Protocol_Version": "2026-07-28", "Mcp_Method": "absent"}, 404, -32601),
    ],
)
def test_a_wrong_request_gets_the_protocols_error(api, method, params, headers, status, code):
    reply = send(api, method, params, **headers)
    assert (reply.status_code, reply.json()["error"]["code"], reply.json()["id"]) == (status, code, 7)


@pytest.mark.parametrize(("body", "code"), [("{", -32700), ("[]", -32600), ("7", -32600), ('{"id": 1}', -32600)])
def test_what_is_no_request_is_refused(api, body, code):
    reply = api.request("POST", "/mcp", body)
    assert (reply.status_code, reply.json()["error"]["code"]) == (400, code)


def test_notifications_get_no_reply_and_there_is_no_stream(api):
    notice, ping = {"jsonrpc": "2.0", "method": "notifications/initialized"}, {"jsonrpc": "2.0", "method": "ping"}
    assert api.request("POST", "/mcp", json.dumps(notice)).status_code == 202
    batch = api.request("POST", "/mcp", json.dumps([notice, ping | {"id": "a"}]))
    assert batch.json() == [{"jsonrpc": "2.0", "id": "a", "result": {}}]
    assert api.get("/mcp").status_code == 405


@pytest.mark.outside
@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
def test_the_official_client_takes_a_manuscript_to_a_passed_gate(embedded, sources, mode, revision):
    import httpx2
    import mcp
    from mcp.client.streamable_http import streamable_http_client

    sources.add(**WORK)
    embedded.serve()
    headers = {"Authorization": f"Bearer {embedded.client_env()['REGISTRY_TOKEN']}"}
    catalogue = [tool["name"] for tool in tools()]

    async def converse():
        async with (
            httpx2.AsyncClient(headers=headers, timeout=60) as http,
            mcp.Client(streamable_http_client(f"{embedded.url}/mcp", http_client=http), mode=mode) as client,
        ):

            async def call(tool, **arguments):
                result = await client.call_tool(tool, arguments)
                assert not result.is_error, result.content[0].text
                return result.structured_content

            assert client.protocol_version == revision
            assert [tool.name for tool in (await client.list_tools()).tools] == catalogue
            assert len((await client.list_prompts()).prompts) == 4
            assert "claim_add" in (await client.get_prompt("ar-reading")).messages[0].content.text

            await call("manuscript_check", files=files_argument())
            assert (await call("gate_check"))["status"] == "blocked"
            paper_id = (await call("paper_ingest", identifier=WORK["doi"]))["paper_id"]
            await call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
            await call("claim_check")
            assert (await call("gate_check"))["status"] == "passed"
            assert (await client.call_tool("claim_check", {"claim_id": "absent"})).is_error

    asyncio.run(converse())
