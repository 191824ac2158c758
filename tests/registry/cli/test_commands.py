"""The command in its own process, as a user runs it."""

import json
import sqlite3
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from registry.cli.main import main
from tests.fixtures.instances import Instance
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING, manuscript_files
from tests.ledger.services.test_papers import take_down
from tests.ports import CLOSED


def write(instance, *body_and_bib):
    for name, text in manuscript_files(*body_and_bib).items():
        (instance.folder / name).write_text(text)


@pytest.mark.parametrize("as_client", [False, True], ids=["on the database", "as a client"])
def test_a_manuscript_goes_from_blocked_to_passed_and_its_evidence_verifies(instance, sources, as_client):
    sources.add(**WORK)
    if as_client:
        instance.serve()
        instance.env |= instance.client_env()
    write(instance, CITING + r" See~\cite{invented}.")

    checked = instance.run("check", "paper.tex", "--format", "json")
    rows = [(row["key"], row["verdict"], row["file"], row["line"]) for row in json.loads(checked.stdout)["references"]]
    assert (checked.returncode, rows) == (
        1,
        [("tidal", "VERIFIED", "refs.bib", 1), ("invented", "NOT_FOUND", "refs.bib", 5)],
    )
    blocked = instance.run("gate", "paper.tex")
    assert blocked.returncode == 1
    assert "paper.tex:3  claim_needed" in blocked.stdout

    paper_id = instance.call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    instance.call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    instance.call("claim_check")
    write(instance)
    passed = instance.run("gate", "paper.tex", "--format", "json")
    assert passed.returncode == 0
    (instance.folder / "receipt.json").write_text(passed.stdout)

    assert instance.run("export").returncode == 0
    no_database = {"REGISTRY_HOME": str(instance.folder / "unused")}
    assert instance.run("verify", ".research", "--receipt", "receipt.json", env=no_database).returncode == 0
    assert not (instance.folder / "unused").exists()
    events = instance.folder / ".research/events.jsonl"
    events.write_text(events.read_text().replace("verbatim", "person"))
    assert instance.run("verify", ".research").returncode == 1


def test_an_outage_exits_3_and_accuses_nobody(embedded, sources):
    sources.add(**WORK)
    write(embedded)
    take_down(sources)
    down = embedded.run("check", "paper.tex")
    assert (down.returncode, "INCONCLUSIVE" in down.stdout, "NOT_FOUND" in down.stdout) == (3, True, False)


@pytest.mark.parametrize(
    "arguments",
    [("check", "absent.bib"), ("gate", "absent"), ("verify", "absent"), ("token", "create", "--project", "absent")],
    ids=" ".join,
)
def test_what_is_missing_gets_one_line_and_exit_code_2(embedded, arguments):
    done = embedded.run(*arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)
    assert "absent" in done.stderr


def test_a_server_that_is_down_exits_3(monkeypatch, capsys):
    monkeypatch.setattr("registry.cli.remote.RETRY_PAUSES", (0, 0))
    monkeypatch.setenv("REGISTRY_URL", f"http://{CLOSED}")
    monkeypatch.setenv("REGISTRY_TOKEN", "rr_secret")
    code, said = main(["tools"]), capsys.readouterr().err
    assert (code, "cannot be reached" in said, "rr_secret" in said) == (3, True, False)


@pytest.mark.outside
def test_a_full_disk_is_named(embedded):
    small = embedded.folder / "small"
    small.mkdir()

    def on_a_small_disk(kilobytes, *arguments, **env):
        bubble = ["bwrap", "--dev-bind", "/", "/", "--size", str(kilobytes * 1024), "--tmpfs", small]
        process = embedded.start(*bubble, embedded.command, *arguments, env=env)
        return process.wait(), process.log.read_text()

    for code, said in (on_a_small_disk(8, "export", small), on_a_small_disk(200, "tools", REGISTRY_HOME=str(small))):
        assert (code, f"The disk that holds {small}" in said, "Traceback" in said) == (3, True, False), said


def test_reviewers_comments_are_exported_only_on_request_and_never_reach_git(embedded):
    embedded.call("review_response", comments="1. Why waves?")
    letter = embedded.folder / ".research/review/letter.md"
    assert embedded.run("export", "--with-reviews").returncode == embedded.run("verify").returncode == 0
    assert "Why waves?" in letter.read_text()
    for command in (["init"], ["add", ".research"], ["grep", "--cached", "Why waves"]):
        found = subprocess.run(["git", *command], cwd=embedded.folder, capture_output=True)
    assert found.returncode == 1
    assert (embedded.run("export").returncode, letter.exists()) == (0, False)


def test_first_commands_may_start_together(tmp_path):
    fresh = Instance(tmp_path)
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: fresh.run("call", "project_status"), range(3)))
    assert [(done.returncode, done.stderr) for done in results] == [(0, "")] * 3


def follow_sign_in_link(browser, link):
    browser.get(link)
    return browser.post(link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]}).url.path


def test_a_new_project_and_its_token_reach_the_server(embedded):
    assert embedded.run("project", "create", "lab", "--owner", "head@example.org").returncode == 0
    assert embedded.run("project", "create", "lab").returncode == 2
    embedded.serve()
    assert embedded.call("project_status", env=embedded.client_env("lab"))["project"] == "lab"
    with httpx.Client(follow_redirects=True) as browser, httpx.Client(follow_redirects=True) as another:
        assert follow_sign_in_link(browser, embedded.link) == "/admin/"
        assert follow_sign_in_link(another, embedded.link) != "/admin/"
        assert follow_sign_in_link(another, embedded.run("login", "head@example.org").stdout.strip()) == "/admin/"
    busy = embedded.run("serve", "--bind", embedded.url.removeprefix("http://"))
    assert (busy.returncode, "Cannot listen" in busy.stderr) == (2, True)


def test_whoever_took_an_address_first_does_not_gain_a_project_made_for_it(embedded):
    assert embedded.run("project", "create", "first", "--owner", "head@example.org").returncode == 0
    embedded.sql("UPDATE auth_user SET password = 'md5$salt$hash' WHERE email = 'head@example.org'")
    assert "cleared" in embedded.run("project", "create", "second", "--owner", "head@example.org").stdout
    assert embedded.sql("SELECT password FROM auth_user WHERE email = 'head@example.org'")[0][0].startswith("!")


def test_nothing_starts_without_the_guards(embedded):
    with sqlite3.connect(embedded.home / "registry.sqlite3") as database:
        database.execute("DROP TRIGGER guard_claim_terminal")
    refused = embedded.run("serve", "--bind", "127.0.0.1:0")
    assert (refused.returncode, "guard_claim_terminal" in refused.stderr) == (3, True)
    assert embedded.run("migrate").returncode == embedded.run("tools").returncode == 0


def test_the_demo_is_offline_and_never_vouches_for_a_real_check(embedded, sources):
    from registry.instance.example import FOLDER

    demo = embedded.run("demo")
    assert (demo.returncode, sources.requests()) == (0, [])
    for shown in ("example", "94.2%", "76%", "89.1", "MISMATCH", "BLOCKED"):
        assert shown in demo.stdout
    assert embedded.run("demo").returncode == 0
    assert embedded.call("project_status")["claims"] == {}
    assert json.loads(embedded.run("check", FOLDER, "--format", "json").stdout)["counts"]["VERIFIED"] == 0


def test_an_export_overwrites_nothing_that_it_did_not_write(embedded):
    (embedded.folder / "out").mkdir()
    (embedded.folder / "out/report.html").write_text("Mine.")
    assert embedded.run("export", "out").returncode == 2
    assert [file.read_text() for file in (embedded.folder / "out").iterdir()] == ["Mine."]


def test_an_export_keeps_what_somebody_wrote_into_an_earlier_one(embedded):
    embedded.run("export", "out")
    (embedded.folder / "out/report.html").write_text("My notes.")
    for _ in range(2):
        again = embedded.run("export", "out")
        assert (again.returncode, "report.html" in again.stderr) == (1, True)
    assert (embedded.folder / "out/report.html").read_text() == "My notes."


def test_a_title_cannot_steer_the_terminal(embedded):
    (embedded.folder / "refs.bib").write_text(
        "@article{a, title={Clear \x1b[2J the screen}, journal={Nature}, year=2020}"
    )
    assert "\x1b" not in embedded.run("check", "refs.bib").stdout


def test_doctor_says_what_answers_and_never_shows_a_key(embedded, sources):
    sources.fault("crossref", "outage")
    report = embedded.run("doctor", env={"OPENALEX_API_KEY": "very-secret"})
    lines = {line.split()[1]: line.split()[0] for line in report.stdout.splitlines() if line}
    assert (report.returncode, lines["crossref"], lines["arxiv"], lines["database"]) == (3, "FAIL", "ok", "ok")
    assert "very-secret" not in report.stdout + report.stderr
    assert not sources.stats()["unsupported"]
