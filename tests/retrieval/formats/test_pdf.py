"""What is quotable from PDFs with each kind of layout."""

import pytest

from benchmarks.quotations import measure
from ledger.quotations.locators import parse_locator
from ledger.quotations.quotes import find_quote, is_whole_sentence
from ledger.quotations.texts import Text
from retrieval.formats.pdf import read_pdf
from tests.fixtures.pdfs import Piece, column, make_pdf

OPENING = (
    "Decoders have grown for years and years now,\nand so pruning them has become a usual step.\n"
    "In every one of our trials the method does"
)
CLOSING = (
    "not lower the accuracy of a decoder at all, as\nthe many tables of this paper will go on to show.\nThat is all."
)
CROSSING = "In every one of our trials the method does not lower the accuracy of a decoder at all"


def text_of(*pages, **options):
    pdf = read_pdf(make_pdf(*pages, **options))
    return Text(pdf.pages, pdf.labels)


def found(text, quote):
    return find_quote(text, quote, None).found


def dressed(body, number):
    return [Piece(72, 760, "Journal of Pruning, volume 12"), *body, Piece(300, 40, str(number))]


def test_a_sentence_crosses_a_footnote_a_page_number_and_a_running_head():
    footnote = column("1 Nothing of the kind was found before.", y=80, size=8)
    text = text_of(dressed(column(OPENING) + footnote, 41), dressed(column(CLOSING), 42))
    anchor = find_quote(text, CROSSING, parse_locator("pp. 41-42"))
    assert (anchor.at_locator, anchor.locator, anchor.passage) == (True, "pp. 1-2", CROSSING)
    assert found(text, "Nothing of the kind was found before") and found(text, "Journal of Pruning")
    assert not found(text, "the method does 41") and not found(text, "the method does 1 Nothing of the kind")
    assert not is_whole_sentence(text, "Not lower the accuracy of a decoder at all")


def test_a_sentence_crosses_a_float_at_the_top_of_the_next_column():
    table = [
        Piece(320, 720, "Tidal"),
        Piece(450, 720, "28.4"),
        *column("Table 1: Scores of all the methods.", 320, 690),
    ]
    text = text_of(column(OPENING) + table + column(CLOSING, 320, 650))
    assert found(text, CROSSING)
    assert find_quote(text, "Tidal 28.4", parse_locator("Table 1")).at_locator


def test_columns_that_are_drawn_across_the_page_are_read_one_after_the_other():
    rows = zip(column(OPENING), column(CLOSING, x=320), strict=True)
    text = text_of([piece for row in rows for piece in row])
    assert found(text, CROSSING) and found(text, "will go on to show. That is all.")


@pytest.mark.parametrize(("between", "size"), [("not", 10), ("x = y", 10), ("not", 8)])
def test_nothing_within_a_column_is_passed_over(between, size):
    text = text_of(column(OPENING) + column(between, 150, 670, size) + column(CLOSING[4:], y=640))
    assert not found(text, "the method does lower the accuracy")


def test_a_heading_does_not_swallow_its_section():
    first = [Piece(72, 740, "1 An introduction to tidal pruning", 12), *column(f"{OPENING} so.")]
    text = text_of(first, [Piece(72, 740, "2 The methods of tidal pruning", 12), *column(CLOSING.capitalize())])
    assert find_quote(text, "Decoders have grown", parse_locator("§1")).at_locator
    assert not find_quote(text, "That is all", parse_locator("§1")).at_locator


@pytest.mark.parametrize("x", [40, 560])
@pytest.mark.parametrize("drawn_apart", [False, True])
def test_margin_line_numbers_are_no_part_of_the_text(x, drawn_apart):
    lines = column(f"{OPENING}\n{CLOSING}\n7 decoders were left over in the end.")
    numbers = [Piece(x, line.y, str(n), 6) for n, line in enumerate(lines, 8)]
    text = text_of(
        numbers + lines if drawn_apart else [each for pair in zip(numbers, lines, strict=True) for each in pair]
    )
    assert found(text, CROSSING) and found(text, "That is all. 7 decoders were left over")
    assert not found(text, "the method does 10") and not found(text, "11 not lower")


def test_the_numbered_rows_of_a_table_keep_their_numbers():
    rows = [[Piece(72, 700 - 13 * n, str(n)), Piece(150, 700 - 13 * n, f"0.{n}5")] for n in range(1, 6)]
    assert found(text_of([Piece(72, 713, "Row"), *(cell for row in rows for cell in row)]), "3 0.35")


def test_pages_that_differ_only_in_a_number_lose_nothing():
    text = text_of(*[f"Trial {n} removes {n + 10}% of the weights.\n\nIt then ends." for n in range(1, 5)])
    assert find_quote(text, "Trial 3 removes 13% of the weights.", parse_locator("p. 3")).at_locator
    assert is_whole_sentence(text, "Trial 3 removes 13% of the weights.")


def test_a_heading_in_plain_type_is_no_part_of_the_sentence_below_it():
    text = text_of(
        "Tidal Pruning of Sparse Decoders\nWaves help.\n2 Main results\nThree waves halve the training time."
    )
    assert is_whole_sentence(text, "Waves help.") and is_whole_sentence(text, "Three waves halve the training time.")
    assert not is_whole_sentence(
        text_of("We doubt that\nTidal halves the time of training."), "Tidal halves the time of training."
    )


def test_raised_digits_are_told_from_the_number_before_them():
    text = text_of([Piece(72, 700, "We grew 10"), Piece(124.5, 704, "5", 7), Piece(131, 700, "cells.")])
    assert text.pages[0].strip() == "We grew 10⁵ cells."


def test_an_accent_drawn_over_its_letter_joins_it():
    text = text_of([Piece(72, 700, "Farber wrote it."), Piece(78, 700, "¨")])
    assert text.pages[0].strip() == "Färber wrote it."


def test_ligatures_hyphens_and_other_scripts():
    text = text_of("An eﬃcient “self-\nmade” ﬁlter of 𝑥 is hyphen-\nated.\n该方法在所有\n任务上均有效。")
    assert found(text, 'An efficient "self-made" filter of x is hyphenated.') and found(text, "在所有任务上均有效")


def test_page_numbers_are_the_printed_ones_or_else_the_declared_ones():
    assert text_of("One.", "Two.", first_label=7).labels == ["7", "8"]
    assert text_of(dressed(column("One."), 41), dressed(column("Two."), 42), first_label=1).labels == ["41", "42"]
    assert text_of("One.", "Two.").labels == []


@pytest.mark.shared
@pytest.mark.parametrize("name", ["bmc-electrical-stimulation", "good-enough-practices", "naacl-2018-literature-graph"])
def test_sentences_that_poppler_takes_from_a_real_pdf_are_found_and_altered_ones_are_not(shared, name):
    counts = measure(shared / "samples" / "pdfs" / f"{name}.pdf", show_misses=False)
    assert counts["found"] >= 0.95 * counts["sentences"] > 100
    assert counts["accepted"] == 0 < counts["altered"]
