"""Citations read through the audit, with the sources' stand-in. The stand-in models doubt nothing, so rules decide."""

import io
import zipfile
from base64 import b64encode

import pytest

from ledger.manuscripts.parts import ParsedManuscript
from ledger.models import Document
from ledger.services.documents import document_download
from registry.cli.library import gather_library
from registry_common.errors import Refusal
from retrieval.fulltext.abstracts import abstracts_for
from retrieval.records import Record, Reference
from tests.fixtures.ledger import WORK
from tests.fixtures.manuscripts import BIB, files_argument
from tests.fixtures.pdfs import make_pdf
from tests.standin.wire import as_json

HEAD = f"{WORK['title']}\n\nAda Example and Bo Sample\n\nAbstract\n\n{WORK['abstract']}"
PDF = make_pdf(HEAD, "2 Results\n\nThe pruned decoder keeps 81.1M parameters. Waves are a waste of good compute.")
OTHER = make_pdf(
    f"Glacier Retreat\n\nYuki Ito\n\nWe cite {WORK['title']}.", "The pruned decoder keeps 18.1M parameters."
)
WRONG, RIGHT = (rf"The pruned decoder keeps {figure} parameters~\cite{{tidal}}." for figure in ("18.1M", "81.1M"))
QUOTING = r"Waves are ``a waste of good compute''~\cite{tidal}."


def encoded(**files):
    return [{"path": name.replace("_", "."), "base64": b64encode(data).decode()} for name, data in files.items()]


@pytest.fixture
def read(call, sources):
    def first_reading(body, bib=BIB, **more):
        return call("manuscript_audit", files=files_argument(body, bib), only="citations", **more)["citations"][0]

    return first_reading


def downloads(sources):
    return [request.path for request in sources.requests() if "pdf" in request.path]


@pytest.mark.parametrize(
    ("fields", "name"),
    [
        ({"pmid": "123", "pmcid": "PMC1182327"}, "PMC1182327.2"),
        ({"doi": "10.18653/v1/N21-1001"}, "N21-1001"),
        ({"doi": None, "venue": None, "arxiv": "2101.00001"}, "2101.00001"),
    ],
)
def test_an_open_text_is_fetched_once_for_what_the_abstract_leaves_open(read, sources, project, fields, name):
    work = sources.add(**WORK | fields)
    sources.pdf(name, PDF)
    link = f"doi = {{{work.doi}}}" if work.doi else f"eprint = {{{work.arxiv}}}, archiveprefix = {{arXiv}}"
    bib = f"@misc{{tidal, author = {{Example, Ada and Sample, Bo}}, title = {{{work.title}}}, year = 2021, {link}}}"
    assert read(r"It removes 60\% of the weights~\cite{tidal}.", bib)["read"] == "abstract"
    assert downloads(sources) == []
    wrong = read(WRONG, bib)
    assert (wrong["reason"], wrong["read"], wrong["passage"]["locator"]) == ("figure_differs", "full_text", "p. 2")
    assert read(QUOTING, bib, offline=True)["quotation_found"]
    assert len(downloads(sources)) == 1 and not project.papers.exists()


def test_an_archive_that_is_down_or_serves_another_paper_accuses_nobody(read, sources):
    sources.add(**WORK, pmid="123", pmcid="PMC1182327")
    sources.fault("pmc", "outage")
    assert read(QUOTING)["reading"] == "no_doubt"
    sources.reset()
    sources.pdf("PMC1182327.1", OTHER)
    assert (read(QUOTING)["read"], downloads(sources)) == ("abstract", ["/PMC1182327.1/PMC1182327.1.pdf"])


def test_other_open_copies_are_offered_as_links(read, sources):
    sources.add(**WORK)
    read(r"Waves help~\cite{tidal}.")
    places = [{"is_oa": True, "pdf_url": url} for url in ("https://example.org/a.pdf", "javascript:alert(1)")]
    places.append({"is_oa": False, "pdf_url": "https://example.org/closed.pdf"})
    sources.reply("openalex", as_json({"results": [{"doi": f"https://doi.org/{WORK['doi']}", "locations": places}]}))
    assert read(RIGHT)["links"] == ["https://example.org/a.pdf"]


def test_without_models_or_text_the_reading_says_which(read, sources, no_models):
    sources.add(**WORK)
    assert read(r"Waves help~\cite{tidal}.")["reason"] == "no_model"
    assert read(r"Waves help~\cite{invented}.")["reason"] == "no_text"


def test_abstracts_come_in_batches_and_never_from_another_work(sources):
    works = [sources.add(title=f"Tides of {name} Bay", doi=f"10.1234/{name}", abstract=name) for name in "abcdefgh"]
    sources.change(works[0], openalex_title="Another Paper Altogether")
    sources.add(title="Pruning Without a DOI", venue="ICLR", arxiv="2101.00002", abstract="We prune.")
    known = [[Record("dblp", work.title, doi=work.doi)] for work in works]
    known.append([Record("dblp", "Pruning without a DOI", authors=("Ada Example",))])
    for _ in range(2):
        found = abstracts_for(known)
        assert [record.abstract for record in found] == [*"abcdefgh", "We prune."]
        assert (found[0].source, found[-1].arxiv, len(sources.requests())) == ("semanticscholar", "2101.00002", 3)


def test_a_library_is_matched_by_what_its_pdfs_show(read, sources):
    sources.add(**WORK)
    assert read(WRONG, library_files=encoded(tidal_pdf=OTHER))["read"] == "abstract"
    assert read(WRONG, library_files=encoded(a_pdf=OTHER, b_pdf=PDF, c_pdf=b"junk"))["reason"] == "figure_differs"


def test_an_agents_library_settles_nothing_at_the_gate_until_a_person_confirms_it(call, sources, gate, author):
    assert gate(QUOTING, library_files=encoded(a_pdf=PDF))["status"] == "blocked"
    pdf = {"document_id": Document.objects.get(kind="upload").public_id}
    call("document_confirm", actor=author, **pdf)
    assert gate(QUOTING)["status"] == "passed"
    call("document_reject", actor=author, **pdf)
    assert gate(QUOTING, library_files=encoded(a_pdf=PDF))["status"] == "blocked"


def test_a_zip_of_pdfs_is_pinned_to_a_manuscripts_entries(call, sources, hand_in, author):
    sources.add(**WORK)
    hand_in(RIGHT)
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in {"x/1.pdf": PDF, "x/2.pdf": OTHER, "x/notes.txt": b"", "__MACOSX/x/._1.pdf": b"?"}.items():
            archive.writestr(name, data)
    added = call("library_add", actor=author, files=encoded(papers_zip=packed.getvalue()))
    assert [(row["name"], row["key"], row["trusted"]) for row in added["matched"]] == [("x/1.pdf", "tidal", True)]
    assert list(added["unmatched"]) == ["x/2.pdf"]


def test_only_the_cited_pdfs_of_a_library_leave_the_disk(tmp_path, capsys):
    for name, data in {
        "files/1/a.pdf": PDF,
        "files/2/a.pdf": make_pdf("Glacier Retreat"),
        "files/3/b.pdf": b"?",
    }.items():
        (tmp_path / name).parent.mkdir(parents=True)
        (tmp_path / name).write_bytes(data)
    export = "@misc{a, file = {PDF:1/a.pdf:application/pdf;PDF:gone.pdf:application/pdf}}"
    (tmp_path / "export.bib").write_text(export + "\n@comment{jabref-meta: fileDirectory:files;}")
    manuscript = ParsedManuscript("paper.tex", {}, (Reference(title=WORK["title"]),))
    for path in (tmp_path, tmp_path / "export.bib"):
        assert list(gather_library([path], manuscript).values()) == [PDF]
    assert "gone.pdf" in capsys.readouterr().err
    with pytest.raises(Refusal, match="Cannot read"):
        gather_library([tmp_path / "nowhere"], manuscript)


def test_one_key_settles_a_figure_from_an_open_text_and_its_licence_is_kept(sources, gate, settle):
    sources.change(sources.standin.store.by_doi(WORK["doi"]), pmid="123", pmcid="PMC1182327")
    sources.pdf("PMC1182327.1", PDF)
    sources.standin.store.licences["PMC1182327.1"] = "TDM"
    [blocker] = gate(RIGHT)["blockers"]
    assert settle("draft_accept", blocker)["status"] == "verified"
    assert gate(RIGHT)["status"] == "passed"
    with pytest.raises(Refusal, match="licence"):
        document_download(Document.objects.get(kind="open"))


@pytest.mark.outside
@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("Pruning in waves makes decoders much smaller", "nothing_stood_out"),
        ("Tidal pruning helps encoders", "says_opposite"),
        ("Honey bees dance to recruit foragers to distant flowers", "off_topic"),
    ],
)
def test_the_real_models_read(read, sources, real_models, body, reason):
    sources.add(**WORK)
    assert read(rf"{body}~\cite{{tidal}}.")["reason"] == reason
