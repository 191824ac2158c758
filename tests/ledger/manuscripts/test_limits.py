"""Each stated limit, at its real size, in a process whose memory is capped."""

import subprocess
import sys
import zipfile

import pytest

from tests.fixtures.reading import BIB, document, zipped

READ = """
import resource, sys
from pathlib import Path
from ledger.manuscripts.reading import read_submission
from registry.cli.files import gather
from registry_common.errors import Refusal

resource.setrlimit(resource.RLIMIT_AS, (400 * 10**6,) * 2)
try:
    print(len(read_submission(gather(Path(sys.argv[1]))).references), "read")
except Refusal as refusal:
    print(refusal.code, refusal.message)
"""
PAPER = {"paper.tex": document(r"\cite{a}"), "refs.bib": BIB}


@pytest.fixture
def outcome(tmp_path):
    def outcome(name, files=()):
        for path, data in dict(files).items():
            (tmp_path / path).write_bytes(data.encode() if isinstance(data, str) else data)
        done = subprocess.run([sys.executable, "-c", READ, tmp_path / name], capture_output=True, text=True)
        assert not done.stderr
        return done.stdout.strip()

    return outcome


def entries(count):
    return "@misc{a,title={T}}\n" + "".join(f"@misc{{k{n},title={{T}}}}\n" for n in range(count - 1))


@pytest.mark.outside
def test_a_bibliography_may_hold_200_000_entries(outcome):
    assert outcome("paper.tex", PAPER | {"refs.bib": entries(200_000)}) == "1 read"
    refused = outcome("paper.tex", {"refs.bib": entries(200_001)})
    assert refused == "too_many_entries refs.bib is over the limit of 200,000 entries."


def test_a_bibliography_over_100_mb_is_not_opened(outcome, tmp_path):
    with (tmp_path / "refs.bib").open("wb") as sparse:
        sparse.truncate(10**9)
    refused = outcome("paper.tex", {"paper.tex": PAPER["paper.tex"]})
    assert refused == "file_too_large refs.bib is over the limit of 100 MB."


def test_one_check_takes_5_000_references(outcome):
    assert outcome("refs.bib", {"refs.bib": entries(5000)}) == "5000 read"
    assert outcome("refs.bib", {"refs.bib": entries(5001)}).startswith("too_many_references 5,001 references")
    assert outcome("list.txt", {"list.txt": "A. Example. On it. 2020.\n" * 5001}).startswith("too_many_references")


def test_includes_go_20_deep(outcome):
    chain = {f"{n}.tex": rf"\input{{{n + 1}}}" for n in range(1, 21)} | {"20.tex": r"\cite{a}"}
    assert outcome("paper.tex", PAPER | chain | {"paper.tex": document(r"\input{1}")}) == "1 read"
    refused = outcome("paper.tex", {"20.tex": r"\input{21}", "21.tex": ""})
    assert refused == "includes_too_deep Including 21.tex goes past the limit of 20 includes deep."


def test_includes_that_multiply_are_refused(outcome):
    tree = {f"{n}.tex": rf"\input{{{n + 1}}}" * 9 for n in range(1, 15)} | {"15.tex": "x"}
    assert outcome("paper.tex", PAPER | tree | {"paper.tex": document(r"\input{1}")}).startswith("too_many_includes")


def test_an_archive_may_hold_5_000_files(outcome):
    full = PAPER | {f"{n}.dat": "" for n in range(4998)}
    assert outcome("paper.zip", {"paper.zip": zipped(full)}) == "1 read"
    refused = outcome("paper.zip", {"paper.zip": zipped(full | {"more.dat": ""})})
    assert refused == "archive_too_large paper.zip is over the limit of 5,000 files."


@pytest.fixture(scope="module")
def inflating(tmp_path_factory):
    path = tmp_path_factory.mktemp("inflating") / "paper.zip"
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("paper.tex", "w") as tex,
    ):
        for _ in range(301):
            tex.write(b" " * 10**6)
    return path.read_bytes()


def test_an_archive_that_inflates_past_300_mb_is_refused(outcome, inflating):
    refused = outcome("paper.zip", {"paper.zip": inflating})
    assert refused == "archive_too_large paper.zip unpacks to more than the limit of 300 MB."


@pytest.mark.parametrize(("declared", "code"), [(1000, "unreadable_archive"), (299 * 10**6, "file_too_large")])
def test_a_member_is_not_inflated_past_what_can_be_read(outcome, inflating, declared, code):
    understated = inflating.replace((301 * 10**6).to_bytes(4, "little"), declared.to_bytes(4, "little"))
    assert outcome("paper.zip", {"paper.zip": understated}).startswith(code)


@pytest.mark.parametrize("name", ["paper.tex", "paper.md", "paper.typ"])
def test_a_small_zip_of_30_mb_of_text_is_refused(outcome, name):
    refused = outcome("paper.zip", {"paper.zip": zipped({name: "Words here. " * 2_500_000})})
    assert refused == f"manuscript_too_long {name} takes the manuscript past the limit of 4,000,000 characters."


def in_word(body):
    return zipped({"word/document.xml": f'<w:document xmlns:w="w">{body}</w:document>'})


@pytest.mark.parametrize(
    ("name", "make", "limit"),
    [
        ("paper.docx", lambda: in_word(f"<w:t>{'a' * 4_000_001}</w:t>"), "4,000,000 characters"),
        ("paper.docx", lambda: in_word("<w:p/>" * 1_000_001), "1,000,000 pieces of markup"),
        ("paper.docx", lambda: in_word(" " * 60_000_001), "60 MB"),
        ("paper.tex", lambda: "~a" * 1_000_001, "1,000,000 pieces of markup"),
        ("paper.tex", lambda: "1 " * 200_001, "200,000 sentences, cells"),
        ("paper.md", lambda: "<table>" + "<tr><td colspan=200>a" * 4100, "200,000 sentences, cells"),
        ("paper.md", lambda: "> " * 31 + "a", "30 deep"),
        ("list.txt", lambda: "a" * 2_000_001, "2,000,000 characters"),
        ("refs.yml", lambda: "[" * 60 + "]" * 60, "50 levels"),
    ],
)
def test_each_limit_on_a_manuscript_is_named(outcome, name, make, limit):
    assert limit in outcome(name, {name: make()})
