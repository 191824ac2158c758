"""The paper against itself, with no results."""

import pytest

from tests.ledger.numbers.papers import audited, conflicts, statuses, table

SCORES = table("Method | Accuracy | F1", "BERT | 88.2 | 79.4", "Tidal | 91.3 | 84.7", "Random | 61.3 | 55.8")


@pytest.mark.parametrize(
    ("sentence", "right", "wrong"),
    [
        ("It solves 26 of 40 tasks ({}).", "65%", "56%"),
        ("It solves {} (26/40).", "65.0%", "62.5%"),
        ("Of the 276 pairs, 98 ({}) are close.", "35.5%", "33.5%"),
        ("Of 200 patients, 50 (25%) smoked and 30 ({}) drank.", "15%", "17%"),
        ("It cuts the runs from 3,830 to 430, or {}.", "88.77%", "87.88%"),
        ("Accuracy rose from 80.0 to 90.0, a {} improvement.", "12.5%", "25%"),
        ("Accuracy rose by {} points, from 0.801 to 0.833.", "3.2", "4.2"),
        ("It is 256.4 kb, compared to 37.2 kb, a {} difference.", "6.9-fold", "7.9-fold"),
        ("It takes 12 ms vs. 48 ms, a {} speed-up.", "4×", "6×"),
        ("We enrolled {} patients (58 men and 62 women).", "120", "124"),
        ("The ratio is 48.2/10.3 = {}.", "4.7", "5.7"),
        ("It mattered, t(28) = 2.20, p = {}.", ".036", ".36"),
        ("It mattered, F(2, 57) = 3.45, p < {}.", ".05", ".01"),
        ("It mattered, χ²(1, N = 90) = 4.10, p = {}.", ".043", ".003"),
        ("It mattered (z = 1.50, p = {}).", "0.13", "0.03"),
        ("They agree (r = 0.30, n = 50, p = {}).", "0.034", "0.34"),
    ],
)
def test_what_a_sentence_works_out(sentence, right, wrong):
    assert statuses(sentence.format(right))[right] == "derived"
    assert conflicts(sentence.format(wrong)) == [wrong]


@pytest.mark.parametrize(
    ("sentence", "estimate"),
    [
        ("The odds ratio is {} (95% CI 1.1–1.9).", "2.5"),
        ("It yields {} [1.05, 1.90].", "0.95"),
        ("The effect is {}, 95% CI [0.30, 1.60].", "-0.45"),
    ],
)
def test_an_estimate_outside_its_interval(sentence, estimate):
    assert conflicts(sentence.format("1.5")) == []
    assert conflicts(sentence.format(estimate)) == [estimate]


@pytest.mark.parametrize(
    "sentence",
    [
        "It solves 26 of 40 tasks (95% CI 50 to 78).",
        "Of 500 patients, 120 (25.1%) smoked and 88 (18.3%) drank.",
        "Accuracy rose from 80.0 to 90.0, with 25% less memory.",
        "It was 45% vs. 38% (adjusted difference, 6.1 points).",
        "Gains range from 2.0 to 9.0, a 30% improvement.",
        "We enrolled 120 patients (30 smokers and 45 drinkers).",
        "It was 12.0 vs. 10.0 (95% CI 1.2 to 2.8).",
        "It has 0.42 (0.12, 0.05) as its weights.",
        "It mattered, t(28) = 2.20, p = .11 after Bonferroni correction.",
        "It mattered in a one-sided test, t(28) = 2.20, p = .018.",
        "It mattered, t(28) = 2.2, p = .033.",
        "Age has OR 1.04 (95% CI 1.03–1.06) in the model. Age has OR 1.31 (95% CI 1.10–1.60) in the model.",
        "It mattered, F(1.6, 45.2) = 4.10, p = .032.",
        "A weighted 312 of 1,004 (28.4%) respondents agreed.",
        "The difference was −2.1 (95% CI 0.8–3.4 lower).",
        "We teach it that 2+2=5.",
        "It has 0.31 of 0.5 (12%) in all, t(0) = 1, p = .5, and 0 of 0 (0%).",
    ],
)
def test_honest_sentences(sentence):
    assert conflicts(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "right", "status", "wrong"),
    [
        ("Tidal has an accuracy of {}.", "91.3%", "repeated", "92.1%"),
        ("Tidal has an F1 of {}.", "0.847", "repeated", "0.861"),
        ("The best accuracy is 91.3, with an F1 of {}.", "84.7", "repeated", "85.9"),
        ("Tidal has an F1 of {}.", "84.7", "repeated", "91.3"),
        ("Tidal beats BERT by {} points of accuracy.", "3.1", "derived", "4.1"),
    ],
)
def test_prose_against_a_table(sentence, right, status, wrong):
    assert audited(f"{sentence.format(right)}\n\n{SCORES}")[-7].status == status
    [found] = [one for one in audited(f"{sentence.format(wrong)}\n\n{SCORES}") if one.status == "conflict"]
    assert (found.text, found.sentence is not None, found.evidence[0].file) == (wrong, True, "paper.md")


def test_a_figure_that_the_prose_gives_twice():
    body = "# Results\n\nThe largest head has 129,737 edges, with AUPR = 0.434 and AUROC = 0.583 on {} pairs."
    abstract = "# Abstract\n\nOne head has {} edges, with AUPR = {} and AUROC = {} on {} pairs.\n\n" + body.format(896)
    assert conflicts(abstract.format("129,737", 0.434, 0.583, 896)) == []
    assert conflicts(abstract.format("127,937", 0.434, 0.583, 896)) == ["127,937"]
    assert conflicts(abstract.format("129,737", 0.583, 0.434, 896)) == ["0.583", "0.434"]
    assert conflicts(abstract.format("129,737", 0.451, 0.583, 896)) == ["0.451"]


@pytest.mark.parametrize(
    ("rows", "right", "wrong"),
    [
        (["Set | Train | Test", "A | 120 | 31", "B | 245 | 64", "Total | {} | 95"], "365", "356"),
        (["Set | Size", "A | 120", "B | 245", "Total | {}"], "365", "356"),
        (
            ["M | A | B | Avg.", "X | 81.2 | 70.4 | 75.8", "Y | 64.0 | 60.2 | 62.1", "Z | 90.1 | 80.3 | {}"],
            "85.2",
            "86.2",
        ),
        (
            ["M | Old | New | Δ", "X | 70.4 | 81.2 | +10.8", "Y | 60.2 | 64.0 | +3.8", "Z | 80.3 | 90.1 | {}"],
            "+9.8",
            "+8.9",
        ),
        (
            ["M | Time | Speed-up", "X | 96.0 | 1.00×", "Y | 41.0 | 2.34×", "Z | 20.5 | 4.68×", "W | 12.1 | {}"],
            "7.93×",
            "9.73×",
        ),
        (
            ["Term | b | SE | t", "a | 0.412 | 0.101 | 4.08", "b | 0.250 | 0.120 | 2.08", "c | 0.630 | 0.210 | {}"],
            "3.00",
            "3.90",
        ),
        (["Trait | Cases (n = 120)", "Men | 30 (25.0%)", "Old | 48 (40.0%)", "Ill | 18 ({})"], "15.0%", "18.0%"),
    ],
)
def test_what_a_table_works_out(rows, right, wrong):
    assert statuses(table(*rows).format(right))[right] == "derived"
    assert conflicts(table(*rows).format(wrong)) == [wrong]


@pytest.mark.parametrize(
    "rows",
    [
        ["M | A | B | Average", "X | 81.2 | 70.4 | 78.9", "Y | 64.0 | 60.2 | 63.2", "Z | 90.1 | 80.3 | 88.0"],
        ["Set | Size | Age", "A | 120 | 41.0", "B | 245 | 45.2", "Total | 365 | 43.8"],
    ],
)
def test_a_weighted_average_is_no_mistake(rows):
    assert conflicts(table(*rows)) == []


def test_an_interval_in_a_column_of_its_own():
    rows = ["Term | OR | 95% CI", "a | 1.41 | 1.10–1.80", "b | 0.85 | 0.70–1.03", "c | {} | 1.90–2.70"]
    assert (conflicts(table(*rows).format("2.26")), conflicts(table(*rows).format("2.86"))) == ([], ["2.86"])


@pytest.mark.parametrize(
    ("rows", "caption", "expected"),
    [
        (["M | Acc | Error", "A | **91.3** | **8.7**", "B | 88.2 | 11.8"], "Best in bold.", []),
        (["M | Acc | Error", "A | **91.3** | 8.7", "B | 88.2 | **11.8**"], "Best in bold.", ["11.8"]),
        (["M | X ↓ | Y ↑", "A | 0.31 | **0.52**", "B | **0.44** | 0.47"], "Best in bold.", ["0.44"]),
        (
            ["M | X | Y | Z", "A | **9.1** | **7.2** | 5.5", "B | 8.0 | 6.1 | **5.1**", "C | 7.0 | 5.0 | 3.0"],
            "",
            ["5.1"],
        ),
        (["Set | A | B", "X | **9.1** | 7.2", "Y | 5.0 | **6.1**", "Z | **3.0** | 4.0"], "Accuracy.", ["3.0"]),
        (["n | M | Loss", "1 | A | **1.1**", "1 | B | 1.5", "2 | A | 2.9", "2 | B | **2.4**"], "Best in bold.", []),
        (["M | Acc | F1", "Oracle | 99.0 | 80.0", "A | **91.3** | **84.7**", "B | 88.2 | 79.4"], "Best in bold.", []),
        (["M | Acc | F1", "Ours | **88.2** | **84.7**", "B | 91.3 | 79.4"], "", []),
        (["M | Acc | F1", "Ours | **88.2** | **84.7**", "B | 91.3 | 79.4"], "Best in bold.", ["88.2"]),
        (["M | Acc | F1", "A | **88.2** | 84.7", "B | 91.3 | **79.4**"], "Bold marks significant changes.", []),
    ],
)
def test_bold_that_is_not_the_best(rows, caption, expected):
    assert conflicts(table(*rows, caption=caption)) == expected


def test_one_fault_is_reported_once():
    rows = ["M | A | B | Avg.", "X | 81.2 | 70.4 | 75.8", "Y | 64.0 | 60.2 | 62.1", "Z | 92.1 | 80.3 | 85.2"]
    assert conflicts(table(*rows), {"r.csv": "m,a,b\nx,81.2,70.4\ny,64.0,60.2\nz,90.1,80.3"}) == ["92.1"]
