import json

import pytest

from tests.fixtures.reading import BIB, keys, markdown, problems, read, sentences
from tests.fixtures.styles import STYLES


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        ("As @a says [see -@b, p. 3; @{c}]. \\cite{d}", "abcd"),
        ("Mail ada@example.org, <https://example.org/@x>, [us](https://example.org/@x), \\@x, P@5 [@a].", "a"),
        ("`@x` <!-- @x\n\n@x --> [@a]\n\n```{r}\nx@slot; @x\n```\n\n    @x", "a"),
        ("@fig-x, @tbl:y and \\@ref(fig:z) [@a].", "a"),
        ("![From @a](x.png){#fig-x}\n\n```{r}\n#| fig-cap: 'From @b'\n```\n\n| @c | 1 |\n\n^[See @d.]", "abcd"),
        ("(@good) An example [@a].\n\nAs (@good) shows.", "a"),
        ("{cite:p}`a,b` and {cite:t}`{see}c{p. 3}`\n\n:::{note}\nSo {cite}`d`.\n:::", "abcd"),
        ("```{r}\n#| fig-subcap:\n#|   - Ours\n#|   - After [@a]\ntext('[@b]'); find('//a[@x]')\n```", "ab"),
        ("a. item\n\n    goes on [@a]\n\n| x |\n|---|\n| 1 | [@b] |", "ab"),
        ("$$\nx\n- y\n$$\n\n<div>\n[@a]\n</div>\n\n<!-- never closed [@b]", "ab"),
        ("- item\n\n    goes on [@a]", "a"),
        ("So @a.\n\n# References\n\n\\newpage\n\nIn 2020 we did more.", "a"),
    ],
)
def test_what_pandoc_would_cite_is_cited_and_nothing_else(body, cited):
    reading = markdown(body)
    assert (keys(reading), problems(reading)) == (cited, [])


def test_settings_includes_and_children_bring_in_citations():
    body = "{{< include _one.qmd >}}\n\n```{r, child='two.Rmd'}\n```"
    reading = markdown(body, "abstract: After @a.\nnocite: '@b'", {"_one.qmd": "[@c]", "two.Rmd": "\n\n[@d; @x]"})
    assert (sorted(keys(reading)), problems(reading)) == (list("abcd"), [("undefined_key", "two.Rmd", 3)])


@pytest.mark.parametrize(
    "files",
    [
        {
            "_quarto.yml": "bibliography: refs.bib\nbook:\n  chapters: [index.qmd, {part: b.qmd, chapters: [c.qmd]}]",
            "index.qmd": "[@a]",
            "b.qmd": "[@b]",
            "c.qmd": "[@c]",
        },
        {"index.Rmd": "---\nsite: bookdown::bookdown_site\n---\n[@a]", "1.Rmd": "[@b]", "2.Rmd": "[@c]"},
        {"_bookdown.yml": "rmd_subdir: [ch]", "index.Rmd": "[@a]", "ch/b.Rmd": "[@b; @c]"},
        {"_bookdown.yml": "rmd_files: [index.Rmd, ch/b.Rmd]", "index.Rmd": "[@a]", "ch/b.Rmd": "[@b; @c]"},
        {
            "myst.yml": "project:\n  bibliography: [refs.bib]\n  toc: [{file: index.md}, {children: [{file: b.md}]}]",
            "index.md": "{cite}`a`",
            "b.md": "[@b; @c]",
        },
        {"_quarto.yml": "project: {}", "posts/one/paper.qmd": "---\nbibliography: /refs.bib\n---\n[@a; @b; @c]"},
    ],
    ids=["Quarto", "bookdown", "bookdown with folders", "bookdown with a list", "MyST", "a path from the root"],
)
def test_a_project_is_read_whole_from_its_folder(files):
    reading = read({**files, "refs.bib": BIB})
    assert (keys(reading), problems(reading)) == ("abc", [])


def test_a_notebook_is_read_at_the_lines_of_its_file_and_says_that_its_output_is_not():
    cells = [
        {"cell_type": "code", "outputs": [{"text": "1"}], "source": ["@x\n", "def f(): ..."]},
        {"cell_type": "markdown", "source": ["First.\n", "So [@a]."]},
    ]
    text = json.dumps({"cells": cells}, indent=1)
    reading = read({"paper.ipynb": text, "refs.bib": BIB})
    assert (sentences(reading), reading.problems[0].code) == ([("First.",), ("So.", "a")], "code_not_run")
    assert "So [@a]." in text.split("\n")[reading.sentences[1].line - 1]


def test_the_numbers_in_inline_code_are_not_the_manuscripts():
    reading = markdown("It is `r round(x, 2)` of 7.5 [@a].")
    assert [number.text for number in reading.sentences[0].numbers] == ["7.5"]
    assert problems(reading) == [("code_not_run", "paper.qmd", 6)]


def test_a_key_that_is_an_identifier_needs_no_entry():
    reading = read({"paper.md": "So [@doi:10.1234/x.1; @arxiv:2101.00001]."})
    assert [(found.doi, found.arxiv) for found in reading.references] == [("10.1234/x.1", ""), ("", "2101.00001")]


def test_sentences_are_without_their_markup():
    reading = markdown(
        '# Results {#r}\n\nIt *keeps* [92.4%](http://example.org) [@a].\nThey say "prune" [^1].\n\n[^1]: @b'
    )
    assert sentences(reading) == [("Results",), ("It keeps 92.4%.", "a"), ("They say “prune”.", "b")]
    assert [sentence.line for sentence in reading.sentences] == [6, 8, 9]


@pytest.mark.parametrize(
    ("text", "listed", "key"),
    [
        ("It works [1].", f"1. {STYLES['Nature']}", "1"),
        ("It works (Example et al., 2021).", STYLES["APA"], "example2021"),
    ],
)
def test_typed_citations_are_tied_to_a_typed_list(text, listed, key):
    reading = read({"paper.md": f"{text} The score lies in [0, 1].\n\n## References\n\n{listed}\n"})
    assert (keys(reading), sentences(reading)) == (key, [("It works.", key), ("The score lies in [0, 1].",)])
