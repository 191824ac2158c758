"""Finding a PDF's reference list, and noticing when some of it may have been missed."""

import pytest

from registry_common.errors import Refusal
from tests.fixtures.papers import PROSE, TITLES, entries, list_page, read_paper, typeset
from tests.fixtures.pdfs import Piece, column
from tests.fixtures.styles import STYLES

LAYOUTS = {
    "hanging": {},
    "first line indented": {"indent": -12},
    "spaced": {"indent": 0, "space": 8},
    "solid": {"indent": 0},
    "small type": {"size": 7},
}
LABELS = [("ACM", ""), ("natbib", ""), ("APA", ""), ("IEEE", "[{}] "), ("Nature", "{}. "), ("Vancouver", "{} ")]


def titles(paper):
    return [reference.title for reference in paper.references]


def codes(paper):
    return [problem.code for problem in paper.problems if problem.code != "table_not_read"]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_style_is_cut_into_its_entries(layout):
    for style in STYLES:
        paper = read_paper(PROSE, list_page(entries(style), **LAYOUTS[layout]))
        assert (titles(paper), codes(paper)) == (TITLES, []), style


@pytest.mark.parametrize("sequel", ["A Proofs", "Appendix B: Data", "Checklist"])
@pytest.mark.parametrize(("style", "label"), LABELS)
def test_the_list_is_followed_past_a_float_and_ends_before_the_appendix(style, label, sequel):
    items = entries(style, label)
    floated = [Piece(72, 720, "Table 3: Accuracy in 2020."), Piece(72, 700, "92.4 91.0")]
    after = [Piece(72, 420, sequel, 12), *column(f"In 2019 it was not so. {PROSE}", y=400)]
    paper = read_paper(
        f"Contents\nReferences\n\n{PROSE}", list_page(items[:5]), [*floated, *typeset(items[5:], y=660), *after]
    )
    assert [(found.title, found.line) for found in paper.references] == list(zip(TITLES, [2] * 5 + [3], strict=True))
    assert all(found.raw.endswith(STYLES[style][-12:]) for found in paper.references)
    assert "In 2019 it was not so." in [sentence.text for sentence in paper.sentences]


@pytest.mark.parametrize(("style", "label"), LABELS)
def test_an_entry_goes_on_in_the_next_column(style, label):
    pieces = typeset(entries(style, label))
    rise = pieces[0].y - pieces[8].y
    moved = [piece._replace(x=piece.x + 260, y=piece.y + rise) for piece in pieces[8:]]
    paper = read_paper(PROSE, [Piece(72, 720, "References", 12), *pieces[:8], *moved])
    assert titles(paper) == TITLES and all(found.raw.endswith(STYLES[style][-12:]) for found in paper.references)


def test_a_numbered_list_needs_no_heading_and_may_go_on_after_a_section():
    items = entries("IEEE", "[{}] ")
    paper = read_paper([*column(PROSE), *typeset(items[:4], y=600)], [*column(PROSE), *typeset(items[4:], y=600)])
    assert [found.key for found in paper.references] == list("123456")


@pytest.mark.parametrize(
    "matter",
    [
        "Received: 2 May 2022; accepted: 11 July 2022.",
        "Citation: Quill F and Ostrow Z (2022) A survey of sites. Front. Ecol. 10:1582.",
        "Copyright 2022 Quill and Ostrow. Open access.",
        "Ada Example received her degree in 2001, and is now a professor.",
    ],
)
@pytest.mark.parametrize("label", ["", "{}. "])
def test_what_follows_the_list_is_no_part_of_it(label, matter):
    paper = read_paper(PROSE, list_page([*entries("APA", label), matter]))
    assert titles(paper) == TITLES and paper.references[-1].raw.endswith("345–360.")


def test_entries_with_odd_authors_or_no_date_are_kept():
    odd = ["mossfan42. Handling gaps in a survey. Forum thread, 2025.", "Lustre File System. Available at lustre.org."]
    items = entries("natbib")
    paper = read_paper(PROSE, list_page([*items[:3], *odd, *items[3:]]))
    assert [found.raw for found in paper.references[3:5]] == odd and len(paper.references) == 8


def test_the_links_under_an_entry_are_left_out():
    items = [f"{item} PubMed Abstract | Publisher Full Text" for item in entries("Vancouver")]
    paper = read_paper(PROSE, list_page(items, indent=0, space=8))
    assert titles(paper) == TITLES and all(found.raw.endswith("345-60.") for found in paper.references)


def test_a_column_of_a_table_that_is_headed_references_is_no_list():
    table = f"References\n\nExample and Sample (2014)\nTest et al. (2016)\n\n{PROSE}"
    assert titles(read_paper(table, list_page(entries("IEEE", "[{}] ")))) == TITLES


@pytest.mark.parametrize(
    ("body", "items", "expected"),
    [
        ("It holds [1-6], and more [7, 8].", entries("IEEE", "[{}] "), ["cited_not_listed"]),
        ("It holds [1-6]. So does this [7].", entries("IEEE", "[{}] "), ["cited_not_listed"]),
        ("It holds [1] in the range [300].", entries("IEEE", "[{}] "), []),
        ("It holds [1].", [each for each in entries("IEEE", "[{}] ") if each[1] != "3"], ["missing_numbers"]),
        ("It holds (Test et al., 2019).", entries("APA"), ["cited_not_listed"]),
        ("It holds.", [*entries("APA")[:3], " ".join(entries("APA")[3:5])], ["joined_entries"]),
    ],
)
def test_the_list_is_counted_against_its_numbers_and_the_citations(body, items, expected):
    paper = read_paper(f"{body} {PROSE}", list_page(items))
    assert codes(paper) == expected and all(problem.severity == "warning" for problem in paper.problems)


def test_a_paper_with_no_list_is_refused():
    with pytest.raises(Refusal, match="No reference section"):
        read_paper(f"It holds [1].\n\nReferences\n\n{PROSE}")


def test_a_line_of_spaces_with_no_width_is_passed_over():
    assert titles(read_paper([*column(PROSE[:200]), Piece(72, 600, "\u200b")], list_page(entries("APA")))) == TITLES


def test_bare_numbers_in_a_strip_of_their_own_are_labels_and_not_line_numbers():
    pieces = typeset([f"van {item}" for item in entries("Vancouver")], x=90, indent=0)
    firsts = [piece for piece in pieces if piece.text.startswith("van Example")]
    labels = [Piece(72, piece.y, str(n)) for n, piece in enumerate(firsts, 1)]
    page = sorted([Piece(72, 720, "References", 12), *labels, *pieces], key=lambda piece: (-piece.y, piece.x))
    assert [found.key for found in read_paper(PROSE, page).references] == list("123456")
