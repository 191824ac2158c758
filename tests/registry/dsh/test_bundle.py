"""What the bundle does on the user's machine, one call at a time under Node, against a live server and worker."""

import json
import os
import shutil
import signal
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import httpx
import pytest

from ledger.manuscripts.reading import read_submission
from ledger.models import Manuscript
from registry.cli.commands.export import write_export
from registry.cli.files import gather
from registry.dsh.build import bundle_files, bundle_install
from registry.jobs.queue import job_run
from registry.models import Job
from registry.operations.catalogue import tools
from tests.fixtures.instances import wait_until
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import BIB, CITING, manuscript_files
from tests.fixtures.pdfs import make_pdf
from tests.registry.cli.test_audit import RESULTS, WRONG
from tests.registry.dsh.conftest import switch

pytestmark = pytest.mark.outside

ARXIV, PDF = "2101.00001", make_pdf(f"{WORK['title']}\n{VERBATIM}")


class Relay(BaseHTTPRequestHandler):
    """Stands between the bundle and the server. `tamper` may change a reply's body, or give None to lose it."""

    def do_GET(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.sent.append(body)
        reply = httpx.request(
            self.command,
            self.server.target + self.path,
            content=body,
            headers=dict(self.headers),
            verify=False,
            timeout=60,
        )
        if (content := self.server.tamper(self.path, reply.content)) is None:
            return
        self.send_response(reply.status_code)
        for name in reply.headers.keys() & {"content-type"}:
            self.send_header(name, reply.headers[name])
        self.end_headers()
        self.wfile.write(content)

    do_POST = do_DELETE = do_GET

    def log_message(self, *arguments):
        pass


@pytest.fixture
def relay(live_server):
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as server:
        server.target, server.sent, server.tamper = live_server.url, [], lambda path, content: content
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


class Host:
    def __init__(self, bundle, work, token):
        self.bundle, self.work, self.account = bundle, work, work.parent / "account"
        self.config, self.mode = {"project": "lab"}, "workspace-write"
        self.env = {"PATH": os.environ["PATH"], "HOME": work.parent, "DSH_HOME": self.account, "REGISTRY_TOKEN": token}

    def start(self, tool, /, **args):
        request = {"bundle": self.bundle.as_uri(), "config": self.config, "mode": self.mode, "tool": tool, "args": args}
        command = ["node", Path(__file__).with_name("host.mjs"), json.dumps(request)]
        return subprocess.Popen(command, cwd=self.work, env=self.env, stdout=subprocess.PIPE)

    def __call__(self, tool, /, **args):
        with self.start(tool, **args) as process:
            try:
                return json.loads(process.communicate(timeout=120)[0])
            finally:
                process.kill()


@pytest.fixture
def host(tmp_path, work, sources, relay, api):
    """Calls a tool of the bundle, and gives its value or `{"thrown": message}`."""
    bundle_install(tmp_path / "bundle", bundle_files(tools(), f"http://127.0.0.1:{relay.server_port}/"))
    sources.add(**WORK, arxiv=ARXIV)
    sources.pdf(ARXIV, PDF)
    return Host(tmp_path / "bundle", work, api.token)


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def assert_read_as_the_command_reads(host, path):
    result = host("manuscript_check", path=str(path), name=str(path)[-200:], offline=True)
    assert "thrown" not in result
    reading = read_submission(gather(host.work / path))
    assert Manuscript.objects.get(name=result["manuscript"]).latest.digests == reading.digests
    assert [row["key"] for row in result["references"]] == [entry.key for entry in reading.references]
    assert [row["code"] for row in result["problems"]] == [problem.code for problem in reading.problems]
    return reading


@pytest.mark.parametrize("path", ["draft/paper.tex", "draft", "../draft.zip"])
def test_a_manuscript_is_read_as_the_command_reads_it(host, worker, work, path):
    files = manuscript_files(r"\input{章节/intro} \input{absent}") | {
        "章节/intro.tex": r"\input{a/b/Table.dat}".encode("utf-16"),
        "a/b/Table.dat": CITING,
    }
    write(work / "draft", files)
    shutil.make_archive(work.parent / "draft", "zip", work / "draft")
    assert assert_read_as_the_command_reads(host, path).digests.keys() == files.keys()


@pytest.mark.shared
def test_real_manuscripts_are_read_as_the_command_reads_them(host, worker, shared):
    mains = [
        path for path in shared.glob("samples/manuscripts/*/**/*.tex") if rb"\begin{document}" in path.read_bytes()
    ]
    assert mains
    for main in mains:
        assert_read_as_the_command_reads(host, main)


def test_an_audit_and_a_gate_trace_the_results_where_they_lie(host, worker, relay, work):
    write(work, WRONG | {"results/test.csv": RESULTS})
    assert "CONFLICT  94.2" in host("manuscript_audit", path="paper.tex")["text"]
    assert "number_conflict" in host("gate_check", path="paper.tex", results=["results"])["text"]
    assert not any(b"0.5151" in body for body in relay.sent)
    assert host("manuscript_audit", path="paper.tex", results=["../account"])["thrown"].startswith("path_refused")


def test_a_projects_environment_cannot_put_code_into_the_command(host, worker, work):
    write(work, manuscript_files() | {"sitecustomize.py": "open('ran', 'w')"})
    host.env["PYTHONPATH"] = str(work)
    assert ("thrown" in host("manuscript_check", path="paper.tex"), (work / "ran").exists()) == (False, False)


def test_a_verdict_on_a_version_from_an_earlier_conversation_says_so(host, worker, hand_in):
    assert "handed in earlier" not in host("gate_check")["text"]
    hand_in()
    assert "handed in earlier" in host("gate_check")["text"]


def test_only_the_files_that_a_manuscript_reads_leave_the_machine(host, worker, relay, work):
    private = "private words"
    write(work.parent, {"outside.tex": private})
    write(work, manuscript_files(CITING + r" \input{../outside} \input{link}"))
    write(work, dict.fromkeys(["secrets.yml", "notes.txt", "data/key.json", "other.bib", "letter.tex"], private))
    (work / "link.tex").symlink_to(work.parent / "outside.tex")
    assert len(host("manuscript_check", path="paper.tex")["problems"]) == 2
    sent = [file["path"] for body in relay.sent if body for file in json.loads(body).get("files", [])]
    assert (set(sent), sent.count("refs.bib")) == ({"paper.tex", "refs.bib"}, 1)


@pytest.mark.parametrize(
    ("arguments", "code"),
    [
        ({"path": "absent.tex"}, "unreadable_path"),
        ({"path": "."}, "several_mains"),
        ({"path": ".", "main": "absent.tex"}, "main_missing"),
        ({"path": "../account/.credentials.yaml"}, "path_refused"),
        ({"path": "paper.tex", "files": [{"path": "a.bib", "text": BIB}]}, "invalid_arguments"),
        ({"path": "paper.tex", "mian": "paper.tex"}, "invalid_arguments"),
        ({}, "invalid_arguments"),
    ],
)
def test_a_manuscript_that_cannot_be_handed_in_is_refused_by_name(host, worker, work, arguments, code):
    write(
        work, manuscript_files() | {"second.tex": manuscript_files()["paper.tex"], "../account/.credentials.yaml": ""}
    )
    assert host("manuscript_check", **arguments)["thrown"].startswith(f"{code}: ")


def test_a_pdf_is_uploaded_and_waits_for_a_person(host, worker, work):
    write(work, {"tidal.pdf": PDF})
    result = host("paper_ingest", identifier=WORK["doi"], pdf="tidal.pdf")
    assert (result["document"]["bytes"], result["document"]["trusted"]) == (len(PDF), False)
    assert result["document"]["link"] in result["text"]


def test_a_search_and_its_exports_become_files_that_git_ignores(host, worker, work):
    found = host("academic_search", queries=["tidal pruning"])
    assert WORK["title"] in Path(found["run_path"]).read_text()
    exported = host("academic_export", run_id=found["run_id"])
    assert exported["json"] == found["run_path"]
    for kind in ("markdown", "bibtex", "ris", "csl"):
        assert "Tidal" in Path(exported[kind]).read_text()
        assert exported[kind] in exported["text"]
    assert (work / ".research-data/.gitignore").read_text() == "*\n"


def test_a_download_never_replaces_a_file(host, worker, work):
    switch(work, {"research-registry": {"enabled": True, "dataRoot": "~/library"}})
    first = Path(host("academic_fetch", identifier=ARXIV)["source"])
    assert (first.parents[1], first.read_bytes()) == (work.parent / "library", PDF)
    assert host("academic_fetch", identifier=ARXIV)["source"] == str(first)
    first.write_text("With my notes.")
    second = Path(host("academic_fetch", identifier=ARXIV)["reader_next"]["arguments"]["source"])
    assert (first.read_text(), second.read_bytes()) == ("With my notes.", PDF)


def test_a_download_that_differs_from_its_hash_is_not_saved(host, worker, relay, work):
    relay.tamper = lambda path, content: content.replace(b'"base64": "', b'"base64": "AAAA')
    assert "hash_mismatch" in host("academic_fetch", identifier=ARXIV)["text"]
    assert "hash_mismatch" in host("academic_search", queries=["tidal"])["text"]
    assert not (work / ".research-data").exists()


@pytest.mark.parametrize("data_root", ["../account", "../account/profiles/new", "link/new", "~/.dsh/x", "linked"])
def test_nothing_is_written_in_the_account_folder(host, worker, work, data_root):
    host.account.mkdir()
    (work / "linked").mkdir()
    for link in ("link", "linked/papers"):
        (work / link).symlink_to(host.account)
    switch(work, {"research-registry": {"enabled": True, "dataRoot": data_root}})
    result = host("academic_fetch", identifier=ARXIV)
    assert ("Not saved" in result["text"], result["bytes"]) == (True, len(PDF))
    assert (list(host.account.iterdir()), (work.parent / ".dsh").exists()) == ([], False)


def test_a_read_only_conversation_writes_nothing(host, worker, work):
    host.mode = "read-only"
    assert "read_only" in host("gate_check")["text"]
    assert "read_only" in host("academic_fetch", identifier=ARXIV)["text"]
    assert list(files_in(work)) == [".dsh/research.json"]


def test_the_evidence_folder_is_the_one_that_export_writes(host, worker, call, work, tmp_path):
    host.config["workspace"] = "proof"
    write_export(work / "proof", call("evidence_export"))
    assert [host("gate_check")["status"] for _ in range(2)] == ["blocked"] * 2
    write_export(tmp_path / "exported", call("evidence_export"))
    assert files_in(work / "proof") == files_in(tmp_path / "exported")


@pytest.mark.parametrize("name", ["report.html", "passport.json"])
def test_a_file_in_the_way_of_the_evidence_is_kept_and_the_verdict_still_given(host, worker, work, name):
    write(work / ".research", {name: "Mine."})
    result = host("gate_check")
    assert (result["status"], "file_in_the_way" in result["text"]) == ("blocked", True)
    assert files_in(work / ".research") == {name: b"Mine."}


def test_an_edit_to_an_exported_file_is_kept_and_named(host, work):
    host("review_response", comments="1. Why waves?")
    write(work, {".research/review/letter.md": "Dear editor,"})
    for _ in range(2):
        assert (
            "out of date: review/letter.md"
            in host("review_response", updates=[{"id": "R1.1", "response": "Speed."}])["text"]
        )
    assert (work / ".research/review/letter.md").read_text() == "Dear editor,"
    assert "Speed" in (work / ".research/review/tracker.md").read_text()


def test_a_projects_link_cannot_lead_the_evidence_elsewhere(host, worker, work):
    (work.parent / "elsewhere").mkdir()
    (work / ".research").symlink_to(work.parent / "elsewhere")
    assert "path_outside_folder" in host("gate_check")["text"]
    assert not files_in(work.parent / "elsewhere")


def test_a_write_whose_reply_was_lost_happens_once(host, worker, relay, project):
    relay.tamper = lambda path, content: content if len(relay.sent) > 1 else None
    assert host("gate_check")["status"] == "blocked"
    assert project.gates.count() == 1


def test_cancelling_a_call_cancels_its_job(host):
    process = host.start("ref_verify", identifier=WORK["doi"])
    wait_until(Job.objects.exists)
    process.send_signal(signal.SIGINT)
    assert "abort" in json.loads(process.communicate(timeout=10)[0])["thrown"]
    assert Job.objects.get().status == "cancelled"


def test_a_job_that_outlasts_the_wait_is_finished_through_job_status(host):
    host.config["waitSeconds"] = 0
    thrown = host("academic_fetch", identifier=ARXIV)["thrown"]
    job_id = str(Job.objects.get().pk)
    assert thrown.startswith(f"job_unfinished: Job {job_id}")
    job_run(job_id)
    assert Path(host("job_status", job_id=job_id)["result"]["source"]).read_bytes() == PDF


def test_each_error_has_its_code_and_its_remedy(host, worker, work):
    assert "claim_add takes: statement" in host("claim_add")["thrown"]
    assert host("ref_verify", identifier="no such thing")["thrown"].startswith("invalid_identifier: ")
    switch(work, {"research-registry": {"enabled": True, "project": "other-lab"}})
    assert host("project_status")["thrown"].endswith("This token belongs to project lab.")
    host.env["REGISTRY_TOKEN_OTHER_LAB"] = "rr_wrong"
    assert host("project_status")["thrown"].startswith("unauthorized: ")
    host.config["tokenEnv"] = "UNSET"
    assert "token create --project other-lab" in host("project_status")["thrown"]
    switch(work, {"research-registry": {"enabled": True, "project": "../lab"}})
    assert host("project_status")["thrown"].startswith("invalid_project: ")
