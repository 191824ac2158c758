"""How long a manuscript takes to open in a real browser, as the admin's page and as the file that `audit` writes.

    python -m benchmarks.manuscript_view [PAGES]

The paper is invented. Each of its PAGES (30) has 25 sentences, 4 of them citing, and every third has a table of 100
numbers. The sources cannot be reached, so each of its references blocks, which is the most work for the page.
"""

import os
import random
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import psutil
from playwright.sync_api import sync_playwright

from tests.fixtures.instances import Instance
from tests.fixtures.reading import document
from tests.ports import CLOSED

VISITS = 10
chance = random.Random(7)
WORDS = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(3, 9))) for _ in range(3000)]
OPENED = """() => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"""


def words(count):
    return " ".join(chance.choices(WORDS, k=count)).capitalize()


def page_of_text(number):
    sentences = [f"{words(18)}." for _ in range(13)] + [f"{words(16)} {chance.random():.3f}." for _ in range(8)]
    sentences += [rf"{words(18)}~\cite{{k{2 * number + n % 2}}}." for n in range(4)]
    chance.shuffle(sentences)
    text = "\n\n".join(" ".join(sentences[start : start + 5]) for start in range(0, 25, 5))
    if number % 3:
        return text
    rows = [[words(1) for _ in range(6)]]
    rows += [[words(1), *(f"{100 * chance.random():.1f}" for _ in range(5))] for _ in range(20)]
    body = " \\\\\n".join(" & ".join(row) for row in rows)
    return f"{text}\n\n\\begin{{tabular}}{{lccccc}}\n{body}\n\\end{{tabular}}"


def write_paper(folder, pages):
    entry = "@article{{k{}, author = {{{}}}, title = {{{}}}, journal = {{Nature}}, year = 2020}}\n"
    (folder / "refs.bib").write_text("".join(entry.format(n, words(2), words(8)) for n in range(2 * pages)))
    (folder / "paper.tex").write_text(document("\n\n".join(map(page_of_text, range(pages)))))
    return folder / "paper.tex"


def measure(name, page, address, server):
    def server_seconds():
        return sum(sum(process.cpu_times()[:2]) for process in (server, *server.children(recursive=True)))

    def browser_seconds():
        return next(
            row["value"] for row in session.send("Performance.getMetrics")["metrics"] if row["name"] == "TaskDuration"
        )

    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})
    visits = []
    for _ in range(VISITS):
        page.goto("about:blank")
        before = server_seconds()
        page.goto(address)
        visits.append((page.evaluate(OPENED), 1000 * (server_seconds() - before), 1000 * browser_seconds()))
    assert page.locator(".paper .mark").count() > 100
    print(
        f"{name:8}{visits[0][0]:8.0f}", *(f"{statistics.median(column):12.0f}" for column in zip(*visits, strict=True))
    )


def main(pages, folder):
    os.environ |= {"REGISTRY_SOURCES_URL": f"http://{CLOSED}", "REGISTRY_SOURCES_SPEED": "1"}
    product, paper = Instance(folder, REGISTRY_MODELS_FETCH="0"), write_paper(folder, pages)
    (folder / "audit.html").write_text(product.run("audit", paper, "--offline", "--format", "html").stdout)
    product.run("gate", paper, "--offline")
    try:
        server = psutil.Process(product.serve().pid)
        with sync_playwright() as playwright:
            page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
            page.goto(product.link)
            with page.expect_navigation():
                page.get_by_role("button", name="Sign in").click()
            print(f"{'ms':8}{'first':>8}{'median':>13}{'server CPU':>13}{'browser CPU':>13}")
            measure("admin", page, f"{product.url}/admin/ledger/manuscript/1/change/", server)
            measure("file", page, (folder / "audit.html").as_uri(), server)
        print(f"load average: {os.getloadavg()[0]:.1f}")
    finally:
        product.stop()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 30, Path(scratch))
