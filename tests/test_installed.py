"""Installed away from the checkout, the product has its templates, static files, example and bundle."""

import shutil
import subprocess
import sys
from pathlib import Path
from urllib.request import HTTPCookieProcessor, build_opener

import pytest

from tests.fixtures import instances

ROOT = Path(__file__).parent.parent
pytestmark = pytest.mark.outside


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A repository that holds what a commit of this checkout would."""
    folder = tmp_path / "source"
    for name in run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    identity = ["-c", "user.name=Test", "-c", "user.email=test@example.org"]
    for command in (["init"], ["add", "."], [*identity, "commit", "-m", "Source"]):
        run("git", *command, cwd=folder)
    return folder


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_it_runs_the_same_when_installed(source, tmp_path, monkeypatch, route):
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, wanted = [tmp_path / "venv/bin/python", "-m", "pip"], f"git+{source.as_uri()}"
    if route == "wheel":
        run(*pip, "wheel", "--no-deps", "--wheel-dir", tmp_path, source)
        [wanted] = tmp_path.glob("*.whl")
    run(*pip, "install", wanted)
    shutil.rmtree(source)
    monkeypatch.setattr(instances, "COMMAND", str(tmp_path / "venv/bin/research-registry"))
    installed = instances.Instance(tmp_path)
    try:
        demo = installed.run("demo")
        assert (demo.returncode, "94.2%" in demo.stdout) == (0, True), demo.stderr
        assert installed.run("tools").returncode == installed.run("dsh", "bundle").returncode == 0
        installed.serve("--demo")
        browser = build_opener(HTTPCookieProcessor())
        assert b"csrfmiddlewaretoken" in browser.open(installed.link).read()
        for path in ("/api/v1/docs", "/static/ninja/swagger-ui.css", "/static/admin/css/base.css", "/healthz"):
            assert browser.open(installed.url + path).status == 200
    finally:
        installed.stop()
