"""`check` as a user runs it: its fix, its reports, and the files that it will not read."""

import json
import subprocess

import pytest

from registry.cli.files import gather, replace_files
from registry_common.errors import Refusal
from tests.fixtures.ledger import WORK
from tests.fixtures.reading import document

WRONG = """% Müller's references
@article{tidal,
  author  = {Example, Ada and Sample, Bo},
  title   = {Tidal Pruning of Sparse Decoders},
  journal = {Journal of Machine Learning Research},
  year    = {2017},
  doi     = {10.1234/tidal.2012},
}
""".replace("\n", "\r\n")
RIGHT = WRONG.replace("2017", "2021").replace("2012", "2021")
INVENTED = (
    "@article{invented, author={Test, Cy}, title={Glacier <script> of Gated Lanterns}, journal={Nature}, year=2019}"
)


@pytest.fixture
def paper(embedded, sources):
    sources.add(**WORK)
    folder = embedded.folder / "论文 一"
    folder.mkdir()
    (folder / "paper.tex").write_text(document(r"It works~\cite{tidal}."))
    (folder / "refs.bib").write_bytes(WRONG.encode("cp1252"))
    return folder


def test_a_fix_is_written_only_when_asked_and_then_checks_clean(embedded, paper):
    bib = paper / "refs.bib"
    assert embedded.run("check", paper, "--fix", "--format", "json").returncode == 1
    assert bib.read_bytes() == WRONG.encode("cp1252")

    assert embedded.run("check", paper, "--fix", "--write").returncode == 0
    assert bib.read_bytes() == RIGHT.encode("cp1252")

    again = embedded.run("check", paper, "--fix")
    assert (again.returncode, again.stdout) == (0, "")


def test_git_applies_the_patch_and_an_invented_entry_stays(embedded, paper):
    (paper / "refs.bib").write_bytes((WRONG + INVENTED).encode())
    patch = json.loads(embedded.run("check", paper / "refs.bib", "--fix", "--format", "json").stdout)["patch"]
    subprocess.run(["git", "apply"], input=patch.encode(), cwd=embedded.folder, check=True, capture_output=True)
    assert (paper / "refs.bib").read_bytes() == (RIGHT + INVENTED).encode()


def test_the_reports_place_each_finding_and_keep_the_authors_text_as_text(embedded, paper):
    (paper / "refs.bib").write_text(RIGHT + INVENTED)
    (paper / "paper.tex").write_text(document("\\cite{tidal,invented}\n\\cite{undefined}"))

    done = embedded.run("check", paper, "--format", "sarif")
    (run,) = json.loads(done.stdout)["runs"]
    places = {result["ruleId"]: result["locations"][0]["physicalLocation"] for result in run["results"]}
    assert {rule: (at["artifactLocation"]["uri"], at["region"]["startLine"]) for rule, at in places.items()} == {
        "NOT_FOUND": ("%E8%AE%BA%E6%96%87%20%E4%B8%80/refs.bib", 9),
        "undefined_key": ("%E8%AE%BA%E6%96%87%20%E4%B8%80/paper.tex", 4),
    }
    assert (done.returncode, [rule["id"] for rule in run["tool"]["driver"]["rules"]]) == (1, list(places))

    page = embedded.run("check", paper, "--format", "html").stdout
    assert page.index("paper.tex:4") < page.index("Glacier &lt;script&gt;") < page.index("Tidal Pruning")
    assert "<script" not in page and " src=" not in page


@pytest.mark.parametrize("arguments", [["missing.bib"], [".", "--write"]])
def test_wrong_use_gets_one_line_and_exit_code_2(embedded, arguments):
    done = embedded.run("check", *arguments)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1)


def test_a_link_out_of_the_folder_is_not_followed(tmp_path):
    (tmp_path / "outside.tex").write_text("private")
    (folder := tmp_path / "paper").mkdir()
    (folder / "paper.tex").write_text(document(r"\input{link} \input{../outside}"))
    (folder / "link.tex").symlink_to(tmp_path / "outside.tex")
    assert list(gather(folder).files) == ["paper.tex"]


def test_a_file_that_was_edited_during_the_check_is_not_overwritten(tmp_path):
    (tmp_path / "refs.bib").write_text("edited")
    with pytest.raises(Refusal, match="changed during the check"):
        replace_files(tmp_path, {"refs.bib": b"read"}, {"refs.bib": b"fixed"})
    assert (tmp_path / "refs.bib").read_text() == "edited"
