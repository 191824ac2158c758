"""Real beat and worker processes, with nobody calling."""

import pytest

from tests.deployment.caller import Caller
from tests.fixtures.instances import wait_until
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import files_argument


@pytest.mark.outside
def test_a_retraction_travels_to_a_stale_gate_and_one_message(instance, sources, receiver, mail_server):
    sources.add(**WORK)
    instance.env |= mail_server.environment | {"REGISTRY_PRIVATE_WEBHOOKS": "1"}
    instance.run("project", "create", "lab", "--owner", "head@example.org")
    instance.sql(f"UPDATE ledger_project SET webhook_url = '{receiver.url}'")
    start = (lambda: instance.serve_in_parts(workers=2)) if "REGISTRY_REDIS_URL" in instance.env else instance.serve
    start()
    caller = Caller.of(instance, "lab")
    paper_id = caller.call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    caller.call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    caller.call("claim_check")
    caller.call("manuscript_check", files=files_argument())
    assert caller.call("gate_check")["status"] == "passed"

    def a_week_passes():
        instance.sql("DELETE FROM retrieval_cachedanswer")
        sources.reset()
        for table in ("ledger_paper", "ledger_citation"):
            instance.sql(f"UPDATE {table} SET due_at = '2020-01-01 00:00:00'")

    sources.retract(WORK["doi"])
    a_week_passes()
    wait_until(lambda: receiver.received and mail_server.received)
    assert caller.send("GET", "gates").json()["items"][0]["stale"]
    assert caller.send("GET", "claims").json()["items"][0]["status"] == "contradicted"
    assert f"paper.tex:3  {VERBATIM}" in mail_server.received[0].get_content()

    a_week_passes()
    wait_until(lambda: not instance.sql("SELECT 1 FROM ledger_citation WHERE due_at < '2021-01-01'"))
    assert instance.sql("SELECT count(*), max(attempts) FROM registry_delivery") == [(2, 1)]
    assert (len(receiver.received), len(mail_server.received)) == (1, 1)
    assert "Traceback" not in instance.logs()


@pytest.mark.team
def test_a_round_resumes_when_its_worker_is_killed(team, sources):
    sources.add(**WORK)
    team.call("paper_ingest", identifier=WORK["doi"])
    team.sql("DELETE FROM retrieval_cachedanswer; UPDATE ledger_paper SET due_at = now()")
    sources.retract(WORK["doi"])
    sources.reset()
    sources.fault("crossref", "hang", count=1)
    team.part("beat")
    worker = team.part("worker")
    wait_until(lambda: sources.requests("crossref"))
    worker.kill()
    team.part("worker")
    assert wait_until(lambda: team.sql("SELECT kind FROM ledger_notification")) == [("retraction",)]
