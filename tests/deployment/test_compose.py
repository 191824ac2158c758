"""docker-compose.yml with no Docker engine: Compose reads the file, and its commands run as plain processes."""

import json
import os
import re
import secrets
import shutil
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import httpx
import psycopg
import pytest

from tests.deployment.caller import Caller
from tests.deployment.servers import (
    ROOT,
    free_port,
    postgres_answers,
    postgres_command,
    postgres_folder,
)
from tests.fixtures.instances import Instance, wait_until
from tests.fixtures.ledger import WORK

SECRETS = ("POSTGRES_PASSWORD", "REGISTRY_OWNER_PASSWORD", "REGISTRY_APP_PASSWORD", "REGISTRY_SECRET_KEY")
GIVEN = {name: f"{secrets.token_hex(32)}/@:'" for name in SECRETS} | {"REGISTRY_PUBLIC_URL": "https://lab.example.org"}
GIVEN["REGISTRY_MODELS_FETCH"] = "0"


def compose(folder, given):
    """On a copy, away from any .env. Reading the file needs no engine, and DOCKER_HOST leads to none."""
    shutil.copy(ROOT / "docker-compose.yml", folder)
    env = {"PATH": os.environ["PATH"], "HOME": str(folder), "DOCKER_HOST": f"unix://{folder}/none", **given}
    command = ["docker-compose", "config", "--format", "json"]
    return subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True)


@pytest.mark.outside
@pytest.mark.parametrize("secret", SECRETS)
def test_no_secret_has_a_default(tmp_path, secret):
    refused = compose(tmp_path, GIVEN | {secret: ""})
    assert (refused.returncode, secret in refused.stderr) == (1, True)


@pytest.mark.outside
def test_only_the_web_port_is_published_and_only_migrate_holds_the_owners_password(tmp_path):
    services = json.loads(compose(tmp_path, GIVEN).stdout)["services"]
    published = [(name, port["host_ip"]) for name, service in services.items() for port in service.get("ports", [])]
    assert published == [("web", "127.0.0.1")]
    owner = GIVEN["REGISTRY_OWNER_PASSWORD"]
    assert {name for name in services if owner in services[name].get("environment", {}).values()} == {
        "migrate",
        "postgres",
    }


@pytest.mark.outside
def test_the_models_are_fetched_to_where_the_workers_look_and_nothing_waits_for_them(tmp_path):
    services = json.loads(compose(tmp_path, GIVEN).stdout)["services"]
    for name in ("models", "worker", "web"):
        [volume] = services[name]["volumes"]
        assert (volume["source"], volume["target"]) == ("models", services[name]["environment"]["REGISTRY_MODELS"])
    assert not any("models" in service.get("depends_on", ()) for service in services.values())


def test_djangos_deployment_check_is_clean(tmp_path):
    check = [sys.executable, ROOT / "manage.py", "check", "--deploy", "--fail-level", "WARNING"]
    done = subprocess.run(check, env=Instance(tmp_path, **GIVEN).env, capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("System check identified no issues (2 silenced).\n", "")  # both on HSTS


class Plain:
    """The services as processes. Only their addresses are changed, to free ports on loopback."""

    def __init__(self, instance, folder):
        self.instance, self.folder = instance, folder
        self.ports = {port: str(free_port()) for port in ("5432", "6379", "8000")}
        text = re.sub(r"\b(postgres|redis|0\.0\.0\.0):(?=\d{4})", "127.0.0.1:", compose(instance.folder, GIVEN).stdout)
        text = re.sub(r'(?<=[:"])(5432|6379|8000)\b', lambda port: self.ports[port[0]], text)
        self.services = json.loads(text.replace('"/models"', json.dumps(os.environ["REGISTRY_MODELS"])))["services"]
        instance.env["PATH"] = f"{Path(instance.command).parent}:{os.environ['PATH']}"
        instance.url = f"http://127.0.0.1:{self.ports['8000']}"

    def run(self, name, *command):
        env = self.instance.env | self.services[name].get("environment", {})
        return subprocess.run(command, env=env, cwd=self.instance.folder, capture_output=True, text=True)

    def up(self):
        needs = {name: service.get("depends_on", ()) for name, service in self.services.items()}
        for name in TopologicalSorter(needs).static_order():
            process = self.start(name, self.services[name]["command"])
            if name in ("migrate", "models"):
                assert process.wait() == 0, process.log.read_text()
            else:
                wait_until(lambda: self.is_healthy(name))  # noqa: B023

    def start(self, name, command):
        if name == "postgres":
            command = postgres_command(self.folder, self.ports["5432"], *command[1:])
        elif name == "redis":
            command = [*command, "--bind", "127.0.0.1", "--port", self.ports["6379"]]
        own = {"REGISTRY_HOME": str(self.instance.folder / name)}  # containers share no disk
        process = self.instance.start(*command, env=self.services[name].get("environment", {}) | own)
        if name == "postgres":
            wait_until(lambda: postgres_answers(self.folder, self.ports["5432"]))
            [script] = [Path(v["source"]) for v in self.services[name]["volumes"] if "initdb.d" in v["target"]]
            self.as_superuser("psql", "--file", ROOT / script.relative_to(self.instance.folder))
        return process

    def as_superuser(self, program, *arguments):
        where = ["--host", self.folder.parent, "--port", self.ports["5432"], "--username", "postgres"]
        done = self.run("postgres", program, *where, *arguments)
        assert done.returncode == 0, done.stderr

    def is_healthy(self, name):
        return self.run(name, *self.services[name]["healthcheck"]["test"][1:]).returncode == 0


@pytest.mark.team
@pytest.mark.outside
def test_a_team_starts_from_an_embedded_backup_works_unprivileged_and_is_restored_from_a_dump(
    embedded, sources, plain_install
):
    sources.add(**WORK)
    embedded.command = plain_install
    token = embedded.run("token", "create").stdout.strip()
    assert embedded.run("backup", "embedded.sqlite3").returncode == 0
    with postgres_folder("--auth-host=scram-sha-256") as folder:
        plain = Plain(embedded, folder)
        plain.up()
        refused = plain.run("web", "research-registry", "restore", "embedded.sqlite3")
        assert (refused.returncode, "owner" in refused.stderr, "Traceback" in refused.stderr) == (2, True, False)
        assert plain.run("migrate", "research-registry", "restore", "embedded.sqlite3").returncode == 0

        caller = Caller(embedded.url, token)
        assert caller.http.get("papers").headers["Location"].startswith("https://")
        caller.http.headers.update({"Host": "lab.example.org", "X-Forwarded-Proto": "https"})
        assert caller.call("paper_ingest", identifier=WORK["doi"])["evidence_level"] == "abstract"
        assert httpx.get(f"{embedded.url}/static/admin/css/base.css", headers=caller.http.headers).is_success
        wait_until(lambda: plain.is_healthy("worker") and plain.is_healthy("beat"))
        doctor = plain.run("web", "research-registry", "doctor")
        assert (doctor.returncode, "ok database" in doctor.stdout) == (0, True), doctor.stdout
        assert plain.run("web", "research-registry", "export", "before").returncode == 0

        plain.as_superuser("pg_dump", "--format=custom", "--file=registry.dump", "registry")
        plain.as_superuser("dropdb", "--force", "registry")
        plain.as_superuser("pg_restore", "--create", "--exit-on-error", "--dbname=postgres", "registry.dump")
        assert caller.call("gate_check")["gate_id"]
        assert plain.run("web", "research-registry", "export", "after").returncode == 0
        assert embedded.run("verify", "after", "--receipt", "before/passport.json").returncode == 0

        embedded.env |= plain.services["web"]["environment"]
        for statement in ("ALTER TABLE ledger_claim DISABLE TRIGGER USER", "DROP TABLE ledger_signature"):
            with pytest.raises(psycopg.errors.InsufficientPrivilege):
                embedded.sql(statement)
        assert not any(secret in embedded.logs() + doctor.stdout for secret in map(GIVEN.get, SECRETS))
        embedded.stop()
