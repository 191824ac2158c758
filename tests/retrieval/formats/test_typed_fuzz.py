"""Whatever is typed or printed where a reference list should be, reading it ends, and ends well."""

import os
from collections import Counter
from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.folder import Folder
from ledger.manuscripts.pdf.reader import read_printed
from registry_common.errors import Refusal
from retrieval.formats.free_text.splitting import TypedLine, typed_entries
from retrieval.formats.layout import PrintedLine
from retrieval.records import Record
from retrieval.verify.free_text import read_beside, with_whole_doi
from tests.fixtures.styles import ARTICLE, STYLES, TITLE

EXAMPLES = int(os.environ.get("REGISTRY_TEST_EXAMPLES", 60))
PIECES = [
    *STYLES.values(),
    *(text[:40] for text in STYLES.values()),
    *"[]().,;:?“”-– &é张²³\0\ufffd",
    *["[1] ", "[2] ", "1. ", "2 ", "[Ex20] ", "———. ", "(b) ", "References", "Table 1: ", "Abstract ", " et al. "],
    *["2020", "(2021a)", "doi:10.1234/x-", "https://", "arXiv:2101.00001", "Smith J", " we ", TITLE],
]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=5).map("".join)
RECORD = Record("crossref", TITLE, authors=tuple(ARTICLE["authors"]), volume="12", pages="345", doi="10.1234/x")
LINES = st.builds(
    PrintedLine,
    text=TEXTS.map(str.strip).filter(bool),
    page=st.integers(1, 2),
    left=st.sampled_from([72, 84, 320]),
    right=st.sampled_from([300, 550]),
    baseline=st.sampled_from([700, 688, 676, 80]),
    size=st.sampled_from([0.1, 7.0, 10.0, 10.0, 14.0]),
    role=st.sampled_from(["text", "text", "caption", "aside", "other"]),
    block=st.integers(0, 3),
    runs_on=st.booleans(),
)


@settings(max_examples=EXAMPLES, derandomize=True)
@given(st.lists(TEXTS, max_size=8))
def test_any_typed_list_gives_entries_with_keys_of_their_own_that_can_be_held_against_a_record(texts):
    entries = typed_entries("list.txt", [TypedLine(n, text) for n, text in enumerate(texts, 1)], Counter())
    assert len({entry.key for entry in entries}) == len(entries)
    for reference in (entry.read()[0] for entry in entries):
        assert 1 <= reference.line <= len(texts)
        assert with_whole_doi(read_beside(reference, RECORD), RECORD).raw == reference.raw


@settings(max_examples=EXAMPLES, derandomize=True)
@given(st.lists(LINES, max_size=10))
def test_any_printed_lines_are_refused_or_cite_only_their_own_entries(lines):
    heading = PrintedLine("References", 1, 72, 150, 720, 12, "text", 9, False)
    draft = ManuscriptBuilder(Folder({}), "paper.pdf")
    with suppress(Refusal):
        read_printed(draft, [*lines[:3], heading, *lines[3:]])
    assert set(draft.cited) == {entry.key for entry in draft.entries}
