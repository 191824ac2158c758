"""Finding the reference list in the text of a PDF's pages."""

import textwrap

import pytest

from retrieval.formats.free_text.printed import printed_entries
from retrieval.formats.layout import ASIDE
from tests.fixtures.styles import STYLES, TITLE

TITLES = [TITLE.replace("sparse", word) for word in ("small", "large", "noisy", "quiet", "early", "later")]
PROSE = textwrap.fill("Here, as Example (2019) did, we prove it in full. " * 30, 50)


def listed(style, label=""):
    entries = [label.format(n) + STYLES[style].replace(TITLE, title) for n, title in enumerate(TITLES, 1)]
    return [textwrap.fill(entry, 50) for entry in entries]


def read(*pages):
    return [entry.read()[0] for entry in printed_entries("paper.pdf", pages)]


@pytest.mark.parametrize("sequel", ["A Proofs", "Appendix B: Data", "Checklist"])
@pytest.mark.parametrize(
    ("style", "label"), [("ACM", ""), ("natbib", ""), ("APA", ""), ("IEEE", "[{}] "), ("Nature", "{}. ")]
)
def test_the_list_is_followed_past_a_float_and_ends_before_the_appendix(style, label, sequel):
    entries = listed(style, label)
    references = read(
        f"Contents\nReferences\n\n{PROSE}\n",
        "References\n\n" + "\n".join(entries[:3]) + f"\n{ASIDE}Journal of Examples 2021",
        "Table 3: Accuracy in 2020.\n\n92.4 91.0\n\n" + "\n".join(entries[3:]) + f"\n\n{sequel}\n\n{PROSE}\n",
    )
    assert [(found.title, found.line) for found in references] == list(zip(TITLES, [2, 2, 2, 3, 3, 3], strict=True))
    assert all(found.raw.endswith(STYLES[style][-12:]) for found in references)


def test_a_numbered_list_needs_no_heading_and_may_go_on_after_a_section():
    entries = listed("IEEE", "[{}] ")
    references = read("\n".join([PROSE, *entries[:4]]), "\n".join([f"Acknowledgements\n\n{PROSE}\n", *entries[4:]]))
    assert [found.key for found in references] == list("123456")


def test_a_list_in_small_type_is_not_lost_among_the_footnotes():
    references = read(f"{PROSE}\n{ASIDE}REFERENCES\n\n" + "\n".join(listed("ACM")) + "\n\n17")
    assert [found.title for found in references] == TITLES


def test_a_paper_with_no_list_gives_nothing():
    assert read(f"References\n\n{PROSE}") == []
