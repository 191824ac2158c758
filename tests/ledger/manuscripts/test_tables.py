import json
from dataclasses import asdict

import pytest

from ledger.manuscripts.parts import Table
from tests.fixtures.reading import latex, markdown, problems, typst
from tests.ledger.manuscripts.test_word import cell, paragraph, run, table, word


def results(reading, index=0):
    """Each cell that holds a result, with its labels."""
    cells = (each for row in reading.tables[index].rows for each in row if each.text and not each.is_header)
    return {each.text: "/".join(each.row_labels) + " × " + "/".join(each.column_labels) for each in cells}


def cell_of(reading, text):
    return next(each for row in reading.tables[0].rows for each in row if each.text == text)


def tabular(rows, preamble="", columns="lll", files=()):
    return latex(rf"\begin{{tabular}}{{{columns}}}{rows}\end{{tabular}}", preamble, files)


SPANNING = {
    "LaTeX": lambda: latex(
        r"""\begin{table}\resizebox{\linewidth}{!}{\begin{tabular}{@{}llS[table-format=2.1]S@{}}\toprule
        & & \multicolumn{2}{c}{Test} \\ \cmidrule(lr){3-4} Model & Size & {P} & {R} \\ \midrule
        \multirow{2}{*}{Ours} & small & 1.5 & 2.5 \\ & large & \best{3.5} & 4.5 \\ \bottomrule
        \end{tabular}}\caption{Scores.}\label{tab:s}\end{table}""",
        r"\newcommand{\best}[1]{\cellcolor{gray!20}{\bfseries #1}}",
    ),
    "tabularray": lambda: latex(
        r"""\begin{longtblr}[caption={Scores.}, label={tab:s}]{colspec={llrr}} & & \SetCell[c=2]{c} Test & \\
        Model & Size & P & R \\ \hline \SetCell[r=2]{l} Ours & small & 1.5 & 2.5 \\
        & large & $\mathbf{3.5}$ & 4.5 \end{longtblr}"""
    ),
    "HTML": lambda: markdown(
        '<table id="tab:s"><caption>Scores.</caption>\n<tr><th><th><th colspan="2">Test\n\n'
        "<tr><th>Model<th>Size<th>P<th>R\n<tr><td rowspan=2>Ours<td>small<td>1.5</td><td>2.5</td></tr>\n"
        "<tr><td>large<td><b>3.5</b><td>4.5</table>"
    ),
    "pipes": lambda: markdown(
        "| | | Test | |\n|-|-|-|-|\n| | | P | R |\n| Ours | small | 1.5 | 2.5 |\n| | large | **3.5** | 4.5 |\n\n"
        ": Scores. {#tab:s}"
    ),
    "grid": lambda: markdown(
        """Table: Scores. {#tab:s}

+------+-------+---------------+
|      |       | Test          |
+------+-------+---------+-----+
| Model| Size  | P       | R   |
+======+=======+=========+=====+
| Ours | small | 1.5     | 2.5 |
+------+-------+---------+-----+
|      | large | **3.5** | 4.5 |
+------+-------+---------+-----+"""
    ),
    "Typst": lambda: typst(
        """#let best(x) = strong(x)
#figure(table(columns: (auto,) * 4, table.header([], [], table.cell(colspan: 2)[Test], [Model], [Size], [P], [R]),
  table.hline(), table.cell(rowspan: 2)[Ours], "small", [1.5], $2.5$, [large], best[3.5], [4.5]),
  caption: [Scores.]) <tab:s>"""
    ),
    "Word": lambda: word(
        paragraph(run("Table 2. Scores.")),
        table(
            [cell(""), cell(""), cell("Test", '<w:gridSpan w:val="2"/>')],
            map(cell, ["Model", "Size", "P", "R"]),
            [cell("Ours", '<w:vMerge w:val="restart"/>'), *map(cell, ["small", "1.5", "2.5"])],
            [
                cell("", "<w:vMerge/>"),
                cell("large"),
                cell("3.5", style="<w:b/>"),
                cell("4.5", style='<w:b w:val="0"/>'),
            ],
        ),
    ),
}


@pytest.mark.parametrize("form", SPANNING)
def test_every_format_labels_its_cells_through_spans(form):
    reading = SPANNING[form]()
    assert results(reading) == {
        "1.5": "Ours/small × Test/P",
        "2.5": "Ours/small × Test/R",
        "3.5": "Ours/large × Test/P",
        "4.5": "Ours/large × Test/R",
    }
    assert [cell_of(reading, text).emphasis for text in ("3.5", "4.5")] == [("bold",), ()]
    (found,) = reading.tables
    assert (found.label, found.caption) == (("Table 2", "Table 2. Scores.") if form == "Word" else ("tab:s", "Scores."))
    assert {(each.kind, each.paragraph) for each in reading.sentences} == {("caption", found.paragraph)}
    assert Table.from_json(json.loads(json.dumps(asdict(found)))) == found


@pytest.mark.parametrize(
    "body",
    [
        "Model | F1\n---|---\nOurs | 92.4",
        "  Model    F1\n-------  ----\n   Ours  92.4",
        "-------------\nModel    F1\n-------  ----\nOurs     92.4\n\n-------------",
        "> | Model | F1 |\n> |---|--:|\n> | Ours | 92.4 |",
        "\\begin{tabular}{lr}\nModel & F1 \\\\\n\nOurs & 92.4\n\\end{tabular}",
        "```{list-table}\n:header-rows: 1\n* - Model\n  - F1\n* - Ours\n  - 92.4\n```",
        ':::{csv-table}\n:header: Model, F1\n"Ours", 92.4\n:::',
    ],
    ids=["no outer pipes", "simple", "multiline", "quoted", "LaTeX", "list", "CSV"],
)
def test_markdown_has_many_ways_to_type_a_table(body):
    reading = markdown(body)
    assert (results(reading), reading.sentences) == ({"92.4": "Ours × F1"}, ())


def test_a_pipe_in_a_formula_parts_no_cells_and_stars_after_a_number_are_kept():
    reading = markdown("| x | $|r|$ | p |\n|-|-|-|\n| a | 0.3** | $5 \\| 6 |")
    assert results(reading) == {"0.3**": "a × |r|", "$5 | 6": "a × p"}
    assert cell_of(reading, "0.3**").emphasis == ()


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (r"ASN & 97.2 \\ Ours & 98.1", {"97.2": "ASN × ", "98.1": "Ours × "}),
        (r"k & 1 & 5 \\ \hline Ours & 0.1 & 0.5", {"0.1": "Ours × 1", "0.5": "Ours × 5"}),
        (r"P & R \\ \hline 0.1 & 0.5", {"0.1": " × P", "0.5": " × R"}),
        (r"& \makecell{Top\\one} \\ \hline a & 0.1", {"0.1": "a × Top one"}),
        (r"& \begin{tabular}{c}Top\\one\end{tabular} \\ \hline a & 0.1", {"0.1": "a × Top one"}),
        (r"& & F1 \\ \hline & x & 0.1 \\ \multirow{-2}{*}{a} & y & 0.2", {"0.1": "a/x × F1", "0.2": "a/y × F1"}),
        (
            r"M & N & F1 \\ \hline & x & 0.1 \\ a & y & 0.2 \\ \hline b & x & 0.3 \\ & y & 0.4",
            {"0.1": "a/x × F1", "0.2": "a/y × F1", "0.3": "b/x × F1", "0.4": "b/y × F1"},
        ),
        (
            r"M & F1 \\ \midrule \multicolumn{2}{l}{Old} \\ a & 0.1 \\ \midrule New \\ a & 0.2",
            {"0.1": "Old/a × F1", "0.2": "New/a × F1"},
        ),
        (r"M & N & F1 \\ \hline a & 1B & 0.1 \\ a & 7B & 0.2", {"0.1": "a/1B × F1", "0.2": "a/7B × F1"}),
        (r"& F1 \\ \hline a & $92.4_{\pm 0.3}$ \\ b & 10\,000", {"92.4± 0.3": "a × F1", "10\u202f000": "b × F1"}),
    ],
)
def test_labels_are_found_in_tables_as_they_are_really_typed(rows, expected):
    assert results(tabular(rows)) == expected


def test_rows_may_be_included_and_a_number_may_be_set_in_two_columns():
    files = {"rows.tex": "\n\\rowcolor{red} a & 92 & 4 \\\\\n"}
    reading = tabular(r"M & \multicolumn{2}{c}{F1} \\ \hline \input{rows}", columns="lr@{.}l", files=files)
    found = cell_of(reading, "92.4")
    assert (results(reading), found.file, found.line) == ({"92.4": "a × F1"}, "rows.tex", 2)


@pytest.mark.parametrize(
    "body",
    [
        r"""\begin{longtable}{lr}\caption{Scores.}\label{t}\\ M & F1 \\ \endfirsthead M & F1 \\ \endhead
        \multicolumn{2}{r}{Continued} \\ \endfoot \endlastfoot a & 0.1 \\ \end{longtable}""",
        r"""\begin{deluxetable}{lr}\tablecaption{Scores.\label{t}}\tablehead{\colhead{M} & \colhead{F1}}
        \startdata a & 0.1 \enddata\end{deluxetable}""",
    ],
)
def test_long_tables_have_their_caption_inside(body):
    reading = latex(body, r"\usepackage{my}", {"my.sty": r"\def\startdata{\vrule depth 6pt}"})
    assert (results(reading), reading.tables[0].caption, reading.tables[0].label) == ({"0.1": "a × F1"}, "Scores.", "t")


def test_tables_in_one_float_take_their_own_captions():
    half = r"\begin{subtable}{1cm}\begin{tabular}{l}%s\end{tabular}\caption{%s.}\end{subtable}"
    reading = latex(
        rf"\begin{{table}}\caption{{Both.}}\label{{t}}{half % (1, 'Left')}{half % (2, 'Right')}\end{{table}}"
    )
    assert [(each.caption, each.label) for each in reading.tables] == [("Left. Both.", "t"), ("Right. Both.", "t")]


def test_a_citation_reaches_its_row_its_column_or_the_cells_that_bear_its_mark():
    reading = latex(
        r"""\begin{table}\begin{tabular}{lrr} & P~\cite{a} & R \\ \hline One \cite{b} & 0.1 & 0.2 \\
        Two & 0.3 & 0.4 \cite{c} \\ \hline Three$^\dagger$ & 0.5 & 0.6 \\ Ours & 0.7 & 0.8 \end{tabular}
        $^\dagger$From \citet{d}.\end{table}"""
    )
    cells = [cell_of(reading, f"0.{digit}") for digit in range(1, 9)]
    assert ["".join(sorted(each.keys)) for each in cells] == ["ab", "b", "a", "c", "ad", "d", "a", ""]
    assert [each.group for each in cells] == [0, 0, 0, 0, 1, 1, 1, 1]


@pytest.mark.parametrize(
    "body", [r"\begin{table}\caption{After \citet{a}.}%s\end{table}", r"\citet{a} report these:" "\n\n%s"]
)
def test_a_citation_in_a_caption_or_an_introduction_reaches_every_cell(body):
    assert cell_of(latex(body % r"\begin{tabular}{lr}ASN & 97.2\end{tabular}"), "97.2").keys == ("a",)


def test_a_number_has_its_own_line_and_a_count_is_told_from_a_year():
    reading = tabular("Set & Year & N \\\\ \\hline\na & 2019 &\n1982")
    count = cell_of(reading, "1982")
    assert (cell_of(reading, "2019").numbers, count.line, count.numbers[0].line) == ((), 4, 5)


def test_a_table_that_cannot_be_read_is_named():
    reading = latex(r"\cite{a}\begin{table}\includegraphics{t.png}\caption{Scores.}\end{table}")
    assert problems(reading) == [("table_not_read", "paper.tex", 3)]
