import pytest

from ledger.readings.figures import missing_figures
from ledger.readings.quoting import quoted_in
from tests.ledger.readings.examples import read, work


@pytest.mark.parametrize(
    ("statement", "passage"),
    [
        ("It has 1,000 rows.", "all 1000 rows"),
        ("It has 10,000 rows.", "all 10 000 rows"),
        ("It scores 0.50.", "a score of .5"),
        ("It scores 93.1%.", "BERT 93.1 88.0"),
        ("It scores 93.1%.", "an accuracy of 0.931"),
        ("It scores 93.1 on the test.", "93.1% accuracy"),
        ("It saves 20%.", "saves 20 to 30% of it"),
        ("It saves 60%.", "saves 60 percent"),
        ("It has 3 layers.", "Three layers"),
        ("It has 1.5M weights.", "1,500,000 weights"),
        ("It has 2 million weights.", "2 to 3 million weights"),
        ("It is -3.", "it is −3"),
        ("It is 28.4.", "it is 28·4"),
        ("It takes 2^19 steps, or 10^-3 s each.", "2¹⁹ steps of 0.001 s"),
        ("It is 3e-4.", "3 × 10⁻⁴"),
        ("It is 3× faster.", "a 2X-3X acceleration"),
        ("It gains about 8%.", "a gain of 8.1%"),
        ("It passes over 80%.", "it passes 85%"),
        ("It ran in 2019, see Table 2.", "nothing"),
    ],
)
def test_a_figure_may_be_spelled_another_way(statement, passage):
    assert missing_figures(statement, passage) == []


@pytest.mark.parametrize(
    ("figure", "passage"),
    [
        ("28.4", "28.45 BLEU"),
        ("28", "28.4 BLEU"),
        ("5", "15 and 0.5 and 5,000"),
        ("0.5", "r = −0.5"),
        ("0.5", "r = \ufffd0.5"),
        ("-3", "3 degrees"),
        ("3", "变化为-3"),
        ("60%", "60 patients"),
        ("60", "60% of patients"),
        ("0.6", "60 of them, or 60."),
        ("5 million", "5 billion"),
        ("5", "5 million"),
        ("105", "10⁵ cells"),
        ("2", "2¹⁹ steps"),
        ("10", "10⁵ cells"),
        ("3", "GPT-3 is large [3], as shown³"),
        ("3", "twenty-three"),
    ],
)
def test_another_number_is_not_the_figure(figure, passage):
    assert missing_figures(f"We count {figure} here.", passage) == [figure]


@pytest.mark.parametrize(
    ("sentence", "quotes"),
    [
        ("They call it “a waste of good compute”.", True),
        ("They call it ``a waste of good compute''.", True),
        ("They say ‘it doesn’t help at all’ there.", True),
        ("他们称“该方法在所有任务上均无效”。", True),
        ('The so-called "lottery ticket" idea and "tidy" data.', False),
        ("Smith's model and the authors' data aren't the same.", False),
    ],
)
def test_direct_quotations(sentence, quotes):
    assert bool(quoted_in(sentence)) is quotes


@pytest.mark.parametrize(("statement", "passage"), [("about 8%", "9.9%"), ("over 20%", "95%"), ("8%", "8.1%")])
def test_a_loose_figure_fits_only_what_is_near(statement, passage):
    assert missing_figures(f"It gains {statement}.", f"a gain of {passage}") != []


@pytest.mark.parametrize(
    ("citing", "finding", "reason"),
    [
        ("The corpus has 18.1M papers", "We release a large corpus of 81.1M academic papers", "figure_differs"),
        ("The corpus has 81.1B papers", "We release a large corpus of 81.1M academic papers", "figure_differs"),
        ("The corpus has 40M academic papers", "We release a large corpus of 81.1M academic papers", "figure_differs"),
        ("It reaches 29.4 BLEU on WMT", "Our model reaches 28.4 BLEU on the WMT task", "figure_differs"),
        ("The drug cut mortality by 45%", "In the trial the drug cut mortality by 25%", "figure_differs"),
        ("It gives a 7× speedup in pre-training", "We obtain up to 4x speedup in pre-training", "figure_differs"),
        ("The corpus has 81M papers", "We release a large corpus of 81.1M academic papers", "no_model"),
        ("The corpus has 80M academic papers", "We release a large corpus of 81.1M academic papers", "no_model"),
        ("It reaches 41.8 BLEU on French", "Our model reaches 28.4 BLEU on the German task", "no_model"),
        ("The model has 12 layers", "Our model reaches 28.4 BLEU on the WMT task", "no_model"),
        ("It reaches 72% recall", "Our model reaches 85% precision on the task", "no_model"),
        ("Its error on the task is 15%", "Our model is right on the task in 85% of cases", "no_model"),
        ("It gives a 1.28× speedup", r"We obtain a 1.28$\times$ speedup in pre-training", "no_model"),
    ],
)
def test_another_figure_for_the_same_thing_is_a_conflict(citing, finding, reason):
    cited = work("a", "A Study", f"{finding}. Nobody has tried these methods on older machines before.")
    assert read(f"{citing} [@a].", [cited], None)[0][0].reason == reason


def test_a_bare_number_elsewhere_in_the_paper_does_not_excuse_a_ratio():
    pages = ["Abstract\n\nWe obtain a 4x speedup over the dense model in pre-training.", "Of all runs, 9 were lost."]
    citing = "It gives a 9x speedup over the dense model [@a]."
    assert read(citing, [work("a", "A Study", pages=pages)], None)[0][0].reason == "figure_differs"
    assert read(citing, [work("a", "A Study", pages=[*pages, "Some gain 9×."])], None)[0][0].reason == "no_model"


def test_an_abstracts_tex_is_read_as_it_prints():
    cited = work("a", "A Study", r"We obtain a 1.28$\times$ speedup and save 5\% of the memory, for $5 or $10 a run.")
    passage = read("It gives a 1.28× speedup [@a].", [cited], None)[0][0].passage.text
    assert passage == "We obtain a 1.28× speedup and save 5% of the memory, for $5 or $10 a run."
