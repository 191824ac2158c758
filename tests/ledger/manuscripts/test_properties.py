"""Whatever the readers are given, they read it or refuse it. REGISTRY_TEST_EXAMPLES makes a longer run of this."""

import os
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from registry_common.errors import Refusal
from tests.fixtures.reading import BIB, document, keys, read, zipped
from tests.fixtures.styles import STYLES
from tests.ledger.manuscripts.test_word import FIELDS, NAMESPACE, paragraph, run

EXAMPLES = int(os.environ.get("REGISTRY_TEST_EXAMPLES", 60))
COMMON = [*"{}[]()\\%$#@\"'`*_-,.:;=<>|~^& \n\0é张²", "\n\n", "a", "2020", "1", "10.1234/x", "http://x.org/"]
TEX = r"""\cite \cites \citep \cite{a} \nocite \input \input{paper.tex} \import \begin \end {abstract} {document}
{tabular} {thebibliography} {filecontents} {verbatim} \bibitem \bib \def \x \newcommand \newenvironment
\iffalse \ifx \else \fi \newif \ifthenelse \excludecomment \newcites \section \footnote \caption \title \verb \href \SI
\bibliography \usepackage \item \\ #1 \" \todo \harvarditem \let \NewDocumentCommand"""
TYPED = [
    *STYLES.values(),
    "References",
    "[1] ",
    "2. ",
    "Example, A.",
    " et al.",
    "In ",
    "———. ",
    "[J]",
    "¹",
    "A Proofs",
]
PIECES = {
    "paper.tex": TEX.split(),
    "paper.bbl": [*TEX.split(), r"\entry{a}{book}", r"\field{title}", r"\name{author}", "hash=", "family="],
    "paper.md": [*TYPED, "---\n", "bibliography: ", "references:", "[@a]", "# ", "```", "<!--", "[^1]", "{{< include "],
    "paper.typ": ["#let ", "#include ", '"paper.typ"', "#cite(", "<a>", "@a", "#bibliography(", "/*", "*/", "title: "],
    "other.bib": [
        "@article{",
        "@string{",
        "@set{",
        "@comment{",
        "title=",
        "author=",
        "crossref=",
        "ids=",
        " and ",
        BIB,
    ],
    "refs.ris": ["TY  - ", "\nER  - ", "\nAU  - ", "\nTI  - ", "\nID  - ", "\nPY  - "],
    "refs.json": [
        '[{"id":"a",',
        '"title":',
        '"author":',
        '"issued":',
        '{"date-parts":',
        "null",
        "1e999",
        '"\\ud800"',
        "}]",
    ],
    "refs.yml": ["references:", "\n- ", "\n  type: ", "\n  title: ", "\n  parent: ", "\n  author: ", "&a ", "*a", "? "],
    "list.txt": TYPED,
}


def texts(pieces):
    return st.lists(st.sampled_from(pieces) | st.sampled_from(COMMON), max_size=40).map("".join)


def assert_read_or_refused(name, data):
    with suppress(Refusal):
        reading = read({name: data, "refs.bib": BIB}, name)
        found = [reference.key for reference in reading.references]
        assert len(found) == len(set(found))
        assert all(item.file in (name, "refs.bib") for item in (*reading.references, *reading.sentences))


@pytest.mark.parametrize("name", PIECES)
@settings(max_examples=EXAMPLES)
@given(st.data())
def test_any_text_is_read_or_refused(name, data):
    assert_read_or_refused(name, data.draw(texts(PIECES[name])))


@settings(max_examples=EXAMPLES)
@given(st.data())
def test_a_damaged_word_document_or_zip_is_read_or_refused(data):
    body = "".join(paragraph(run("So "), cited) for cited in FIELDS.values())
    xml = f"<w:document {NAMESPACE}>{body}</w:document>".encode()

    def damaged(content):
        at = data.draw(st.integers(0, len(content)))
        return content[:at] + data.draw(st.binary(max_size=3)) + content[at + data.draw(st.integers(0, 3)) :]

    assert_read_or_refused("paper.docx", zipped({"word/document.xml": damaged(xml)}))
    with suppress(Refusal):
        read({"paper.zip": damaged(zipped({"paper.tex": document(r"\cite{a}"), "refs.bib": BIB}))})


CITING = [r"\cite{%s}", "\\citep[see][]\n{%s}", r"\footnote{\autocite{%s}}", r"\iftrue\cite{%s}\fi ", r"{\em\cite{%s}}"]
HIDING = ["%% \\cite{%s}\n", r"\verb|\cite{%s}|", r"\iffalse\cite{%s}\fi ", r"\begin{comment}\cite{%s}\end{comment}"]
PROSE = ["Words %s. ", "$%s$", "\n\n%s", r"50\%% %s", r"\section{%s}"]


@given(st.lists(st.tuples(st.sampled_from(CITING + HIDING + PROSE), st.sampled_from("abcd"))))
def test_latex_cites_exactly_what_is_not_hidden(parts):
    reading = read({"paper.tex": document("".join(form % key for form, key in parts)), "refs.bib": BIB})
    assert set(keys(reading)) == {key for form, key in parts if form in CITING}
