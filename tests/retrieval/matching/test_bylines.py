import pytest

from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import compare_bylines

SAME, SILENT, UNSURE, DIFFERENT = Agreement
THREE = ["Wanda Example", "Bo Sample", "Cy Placeholder"]
SORTED = ["Ann Alpha", "Bo Beta", "Cy Delta", "Di Gamma"]
MANY = [f"Ann {letter}example" for letter in "ZYXWVUTSRQPON"]


@pytest.mark.parametrize(
    ("cited", "recorded", "shortened", "expected"),
    [
        (["Example, W.", "Sample B", "C. Placeholder"], THREE, False, SAME),
        (THREE[:1], THREE, True, SAME),
        (THREE[:1], THREE, False, DIFFERENT),
        (THREE[::2], THREE, False, DIFFERENT),
        (THREE[1:2], THREE, True, DIFFERENT),
        ([*THREE, "Di Extra"], THREE, False, DIFFERENT),
        ([*THREE, THREE[0]], THREE, False, DIFFERENT),
        (THREE[::-1], THREE, False, DIFFERENT),
        (SORTED[::-1], SORTED, False, SAME),
        (MANY[:10], MANY, False, SAME),
        (THREE, [*THREE, "The Example Consortium"], False, SAME),
        (["Example Collaboration"], MANY, False, SILENT),
        (["Example Collaboration"], THREE, False, UNSURE),
        (THREE, ["The Example Consortium"], False, UNSURE),
        (["Example Collaboration"], ["Sample Collaboration"], False, DIFFERENT),
        (THREE, [*THREE, THREE[0]], False, SAME),
        (THREE[:2], [*THREE[:2], "The Example Task Force", *SORTED], False, SAME),
        (["Tides", *THREE], ["Tides Team", *THREE], False, SAME),
        (THREE[:2], ["Wanda Example, Bo Sample"], False, SAME),
        (["Wanda Example", "Di Extra"], ["Wanda Example, Bo Sample"], False, DIFFERENT),
        (["García Márquez, G."], ["García Márquez, Gabriel José"], False, SAME),
        (THREE, [], False, SILENT),
    ],
)
def test_lists_of_authors(cited, recorded, shortened, expected):
    assert compare_bylines(cited, recorded, shortened=shortened, record_shortened=False) == expected


def test_a_record_that_is_cut_short_does_not_deny_the_names_after_it():
    assert compare_bylines(THREE, THREE[:2], shortened=False, record_shortened=True) == SAME
