import zlib

import pytest

from retrieval.extraction import render_page
from retrieval.formats.marking import YELLOW
from tests.fixtures.pdfs import make_pdf

PDF = make_pdf("The first line says one thing.\n\n\n\nDecoders are pruned ef-\nficiently, by 60%.")


def marked_rows(passage):
    png = render_page(PDF, 1, passage)
    width, pixels = int.from_bytes(png[16:20]), zlib.decompress(png[41:-16])
    size = 3 * width + 1
    return {at // size for at in range(0, len(pixels), size) if bytes(YELLOW[:3]) in pixels[at : at + size]}


def test_a_passage_is_marked_where_it_stands_even_across_a_hyphen():
    first, second = marked_rows("says one thing"), marked_rows("pruned eﬃciently, by 60%")
    assert max(first) < min(second)
    assert len(second) > 1.5 * len(first)


@pytest.mark.parametrize("passage", ["", "…", "pruned efficiently, by 70%"])
def test_other_words_are_never_marked(passage):
    assert not marked_rows(passage)
