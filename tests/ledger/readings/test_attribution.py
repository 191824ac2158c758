import pytest

from ledger.readings.attribution import cited_figures
from ledger.readings.clauses import clauses_of, statement_of
from tests.ledger.readings.examples import sentence


@pytest.mark.parametrize(
    ("marked", "clauses"),
    [
        ("Waves help [@a].", ["Waves help."]),
        ("Waves help [@a], [@b].", ["Waves help,."]),
        ("Waves help [@a], and tides, as a rule, hurt [@b].", ["Waves help,", "and tides, as a rule, hurt."]),
        ("Ito [@a] found A, B, and C, and Lee [@b] found D.", ["Ito found A, B, and C,", "and Lee found D."]),
        ("Waves [@a], as ever, help, while tides [@b] hurt.", ["Waves, as ever, help,", "while tides hurt."]),
        ("We run BERT [@a] on GLUE [@b].", ["We run BERT", "on GLUE."]),
    ],
)
def test_each_citation_has_its_own_clause(marked, clauses):
    citing = sentence(marked)
    assert [citing.text[clause.start : clause.end].strip() for clause in clauses_of(citing)] == clauses


def test_a_statement_stops_where_the_sentence_turns():
    citing = sentence("Waves halve the time of training [@a], but nobody has tried them on large encoders.")
    assert statement_of(citing, clauses_of(citing)[0]) == "Waves halve the time of training"


@pytest.mark.parametrize(
    ("marked", "cited"),
    [
        ("BERT has 340M parameters [@a].", {"340M": "a"}),
        ("GPT [@a] was trained on 300B tokens.", {"300B": "a"}),
        ("It was trained with 300B tokens [@a].", {"300B": "a"}),
        ("A reaches 85% [@a], and B reaches 78.2% [@b].", {"85%": "a", "78.2%": "b"}),
        ("It is 85% for qubits and 78.2% for poems [@a,b].", {"85%": "a b", "78.2%": "a b"}),
        ("BERT [@a], GPT [@b] and T5 [@c] all pass 90%.", {"90%": "a b c"}),
        ("Our model reaches 92%, compared with 88% for BERT [@a].", {"88%": "a"}),
        ("BERT [@a] reaches 88%, while ours reaches 92%.", {"88%": "a"}),
        ("BERT [@a] has 340M parameters, and we prune 60% of them.", {"340M": "a"}),
        ("We improve on the 88.1% of Ito [@a] by 3%.", {"88.1%": "a"}),
        ("We find 12%, close to 13% reported by Ito [@a].", {"13%": "a"}),
        ("We use ImageNet [@a], which has 1.2M images.", {"1.2M": "a"}),
        ("We use ImageNet [@a], a set of 1.2M images, for 90 epochs.", {"1.2M": "a"}),
        ("We note that BERT has 340M parameters [@a].", {"340M": "a"}),
        ("In our earlier work [@a], accuracy was 91%.", {"91%": "a"}),
        ("We use Adam [@a] with a rate of 0.001 for 100 epochs.", {}),
        ("Following Ito [@a], we train for 100 epochs.", {}),
        ("With 3 seeds, we run BERT [@a].", {}),
        ("We use dropout [@a] (p = 0.1).", {}),
        ("We outperform BERT [@a] by 3.5%.", {}),
        ("Our model is 3× faster than BERT [@a].", {}),
        ("Models are trained for 90 epochs using Adam [@a] with a rate of 0.001.", {}),
        ("Reads were mapped with TopHat [@a], allowing 2 mismatches.", {}),
        ("Three were tried: XGBoost [@a] (n_estimators=300, depth=6) and others.", {}),
        ("The model is evaluated on WikiText [@a] using a window of 1024 tokens.", {}),
        ("The 8-fold gap between A (0.009) and B reflects a known limitation [@a].", {}),
        ("The gap of 4.5% is in line with earlier findings of 5% [@a].", {"5%": "a"}),
        ("The distance is defined as 1-cos(h) [@a].", {}),
        ("The genes (n=2,110) were downloaded from the HPO database [@a].", {}),
        ("We use the overlap (RBO; p=0.98) [@a] as our metric.", {}),
        ("The state s_{t-1} follows Ito [@a].", {}),
        ("我们使用Adam [@a]，学习率为0.001。", {}),
    ],
)
def test_whose_figure_it_is(marked, cited):
    assert {figure.number.text: " ".join(figure.keys) for figure in cited_figures(sentence(marked))} == cited


def test_a_work_that_reaches_a_sentence_from_outside_answers_for_its_figures():
    assert [figure.keys for figure in cited_figures(sentence("It removes 60%.", keys=("a",)))] == [("a",)]
    assert cited_figures(sentence("We remove 60%.", keys=("a",))) == []
    assert len(cited_figures(sentence("We remove 60%.", keys=("a",), kind="quotation"))) == 1
