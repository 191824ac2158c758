"""BibTeX and biblatex, as exporters write them and as authors break them."""

import pytest

from retrieval.formats.bibliography import Bibliography
from tests.fixtures.reading import read_bibliography

GOOD = "@article{good, title = {Fine}, year = 2020}\n"


def read(text):
    return read_bibliography("refs.bib", text.encode())


def entry(fields, kind="article", before=""):
    references, _ = read(f"{before}\n@{kind}{{key, {fields}}}")
    return references[-1]


@pytest.mark.parametrize(
    ("fields", "name", "expected"),
    [
        (r"title = {{BERT}: 50% of {\"U}ber-$\alpha$ \& co}", "title", "BERT: 50% of Über-α & co"),
        ('title = "A {"}quoted{"}\n   word"', "title", 'A "quoted" word'),
        ("title = {Main}, subtitle = {Sub}", "title", "Main: Sub"),
        ("TITLE = {First}, title = {Second}", "title", "First"),
        ("title = {Kept},\n % year = {1999},\n year = 2020", "year", 2020),
        ("date = {2019-03-01/2019-03-04}", "year", 2019),
        ("year = {in press}", "year", None),
        ("journaltitle = {Nature}", "venue", "Nature"),
        (r"journal = {\apj}", "venue", "The Astrophysical Journal"),
        (r"doi = {10.1162/tacl\_a\_00312}", "doi", "10.1162/tacl_a_00312"),
        ("eprint = {2101.00001}, archivePrefix = {arXiv}", "arxiv", "2101.00001"),
        ("eprint = {12345}, eprinttype = {jstor}", "arxiv", ""),
        ("editor = {Ada Example}", "authors", ("Ada Example",)),
    ],
)
def test_a_field_is_read_as_plain_text(fields, name, expected):
    assert getattr(entry(fields), name) == expected


@pytest.mark.parametrize(
    ("typed", "names", "shortened"),
    [
        (r"M{\"u}ller, J. AND Bo  Li", ("Müller, J.", "Bo Li"), False),
        ("{Food and Drug Administration} and others", ("Food and Drug Administration",), True),
        ("Steele, Jr., Guy", ("Steele Jr., Guy",), False),
        ("family=Berg, given=Ada, prefix=van den", ("van den Berg, Ada",), False),
        ("Black, C. and al, Et", ("Black, C.",), True),
        ("Pereda Suberbiola, Xabier Jose", ("Pereda Suberbiola, Xabier Jose",), False),
        (r"Smith, J., Jones, K., \& Lee, M.", ("Smith, J.", "Jones, K.", "Lee, M."), False),
        ("Ann Smith, Bo Li, Cy Test et al.", ("Ann Smith", "Bo Li", "Cy Test"), True),
        ("张三,李四,王五", ("张三", "李四", "王五"), False),
    ],
)
def test_names_are_told_apart(typed, names, shortened):
    reference = entry(f"author = {{{typed}}}")
    assert (reference.authors, reference.et_al) == (names, shortened)


def test_strings_are_joined_and_shared_between_files():
    bibliography = Bibliography()
    bibliography.add_file("strings.bib", b'@STRING{j = "Journal"} @string(ex = j # { of Examples})')
    bibliography.add_file("refs.bib", b'@article{a, title = {T}, journal = EX # " B"}')
    assert [reference.venue for reference in bibliography.read_all()[0]] == ["Journal of Examples B"]


def test_an_undefined_string_is_reported_and_never_compared():
    (reference,), (problem,) = read("@article{a, title = {T}, journal = toms}")
    assert (reference.venue, problem.code, problem.severity) == ("", "undefined_string", "warning")


def test_an_entry_inherits_through_xdata_and_a_chain_of_crossrefs():
    parents = (
        "@xdata{x, publisher = {P}} @book{all, title = {All}, year = 1999} @book{one, title={One}, crossref={ALL}}"
    )
    reference = entry("title = {Part}, crossref = {one}, xdata = {x}", "incollection", parents)
    assert (reference.title, reference.venue, reference.year, reference.publisher) == ("Part", "One", 1999, "P")


def test_entries_that_refer_to_each_other_are_still_read():
    references, problems = read("@book{a, title = {A}, crossref = {b}}\n@book{b, title = {B}, crossref = {a}}")
    assert ([reference.title for reference in references], problems) == (["A", "B"], [])


@pytest.mark.parametrize(
    "other",
    [
        "@Comment{jabref-meta: @article{no, title = {x}}}",
        '@preamble{"\\newcommand{\\x}{}"}',
        "% @article{no,\n%   title = {x}}",
        "Exported by ada@example.org",
        "@IEEEtranBSTCTL{settings, CTLuse_forced_etal = {yes}}",
    ],
)
def test_what_is_no_entry_is_passed_over(other):
    references, problems = read(f"{other}\n{GOOD}")
    assert ([reference.key for reference in references], problems) == (["good"], [])


def test_an_entry_with_only_its_first_line_commented_out_is_live_as_it_is_for_bibtex():
    references, _ = read(GOOD + "%@article{half,\n  title = {x},\n}\n")
    assert [reference.key for reference in references] == ["good", "half"]


@pytest.mark.parametrize(
    ("broken", "cause"),
    [
        ("@article{bad, title = {Never closed, year = 2020", "never closed"),
        ("@article{bad, title = {A} year = 2020}", "a comma"),
        ("@article{bad, title = , year = 2020}", "no value"),
        ("@article{bad, title = {A}},\n year = {2020}}", "too many"),
        ("@article{bad，title = {A}}", "name = value"),
        ("article{bad,\n title = {A}}", "does not open"),
    ],
)
def test_a_broken_entry_is_reported_at_its_line_and_spoils_no_other(broken, cause):
    references, (problem,) = read(f"{GOOD}{broken}\n{GOOD.replace('good', 'next')}")
    assert [reference.key for reference in references] == ["good", "next"]
    assert (problem.code, problem.line, problem.severity) == ("broken_entry", 2, "error")
    assert cause in problem.message


def test_an_entry_under_a_repeated_key_or_none_is_checked_all_the_same():
    references, (problem,) = read(GOOD + GOOD.replace("Fine", "Another") + "@book{, title = {Keyless}}")
    titles = {reference.key: reference.title for reference in references}
    assert titles == {"good": "Fine", "good@2": "Another", "line-3": "Keyless"}
    assert (problem.code, problem.line) == ("duplicate_key", 2)
