from decimal import Decimal

import pytest

from ledger.text.figures import (
    is_printed_as,
    numbers_in,
    parse_number,
)
from registry_common.errors import Refusal


@pytest.mark.parametrize(
    ("sentence", "figures"),
    [
        ("It reaches 28.4 BLEU and 93.1% accuracy.", ["28.4", "93.1%"]),
        ("It fell by −0.5, from 1,200 to .75.", ["−0.5", "1,200", ".75"]),
        ("It takes 10-20 minutes.", ["10", "20"]),
        ("The rate is 3×10⁻⁴, or 3e-4, over 10^5 steps.", ["3×10⁻⁴", "3e-4", "10^5"]),
        ("It has 1.5 million weights, not 7B.", ["1.5 million", "7B"]),
        ("They enrolled 2000 patients (n = 1998).", ["2000", "1998"]),
        ("准确率为93.1%，变化为-3。", ["93.1%", "-3"]),
        ("Smith (2019) showed it in 2020 and in the 1990s.", []),
        ("See Section 3.2, Tables 1 and 2, Eq. (4), §5 and p. 7.", []),
        ("GPT-3, T5, ResNet-50, COVID-19 and the 2nd 3D model run on Python 3.11.2.", []),
        ("It is known [12, 14] from https://example.org/2/3.5 and 10.1234/x.5.", []),
        ("It (1) reads and (2) writes, in type 2 diabetes.", []),
        ("From August 3, 2017 to 20 May 2018, and in March 45 more.", ["45"]),
        ("NumPy 1.0, under the 3-clause licence, at its 0.9 release, gave BLEU 28.4.", ["28.4"]),
        ("In Table 2, 45 models fail.", ["45"]),
        ("There were no 5 alike.", ["5"]),
    ],
)
def test_what_is_a_number(sentence, figures):
    assert [figure.text for figure in numbers_in(sentence)] == figures


def test_a_figure_keeps_its_precision():
    figure = parse_number(" 93.10 % ")
    assert (str(figure.value), figure.percent, figure.amount) == ("93.10", True, Decimal("0.931"))


@pytest.mark.parametrize("typed", ["", "high", "1.2.3", "NaN", "3 apples", "1e99999", "93,1"])
def test_what_is_no_figure_is_refused(typed):
    with pytest.raises(Refusal, match="is not a number"):
        parse_number(typed)


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("The state s_{t-1}, or s_t-1, has x^n+1 and w_{i,2} in Llama-3.1-8B, top-5.", []),
        ("The 5′ end of HP:0001250, ViT-B/32 on CIFAR-{10,100}, accessed 2021/03/30.", []),
        ("It is 2X-3X faster.", [("2X", "×", ""), ("3X", "×", "")]),
        ("A 1.28× gain, or 6.9-fold, at 3×10⁻⁴.", [("1.28×", "×", ""), ("6.9-fold", "×", ""), ("3×10⁻⁴", "", "")]),
        ("On a 3×3 grid with 5-fold cross-validation.", [("3", "", ""), ("3", "", "")]),
        ("Two faults: 1) it is slow; 2) both Pythia 410M, Tier 1 and an RTX 3060 fail.", []),
        ("It was tested on 2000 programs in the 2020 elections.", [("2000", "", "")]),
        ("Its volume (129,737 edges) in this experiment (0.92).", [("129,737", "", ""), ("0.92", "", "")]),
        ("It is about 8% (p < 0.001).", [("8%", "%", "≈"), ("0.001", "", "<")]),
        ("Over 5 seeds it takes under 20 ms.", [("5", "", ""), ("20", "ms", "<")]),
        ("It gains at least 2.1 percentage points.", [("2.1", "percentage points", "≥")]),
        ("It is 1.2^{+0.3}_{-0.2}.", [("1.2", "", ""), ("+0.3", "", ""), ("-0.2", "", "")]),
    ],
)
def test_units_and_relations(text, numbers):
    assert [(number.text, number.unit, number.relation) for number in numbers_in(text)] == numbers


def test_offsets_survive_what_is_passed_over():
    text = "On August 3, 2017 [12] s_{t-1} was −0.50."
    (number,) = numbers_in(text)
    assert (text[number.start : number.end], number.value, number.precision, number.sign) == ("−0.50", "-0.50", 2, "-")


@pytest.mark.parametrize(
    ("value", "name", "printed", "agrees"),
    [
        (0.9312, "", "93.1%", True),
        (93.12, "", "93.1%", True),
        (0.9316, "", "93.1%", False),
        (0.9312, "", "93.10%", False),
        (0.9312, "", "93.1", False),
        (0.9238, "", "0.9%", False),
        (0.9238, "gap_pct", "0.9%", True),
        (0.9238, "gap_pct", "92%", False),
        (0.38, "", "0%", False),
        (1.5, "", "150%", True),
        (0.125, "", "0.12", True),
        (0.125, "", "0.13", True),
        (0.1251, "", "0.12", False),
        (-0.5, "", "0.5", False),
        (0.00031, "", "3e-4", True),
        (1_540_000, "", "1.5M", True),
        (1.54, "", "1.5 million", True),
        (1_560_000, "", "1.5M", False),
        (0.00003, "", "< 0.001", True),
        (0.001, "", "< 0.001", False),
        (0.93, "", "> 90%", True),
        (85, "", "> 90%", False),
        (0.086, "", "~8%", True),
        (0.095, "", "~8%", False),
        (1.281, "", "1.28×", True),
        (float("nan"), "", "1", False),
    ],
)
def test_a_value_against_a_printed_number(value, name, printed, agrees):
    assert is_printed_as(value, parse_number(printed), name) is agrees
