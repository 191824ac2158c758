"""An install with no extras has all that a team's server and every command need."""

import json

import pytest

from registry.cli.main import COMMANDS
from tests.fixtures.ledger import WORK
from tests.registry.cli.test_as_client import SESSION, transcript
from tests.retrieval.dumps.files import write_dblp
from tests.retrieval.verify.works import CONFERENCE


@pytest.mark.team
@pytest.mark.outside
def test_a_team_starts_and_every_command_runs(team, embedded, sources, plain_install):
    sources.add(**WORK)
    team.command = embedded.command = plain_install
    for_operators = [
        (embedded, "demo"),
        (embedded, "backup", "copy.sqlite3"),
        (team, "migrate"),
        (team, "restore", "copy.sqlite3"),
        (team, "project", "create", "lab"),
        (team, "token", "create"),
        (team, "login"),
        (team, "models", "fetch"),
        (team, "index", "load", write_dblp(team.folder / "dblp.xml.gz", [CONFERENCE])),
    ]
    for instance, *arguments in for_operators:
        done = instance.run(*arguments)
        assert done.returncode == 0, (arguments, done.stderr)

    team.serve_in_parts()
    client = team.client_env()
    assert (
        json.loads(
            team.run("call", "ref_verify", "--json", json.dumps({"identifier": WORK["doi"]}), env=client).stdout
        )["verdict"]
        == "VERIFIED"
    )
    assert team.run("doctor").returncode == team.run("worker", "--check").returncode == 0
    team.env |= client
    transcript(team)
    assert "Traceback" not in team.logs()
    packed = team.run("pack", input=json.dumps({"arguments": {"path": "paper.tex"}}))
    assert json.loads(packed.stdout)["arguments"]["main"] == "paper.tex"
    ran = {step[1] for step in (*for_operators, *SESSION)} | {"serve", "worker", "beat", "doctor", "pack"}
    assert ran == COMMANDS.keys()
