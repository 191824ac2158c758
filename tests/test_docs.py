"""The manual's links lead somewhere, and it leaves out no page or setting."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text("utf-8"), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), f"{path}#{anchor}"


def test_the_front_page_lists_every_page():
    front = (ROOT / "docs/index.md").read_text("utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"({page.name}" not in front] == ["index.md"]


def test_every_setting_is_described():
    read = set(re.findall(r'"(REGISTRY_[A-Z_]+|[A-Z_]+_API_KEY)"', (ROOT / "registry/settings.py").read_text("utf-8")))
    described = (ROOT / "docs/settings.md").read_text("utf-8")
    assert read and [name for name in read if name not in described] == []
