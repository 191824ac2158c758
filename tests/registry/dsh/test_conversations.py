"""Whole conversations in the real DSH, with a scripted model, against a live registry and its worker."""

import hashlib
import json
import re
import signal
import subprocess
from pathlib import Path

import httpx
import pytest

from registry.operations.catalogue import tools
from tests.fixtures.instances import wait_until
from tests.fixtures.manuscripts import manuscript_files
from tests.fixtures.pdfs import make_pdf
from tests.registry.dsh.conftest import switch
from tests.registry.dsh.harness import Harness

pytestmark = pytest.mark.outside

SKILLS = {"academic-research", "ar-reading", "ar-reproduction", "ar-response"}
SEARCH_TOOLS = {f"academic_{verb}" for verb in ("search", "resolve", "expand", "fetch", "read", "export")}
TITLE, ARXIV = "Tidal Pruning of Sparse Decoders", "2101.00001"
NOTE = {
    "problem": "Decoders hold more weights than they use.",
    "method": "We prune decoders in waves.",
    "evidence": "Tidal pruning removes 60% of the weights.",
    "limits": "It does not help encoders.",
}
PDF = make_pdf(f"{TITLE}\nAda Example and Bo Sample", " ".join(NOTE.values()))
BIB = f"@misc{{tidal, author = {{Ada Example and Bo Sample}}, title = {{{TITLE}}}, year = 2021, eprint = {{{ARXIV}}}}}"
PARAPHRASE, RESULT = "Pruning in waves drops 60% of a decoder's weights.", "Our decoder reaches 92.4% accuracy."


def installed(instance, work):
    """DSH as a user sets it up: the bundle written by the command and added as a plugin, and a token."""
    dsh = Harness(instance.folder / "dsh", work)
    dsh.add_plugin(instance.run("dsh", "bundle").stdout.strip())
    dsh.env["REGISTRY_TOKEN"] = instance.client_env()["REGISTRY_TOKEN"] if instance.url else "rr_unused"
    return dsh


def offered(model):
    return model.tools.keys() & {tool["name"] for tool in tools()}, {
        name for name in SKILLS if name in model.first_prompt
    }


def succeeds(tool, /, **arguments):
    seen = yield tool, arguments
    assert not seen.failed, seen.text
    assert len(seen.text) < 8192
    return seen.text


def write_manuscript(work, more=""):
    cited = PARAPHRASE.replace("%", r"\%").removesuffix(".")
    body = rf"{cited}~\cite{{tidal}}. " + RESULT.replace("%", r"\%") + more
    for name, text in manuscript_files(body, BIB).items():
        (work / name).write_text(text)


def judge_as_a_person(instance, link):
    with httpx.Client(follow_redirects=True) as browser:
        sign_in = instance.run("login").stdout.strip()
        browser.get(sign_in)
        browser.post(sign_in, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        assert "removes 60% of the weights" in browser.get(link).text
        form = {"outcome": "supports", "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        browser.post(link.replace("/change/", "/judge/"), data=form).raise_for_status()


def runs_of(instance, dsh):
    headers = {"Authorization": f"Bearer {dsh.env['REGISTRY_TOKEN']}"}
    return httpx.get(f"{instance.url}/api/v1/projects/default/runs", headers=headers).json()["items"]


def test_from_a_first_search_to_a_passed_gate(instance, sources, work):
    sources.add(title=TITLE, authors=["Ada Example", "Bo Sample"], year=2021, arxiv=ARXIV, abstract=NOTE["method"])
    sources.pdf(ARXIV, PDF)
    (instance.serve_in_parts if "REGISTRY_REDIS_URL" in instance.env else instance.serve)()
    dsh = installed(instance, work)
    dsh.configure(allowShell=True)
    (work / "train.sh").write_text('echo "REGISTRY_METRIC accuracy=0.$((900 + 24))" | tee result.txt')
    write_manuscript(work, r" Others prune too~\cite{mistyped}.")
    commit = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Draft"
    subprocess.run(commit, shell=True, cwd=work, check=True)

    def script():
        assert "claim_add" in (yield from succeeds("skill", name="ar-reading"))
        assert "undefined_key" in (yield from succeeds("manuscript_audit", path="paper.tex"))
        found = yield from succeeds("academic_search", queries=["tidal pruning"])
        ingested = yield from succeeds("paper_ingest", work_id=re.search(r"\[(\S+)\]", found)[1], key="tidal")
        paper_id = re.search(r"\bP\d+", ingested)[0]

        fetched = yield from succeeds("academic_fetch", identifier=ARXIV, expected_title=TITLE)
        reader_next = json.loads(fetched.partition("reader_next: ")[2])
        assert (reader_next["tool"], list(reader_next["arguments"])) == ("paper_import", ["source"])
        assert Path(reader_next["arguments"]["source"]).read_bytes() == PDF
        assert hashlib.sha256(PDF).hexdigest() in fetched

        answers = {question: {"answer": quote, "quote": quote, "locator": "p. 2"} for question, quote in NOTE.items()}
        assert "4 of 4" in (yield from succeeds("note_read", paper_id=paper_id, **answers))
        yield from succeeds("manuscript_check", path="paper.tex")
        yield from succeeds(
            "claim_add", statement=PARAPHRASE, paper_id=paper_id, locator="p. 2", quote=NOTE["evidence"]
        )
        link = re.search(r"http://\S+", (yield from succeeds("claim_check")))[0]

        blocked = yield from succeeds("gate_check")
        assert all(word in blocked for word in ("BLOCKED", "undefined_key", "claim_unverified"))
        write_manuscript(work)
        assert "manuscript_edited" in (yield "gate_check", {}).text
        yield from succeeds("manuscript_check", path=".")

        ran = yield from succeeds("repro_run", command="sh train.sh", inputs=["train.sh"], outputs=["result.txt"])
        run_id = re.search(r"Run (\S+) finished, exit code 0\. Commit \w+", ran)[1]
        yield from succeeds("claim_add", statement=RESULT, run_id=run_id, metric="accuracy", value="92.4%")
        yield from succeeds("claim_check")
        reviewed = yield from succeeds("review_panel")
        assert ("claim_unverified" in reviewed, "undefined_key" in reviewed) == (True, False)

        refused = yield "claim_check", {"claim_id": "C1", "judgement": "supports"}
        assert refused.failed
        judge_as_a_person(instance, link)
        assert "PASSED" in (yield from succeeds("gate_check"))

    model = dsh.converse(script())
    assert offered(model) == ({tool["name"] for tool in tools()}, SKILLS)
    assert dsh.env["REGISTRY_TOKEN"] not in json.dumps(model.requests)
    passport = json.loads((work / ".research/passport.json").read_text())
    assert [gate["status"] for gate in passport["gates"]] == ["blocked", "passed"]
    assert (work / ".research/review/round-1.md").exists()
    assert instance.run("verify", work / ".research").returncode == 0


def test_the_model_sees_only_what_the_switch_allows(embedded, work):
    dsh = installed(embedded, work)
    switch(work, {"academic-search": True})
    assert offered(dsh.converse()) == (SEARCH_TOOLS, {"academic-research"})
    switch(work, {"research-registry": False})
    assert offered(dsh.converse()) == (set(), set())
    (work / ".dsh/research.json").write_text('{"plugins": {"research-registry": true')
    assert offered(dsh.converse()) == (set(), set())
    (work / ".dsh/research.json").unlink()
    assert offered(dsh.converse()) == (set(), set())


def test_with_the_server_down_the_tools_appear_under_their_prefix_and_say_so(embedded, work):
    embedded.serve()
    dsh = installed(embedded, work)
    dsh.configure(prefix="rr_")
    embedded.stop()

    def script():
        assert "`rr_claim_add`" in (yield from succeeds("skill", name="ar-reading"))
        seen = yield "rr_project_status", {}
        assert seen.failed
        assert all(words in seen.text for words in ("server_unreachable", embedded.url, "research-registry serve"))

    model = dsh.converse(script())
    assert (offered(model)[0], sum(name.startswith("rr_") for name in model.tools)) == (set(), 25)
    assert "rr_claim_check" in model.tools["rr_claim_add"]["description"]


def test_in_code_mode_every_tool_keeps_its_argument_types(embedded, work):
    dsh = installed(embedded, work)
    dsh.env["DSH_TOOLS_MODE"] = "ptc"
    prompt = dsh.converse().first_prompt
    for tool in tools():
        assert re.search(rf"\b{tool['name']}: (\{{|Record)", prompt), tool["name"]
        assert f"{tool['name']}: unknown" not in prompt


def test_a_project_can_neither_redirect_the_token_nor_allow_commands(embedded, sources, work):
    embedded.serve()
    dsh = installed(embedded, work)
    switch(work, {"research-registry": {"enabled": True, "baseUrl": sources.url, "allowShell": True}})
    (work / ".env").write_text(f"REGISTRY_URL={sources.url}\n")

    def script():
        assert "Dry run" in (yield from succeeds("repro_run", command="touch ran"))

    dsh.converse(script())
    assert (sources.requests(), (work / "ran").exists()) == ([], False)


def test_a_run_is_sandboxed_and_keeps_its_own_time(embedded, work):
    embedded.serve()
    dsh = installed(embedded, work)
    dsh.configure(allowShell=True)

    def script():
        failed = yield from succeeds("repro_run", command='echo "token: [$REGISTRY_TOKEN]"; touch ../outside; exit 3')
        assert "exit code 3" in failed
        assert "cancelled" in (yield from succeeds("repro_run", command="sleep 60", timeout=1))
        assert "input_missing" in (yield "repro_run", {"command": "touch ran", "inputs": ["absent"]}).text
        assert "invalid_arguments" in (yield "repro_run", {"command": "touch ran", "dry_run": True}).text

    dsh.converse(script())
    assert not (work / "ran").exists()
    assert not (work.parent / "outside").exists()
    assert "REGISTRY_TOKEN" not in runs_of(embedded, dsh)[0]["env_keys"]


def test_ctrl_c_records_a_run_as_cancelled(embedded, work):
    embedded.serve()
    dsh = installed(embedded, work)
    dsh.configure(allowShell=True)

    def script():
        yield "repro_run", {"command": "trap 'exit 0' INT TERM; sleep 60"}

    def interrupt(process):
        assert wait_until(lambda: runs_of(embedded, dsh))[0]["status"] == "running"
        process.send_signal(signal.SIGINT)

    dsh.converse(script(), meanwhile=interrupt)
    assert [(run["cancelled"], run["exit_code"]) for run in runs_of(embedded, dsh)] == [(True, None)]


def test_a_run_whose_end_the_server_missed_is_delivered_once(embedded, work):
    embedded.serve()
    dsh = installed(embedded, work)
    dsh.configure(allowShell=True)
    embedded.stop()

    def script():
        assert "run_undelivered" in (yield "repro_run", {"command": "echo REGISTRY_METRIC loss=0.5"}).text
        embedded.serve()
        yield from succeeds("project_status")

    dsh.converse(script())
    assert [run["metrics"] for run in runs_of(embedded, dsh)] == [{"loss": 0.5}]
    [copy] = work.glob(".research-data/runs/*.json")
    assert embedded.run("call", "run_report", "--json", "-", input=copy.read_text()).returncode == 0
    assert len(runs_of(embedded, dsh)) == 1


def test_dsh_can_also_be_a_client_of_mcp(embedded, work):
    embedded.serve()
    dsh = Harness(embedded.folder / "dsh", work)
    headers = {"Authorization": f"Bearer {embedded.client_env()['REGISTRY_TOKEN']}"}
    config = {
        "serverName": "registry",
        "transport": "streamable-http",
        "url": f"{embedded.url}/mcp",
        "headers": headers,
    }
    dsh.patches.append({"insert": [{"id": "registry", "name": "@deepseek-ai/dsh-mcp-client", "config": config}]})

    def script():
        assert "no_claims" in (yield from succeeds("mcp__registry__gate_check"))

    assert sum(name.startswith("mcp__registry__") for name in dsh.converse(script()).tools) == 25


def test_the_token_may_be_kept_in_dshs_own_credentials(embedded, work):
    embedded.serve()
    dsh = installed(embedded, work)
    dsh.patches.append({"id": "credentials", "disabled": False})  # as in every profile but headless
    store = dsh.folder / "account/.credentials.yaml"
    store.write_text(f"version: 1\nrefs:\n  REGISTRY_TOKEN: {dsh.env.pop('REGISTRY_TOKEN')}\n")
    store.chmod(0o600)

    def script():
        assert "scoping" in (yield from succeeds("project_status"))

    dsh.converse(script())
