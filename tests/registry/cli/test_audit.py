"""`audit` and `manuscript_audit` as users call them."""

import io
import json
import zipfile
from base64 import b64encode

import pytest

from registry.cli.audit_arguments import audit_arguments
from registry_common.errors import Refusal
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import CITING, manuscript_files

TABLE = r"""\begin{table}\caption{Test results.}\begin{tabular}{lrr}
Model & Accuracy & Recall \\ \hline
Dense & 88.1 & 71.5 \\
Tidal & 92.4 & 76.3 \\
Sparse & 90.7 & 74.9 \\
\end{tabular}\end{table}"""
RESULTS = (
    "model,accuracy,recall\ndense,0.8812,0.7149\ntidal,0.9238,0.7631\nsparse,0.9071,0.7488\nsecret,0.5151,0.4242\n"
)
RIGHT = manuscript_files(f"{CITING}\n{TABLE}")
WRONG = manuscript_files(f"{CITING.replace('60', '70')}\n{TABLE.replace('92.4', '94.2')}")


def write(folder, files):
    (folder / "results").mkdir(exist_ok=True)
    for name, text in (files | {"results/test.csv": RESULTS}).items():
        (folder / name).write_text(text)
    return folder / "paper.tex"


def as_files(files):
    return [{"path": path, "text": text} for path, text in files.items()]


@pytest.fixture
def audit(embedded, sources):
    sources.add(**WORK)
    return lambda files, *options: embedded.run("audit", write(embedded.folder, files).name, *options)


def test_a_right_paper_is_accounted_for_and_nothing_is_stored(audit, embedded):
    done = audit(RIGHT, "--format", "json")
    result = json.loads(done.stdout)
    assert (done.returncode, [row["verdict"] for row in result["references"]]) == (0, ["VERIFIED"])
    assert [(row["line"], row["key"], row["reading"]) for row in result["citations"]] == [(3, "tidal", "no_doubt")]
    assert [row["status"] for row in result["numbers"]] == ["cited"] + ["traced"] * 6
    assert list(result["results"]["used"]) == ["results/test.csv"]
    assert embedded.sql("SELECT count(*) FROM ledger_event") == [(1,)]


def test_every_format_shows_a_stale_cell_and_a_miscopied_figure(audit):
    text, sarif, page = (audit(WRONG, "--format", name) for name in ("text", "sarif", "html"))
    assert [done.returncode for done in (text, sarif, page)] == [1, 1, 1]
    for shown in ("paper.tex:7  CONFLICT  94.2", "results/test.csv", "paper.tex:3  DOUBT (conflicts)  tidal", "60%"):
        assert shown in text.stdout
    found = json.loads(sarif.stdout)["runs"][0]["results"]
    lines = [(row["ruleId"], row["locations"][0]["physicalLocation"]["region"]["startLine"]) for row in found]
    assert lines == [("number_conflict", 7), ("citation_doubt", 3)]
    assert all(shown in page.stdout for shown in ("94.2", "results/test.csv", "removes 60% of the weights"))


def test_numbers_alone_ask_no_source(audit, sources):
    done = audit(WRONG, "--only", "numbers")
    assert (done.returncode, "DOUBT" in done.stdout, sources.requests()) == (1, False, [])


def test_without_the_models_the_rest_runs_and_says_what_was_not_read(audit, embedded):
    embedded.env["REGISTRY_MODELS"] = str(embedded.folder / "no-models")
    done = audit(manuscript_files(rf"Decoders can be pruned in waves~\cite{{tidal}}. {TABLE}"))
    assert (done.returncode, "Not read: tidal" in done.stdout, "6 traced" in done.stdout) == (3, True, True)


def test_of_the_results_only_matched_values_leave_the_machine(tmp_path):
    arguments = audit_arguments(write(tmp_path, RIGHT))
    assert {file["path"] for file in arguments["files"]} == set(RIGHT)
    assert ("0.9238" in json.dumps(arguments), "0.5151" in json.dumps(arguments)) == (True, False)


@pytest.mark.parametrize("route", ["named", "among the files", "in the zip"])
def test_uploaded_results_are_traced_on_the_server(call, route):
    results, zipped = {"results/test.csv": RESULTS}, io.BytesIO()
    with zipfile.ZipFile(zipped, "w") as archive:
        for path, text in (WRONG | results).items():
            archive.writestr(path, text)
    arguments = {
        "named": {"files": as_files(WRONG), "result_files": as_files(results)},
        "among the files": {"files": as_files(WRONG | results)},
        "in the zip": {"files": [{"path": "paper.zip", "base64": b64encode(zipped.getvalue()).decode()}]},
    }
    numbers = call("manuscript_audit", only="numbers", **arguments[route])["numbers"]
    assert [row["text"] for row in numbers if row["status"] == "conflict"] == ["94.2"]


@pytest.mark.parametrize("paths", [{"path": "paper.tex"}, {"files": as_files(RIGHT), "results": ["results"]}])
def test_the_server_reads_no_path(call, paths):
    with pytest.raises(Refusal, match="never reads a path"):
        call("manuscript_audit", **paths)


def test_call_reads_the_paths_in_its_arguments(embedded):
    write(embedded.folder, WRONG)
    result = embedded.call("manuscript_audit", path="paper.tex", results=["results/test.csv"], only="numbers")
    assert [row["text"] for row in result["numbers"] if row["status"] == "conflict"] == ["94.2"]
