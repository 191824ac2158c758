import json
from pathlib import Path

import pytest

from retrieval.formats.writing import WRITERS
from retrieval.formats.writing.markdown import write_markdown
from retrieval.records import Record
from tests.fixtures.pdfs import column, make_pdf
from tests.fixtures.reading import read_bibliography
from tests.retrieval.search.test_search import EVERY_SOURCE, TIDAL

AWKWARD = "Tidal R&D: 50% of {BERT}_base for #1 at $5 ~ 2^n, Über 潮汐"
NAMES = {"bibtex": "a.bib", "ris": "a.ris", "csl": "a.json"}


@pytest.fixture
def library(sources):
    sources.add(**TIDAL)
    sources.add(title=AWKWARD, authors=["Jörg van der Berg", "The Tide and Wave Consortium"], arxiv="2102.00002")
    sources.add(title="Tidal Flats", venue="Conference on Sand & Mud", doi="10.1234/flat_1", pages="3-9", volume="2")
    sources.add(title="Tidal Locks in Vision", venue="ICML", year=2019)
    sources.add(title="Tidal Locks Again", venue="NeurIPS", year=2023, arxiv="2201.00003")


@pytest.mark.parametrize("kind", WRITERS)
def test_what_is_written_reads_back(kind):
    authors = ("Berg, Jörg van der", "Tide and Wave Consortium")
    record = Record("crossref", AWKWARD, kind="inproceedings", authors=authors, years=(2020,), doi="10.1234/a_(b)%c#1")
    record = Record(**{**json.loads(record.as_compact_json()), "venues": ("Sand & Mud",), "abstract": "a\nER  - \nb"})
    references, problems = read_bibliography(NAMES[kind], WRITERS[kind]([record, record]).encode())
    assert problems == []
    assert [reference.key for reference in references] == ["berg2020tidal", "berg2020tidal-2"]
    for cited in references:
        assert (cited.kind, cited.title, cited.authors) == ("inproceedings", AWKWARD, authors)
        assert (cited.venue, cited.year, cited.doi) == ("Sand & Mud", 2020, record.doi)


def test_a_title_cannot_run_tex_or_become_markup():
    record = Record("arxiv", r"\input{/etc/passwd} <b>[x](y)</b>", url="javascript:alert(1)", doi="10.1234/}\\input{x")
    assert r"\input" not in WRITERS["bibtex"]([record])
    assert r"\<b\>\[x\](y)" in write_markdown("Tides", [], [record])
    assert "javascript" not in write_markdown("Tides", [], [Record("local", "T", url=record.url)])


@pytest.mark.parametrize("searched", [EVERY_SOURCE, ["openalex"], ["semanticscholar"]])
def test_exports_have_the_right_types_and_pass_the_check(library, call, api, searched):
    run = call("academic_search", queries=["tidal"], sources=searched)["run_id"]
    addresses = call("academic_export", run_id=run)
    files = {kind: api.get(addresses[kind].partition("/lab/")[2]).content for kind in ("json", "markdown", *NAMES)}
    assert len(json.loads(files["json"])["papers"]) == files["markdown"].count(b"\n## ") == 5
    kinds = {cited.title: cited.kind for cited in read_bibliography("a.bib", files["bibtex"])[0]}
    assert (kinds[TIDAL["title"]], kinds[AWKWARD]) == ("article", "misc")
    assert kinds["Tidal Flats"] == kinds["Tidal Locks in Vision"] == "inproceedings"
    for kind, name in NAMES.items():
        checked = call("manuscript_check", files=[{"path": name, "text": files[kind].decode()}])
        assert [(row["verdict"], row["message"]) for row in checked["references"] if row["verdict"] != "VERIFIED"] == []
        assert (len(checked["references"]), checked["problems"]) == (5, [])


def test_a_download_needs_the_projects_token(library, call, api, client, outsider):
    theirs = call("academic_search", actor=outsider, queries=["tidal"])["run_id"]
    ours = call("academic_search", queries=["tidal"])["run_id"]
    assert api.get(f"searches/{theirs}/search.json").json()["error"]["code"] == "run_not_found"
    assert api.get(f"searches/{ours}/other.txt").json()["error"]["code"] == "file_not_found"
    assert client.get(f"/api/v1/projects/lab/searches/{ours}/search.json").status_code == 401


@pytest.mark.parametrize("remote", [False, True])
def test_the_command_saves_the_files_and_keeps_an_edited_one(library, embedded, tmp_path, remote):
    env = embedded.serve() and embedded.client_env() if remote else None
    found = embedded.call("academic_search", env=env, queries=["tidal"])
    assert json.loads(Path(found["run_path"]).read_text())["run_id"] == found["run_id"]
    export = ["call", "academic_export", "--json", json.dumps({"run_id": found["run_id"]}), "--save-in", "out"]
    first = Path(json.loads(embedded.run(*export, env=env).stdout)["bibtex"])
    assert first.is_relative_to(tmp_path / "out")
    first.write_text("mine")
    second = Path(json.loads(embedded.run(*export, env=env).stdout)["bibtex"])
    assert (first.read_text(), second.read_text().count("\n@")) == ("mine", 4)


def test_the_command_saves_a_fetched_pdf_and_its_manifest(sources, embedded):
    pdf = make_pdf(column(TIDAL["title"]))
    sources.add(**TIDAL)
    sources.pdf(TIDAL["arxiv"], pdf)
    fetched = embedded.call("academic_fetch", identifier=TIDAL["arxiv"])
    assert Path(fetched["source"]).read_bytes() == pdf
    assert json.loads(Path(fetched["manifest_path"]).read_text())["sha256"] == fetched["sha256"]
