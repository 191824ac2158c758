"""Follows docs/tutorial.md: its commands, its table of edits, and then its keys in a browser."""

import re
import shutil
from pathlib import Path

import pytest

from tests.fixtures.browser import key, press, sees

ROOT = Path(__file__).parent.parent
TUTORIAL = (ROOT / "docs/tutorial.md").read_text("utf-8")
COMMANDS = [line.split() for line in re.findall(r"^research-registry (.+)", TUTORIAL, re.MULTILINE)]
EDITS = re.findall(r"^\| `(.+)` \| `(.+)` \| `(.+)` \|$", TUTORIAL, re.MULTILINE)


@pytest.mark.outside
def test_the_tutorial_leads_to_a_signed_pass(embedded, blank_page, real_models, settings):
    fetch, audit, first_gate, second_gate, (serve, *options) = COMMANDS
    embedded.env["REGISTRY_MODELS"] = str(settings.MODELS)
    shutil.copytree(ROOT / "examples", embedded.folder / "examples")
    assert embedded.run(*fetch).returncode == 0
    assert embedded.run(*audit).stdout.count("CONFLICT") == 3

    report = embedded.run(*first_gate).stdout
    assert "BLOCKED by 6 blockers" in report
    copy = Path(report.splitlines()[0].rpartition(": ")[2]).parent
    for name, old, new in EDITS:
        (copy / name).write_text((copy / name).read_text().replace(old, new))
    assert "BLOCKED by 2 blockers" in embedded.run(*second_gate).stdout

    getattr(embedded, serve)(*options)
    blank_page.goto(embedded.link)
    press(blank_page, "Sign in")
    press(blank_page, "Review")
    sees(blank_page, "removes 60%")
    key(blank_page, "1")
    sees(blank_page, "batches of at least 64 requests")
    for name in ("1", "g", "S"):
        key(blank_page, name)
    sees(blank_page, "Ready to submit")


def test_the_readme_shows_what_the_audit_prints(embedded):
    command, shown = re.search(
        r"```console\n\$ research-registry (.+?)\n(.+?)```", (ROOT / "README.md").read_text("utf-8"), re.DOTALL
    ).groups()
    shutil.copytree(ROOT / "examples", embedded.folder / "examples")
    assert embedded.run(*command.split()).stdout == shown
