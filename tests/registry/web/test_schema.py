"""Requests made from the OpenAPI schema, well-formed or not, meet no fault and no reply outside the schema."""

import subprocess
import sys
from pathlib import Path

import pytest

from tests.fixtures.ledger import VERBATIM, WORK

CHECKS = "not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance"
SETTINGS = """
hooks = "hooks.py"

[parameters]
slug = "default"
paper_id = "P1"
document_id = "D1"
"body.paper_id" = "P1"
"body.claim_id" = "C1"

[checks.not_a_server_error]
expected-statuses = ["2xx", "4xx", 502, 503]  # a source that is not set up, or does not answer
"""
HOOKS = "import schemathesis; schemathesis.serializer.alias('application/pdf', 'application/octet-stream')"


@pytest.mark.outside
def test_schemathesis_finds_nothing(instance, sources):
    sources.add(**WORK)
    instance.call("paper_ingest", identifier=WORK["doi"])
    instance.call("claim_add", statement=VERBATIM, paper_id="P1", locator="abstract", quote=VERBATIM)
    instance.serve()
    (instance.folder / "hooks.py").write_text(HOOKS)
    (instance.folder / "schemathesis.toml").write_text(SETTINGS)
    options = ["--checks", CHECKS, "--max-examples", "25", "--seed", "1", "--phases", "coverage,fuzzing"]
    options += ["--header", f"Authorization: Bearer {instance.client_env()['REGISTRY_TOKEN']}"]
    options += ["--request-timeout", "90", "--suppress-health-check", "all", "--generation-database", "none"]
    command = [Path(sys.executable).with_name("schemathesis"), "run", f"{instance.url}/api/v1/openapi.json", *options]
    done = subprocess.run(command, capture_output=True, text=True, cwd=instance.folder)
    assert done.returncode == 0, done.stdout[-20_000:] + instance.logs()[-10_000:]
    assert "Traceback" not in instance.logs()
