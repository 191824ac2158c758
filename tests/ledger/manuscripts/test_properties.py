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
\bibliography \usepackage \item \\ #1 \" \todo \harvarditem \let \NewDocumentCommand \begin{tabular}{r@{.}l}
\end{tabular} \begin{longtable}{l} \endhead \endlastfoot \multirow{-2}{*} \multirow{3}{*} \multicolumn{2}{c} \hline
\cmidrule \SetCell[c=2,r=2]{} \begin{table} \end{table} \begin{quote} \end{quote}
\begin{tablenotes} \label \ref \citet
\[ \]
\begingroup \endgroup \author \thanks \begin{abstract} \begin{tikzpicture} \Sexpr \endinput"""
MARKDOWN = r"""<table>,<tr>,<td>,<td rowspan=2>,<caption>,</caption>,</table>,<blockquote>,</blockquote>,|-|-|
,+--+--+
,-- --
,$$,^[,[^1]: ,:::,:::{table}
,```{list-table}
,```{r},* - ,{#tbl-a},{cite}`a`,\begin{tabular}{l},> ,1. ,: """
TYPST = """#table( columns: table.cell( rowspan: colspan: table.header( #figure( caption: #quote(
attribution: #footnote[
#f( #f f(x) .. #show: #if else #link( #heading( #import"""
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
    "paper.md": [
        *TYPED,
        *MARKDOWN.split(","),
        "---\n",
        "bibliography: ",
        "references:",
        "[@a]",
        "# ",
        "```",
        "<!--",
        "[^1]",
        "{{< include ",
    ],
    "paper.typ": [
        *TYPST.split(),
        "#let ",
        "#include ",
        '"paper.typ"',
        "#cite(",
        "<a>",
        "@a",
        "#bibliography(",
        "/*",
        "*/",
        "title: ",
    ],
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
        cells = [cell for table in reading.tables for row in table.rows for cell in row]
        for part in (*reading.sentences, *cells):
            assert all(part.text[number.start : number.end] == number.text for number in part.numbers)
            assert all(part.text[: mark.position].endswith(mark.authors) for mark in part.citations)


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


ELEMENTS = ["p", "r", "tbl", "tr", "tc", "sdt", "txbxContent", "oMathPara", "sup", "fldSimple"]
LEAVES = [run("1.5 So. "), *FIELDS.values(), '<w:footnoteReference w:id="1"/>', "<w:tcPr><w:vMerge/></w:tcPr>"]
LEAVES += [f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end")]


def elements(children):
    return st.builds(
        "<w:{0}>{1}</w:{0}>".format, st.sampled_from(ELEMENTS), st.lists(children, max_size=4).map("".join)
    )


@settings(max_examples=EXAMPLES)
@given(st.lists(st.recursive(st.sampled_from(LEAVES), elements, max_leaves=15), min_size=2, max_size=2))
def test_words_elements_are_read_however_they_nest(parts):
    body, note = parts
    files = {
        "word/document.xml": f"<w:document {NAMESPACE}>{body}</w:document>",
        "word/footnotes.xml": f'<w:footnotes {NAMESPACE}><w:footnote w:id="1">{note}</w:footnote></w:footnotes>',
    }
    assert_read_or_refused("paper.docx", zipped(files))


CITING = [r"\cite{%s}", "\\citep[see][]\n{%s}", r"\footnote{\autocite{%s}}", r"\iftrue\cite{%s}\fi ", r"{\em\cite{%s}}"]
HIDING = ["%% \\cite{%s}\n", r"\verb|\cite{%s}|", r"\iffalse\cite{%s}\fi ", r"\begin{comment}\cite{%s}\end{comment}"]
PROSE = ["Words %s. ", "$%s$", "\n\n%s", r"50\%% %s", r"\section{%s}"]


@given(st.lists(st.tuples(st.sampled_from(CITING + HIDING + PROSE), st.sampled_from("abcd"))))
def test_latex_cites_exactly_what_is_not_hidden(parts):
    reading = read({"paper.tex": document("".join(form % key for form, key in parts)), "refs.bib": BIB})
    assert set(keys(reading)) == {key for form, key in parts if form in CITING}
