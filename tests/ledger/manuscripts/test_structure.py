import json
from dataclasses import asdict

import pytest

from ledger.manuscripts.format_1 import former_row_text, former_texts
from ledger.manuscripts.parts import CitationMark, Sentence, Submission
from ledger.manuscripts.reading import read_submission
from registry_common.errors import Refusal
from tests.fixtures.reading import (
    BIB,
    document,
    keys,
    latex,
    markdown,
    problems,
    read,
    sentences,
    submission,
    typst,
    zipped,
)
from tests.fixtures.styles import STYLES

SAME_PAPER = {
    "LaTeX": lambda: latex(
        r"""\section{Results} \citet{a} find \[ x = 1.5 \] in Table~\ref{tab:x}.\footnote{Twice.} They write:
        \begin{quote}It fails. It is bad.\end{quote} We get 2.5 \cite{b}."""
    ),
    "Markdown": lambda: markdown(
        "# Results\n\n@a find $$ x = 1.5 $$ in Table \\@ref(tab:x).^[Twice.] They write:\n\n"
        "> It fails. It is bad.\n\nWe get 2.5 [@b]."
    ),
    "Typst": lambda: typst(
        '= Results\n#cite(<a>, form: "prose") find $ x = 1.5 $ in Table @tab:x.#footnote[Twice.] They write:\n\n'
        "#quote(block: true)[It fails. It is bad.]\nWe get 2.5 @b. <tab:x>"
    ),
}


@pytest.mark.parametrize("form", SAME_PAPER)
def test_every_format_gives_the_same_sentences(form):
    found = SAME_PAPER[form]().sentences
    assert [(each.kind, each.paragraph, each.text, *each.keys) for each in found] == [
        ("heading", 0, "Results"),
        ("prose", 1, "Example find x = 1.5 in Table.", "a"),
        ("prose", 1, "They write:", "a"),
        ("footnote", 1, "Twice.", "a"),
        ("quotation", 2, "It fails. It is bad.", "a"),
        ("prose", 3, "We get 2.5.", "b"),
    ]
    named = found[1]
    assert (named.citations, named.labels_referred_to) == ((CitationMark(7, ("a",), "Example"),), ("tab:x",))
    assert [named.text[slice(*span)] for span in named.displays] == ["x = 1.5"]
    assert [named.text[number.start : number.end] for number in named.numbers] == ["1.5"]
    assert Sentence.from_json(json.loads(json.dumps(asdict(named)))) == named


@pytest.mark.parametrize(
    ("body", "reached"),
    [
        (r"ASN is a parser~\cite{a}. It obtains 97.2.", True),
        (r"ASN is a parser~\cite{a}. It is fast. ASN obtains 97.2.", False),
        (r"ASN is a parser~\cite{a}. ASN obtains 97.2.", True),
        (r"\paragraph{ASN~\cite{a}} obtains 97.2.", True),
        (r"We build on ASN~\cite{a}. It obtains 97.2.", False),
        (r"ASN is a parser~\cite{a}. It is easy to reach 97.2.", False),
        (r"ASN is a parser~\cite{a}. Pruning obtains 97.2.", False),
        ("ASN is a parser~\\cite{a}.\n\nIt obtains 97.2.", False),
        (r"ASN is strong~\cite{a}.\footnote{A score of 97.2.}", True),
        (r"ASN obtains 97.2.\footnote{As the second table of \cite{a} has it.}", True),
        (r"ASN is strong \citep[97.2 BLEU]{a}.", True),
        (r"Parsing is hard. \citeauthor{a} (2017) obtain 97.2.", True),
        ("\\citet{a} report\n\n\\[ x = 97.2 \\]\n\non the test.", True),
        (
            r"So~\cite{a}:\begin{itemize}\item Much. \begin{enumerate}\item 97.2\end{enumerate}\end{itemize}",
            True,
        ),
        (r"Parsers exist~\cite{a}.\begin{itemize}\item 97.2\end{itemize}", False),
        (r"Others report~\cite{a}:\begin{itemize}\item Much.\end{itemize} Pruning obtains 97.2.", False),
        (r"\citet{a} are blunt. \begin{quote}We got 97.2.\end{quote}", True),
        ("\\begin{quote}We got 97.2.\n\nIt is bad.\\end{quote}\\cite{a}", True),
        (r"\begin{quote}We got 97.2.\end{quote}\cite{a} Now more.", True),
        (r"\begin{displaycquote}[3]{a}We got 97.2.\end{displaycquote}", True),
        (r"\epigraph{We got 97.2.}{\citet{a}}", True),
        (r'They write "We got 97.2. We regret it"~\cite{a}.', True),
    ],
)
def test_a_citation_reaches_what_a_reader_would_take_it_to_cover(body, reached):
    (found,) = (each for each in latex(body).sentences if "97.2" in each.text)
    assert found.keys == (("a",) if reached else ())


@pytest.mark.parametrize("note", ["see][p.~3", "Prop.~3.1", "pp.~3, 7 and 9", "Table 2", "e.g.,]["])
def test_a_note_that_only_points_is_left_out(note):
    assert sentences(latex(rf"So \citep[{note}]{{a}}.")) == [("So.", "a")]


def test_a_footnote_that_hangs_on_nothing_is_still_read():
    assert sentences(latex(r"\footnotetext{Funded by \cite{a}.}")) == [("Funded by.", "a")]


def test_text_is_given_as_format_1_stored_it():
    reading = latex(
        r"""\citet{a} find \[ x = 1. \] So \citep[9.5 BLEU]{a}. We quote: \begin{quote}Bad.\end{quote}
        \begin{tabular}{lll} & \citet{a} one & 1.5\end{tabular}"""
    )
    assert former_texts(reading.sentences) == ["find . So.", "find . So.", "We quote: Bad.", "We quote: Bad."]
    assert former_row_text(reading.tables[0].rows[0]) == "one | 1.5"


@pytest.mark.parametrize(
    "files",
    [
        {"p.tex": rf"So [1]. \section*{{References}}\begin{{enumerate}}\item {STYLES['Nature']}\end{{enumerate}} %s"},
        {"p.tex": rf"So [1]. \begin{{thebibliography}}{{9}}\item {STYLES['Nature']}\end{{thebibliography}} %s"},
        {"p.md": f"So [1].\n\n# References\n\n1. {STYLES['Nature']}\n\n%s"},
        {"p.typ": f"So [1].\n\n= References\n+ {STYLES['Nature']}\n\n%s"},
    ],
)
def test_a_typed_list_is_checked_and_the_prose_after_it_is_kept(files):
    after = "We also ran it in 2021, and it kept 9.5 points."
    reading = read({name: text.replace("%s", after) for name, text in files.items()})
    assert (keys(reading), sentences(reading)) == ("1", [("So.", "1"), (after,)])


def test_a_footnote_is_an_entry_only_if_it_surely_is_a_reference():
    private = "Smith, J. and Lee, K. told us in 2024 that our compound works."
    reading = latex(rf"One.\footnote{{{STYLES['Nature']}}} Two.\footnote{{{private}}}")
    assert (keys(reading), sentences(reading)) == ("example2021", [("One.", "example2021"), ("Two.",), (private,)])


@pytest.mark.parametrize("text", ["It was shown (Norrland & Pruitt, 2020).", "It was shown [3]."])
def test_a_text_that_cites_with_nothing_to_check_is_an_error(text):
    assert [(each.code, each.severity) for each in read({"p.md": text}).problems] == [("unresolved_citation", "error")]


def test_a_typed_citation_that_leads_to_no_entry_is_pointed_out():
    reading = latex("So \\cite{a}, as Example et al. (2020) say.\nNorrland et al. (2020) agree (March, 2020).")
    assert problems(reading) == [("possible_citation", "paper.tex", 4)]


def test_references_and_problems_are_the_same_without_the_text():
    files = {"paper.tex": document(r"So \cite{a}, as Norrland et al. (2020) say."), "refs.bib": BIB}
    whole, brief = read(files), read_submission(submission(files), with_text=False)
    assert (brief.references, brief.problems, brief.sentences) == (whole.references, whole.problems, ())


def test_a_zip_beside_other_files_is_unpacked_among_them():
    paper = {"paper.tex": document(r"\cite{a}")}
    assert keys(read({"paper.zip": zipped(paper), "refs.bib": BIB})) == "a"
    with pytest.raises(Refusal) as refusal:
        read({"old.zip": zipped(paper | {"refs.bib": BIB}), **paper, "refs.bib": BIB})
    assert refusal.value.candidates == ["old.zip/paper.tex", "paper.tex"]


@pytest.mark.parametrize("files", [{"paper.doc": b"\xd0\xcf"}, {"paper.odt": b"PK", "refs.bib": BIB}])
def test_another_word_processors_file_is_to_be_saved_as_docx(files):
    with pytest.raises(Refusal, match=r"Save it as \.docx"):
        read(files)


@pytest.mark.parametrize("name", ["paper.tex", "paper.md", "paper.typ"])
def test_reading_ends_when_progress_raises(name):
    def cancel(*state):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        read_submission(Submission({name: b"Words.\n\n" * 3000}, name), cancel)


@pytest.mark.parametrize(
    "abstract",
    [
        "**Abstract.** It keeps 1.5.",
        "**Abstract**\n\nResults\n\nIt keeps 1.5.\n\n**1. Introduction**",
        "## Abstract\n\n### Results\n\nIt keeps 1.5.\n\nKeywords: pruning",
    ],
)
def test_an_abstract_is_known_however_it_is_marked(abstract):
    reading = read({"paper.md": f"# Tidal pruning\n\n{abstract}\n\nIt loses 2.5."})
    assert [each.text for each in reading.sentences if each.numbers and each.section == "abstract"] == ["It keeps 1.5."]


def test_a_callout_is_no_quotation_and_a_lone_cell_of_prose_is_no_table():
    box = "<table><tr><td>We keep 1.5 points. That is more than any other has kept.</table>"
    reading = markdown(f"So [@a].\n\n> **Note:** ours.\n\n{box}")
    assert ([(each.kind, each.keys) for each in reading.sentences[1:]], reading.tables) == ([("prose", ())] * 3, ())
