import time

import pytest

from ledger.models import Claim
from registry.accounts.users import token_create, token_revoke
from registry.models import Token
from tests.fixtures.ledger import VERBATIM, WORK, Api


def error_of(reply):
    error = reply.json()["error"]
    assert error.keys() == {"code", "message", "hint"}
    return reply.status_code, error["code"]


def test_the_catalogue_has_every_tool(api):
    tools = {tool["name"]: tool for tool in api.get("/api/v1/tools").json()["tools"]}
    assert {"academic_search", "claim_add", "gate_check", "manuscript_audit"} <= tools.keys()
    assert not {"run_report", "evidence_export"} & tools.keys()  # these serve our own clients
    assert all(tool["description"] and tool["parameters"]["type"] == "object" for tool in tools.values())
    assert "title" in tools["ref_verify"]["parameters"]["properties"]


def test_the_docs_describe_each_tool_and_load_nothing_from_other_hosts(client, db):
    operation = client.get("/api/v1/openapi.json").json()["paths"]["/api/v1/projects/{slug}/tools/claim_add"]["post"]
    assert operation["requestBody"]["content"]["application/json"]["schema"]["properties"].keys() >= {"statement"}
    assert operation["responses"]["503"]["content"] == operation["responses"]["400"]["content"]
    page = client.get("/api/v1/docs").content.decode()
    assert "/static/ninja/swagger-ui-bundle.js" in page
    assert "https://" not in page


def test_health_needs_no_token(client, db):
    assert client.get("/healthz").json() == {"status": "ok"}


def test_a_token_is_hashed_and_works_until_it_is_revoked(api, client, agent):
    assert api.tool("project_status").json()["project"] == "lab"
    assert api.token not in str(list(Token.objects.values()))
    token_revoke(agent, Token.objects.get())
    for caller in (api, Api(client, "wrong"), Api(client, "")):
        assert error_of(caller.tool("project_status")) == (401, "unauthorized")


@pytest.mark.parametrize("path", ["papers", "claims", "runs", "gates", "events"])
def test_another_projects_token_finds_nothing(api, client, outsider, path):
    stranger = Api(client, token_create(outsider))
    assert api.get(path).status_code == 200
    assert error_of(stranger.get(path)) == error_of(stranger.tool("project_status")) == (404, "project_not_found")


def test_a_session_is_no_token(client, owner):
    client.force_login(owner.member.user)
    assert client.post("/api/v1/projects/lab/tools/project_status").status_code == 401


@pytest.mark.parametrize(
    ("path", "body", "expected"),
    [
        ("tools/claim_ad", b"{}", (404, "unknown_tool")),
        ("nothing", b"{}", (404, "not_found")),
        ("tools/claim_add", b"{", (400, "invalid_json")),
        ("tools/claim_add", b"\xff", (400, "invalid_json")),
        ("tools/claim_add", b"[]", (400, "invalid_arguments")),
        ("tools/claim_add", b'{"statement": "\\ud800"}', (400, "invalid_arguments")),
        ("tools/ref_verify", b"{}", (400, "invalid_arguments")),
        ("tools/ref_verify", b'{"title": "T", "doi": "10.1/x"}', (400, "invalid_arguments")),
    ],
)
def test_every_error_has_one_form(api, path, body, expected):
    assert error_of(api.request("POST", path, body)) == expected


def test_a_body_past_the_limit_is_refused_by_name(api, settings):
    settings.DATA_UPLOAD_MAX_MEMORY_SIZE = 10
    assert error_of(api.tool("ref_verify", {"title": "A long enough title"})) == (413, "request_too_large")


def test_a_queued_call_answers_in_place_when_it_is_quick(api, worker, sources):
    sources.add(**WORK)
    assert api.tool("ref_verify", {"identifier": WORK["doi"], "year": None}).json()["verdict"] == "VERIFIED"
    assert error_of(api.tool("ref_verify", {"identifier": "nonsense"})) == (400, "invalid_identifier")


def test_the_server_never_reads_a_path(api, worker, tmp_path):
    (tmp_path / "refs.bib").write_text("@misc{a, title={Private}}")
    assert error_of(api.tool("manuscript_check", {"path": str(tmp_path / "refs.bib")})) == (400, "files_required")


def test_a_slow_call_answers_with_a_job_to_follow(api, worker, sources, client, outsider):
    sources.add(**WORK)
    accepted = api.tool("paper_ingest", {"identifier": WORK["doi"]}, Prefer="wait=0")
    assert accepted.status_code == 202
    job = api.get(accepted["Location"], Prefer="wait=30, text").json()
    assert (job["status"], job["result"]["title"]) == ("done", WORK["title"])
    assert job["text"].startswith("Took in P")
    assert api.tool("job_status", accepted.json()).json()["result"] == job["result"]
    stranger = Api(client, token_create(outsider))
    assert error_of(stranger.get(f"/api/v1/projects/other/jobs/{job['job_id']}")) == (404, "job_not_found")


def test_a_cancelled_job_writes_nothing(api, worker, sources, settings):
    sources.add(**WORK)
    sources.set_speed(0.2, settings)
    address = api.tool("paper_ingest", {"identifier": WORK["doi"]}, Prefer="wait=0")["Location"]
    while not sources.requests():
        time.sleep(0.01)
    assert api.request("DELETE", address).json()["status"] == "cancelled"
    worker.shutdown()
    assert (api.get(address).json()["status"], api.get("papers").json()["count"]) == ("cancelled", 0)


def test_a_key_makes_a_write_happen_once(api, worker, paper_id):
    for tool, arguments in (("gate_check", {}), ("claim_check", {})):
        first, again = (api.tool(tool, arguments, Idempotency_Key=tool).json() for _ in range(2))
        assert first == again
    assert api.get("gates").json()["count"] == 1
    assert error_of(api.tool("gate_check", {"stage": "review"}, Idempotency_Key="gate_check")) == (
        409,
        "idempotency_key_reused",
    )


def test_a_refused_write_leaves_its_key_free(api, paper_id):
    claim = {"statement": VERBATIM, "paper_id": paper_id}
    assert api.tool("claim_add", claim | {"paper_id": "P0"}, Idempotency_Key="k").status_code == 404
    assert api.tool("claim_add", claim, Idempotency_Key="k").status_code == 200
    assert Claim.objects.count() == 1


def test_lists_are_paged_at_a_fixed_cost(api, call, paper_id, django_assert_max_num_queries):
    ids = [call("claim_add", statement=f"Claim {n}.", paper_id=paper_id)["claim_id"] for n in range(12)]
    for claim_id in ids[:6]:
        call("claim_retire", claim_id=claim_id, reason="A test.")
        call("gate_check")
    page = api.get("claims?limit=2&offset=5").json()
    assert [(item["claim_id"], item["live"]) for item in page["items"]] == [(ids[5], False), (ids[6], True)]
    assert page["count"] == 12
    for path in ("papers", "claims", "gates", "events"):
        with django_assert_max_num_queries(4):
            assert api.get(path).json()["items"]
    assert error_of(api.get("claims?limit=0")) == (400, "invalid_arguments")
