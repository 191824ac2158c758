import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.quotations.locators import parse_locator
from ledger.quotations.passages import best_passages, read_at
from ledger.quotations.quotes import find_quote, is_whole_sentence, wording
from ledger.quotations.texts import Text


def look(source, quote, locator=None):
    pages = [source] if isinstance(source, str) else source
    return find_quote(Text(pages), quote, locator and parse_locator(locator))


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("An eﬃcient ﬁlter works.", "an efficient filter"),
        ("An efficient filter works.", "An eﬃcient ﬁlter"),
        ("It is hyphen-\nated here.", "is hyphenated here"),
        ("It is hyphen\u00adated here.", "is hyphenated here"),
        ("It is hyphenated here.", "is hyphen- ated here"),
        ("It is well-\nknown here.", "is well-known here"),
        ("It is well-\nknown here.", "is well- known here"),
        ("It is well-known here.", "is well known here"),
        ("They said “don’t” — twice.", 'said "don\'t" -- twice'),
        ("It fell to −3.5 in 10–20 days.", "fell to -3.5 in 10-20 days"),
        ("Take x−1 and p ≤ 0.05 and 3 × 4.", "Take x-1 and p<=0.05 and 3x4"),
        ("We use GPT-\n3 here.", "use GPT-3 here"),
        ("We use S\u200bCIENCE\u200bP\u200bARSE and d\u200bmodel.", "use ScienceParse and d_model"),
        ("Models,¹² as known³,⁴ fail.", "Models, as known fail"),
        ("Models,¹² as known³,⁴ fail.", "Models,12 as known3,4 fail"),
        ("It takes 10⁻³ s and 2¹⁹ steps.", "takes 10^-3 s and 2^19 steps"),
        ("It holds CO₂ and 𝑥.", "holds CO2 and x"),
        ("Müller found it.", "Muller found it"),
        ("Un cafe\u0301 noir.", "un café noir"),
        ("该方法在所有\n任务上均有效，准确率为９３．１％。", "在所有任务上均有效, 准确率为 93.1%"),
        ("この方法は\n有効ではない。", "方法は有効ではない"),
        ("이 방법은 효과\n가 없다.", "방법은 효과가 없다"),
        ("Метод не рабо-\nтает.", "метод не работает"),
        ("BERT 88.5 92.1\nGPT 80.0", "88.5 92.1"),
        ("It rose (5% of all).", "(5% of all)"),
        ("It cost $5 in all.", "$5 in all"),
        (["It goes on to the", "next page."], "on to the next page"),
        (["It goes on to the\f\n\n¹A footnote.", "next page."], "on to the next page"),
        (["It goes on to the\f\n\n¹A footnote.", "next page."], "A footnote"),
    ],
)
def test_layout_and_typography_are_no_difference(source, quote):
    assert look(source, quote).found


@pytest.mark.parametrize(
    ("source", "quote"),
    [
        ("It does not help here.", "It does help here"),
        ("It does help here.", "It does not help here"),
        ("It does not help here.", "It does ... help here"),
        ("It does\nnot\nhelp here.", "It does help here"),
        ("They were not able to.", "They were notable to"),
        ("It is a typical case.", "It is atypical case"),
        ("It is an atypical case.", "an a typical case"),
        ("They re-sign today.", "They resign today"),
        ("An insignificant effect.", "significant effect"),
        ("An in-\nsignificant effect.", "significant effect"),
        ("A non-significant effect.", "significant effect"),
        ("They stayed drug-free.", "They stayed drug"),
        ("It is harmless.", "It is harm"),
        ("It can't work.", "It can"),
        ("It rose 95% here.", "5% here"),
        ("It rose 0.5% here.", "5% here"),
        ("It had 1,500 cases.", "500 cases"),
        ("It had 1,500 cases.", "It had 1"),
        ("It had 1,500 cases.", "had 1.500 cases"),
        ("It rose 28.4 here.", "It rose 28"),
        ("It rose 28.4 here.", "rose 284 here"),
        ("It rose 5% here.", "It rose 5"),
        ("It rose 5% here.", "rose 5 here"),
        ("Cells 1 2 here.", "Cells 12 here"),
        ("It took 10–20 days.", "20 days"),
        ("It took 10-\n20 days.", "took 1020 days"),
        ("It took 10–20 days.", "took 10 20 days"),
        ("It was -3 here.", "was 3 here"),
        ("It was −3 here.", "3 here"),
        ("It was 3 here.", "was -3 here"),
        ("It was 3 here.", "-3 here"),
        ("It rose—3 did.", "rose -3 did"),
        ("It was \ufffd3 here.", "was 3 here"),
        ("It was .5 here.", "was 5 here"),
        ("变化为-3度。", "变化为3度"),
        ("With p < 0.05 here.", "p > 0.05 here"),
        ("With p ≤ 0.05 here.", "p < 0.05 here"),
        ("With a ≠ b here.", "a = b here"),
        ("With a != b here.", "a = b here"),
        ("In <5% of cases.", "5% of cases"),
        ("The CD4+ cells.", "The CD4- cells"),
        ("The CD4- cells.", "The CD4 cells"),
        ("Tumours were ER+ here.", "Tumours were ER"),
        ("It had 10⁵ cells.", "had 10 cells"),
        ("It had 10⁵ cells.", "It had 10"),
        ("It had 10⁻⁵ cells.", "had 10^5 cells"),
        ("It covers 5 km² here.", "covers 5 km here"),
        ("It draws 5 mW here.", "draws 5 MW here"),
        ("A ratio of 1:2 here.", "ratio of 1/2 here"),
        ("Il est là ou ici.", "est là où ici"),
        ("该方法不适用于图像。", "该方法适用于图像"),
        ("かきを食べる。", "かぎを食べる"),
        (["We found that\f\n\nno effect is known.", "it works."], "it works. no effect"),
        ("Anything.", "..."),
        ("", "anything"),
    ],
)
def test_a_changed_or_clipped_word_number_or_sign_is_never_accepted(source, quote):
    assert not look(source, quote).found


def test_a_clipped_quotation_comes_with_its_whole_sentence():
    anchor = look(
        "It is old.¹ We doubt that the treat-\nment works in well-\nknown cases. Well, it is known.",
        "the treatment works",
    )
    assert (anchor.before, anchor.passage, anchor.after) == (
        "We doubt that ",
        "the treatment works",
        " in well-known cases.",
    )


@pytest.mark.parametrize(
    ("quote", "difference"),
    [
        ("pruning does help the encoders", "pruning does {+not+} help the encoders"),
        ("It removes 80% of the weights.", "It removes [-80%-]{+60%+} of the weights."),
        ("significant loss remains", "[-significant-]{+non-significant+} loss remains"),
        ("该方法适用于图像分类", "该方法{+不+}适用于图像分类"),
        ("Whales sing at night", ""),
    ],
)
def test_the_difference_is_marked(quote, difference):
    source = "So pruning does not help the encoders. It removes 60% of the weights. "
    source += "A non-significant loss remains. 该方法不适用于图像分类。"
    anchor = look(source, quote)
    assert (anchor.found, anchor.difference, bool(anchor.nearest)) == (False, difference, bool(difference))


def test_the_occurrence_at_the_locator_is_the_one_reported():
    pages = ["First, it works.", "Nothing.", "Again, it works."]
    there, elsewhere = look(pages, "it works", "p. 3"), look(pages, "it works", "p. 2")
    assert (there.at_locator, there.page, there.before) == (True, 3, "Again, ")
    assert (elsewhere.found, elsewhere.at_locator, elsewhere.locator) == (True, False, "p. 1")


@pytest.mark.parametrize(
    ("source", "statement", "whole"),
    [
        ("It is old. Pruning helps. It is new.", "pruning helps", True),
        ("It is old. Pruning helps. It is new.", "Pruning helps. It is new.", True),
        ("It is old.¹ Pruning helps.² It is new.", "Pruning helps.", True),
        ("2 Results\n\nPruning helps.", "Pruning helps.", True),
        ("RESULTS: Pruning helps.", "Pruning helps.", True),
        ("We ask if pruning helps. Pruning helps.", "Pruning helps.", True),
        ("方法很旧。剪枝有效。", "剪枝有效。", True),
        ("We doubt that pruning helps.", "Pruning helps.", False),
        ("Pruning helps nobody.", "Pruning helps.", False),
        ("Pruning helps? No.", "Pruning helps.", False),
        ("Myth: Pruning helps.", "Pruning helps.", False),
        ("Pruning helps\n\nIt does not.", "Pruning helps.", False),
        ("We doubt that\n\npruning helps.", "Pruning helps.", False),
        ("There is no sign that\n\nTidal helps.", "Tidal helps.", False),
        ("References\n\nAda Example. 2019. Pruning helps. In Proceedings.", "Pruning helps.", False),
        ("They wrongly say, e.g. Pruning helps.", "Pruning helps.", False),
    ],
)
def test_whole_sentences(source, statement, whole):
    assert is_whole_sentence(Text([source]), statement) is whole


def test_wording_ignores_typography_and_nothing_else():
    assert wording("A well-known “ﬁt”, at −3%.") == wording("a well known fit at -3 %")
    different = ["at 3", "at -3", "at 3%", "at <3", "at 0.3", "at 33", "at 3 3", "at 3³", "not able", "notable"]
    assert len(set(map(wording, different))) == len(different)


WORDS = st.lists(st.sampled_from(["not", "able", "notable", "a", "is", "1", "12", "-2", "1.2", "<", "5%"]), min_size=1)


@given(WORDS, WORDS, st.sampled_from([" ", "\n", "  "]))
def test_only_the_same_words_are_ever_found(source, quote, space):
    whole = [f"start {' '.join(words)} end" for words in (source, quote)]
    assert look(whole[0].replace(" ", space), whole[1]).found == (source == quote)
    assert look(whole[0].replace(" ", space), whole[0]).found


ODD_TEXT = st.text("aAe1 2.,-−\n\f\u200b\u00ad\u0301²₂ﬁ½™℃ǆİß中。%<=?\ufffd", max_size=30)


@settings(max_examples=300)
@given(st.lists(ODD_TEXT, min_size=1, max_size=3), ODD_TEXT, st.sampled_from(["p. 1", "abstract", "§1", "Table 1"]))
def test_odd_text_never_breaks_the_rules(pages, quote, locator):
    text = Text(pages)
    anchor = find_quote(text, quote, parse_locator(locator))
    assert anchor.found or not (anchor.at_locator or is_whole_sentence(text, quote))
    passages = best_passages(text, quote) + read_at(text, parse_locator(locator))
    assert all(1 <= passage.page <= len(pages) for passage in passages)
