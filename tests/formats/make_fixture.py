"""Writes the fixture of a new stored format: `pytest tests/formats/make_fixture.py`. It replaces none."""

import json
import sys
import zipfile
from base64 import b64encode
from pathlib import Path

from ledger.models.manuscripts import STORED_FORMAT
from ledger.services.exports import evidence_files
from registry.accounts.users import default_project_ensure
from registry.instance.backups import backup_write
from registry.operations.catalogue import every_operation
from registry.reports.evidence import render_evidence
from registry_common.version import RELEASE
from retrieval.dumps.loading import load_dump
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING
from tests.fixtures.pdfs import make_pdf
from tests.retrieval.dumps.files import write_dblp
from tests.retrieval.verify.works import CONFERENCE

OURS = "Our decoder reaches 92.4% accuracy."
BODY = rf"""\begin{{abstract}}It is done in 3.7 hours.\end{{abstract}}
{CITING} Our decoder reaches 92.4\% accuracy. We used tools~\cite{{site}}.
\begin{{tabular}}{{lr}} Stage & Memory \\ Pruning & 18.5 \\ \end{{tabular}}"""


def pose_as_an_earlier_release(monkeypatch):
    """An export of this very release would have its pages drawn again, and fail once a template changes."""
    every_operation()  # imports each module that names the release
    for name, module in list(sys.modules.items()):
        if name.startswith(("ledger", "registry")) and vars(module).get("RELEASE") == RELEASE:
            monkeypatch.setattr(module, "RELEASE", f"{RELEASE}+fixture")


def test_write(project, owner, call, paper_id, gate, settle, report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    pose_as_an_earlier_release(monkeypatch)
    default_project_ensure()
    dump = load_dump(write_dblp(Path("dblp.xml.gz"), [CONFERENCE]), "dblp")
    dump.path = "dblp.xml.gz"
    dump.save()
    first_page = f"{WORK['title']}\n\nAda Example and Bo Sample\n\n{WORK['abstract']}"
    pdf = make_pdf(first_page, "The second page speaks of harbours.")
    call("document_upload", actor=owner, paper_id=paper_id, base64=b64encode(pdf).decode())
    run_id = report(metrics={"accuracy": 0.924})
    gate(BODY)
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="p. 1", quote=VERBATIM)
    call("claim_add", statement=OURS, run_id=run_id, metric="accuracy")
    wrong = call("claim_add", statement="It helps encoders.", paper_id=paper_id, locator="abstract")["claim_id"]
    call("claim_judge", actor=owner, claim_id=wrong, outcome="refutes", note="It says the opposite.")
    call("claim_retire", actor=owner, claim_id=wrong, reason="Removed.")
    answer = {"answer": "It prunes.", "locator": "abstract", "quote": VERBATIM}
    call("note_read", paper_id=paper_id, **dict.fromkeys(("problem", "method", "evidence", "limits"), answer))
    call("academic_search", queries=["tidal pruning"])
    call("repro_plan", paper_id=paper_id, run_ids=[run_id])
    call("review_panel")
    call("review_response", comments="1. Why tides?\n2. 请补充基线。")

    hours = project.auditrecords.last().numbers[0]["number_id"]
    call("number_pin", actor=owner, manuscript="paper.tex", number_id=hours, file="timing.json", place="total")
    for blocker in gate(result_files=[{"path": "timing.json", "text": '{"total": 3.71}'}])["blockers"]:
        settle("waiver_grant" if blocker["waivable"] else "numbers_vouch", blocker, actor=owner)
    call("manuscript_rename", actor=owner, manuscript="paper.tex", name="Tides")
    passed = call("gate_check")["gate_id"]
    call("gate_sign", actor=owner, gate_id=passed)
    call("manuscript_submit", actor=owner, gate_id=passed)

    backup_write(Path("registry.sqlite3"))
    with zipfile.ZipFile(Path(__file__).with_name(f"format-{STORED_FORMAT}.zip"), "x", zipfile.ZIP_DEFLATED) as archive:
        archive.write("registry.sqlite3")
        for name, text in evidence_files(project, render_evidence).items():
            archive.writestr(f"export/{name}", text)
        archive.writestr("status.json", json.dumps(call("project_status")))
