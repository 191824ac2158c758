"""With REGISTRY_URL, every user command prints what it prints on the embedded database."""

import json
import re
import shutil
from concurrent.futures import ThreadPoolExecutor

from registry.cli.main import COMMANDS
from tests.fixtures.instances import Instance
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import BIB, CITING, manuscript_files
from tests.fixtures.pdfs import make_pdf

# These work on the server's own machine, or on an example of their own.
NEVER_CLIENTS = {
    "backup",
    "beat",
    "demo",
    "doctor",
    "index",
    "login",
    "migrate",
    "models",
    "pack",
    "project",
    "restore",
    "serve",
    "token",
    "worker",
}
FILES = manuscript_files() | {"wrong.bib": BIB.replace("year = {2021}", "year = {2011}")}
CLAIM = {"statement": VERBATIM, "paper_id": "P1", "locator": "abstract", "quote": VERBATIM}
SESSION = [
    (0, "tools"),
    (0, "dsh", "enable"),
    (1, "check", "wrong.bib"),
    (1, "check", "wrong.bib", "--format", "sarif"),
    (1, "check", "wrong.bib", "--fix"),
    (0, "check", "paper.tex", "--format", "json"),
    (0, "audit", "paper.tex", "--only", "numbers"),
    (1, "gate", "paper.tex"),
    (0, "call", "paper_ingest", "--json", json.dumps({"identifier": WORK["doi"]})),
    (0, "upload", "P1", "tidal.pdf"),
    (0, "call", "claim_add", "--json", json.dumps(CLAIM)),
    (0, "call", "claim_check"),
    (0, "gate", "paper.tex", "--no-record"),
    (7, "run", "--", "sh", "-c", "echo REGISTRY_METRIC loss=0.5; exit 7"),
    (0, "export"),
    (0, "verify", ".research"),
    (2, "call", "claim_ad"),
    (2, "call", "claim_add", "--json", "[]"),
    (2, "call", "paper_ingest", "--json", '{"identifier": "none"}'),
]
# Times, and the ids and hashes made from them, differ between any two runs.
VARYING = re.compile(r"\d{4}-\d\d-\d\d[T ][\d:.+Z]+|\b[0-9a-f-]{36}\b|\b[0-9a-f]{12,64}\b")
PROGRESS = re.compile(r"^(?!research-registry:).*\n", re.MULTILINE)


def transcript(instance):
    for name, text in FILES.items():
        (instance.folder / name).write_text(text)
    (instance.folder / "tidal.pdf").write_bytes(make_pdf(f"{WORK['title']}\n{CITING}"))
    said = []
    for code, *arguments in SESSION:
        done = instance.run(*arguments)
        assert done.returncode == code, (arguments, done.stdout, done.stderr)
        output = done.stdout + PROGRESS.sub("", done.stderr)
        said.append(VARYING.sub("…", output.replace(str(instance.folder), "")))
    return said


def test_the_session_has_every_user_command():
    assert {step[1] for step in SESSION} == COMMANDS.keys() - NEVER_CLIENTS


def test_a_client_prints_what_the_embedded_command_prints(embedded, sources, tmp_path):
    sources.add(**WORK)
    token = embedded.run("token", "create", "--project", "default").stdout.strip()
    alone = Instance(tmp_path / "alone", REGISTRY_SOURCES_URL=sources.url)
    shutil.copytree(embedded.home, alone.home)
    embedded.serve()
    alone.env["REGISTRY_PUBLIC_URL"] = embedded.url
    embedded.env |= {"REGISTRY_URL": embedded.url, "REGISTRY_TOKEN": token, "REGISTRY_HOME": str(tmp_path / "client")}

    with ThreadPoolExecutor() as pool:
        as_client, on_the_database = pool.map(transcript, [embedded, alone])
    assert as_client == on_the_database
    assert not list((tmp_path / "client").glob("*.sqlite3"))
