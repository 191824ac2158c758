"""Real manuscripts and bibliographies, each counted a second way."""

import json
import re

import bibtexparser
import pytest

from ledger.manuscripts.reading import read_submission
from registry.cli.files import gather
from tests.fixtures.reading import read

pytestmark = pytest.mark.shared

MANUSCRIPTS = [
    "sympy/paper.tex",
    "sympy/supplement.tex",
    "scipy/paper.tex",
    "euler-inversion/preprint.tex",
    "euler-inversion/manuscript.tex",
    "nc-approximation/ncapproximation.tex",
    "nc-approximation/compendium.tex",
    "textdescriptives/paper_quarto.qmd",
]
BIBTEX = ["better-bibtex-biblatex.bib", "dblp.bib", "google-scholar.bib", "mendeley.bib", "zotero.bib"]


def searched_keys(path):
    """By a plain search of the text, which knows of comments and includes and nothing else."""
    text = path.read_text()
    if path.suffix == ".qmd":
        return set(re.findall(r"(?<![\w/])@(\w[\w-]+)", text.split("\n---", 1)[1]))
    text = re.sub(r"(?<!\\)%.*", "", text)
    lists = re.findall(r"\\[a-z]*cite[a-z]*\*?(?:\s*\[[^]]*\])*\s*\{([^}]*)\}", text)
    included = [path.with_name(name).with_suffix(".tex") for name in re.findall(r"\\input\{(.*?)\}", text)]
    own = {key.strip() for listed in lists for key in listed.split(",") if "#" not in key}
    return own.union(*(searched_keys(part) for part in included if part.exists()))


@pytest.mark.parametrize("name", MANUSCRIPTS)
def test_the_cited_keys_agree_with_a_plain_search(shared, name):
    path = shared / "samples/manuscripts" / name
    reading = read_submission(gather(path))
    assert {reference.key.lower() for reference in reading.references} == {key.lower() for key in searched_keys(path)}
    errors = [problem.code for problem in reading.problems if problem.severity == "error"]
    assert errors == (["missing_include"] if name == "sympy/paper.tex" else [])


@pytest.mark.parametrize("name", BIBTEX)
def test_the_entries_agree_with_bibtexparser(shared, name):
    path = shared / "samples/bibliographies" / name
    library = bibtexparser.parse_string(path.read_text())
    theirs = sorted(block.start_line + 1 for block in [*library.entries, *library.failed_blocks])
    assert sorted(reference.line for reference in read_submission(gather(path)).references) == theirs


def test_the_other_formats_agree_with_a_count_of_their_marks(shared):
    counts = {".ris": lambda text: text.count("ER  -"), ".bbl": lambda text: text.count(r"\bibitem")}
    counts[".json"] = lambda text: len(json.loads(text))
    paths = [path for path in (shared / "samples/bibliographies").iterdir() if path.suffix in counts]
    ours = {path.name: len(read_submission(gather(path)).references) for path in paths}
    assert ours == {path.name: counts[path.suffix](path.read_text()) for path in paths} != {}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_paper_saved_on_windows_reads_the_same(shared, encoding):
    clean = gather(shared / "samples/manuscripts/scipy/paper.tex")
    saved = {path: data.decode().replace("\n", "\r\n").encode(encoding) for path, data in clean.files.items()}
    ours, theirs = read_submission(clean), read(saved, clean.main)
    assert (theirs.references, theirs.sentences, theirs.problems) == (ours.references, ours.sentences, ours.problems)


@pytest.mark.parametrize(
    ("name", "count", "last"),
    [
        ("acl-2020-s2orc", 55, "Citation prediction in heterogeneous bibliographic networks"),
        ("arxiv-1910.10683v4-t5", 133, "Aligning books and movies"),
        ("arxiv-2101.03961v3-switch-transformers", 61, "Big bird"),
        ("bmc-electrical-stimulation", 49, ""),
        ("good-enough-practices", 20, "Code Review For and By Scientists"),
        ("icse-2024-trace-links", 68, ""),
        ("naacl-2018-literature-graph", 27, "Explicit semantic ranking"),
        ("peerj-2019-service-patterns", 39, "Are students representatives"),
    ],
)
def test_a_pdfs_list_is_read_to_its_end(shared, name, count, last):
    reading = read_submission(gather(shared / f"samples/pdfs/{name}.pdf"))
    assert len(reading.references) == count and {problem.code for problem in reading.problems} <= {"table_not_read"}
    assert reading.references[-1].title.startswith(last) if last else reading.references[-1].key == str(count)
