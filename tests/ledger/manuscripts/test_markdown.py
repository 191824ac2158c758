import pytest

from tests.fixtures.reading import BIB, keys, problems, read, sentences
from tests.fixtures.styles import STYLES


def markdown(body, settings="", files=()):
    text = f"---\nbibliography: refs.bib\n{settings}\n---\n\n{body}\n"
    return read({"paper.qmd": text, "refs.bib": BIB, **dict(files)}, "paper.qmd")


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        ("As @a says [see -@b, p. 3; @{c}]. \\cite{d}", "abcd"),
        ("Mail ada@example.org, <https://example.org/@x>, [us](https://example.org/@x), \\@x, P@5 [@a].", "a"),
        ("`@x` <!-- @x\n\n@x --> [@a]\n\n```{r}\nx@slot; @x\n```\n\n    @x", "a"),
        ("@fig-x, @tbl:y and \\@ref(fig:z) [@a].", "a"),
        ("![From @a](x.png){#fig-x}\n\n```{r}\n#| fig-cap: 'From @b'\n```\n\n| @c | 1 |\n\n^[See @d.]", "abcd"),
        ("(@good) An example [@a].\n\nAs (@good) shows.", "a"),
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


def test_a_quarto_book_is_read_with_its_chapters():
    project = "bibliography: refs.bib\nbook:\n  chapters: [index.qmd, {part: P, chapters: [one.qmd]}]"
    reading = read({"_quarto.yml": project, "index.qmd": "[@a]", "one.qmd": "[@b]", "refs.bib": BIB}, "index.qmd")
    assert keys(reading) == "ab"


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
