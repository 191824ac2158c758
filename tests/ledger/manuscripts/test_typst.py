import pytest

from tests.fixtures.reading import BIB, keys, problems, sentences, typst


@pytest.mark.parametrize(
    ("body", "cited"),
    [
        ('@a @b[p. 3]. #cite(<c>, form: "prose") #cite(label("d"))', "abcd"),
        ('ada\\@example.org `@x` // @x\n/* /* @x */ @x */ #link("mailto:a@x")[us] @a', "a"),
        ('@later and @eq:1 #figure(image("a.png"), caption: [From @a]) <later> $ x $ <eq:1>', "a"),
        ("#let t(body) = { body; [@b] }\n#show: t\n@a #subfigure(<left>, caption: [From @c]) @left", "bac"),
        ('#import "@preview/ieee:0.1.0": ieee\n#show: ieee.with(email: "a@x", abstract: [After @a.])', "a"),
    ],
)
def test_what_typst_would_cite_is_cited_and_nothing_else(body, cited):
    reading = typst(body)
    assert (keys(reading), problems(reading)) == (cited, [])


def test_includes_and_values_are_put_in_place():
    reading = typst(
        '#let score = 92.4\n= Results\n#include "parts/one.typ"', {"parts/one.typ": "It *keeps* #score% @a."}
    )
    assert sentences(reading) == [("Results",), ("It keeps 92.4%.", "a")]


def test_the_authors_own_function_is_followed_and_a_key_given_to_any_other_is_pointed_out():
    reading = typst("#let by(key) = cite(key)\n#by(<a>) and #odd(<c>) @b")
    assert (keys(reading), problems(reading)) == ("ab", [("possible_citation", "paper.typ", 2)])


@pytest.mark.parametrize("named", ['"si.bib"', 'read("si.bib")'])
def test_a_second_bibliography_is_told_by_its_prefix(named):
    body = f'#show: alexandria(prefix: "s:")\n@a and @s:e\n#bibliographyx({named})'
    reading = typst(body, {"si.bib": BIB.replace("{a,", "{e,").partition("\n")[0]})
    assert (keys(reading), problems(reading)) == ("ae", [])
