"""`check` on a pile of papers."""

import csv
import io
import json
from contextlib import ExitStack

import pytest

from ledger.manuscripts.parts import Submission
from registry.cli.screening.piles import pile_or_manuscript
from tests.fixtures.papers import paper_pdf
from tests.fixtures.pdfs import make_pdf
from tests.fixtures.reading import BIB, document, zipped
from tests.fixtures.styles import ARTICLE, STYLES, TITLE

RIGHT = f"1. {STYLES['Vancouver']}"
INVENTED = "2. Test C, Other D. Glacier <script> of gated lanterns. Nature. 2019;12:1-9."
SLIP = RIGHT.replace("2021", "2020")
PILE = {
    "clean.pdf": paper_pdf([RIGHT]),
    "cut.pdf": paper_pdf([RIGHT])[:-300],
    "slip.pdf": paper_pdf([SLIP]),
    "track 2/=worst<b>.pdf": paper_pdf([RIGHT, INVENTED]),
}
RANKED = ["pile/track 2/=worst<b>.pdf", "pile/cut.pdf", "pile/slip.pdf", "pile/clean.pdf"]


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def test_a_pile_is_ranked_in_each_format_and_a_second_run_asks_nothing(embedded, sources):
    sources.add(**ARTICLE)
    write(embedded.folder / "pile", PILE)
    done = embedded.run("check", "pile", "--format", "json")
    papers = json.loads(done.stdout)["papers"]
    assert (done.returncode, [paper["path"] for paper in papers]) == (1, RANKED)
    assert [[row["severity"] for row in paper["references"]] for paper in papers] == [
        [None, "error"],
        [],
        ["warning"],
        [None],
    ]
    assert (papers[0]["references"][0]["cited"]["title"], papers[0]["references"][0]["line"]) == (TITLE, 2)
    asked = len(sources.requests())

    text = embedded.run("check", "pile").stdout
    assert [line.split("  pile/")[0].split() for line in text.splitlines()[1:5]] == [
        ["1", "0", "1", "2"],
        ["not", "read"],
        ["0", "1", "0", "1"],
        ["0", "0", "1", "1"],
    ]
    assert "not found in these sources" in text.split("== ")[1].lower() and INVENTED[3:] in text

    table = embedded.run(
        "check", "=worst<b>.pdf", "../cut.pdf", "--format", "csv", cwd=embedded.folder / "pile/track 2"
    )
    worst, cut = csv.DictReader(io.StringIO(table.stdout.removeprefix("\ufeff")))
    assert (worst["path"], worst["errors"], worst["warnings"]) == ("'=worst<b>.pdf", "1", "0")
    assert "gated lanterns" in worst["error_evidence"] and "damaged" in cut["not_read"]

    page = embedded.run("check", "pile", "--format", "html").stdout
    assert page.index("=worst&lt;b&gt;.pdf") < page.index('id="paper-1"') < page.index("Glacier &lt;script&gt;")
    assert "<script" not in page and "<b>.pdf" not in page

    assert len(sources.requests()) == asked
    assert embedded.sql("select count(*) from ledger_manuscript") == [(0,)]


def test_a_server_gets_each_distinct_work_once_and_none_of_the_text(embedded, sources):
    sources.add(**ARTICLE)
    cited = f"{RIGHT} doi:{ARTICLE['doi']}"
    files = {f"{n}.pdf": paper_pdf([cited], body=f"Our zorblax number {n} works [1].") for n in range(3)}
    (embedded.folder / "pile.zip").write_bytes(zipped(files))
    embedded.serve()
    done = embedded.run("check", "pile.zip", "--format", "json", env=embedded.client_env())
    assert (done.returncode, [paper["path"] for paper in json.loads(done.stdout)["papers"]]) == (
        0,
        [f"pile.zip/{name}" for name in files],
    )
    assert len(sources.requests()) == 1
    kept = str(embedded.sql("select arguments, result from registry_job"))
    assert "VERIFIED" in kept and "zorblax" not in kept and ".pdf" not in kept


def test_a_budget_that_will_not_last_is_announced_and_an_outage_accuses_nobody(embedded, sources):
    write(embedded.folder / "pile", {"one.pdf": paper_pdf([RIGHT, INVENTED])})
    assert embedded.call("screening_budget", titles=50) == {"warning": ""}
    embedded.sql(
        "insert into retrieval_sourcestate (name, budget_left, budget_until, cooldown_until, reason, status, strikes,"
        " announced_gap) values ('openalex', 5, 1e12, 0, '', '', 0, 0)"
    )
    sources.fault("crossref", "outage")
    done = embedded.run("check", "pile")
    assert "daily budget may not last" in done.stderr
    assert (done.returncode, done.stdout.splitlines()[1].split()[0]) == (3, "0")


FIGURE = make_pdf("Visits per hour")
PAPERS = {"a.pdf": PILE["clean.pdf"], "b.pdf": PILE["slip.pdf"]}


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"paper.tex": document(r"\cite{a}"), "refs.bib": BIB, "fig.pdf": FIGURE, **PAPERS}, "paper.tex"),
        ({"paper.tex": document("Nothing is cited."), "fig.pdf": FIGURE}, "paper.tex"),
        ({"refs.bib": BIB, **PAPERS}, "refs.bib"),
        ({"c.zip": zipped({"refs.bib": BIB}), "d.doc": "x", **PAPERS}, ["a.pdf", "b.pdf", "c.zip", "d.doc"]),
        ({"notes.md": "Due on Friday.", "README.md": "Hello.", "__MACOSX/._a.pdf": "x", **PAPERS}, ["a.pdf", "b.pdf"]),
    ],
)
def test_a_manuscript_with_pdfs_beside_it_is_still_one_manuscript(tmp_path, files, expected, packed):
    path = write(tmp_path, {"all.zip": zipped(files)}) / "all.zip" if packed else write(tmp_path, files)
    with ExitStack() as open_files:
        found = pile_or_manuscript(path, open_files)
    names = found.main if isinstance(found, Submission) else [paper.path.rpartition("/")[2] for paper in found]
    assert names == expected
