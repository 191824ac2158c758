"""Writes the fixture of a new stored format: `pytest tests/formats/make_fixture.py`. It replaces none."""

import json
import zipfile
from pathlib import Path

from ledger.models import Claim, Gate, Manuscript, Paper
from ledger.services.claims import claim_judge, claim_retire
from ledger.services.documents import document_upload, pdf_read
from ledger.services.exports import evidence_files
from ledger.services.gates import gate_sign
from ledger.services.waivers import waivers_grant
from registry.accounts.users import default_project_ensure
from registry.instance.backups import backup_write
from registry.reports.evidence import render_evidence
from retrieval.dumps.loading import load_dump
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING
from tests.fixtures.pdfs import make_pdf
from tests.retrieval.dumps.files import write_dblp
from tests.retrieval.verify.works import CONFERENCE

FORMAT = 1
OURS = "Our decoder reaches 92.4% accuracy."


def test_write(project, owner, call, paper_id, hand_in, report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    default_project_ensure()
    dump = load_dump(write_dblp(Path("dblp.xml.gz"), [CONFERENCE]), "dblp")
    dump.path = "dblp.xml.gz"
    dump.save()
    pdf = pdf_read(make_pdf(f"{WORK['title']}\n\n{WORK['abstract']}", "The second page speaks of harbours."))
    document_upload(owner, Paper.named(project, paper_id), pdf)
    hand_in(rf"{CITING} Our decoder reaches 92.4\% accuracy. We used tools~\cite{{site}}.")
    run_id = report(metrics={"accuracy": 0.924})
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="p. 1", quote=VERBATIM)
    call("claim_add", statement=OURS, run_id=run_id, metric="accuracy")
    wrong = call("claim_add", statement="It helps encoders.", paper_id=paper_id, locator="abstract")["claim_id"]
    claim_retire(owner, claim_judge(owner, Claim.named(project, wrong), "refutes", "It says the opposite."), "Removed.")
    call("claim_check")
    answer = {"answer": "It prunes.", "locator": "abstract", "quote": VERBATIM}
    call("note_read", paper_id=paper_id, **dict.fromkeys(("problem", "method", "evidence", "limits"), answer))
    call("academic_search", queries=["tidal pruning"])
    call("repro_plan", paper_id=paper_id, run_ids=[run_id])
    call("review_panel")
    call("review_response", comments="1. Why tides?\n2. 请补充基线。")
    blockers = call("gate_check")["blockers"]
    waivers_grant(owner, Manuscript.objects.get(), [blocker["waivable"] for blocker in blockers], "A web page.")
    gate_sign(owner, Gate.named(project, call("gate_check")["gate_id"]))

    backup_write(Path("registry.sqlite3"))
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{FORMAT}.zip"), "x", zipfile.ZIP_DEFLATED) as archive:
        archive.write("registry.sqlite3")
        for name, text in evidence_files(project, render_evidence).items():
            archive.writestr(f"export/{name}", text)
        archive.writestr("status.json", json.dumps(call("project_status")))
