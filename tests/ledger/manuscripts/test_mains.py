"""Choosing the manuscript in a folder or a zip."""

import pytest

from ledger.manuscripts.reading import narrow
from registry_common.errors import Refusal
from tests.fixtures.reading import BIB, document, keys, read, submission, zipped

PROJECT = {
    "paper/main.tex": document(r"\input{intro}"),
    "paper/intro.tex": r"\cite{a}",
    "paper/refs.bib": BIB,
    "paper/letter.tex": r"\documentclass{letter}\begin{document}Dear editor\end{document}",
    "paper/figure.png": b"\x89PNG\xff\x00",
    "README.md": "Ask @ada.",
    "__MACOSX/paper/._main.tex": b"\x00\x05\x16\x07",
}


def test_a_folder_and_its_zip_read_alike_and_only_what_is_used_is_kept():
    assert read(PROJECT) == read({"overleaf.zip": zipped(PROJECT)})
    narrowed = narrow(submission({"overleaf.zip": zipped(PROJECT)}))
    assert (narrowed.main, set(narrowed.files)) == ("paper/main.tex", set(list(PROJECT)[:3]))


def test_between_two_manuscripts_the_user_chooses():
    files = {"overleaf.zip": zipped(PROJECT | {"paper/supplement.tex": document(r"\cite{b}")})}
    with pytest.raises(Refusal, match=r"paper/main\.tex, paper/supplement\.tex"):
        read(files)
    assert keys(read(files, "paper/supplement.tex")) == "b"


def test_a_zip_made_on_chinese_windows_keeps_its_names():
    files = {"main.tex": document(r"\input{引言部分}"), "XXXXXXXX.tex": r"\cite{a}", "refs.bib": BIB}
    assert keys(read({"论文.zip": zipped(files).replace(b"XXXXXXXX", "引言部分".encode("gbk"))})) == "a"


@pytest.mark.parametrize(
    ("files", "main", "code"),
    [
        ({"paper.zip": zipped(PROJECT | {"../up.tex": ""})}, "", "path_leaves_folder"),
        ({"paper.zip": zipped(PROJECT)[:-30]}, "", "unreadable_archive"),
        (PROJECT, "other.tex", "main_missing"),
        ({"a.png": b"", "b.png": b""}, "", "no_manuscript"),
        ({"refs.bib": ""}, "", "no_references"),
    ],
)
def test_what_cannot_be_read_is_refused(files, main, code):
    with pytest.raises(Refusal) as refused:
        read(files, main)
    assert refused.value.code == code
