"""Citations that are typed in running text, and the text that stands around a typed list."""

from collections import Counter

import pytest

from ledger.manuscripts.markers.finder import MarkerFinder
from ledger.manuscripts.prose import ProseBlock, separate_references
from retrieval.formats.free_text.splitting import TypedLine, typed_entries
from tests.fixtures.styles import STYLES

BYLINES = [
    "Example, A. (2020a)",
    "Example, A. (2020b)",
    "Example, A., & Sample, B. (2020)",
    "Example, A., Sample, B., & Test, C. (2020)",
    "van Sample, B. (2018)",
    "van Sample, B. (2019)",
    "World Health Organization. (2010)",
    "Müller, C., & O’Test, D. (2001)",
]
BY_NAME = [f"{byline}. Tidal pruning. Journal of Examples, 1, 2." for byline in BYLINES]
BY_NUMBER = [f"[{n}] {entry}" for n, entry in enumerate(BY_NAME, 1)]


def cited(items, text, *, settled=False):
    """The places in the list, from 1, of the works that the text cites."""
    entries = typed_entries("list", [TypedLine(n, item) for n, item in enumerate(items)], Counter())
    markers, keys = MarkerFinder(), [entry.key for entry in entries]
    markers.add(entries)
    if settled:
        markers.settle_form(text)
    return [keys.index(key) + 1 for marker in markers.find(text) for key in marker.keys]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So (Example, 2020b).", [2]),
        ("So (Example 2020a,b; van Sample 2018, 2019).", [1, 2, 5, 6]),
        ("However, Example and Sample (2020) differ.", [3]),
        ("As Example et al.’s (2020, p. 4) study shows.", [4]),
        ("So (Example, Sample, & Test, 2020).", [4]),
        ("So [WHO, 2010] and (World Health Organization 2010).", [7, 7]),
        ("So (Muller & O’Test 2001).", [8]),
        ("In March 2020 we asked Example (2021).", []),
    ],
)
def test_names_and_years_find_their_entries(text, expected):
    assert cited(BY_NAME, text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("So [1, 3–5] and [7]–[8].", [1, 3, 4, 5, 7, 8]),
        ("So [2, Thm. 4], as in ref. 3.", [2, 3]),
        ("So it is.¹,³⁻⁴ And so², too.", [1, 3, 4, 2]),
        ("In [0, 1] and [1, 100], on 4 m², with R² and 10³ and ¹³C.", []),
        ("So (1), by itself.", []),
    ],
)
def test_numbers_find_their_entries(text, expected):
    assert cited(BY_NUMBER, text) == expected


def test_round_brackets_cite_in_a_paper_that_mostly_uses_them():
    assert cited(BY_NUMBER, "So (1, 2) and so (Fig. 1; 4–5), by Eq. (7) and x[3].", settled=True) == [1, 2, 4, 5]


def test_keys_find_their_entries_and_a_number_reaches_all_its_works():
    assert cited([f"[Ex20] {BY_NAME[0]}", f"[vS18] {BY_NAME[4]}"], "So [vS18, Ex20].") == [2, 1]
    several = "[1] A. Example, Phys. Rev. B 23, 4044 (2023); B. Sample, Nature 5, 66 (2001)."
    assert cited([several, BY_NUMBER[1]], "So [1].") == [1, 2]


@pytest.mark.parametrize(
    "text",
    [
        "Accuracy reached 99.9% in 2024.",
        "We thank Smith, J. for the compound that he sent in 2024.",
        "Smith, J. and Lee, K. found in 2024 a yield of 61%.",
        "All data are at https://example.org/data.",
    ],
)
@pytest.mark.parametrize("label", ["", "1. "])
def test_text_after_a_typed_list_stays_text(label, text):
    blocks = [
        ProseBlock("heading", "References", 1),
        ProseBlock("paragraph", label + STYLES["APA"], 3),
        ProseBlock("paragraph", text, 5),
    ]
    body, entries = separate_references("paper.md", blocks, Counter())
    assert (body, [entry.read()[0].raw for entry in entries]) == (blocks[2:], [STYLES["APA"]])
