"""A project with one of everything, and a signed-in client for each of its members."""

import uuid
from base64 import b64encode
from types import SimpleNamespace

import pytest
from django.test import Client
from django.utils import timezone

from ledger.models import Claim, Notification
from ledger.services.waivers import waivers_grant
from registry.accounts import members, users
from registry.jobs import queue
from registry.models import Invitation, Job, Token
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB, CITING
from tests.fixtures.pdfs import make_pdf

PARAPHRASE = "Tidal pruning is of no use for encoders."
NEEDY = r"Waves cut 60\% of all weights~\cite{tidal}."
BODY = rf"{CITING} {NEEDY} {PARAPHRASE} Tools exist~\cite{{site}}. So do lanterns~\cite{{invented}}."
LAB_BIB = BIB.replace("year = 2019", "year = 2019, doi = {10.1234/never.issued}")  # so that `invented` is an error
PDF = make_pdf(f"{WORK['title']}\nAda Example and Bo Sample", "Results\nDecoders keep their accuracy after nine waves.")


@pytest.fixture(autouse=True)
def _jobs_run_at_once(monkeypatch):
    """The browser's tests have a real worker. Here, stopping one would take longer than the test."""
    monkeypatch.setattr(queue, "job_wake", lambda job_id, project_id: queue.job_run(str(job_id)))


@pytest.fixture
def visit():
    """A client that is signed in as the actor's user."""

    def signed_in(actor, **options):
        client = Client(**options)
        client.force_login(actor.member.user)
        return client

    return signed_in


@pytest.fixture
def lab(project, owner, auditor, author, agent, call, paper_id, hand_in):
    hand_in(f"{BODY} We ran it for 12 hours.", LAB_BIB)
    on_paper = {"paper_id": paper_id, "locator": "abstract", "quote": "It does not help encoders."}
    claim = Claim.named(project, call("claim_add", statement=PARAPHRASE, **on_paper)["claim_id"])
    call("claim_check")
    call("document_upload", paper_id=paper_id, base64=b64encode(PDF).decode())
    ended = {"status": "finished", "exit_code": 0, "started_at": timezone.now(), "finished_at": timezone.now()}
    call("run_report", run_id=uuid.uuid4(), command="python train.py", metrics={"accuracy": 0.924, "items": 7}, **ended)
    call("review_panel")
    call("review_response", comments="Reviewer 1\n\n1. Why waves?\n\n2. Please add a baseline.")
    call("repro_plan", paper_id=paper_id)
    blockers = call("gate_check")["blockers"]
    manuscript = project.manuscripts.get()
    [waiver] = waivers_grant(
        owner, manuscript, [row["waivable"] for row in blockers if row["key"] == "site"], "A page."
    )
    users.token_create(owner, "laptop")
    members.invitation_create(owner, "new@example.org", "author")
    sentences = [{"manuscript": "paper.tex", "file": "paper.tex", "line": 3, "text": PARAPHRASE}]
    news = {"kind": "correction", "title": WORK["title"], "sentences": sentences, "claims": [claim.public_id]}
    claim.refresh_from_db()
    return SimpleNamespace(
        project=project,
        author=author.member,
        manuscript=manuscript,
        version=manuscript.latest,
        citation=manuscript.latest.citations.get(key="invented"),
        paper=claim.paper,
        document=claim.paper.documents.get(kind="upload"),
        claim=claim,
        gate=project.gates.get(),
        waiver=waiver,
        run=project.runs.get(),
        event=project.events.last(),
        notification=Notification.objects.create(project=project, **news),
        reviewround=project.reviewrounds.get(),
        reviewcomment=project.reviewcomments.exclude(number=None).first(),
        reproplan=project.reproplans.get(),
        job=Job.objects.create(project=project, member=owner.member, via="browser", tool="paper_ingest"),
        token=Token.objects.get(),
        invitation=Invitation.objects.get(),
        blockers=blockers,
    )
