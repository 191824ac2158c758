import pytest

from tests.fixtures.reading import BIB, document, keys, latex, problems, read, sentences

ITEM = r"\bibitem{z} A. Example. Tidal pruning. J. Ex., 2020."


@pytest.mark.parametrize(
    ("body", "preamble", "cited"),
    [
        ("\\cite{a,%\n b, % was x\n c}", "", "abc"),
        ("\\citep[see][p.~3]\n{a} \\Citet*{b} \\citeA<e.g.,>[p. 3]{c} \\citetalias{d}", "", "abcd"),
        ("\\cites(x)(y)[1]{a}[2]\n{b} \\volcite{3}[4]{c} \\citefield{d}{title}", "", "abcd"),
        (r"\textcquote[3]{a}{Words} \cite[see also \cite{c}]{b}", "", "abc"),
        (r"\nocite{*}", "", "abcd"),
        (
            r"\mine{a} \see{b} \R{c}",
            r"\newcommand\mine[1]{\citeyear{#1}}\let\see\citep\def\R#1{\onlinecite{#1}}",
            "abc",
        ),
        (r"\mine[1]{a} \cite{\key}", r"\NewDocumentCommand{\mine}{o m}{\cite{#2}}\def\key{b}", "ab"),
        (r"\cite{a}", r"\let\old\cite\renewcommand{\cite}[1]{\textsuperscript{\old{#1}}}", "a"),
        (r"\mine{a}", r"\DeclareCiteCommand{\mine}{}{}{}{}", "a"),
        ("50\\% \\url{http://example.org/%20} \\cite{a} \\\\% \\cite{x}", "", "a"),
        (r"\verb|\cite{x}| \string\cite \begin{lstlisting}\cite{x}\end{lstlisting} \cite{a}", "", "a"),
        (r"\iffalse \ifx\a\b \cite{x} \fi \cite{x} \else \cite{a} \fi", "", "a"),
        (r"\iflong \cite{a} \else \cite{x} \fi", r"\newif\iflong\longtrue", "a"),
        (r"\ifdefined\long \cite{a} \else \cite{b} \fi \iftoggle{unknown}{\cite{c}}{\cite{d}}", "", "abcd"),
        (r"\iftoggle{long}{\input{x}}{\cite{a}}", r"\newtoggle{long}", "a"),
        (r"\ifthenelse{\boolean{long}}{\cite{a}}{\cite{x}}", r"\newboolean{long}\setboolean{long}{true}", "a"),
        (r"\note{\cite{x}} \cite{a}", r"\newcommand{\note}[1]{}", "a"),
        (r"\begin{old}\cite{x}\end{old} \cite{a}", r"\excludecomment{old}", "a"),
        (r"\begin{old}\cite{a}\end{old}", r"\ifdefined\short\excludecomment{old}\fi", "a"),
        (r"\begin{code}\cite{x}\end{code} \cite{a}", r"\lstnewenvironment{code}{}{}", "a"),
        (r"\bstctlcite{settings} \citestyle{plain} \cite{a}", "", "a"),
        (r"\caption[s]{\cite{a}} \footnote{\cite{b}} \begin{tikzpicture}\node{\cite{c}};\end{tikzpicture}", "", "abc"),
        (r"\deleted{\cite{x}} \cite{a}", "", "a"),
        (r"\deleted{\cite{a}} \keywords{\cite{b}}", r"\def\deleted#1{#1}\def\keywords#1{#1}", "ab"),
        (r"\end# \end{quote} \endgroup } \cite{a}", "", "a"),
        (r"\maketitle", r"\author{A\thanks{After \cite{a}.}}\date{\cite{b}}", "ab"),
        (r"\ifdefined\short\end{document}\fi \cite{a}", "", "a"),
        (r"\X{\cite{a}}", r"\ifdefined\pdfoutput\def\X#1{#1}\else\def\X#1{}\fi", "a"),
        (r"{\def\X#1{}\X{\cite{x}}}\begin{center}\def\X#1{}\end{center}\X{\cite{a}}", r"\def\X#1{#1}", "a"),
        (r"{\gdef\X#1{}}\X{\cite{x}} \cite{a}", r"\def\X#1{#1}", "a"),
        (r"\begin{comment}\cite{a}\end{comment}", r"\includecomment{comment}", "a"),
        (r"\IfFileExists{article.cls}{\cite{a}}{\cite{b}}", "", "ab"),
        (r"\section[\cite{a}]{S} \[ x \tag{\cite{b}} \]", "", "ab"),
        (r"\begin{lstlisting}[caption={From \cite{a}}]\cite{x}\end{lstlisting}", "", "a"),
        (rf"\cite{{z}} \begin{{thebibliography}}{{9}}{ITEM}\end{{thebibliography}}", "", "z"),
        (rf"\cite{{z}} \begin{{references}}{ITEM}\end{{references}}", "", "z"),
    ],
)
def test_what_tex_would_cite_is_cited_and_nothing_else(body, preamble, cited):
    reading = latex(body, preamble)
    assert (keys(reading), problems(reading)) == (cited, [])


@pytest.mark.parametrize(
    ("body", "preamble", "files"),
    [
        (r"\input{parts/one}", "", {"parts/one.tex": r"\input{parts/two.tex}", "parts/two.tex": r"\cite{a}"}),
        (r"\input part_1 ", "", {"part_1.tex": "\\endinput\\cite{a}\n\\cite{x}"}),
        (r"\include{引言}", "", {"引言.tex": r"引言\cite{a}".encode("gbk")}),
        (r"\input{Intro}", "", {"intro.tex": r"\cite{a}"}),
        (r"\input{one}", r"\def\input@path{{parts/}}", {"parts/one.tex": r"\cite{a}"}),
        (r"\import{parts/}{one}", "", {"parts/one.tex": r"\input{two}", "parts/two.tex": r"\cite{a}"}),
        (r"\subfile{one}", "", {"one.tex": r"\documentclass[paper]{subfiles}\begin{document}\cite{a}\end{document}"}),
        (r"\IfFileExists{x}{\input{x}}{\cite{a}} \input{glyphtounicode}", "", {}),
        (r"\input{one}", "", {"one.tex": "\\ifdefined\\read\\endinput\\fi\n\\cite{a}"}),
        (r"\src{a}", r"\usepackage{my}", {"my.sty": r"\def\my@c#1{\cite{#1}}\def\src#1{\my@c{#1}}"}),
        (r"\q{a}", r"\usepackage{my}", {"my.sty": r"\RequirePackage{more}", "more.sty": r"\def\q#1{\cite{#1}}"}),
    ],
)
def test_includes_are_followed(body, preamble, files):
    reading = latex(body, preamble, files)
    assert (keys(reading), problems(reading), set(reading.digests)) == ("a", [], {"paper.tex", "refs.bib", *files})


@pytest.mark.parametrize(
    ("text", "files"),
    [
        (r"\cite{a}\addbibresource[label=x]{bib/refs.bib}", {"bib/refs.bib": BIB}),
        (r"\cite{a}\bibliography{IEEEabrv, strings,refs}", {"strings.bib": "", "refs.bib": BIB}),
        (r"\newcites{S}{More}\citeS{a}\bibliographyS{more}", {"more.bib": BIB, "other.bib": "@broken{a"}),
        (r"\begin{refsection}[si.bib]\cite{a}\end{refsection}", {"si.bib": BIB, "other.bib": "@broken{a"}),
        (r"\cite{a}\putbib[bib/refs]", {"bib/refs.bib": BIB}),
        (r"\cite{a}\bibliography{gone}", {"paper.bbl": ITEM.replace("{z}", "{a}")}),
        (r"\cite{a}", {"beside.bib": BIB}),
        (f"\\begin{{filecontents}}{{\\jobname.bib}}\n{BIB}\\end{{filecontents}}\\cite{{a}}\\bibliography{{paper}}", {}),
    ],
)
def test_the_bibliography_is_found(text, files):
    reading = read({"paper.tex": text, **files}, "paper.tex")
    assert (keys(reading), problems(reading)) == ("a", [])


def test_an_alias_and_a_set_stand_for_their_entries():
    more = BIB + "@book{e, ids = {old, older}, title = {T}}\n@set{both, entryset = {a, b}}"
    reading = latex(r"Known~\cite{old,both}.", files={"refs.bib": more})
    assert (keys(reading), sentences(reading), problems(reading)) == ("eab", [("Known.", "e", "a", "b")], [])


def test_what_is_wrong_is_reported_at_its_line_and_the_rest_is_read():
    body = "\\cite{A}\n\\cite{nowhere}\n\\input{gone}\n\\input{../secret}\n\\input{loop}\n\\cite{}\n\\odd{c} \\cite{b}"
    reading = latex(body, files={"loop.tex": r"\input{paper}", "../secret.tex": r"\cite{d}"})
    assert keys(reading) == "ab"
    assert sorted(problems(reading), key=lambda problem: problem[2]) == [
        ("include_loop", "loop.tex", 1),
        ("key_case", "paper.tex", 3),
        ("undefined_key", "paper.tex", 4),
        ("missing_include", "paper.tex", 5),
        ("path_leaves_folder", "paper.tex", 6),
        ("unresolved_citation", "paper.tex", 8),
        ("possible_citation", "paper.tex", 9),
    ]


def test_a_broken_entry_is_an_error_only_when_it_is_cited():
    files = {"refs.bib": BIB + "@article{e, title = {Never closed\n"}
    severities = [
        [problem.severity for problem in latex(body, files=files).problems] for body in (r"\cite{a}", r"\cite{e}")
    ]
    assert severities == [["warning"], ["error"]]


def test_a_manuscript_that_cites_nothing_says_so():
    assert problems(latex("Hello.")) == [("no_citations", "paper.tex", None)]


def test_sentences_are_as_a_reader_sees_them():
    body = r"""\begin{abstract}It keeps \score\% of it.\end{abstract}
\section{Results}\label{results}
It works, as Fig.~\ref{f} shows.\cite{a} They say ``Prune. Then rest''~\cite{b}.\footnote{\cite{c}}
\begin{tabular}{lr} Ours & \textbf{\score} \\ \end{tabular}"""
    reading = latex(body, r"\newcommand{\score}{92.4}\title{Tidal \emph{Pruning}}")
    assert reading.title == "Tidal Pruning"
    assert [(sentence.text, sentence.line, sentence.keys, sentence.section) for sentence in reading.sentences[1:]] == [
        ("It keeps 92.4% of it.", 3, (), "abstract"),
        ("Results", 4, (), "Results"),
        ("It works, as Fig. shows.", 5, ("a",), "Results"),
        ("They say “Prune. Then rest”.", 5, ("b", "c"), "Results"),
    ]
    assert [(cell.text, cell.line) for cell in reading.tables[0].rows[0]] == [("Ours", 6), ("92.4", 6)]


def test_the_code_of_an_rnw_file_is_not_text():
    reading = read({"paper.Rnw": document("<<a>>=\nx <- '\\cite{x}'\n@\nSo \\cite{a}."), "refs.bib": BIB})
    assert (sentences(reading), reading.sentences[0].line) == ([("So.", "a")], 6)


@pytest.mark.parametrize(
    ("printed", "codes"),
    [
        ("A. Example. Tidal pruning of sparse decoders. J. Ex., 2020.", []),
        (r"A. Example, \href{https://doi.org/10.1/long/name/here}{J. Ex. 3, 14} (2020).", []),
        ("Z. Nobody. Quantum lasagne decoders forever. ACL, 2021.", ["stale_bbl"]),
        ("A. Example. Quantum lasagne solves parsing forever. ACL, 2020.", ["stale_bbl"]),
    ],
)
def test_a_bbl_that_prints_another_work_than_the_database_holds_is_an_error(printed, codes):
    entry = "@article{a, author = {Ada Example}, title = {Tidal pruning of sparse decoders}, year = 2020}"
    reading = latex(r"\cite{a}", files={"refs.bib": entry, "paper.bbl": rf"\bibitem{{a}} {printed}"})
    assert [problem.code for problem in reading.problems] == codes
