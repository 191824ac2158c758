"""The admin's pages, served by `serve`, with 100,000 claims, 100,000 papers and a million events.

    python -m benchmarks.admin [PROJECTS] [FOLDER]

The rows are invented and spread evenly over PROJECTS (200), all of which the viewer owns. A FOLDER keeps the filled
database for the next run. It runs on REGISTRY_DATABASE_URL if that is set, which must be a database of its own.
"""

import os
import random
import statistics
import sys
import tempfile
import time
from dataclasses import asdict
from functools import partial
from pathlib import Path

import httpx
import psutil

from registry.cli.startup import start_django
from retrieval.findings import Finding, Verdict
from retrieval.records import Record, Reference
from tests.fixtures.instances import Instance
from tests.ports import CLOSED

ROWS, EVENTS, CITED, SENTENCES, VISITS = 100_000, 1_000_000, 100, 500, 20
# Nineteen claims in twenty are verified, and the other waits for a judge.
STATES = [("verified", "supported", "person")] * 19 + [("unverified", "needs_judgement", "")]
chance = random.Random(7)
WORDS = ["".join(chance.choices("abcdefghijklmnopqrstuvwxyz", k=chance.randint(3, 10))) for _ in range(5000)]


def words(count):
    return " ".join(chance.choices(WORDS, k=count))


def work(number):
    known = {"title": words(9), "authors": tuple(words(2) for _ in range(4)), "doi": f"10.1234/{number}"}
    record = Record("crossref", years=(2020,), venues=("Nature",), abstract=words(150), **known)
    verdict = Verdict.VERIFIED if number % 20 else Verdict.MISMATCH
    return Reference(key=f"k{number}", year=2020, venue="Nature", **known), Finding(verdict, "agrees", record=record)


def fill(projects):
    from django.db import connection, transaction

    from ledger.services.actors import Actor
    from ledger.services.gates import gate_judge
    from ledger.services.projects import project_create
    from registry.accounts.users import user_for

    for number in range(projects):
        with transaction.atomic():
            actor = Actor.of(project_create(f"p{number}", user_for()).members.get(), "command")
            fill_project(actor, ROWS // projects, EVENTS // projects)
            gate_judge(actor, actor.project.manuscripts.get())
    if connection.vendor == "postgresql":  # as autovacuum would have by now
        connection.cursor().execute("VACUUM ANALYZE")


def fill_project(actor, rows, events):
    from django.utils import timezone

    from ledger.manuscripts.parts import ParsedManuscript, Sentence
    from ledger.models import Claim, Event, Paper
    from ledger.services.manuscripts import manuscript_record
    from ledger.services.references import finding_keep
    from ledger.services.units import version_state

    project, now, works = actor.project, timezone.now(), [work(number) for number in range(rows)]
    papers = [Paper(project=project, reference_json=asdict(cited), evidence_level="record") for cited, _ in works]
    for paper, (_, finding) in zip(papers, works, strict=True):
        finding_keep(paper, finding)
    Paper.objects.bulk_create(papers, 1000)

    sentences = [Sentence(f"{words(20)} by {n}%.", "paper.tex", n, (f"k{n % CITED}",)) for n in range(SENTENCES)]
    references, findings = zip(*works[:CITED], strict=True)
    parsed = ParsedManuscript("paper.tex", {}, references, tuple(sentences))
    version = manuscript_record(actor, "paper.tex", parsed, findings)
    ties = [{"manuscript": version.manuscript, "covers": unit.identity} for unit in version_state(version).units]

    claims = []
    for n in range(rows):
        (status, reason, basis), quote = chance.choice(STATES), words(25)
        sentence, paper = (sentences[n].text, papers[n % CITED]) if n < SENTENCES else ("", papers[n])
        anchor = {"found": True, "before": words(10), "passage": quote, "after": words(10)}
        stated = {"statement": sentence or words(20), "sentence": sentence, "paper": paper, "quote": quote}
        stated |= ties[n] if n < SENTENCES else {}
        found = {"status": status, "reason": reason, "basis": basis, "anchor": anchor, "message": words(12)}
        claims.append(Claim(project=project, locator="p. 1", checked_at=now, checker="benchmark", **stated, **found))
    Claim.objects.bulk_create(claims, 1000)

    same = {"project": project, "at": now, "actor": actor.name, "data": "{}", "previous": "0" * 64, "hash": "0" * 64}
    for first in range(10, events + 10, 5000):
        numbers = range(first, min(first + 5000, events + 10))
        batch = [Event(seq=n, kind="claim.checked", subject=claims[n % rows].public_id, **same) for n in numbers]
        Event.objects.bulk_create(batch)


def pages():
    from ledger.models import Project

    project = Project.objects.get(slug="p0")
    claim, manuscript = project.claims.first(), project.manuscripts.get()
    last_page = project.events.count() // 50
    report = f"ledger/manuscript/{manuscript.pk}/change/"
    return {
        "overview": "",
        "review queue": "projects/p0/review/",
        "manuscript": report,
        "its references": f"{report}?tab=references",
        "its report": f"{report}?tab=report",
        "sentence": f"ledger/manuscriptversion/{manuscript.latest_id}/sentences/7/",
        "gate": f"ledger/gate/{project.gates.last().pk}/change/",
        "gates": "ledger/gate/?project=p0",
        "claim": f"ledger/claim/{claim.pk}/change/",
        "claims": "ledger/claim/?project=p0",
        "claims, filtered": "ledger/claim/?project=p0&status=unverified&life=live",
        "claims, none match": "ledger/claim/?project=p0&life=superseded",
        "claims, searched in vain": "ledger/claim/?project=p0&q=nowhere",
        "paper": f"ledger/paper/{claim.paper_id}/change/",
        "papers": "ledger/paper/?project=p0",
        "papers, none match": "ledger/paper/?project=p0&verdict=retracted",
        "papers, searched in vain": "ledger/paper/?project=p0&q=nowhere",
        "history": "ledger/event/?project=p0",
        "history, last page": f"ledger/event/?project=p0&p={last_page}",
        "history of a claim": f"ledger/event/?project=p0&q={claim.public_id}",
        "members": "projects/p0/members/",
        "settings": "projects/p0/settings/",
        "sources and workers": "status/",
    }


def main(projects, folder):
    os.environ |= {"REGISTRY_SOURCES_URL": f"http://{CLOSED}", "REGISTRY_SOURCES_SPEED": "1"}
    product = Instance(folder, REGISTRY_DATABASE_URL=os.environ.get("REGISTRY_DATABASE_URL", ""))
    os.environ["REGISTRY_HOME"] = str(product.home)
    start_django()
    from ledger.models import Claim

    if not Claim.objects.exists():
        fill(projects)
    try:
        server = psutil.Process(product.serve().pid)
        with httpx.Client(base_url=f"{product.url}/admin/", timeout=120, follow_redirects=True) as browser:
            browser.get(product.link)
            browser.post(product.link, data={"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
            print(f"{'ms':28}{'first':>8}{'median':>8}{'95th':>8}{'server CPU':>12}")
            for name, address in pages().items():
                measure(name, server, partial(browser.get, address))
            form = {"outcome": "unsupported", "next": "/admin/projects/p0/review/"}
            form["csrfmiddlewaretoken"] = browser.cookies["csrftoken"]
            claim = Claim.objects.filter(project__slug="p0").last().pk
            measure(
                "judging, and the next item", server, partial(browser.post, f"ledger/claim/{claim}/judge/", data=form)
            )
        print(f"load average: {os.getloadavg()[0]:.1f}")
    finally:
        product.stop()


def measure(name, server, request):
    def timed():
        start = time.perf_counter()
        request().raise_for_status()
        return 1000 * (time.perf_counter() - start)

    def spent():
        return 1000 * sum(sum(process.cpu_times()[:2]) for process in server.children(recursive=True))

    first, before = timed(), spent()
    times = sorted(timed() for _ in range(VISITS))
    cpu = (spent() - before) / VISITS
    print(f"{name:28}{first:8.0f}{statistics.median(times):8.0f}{times[-2]:8.0f}{cpu:12.0f}", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(int(sys.argv[1]) if sys.argv[1:] else 200, Path(sys.argv[2] if sys.argv[2:] else scratch))
