import pytest
from hypothesis import given
from hypothesis import strategies as st

from ledger.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["It rose by 2.5 points.", "Why?", "“Nobody knows.”", "(See below.)"],
        ["See Fig. 3 and Eq. (2), e.g. Table 1 vs. Table 2.", "mRNA fell."],
        ["As Li et al. (2020) and J. R. Example found on p. 7, it holds."],
        ["It was run in the U.S.", "The rest was not."],
        ["剪枝有效。", "为什么？"],
    ],
)
def test_sentences_end_where_a_reader_stops(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@given(st.text("Aa1 .?”)\n。"))
def test_the_spans_hold_all_the_text_once(text):
    assert "".join("".join(text[start:end] for start, end in sentence_spans(text)).split()) == "".join(text.split())
