import pytest

from retrieval.matching.names import family_name, is_misspelling, same_person


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Schoelkopf, Bernhard", "Bernhard Schölkopf"),
        ("Kaiser, Łukasz", "Lukasz Kaiser"),
        ("Van Den Oord, Aaron", "Aäron van den Oord"),
        ("Oord, A. v. d.", "Aäron van den Oord"),
        ("van der Maaten", "Laurens van der Maaten"),
        ("Daumé III, Hal", "Hal Daumé III"),
        ("Barabási, A.‐L.", "Albert-László Barabási"),
        ("He Kaiming", "Kaiming He"),
        ("Li, Fei-Fei", "Li Fei-Fei"),
        ("Fei-Fei, L.", "Li Fei-Fei"),
        ("Wakefield AJ", "Andrew J. Wakefield"),
        ("WAKEFIELD, AJ", "Wakefield, Andrew"),
        ("Dean, Jeff", "Jeffrey Dean"),
        ("Bill Freeman", "William T. Freeman"),
        ("Zitnick, Larry", "C. Lawrence Zitnick"),
        ("García Márquez, G.", "Gabriel García"),
        ("Le Cun, Yann", "Yann LeCun"),
        ("Jian Sun 0001", "Sun, J."),
        ("Zhi-Hua Zhou", "周志华"),
        ("Колмогоров, А. Н.", "Andrey Kolmogorov"),
        ("Sergei Levine", "Sergey Levine"),
        ("J\ufffdrgen M\ufffdller", "Jürgen Müller"),
        ("Jurgen Muller", "M\ufffdller, J\ufffdrgen"),
        ("Šimić, Čedomir", "imi, edomir"),
        ("Sandra Example", "Example, S ra"),
        ("Example, Wanda E.", "E, Wanda"),
        ("Example, Md", "Rafiq Example"),
        ("Md. Rafiq Example", "Example, Rafiq"),
        ("Example, Th.", "Thomas Example"),
        ("Ben Example", "Benjamin Example"),
        ("Sara Example", "Sarah Example"),
        ("Example, W.", "Bill Example"),
        ("Ron Example", "Ronald Example"),
        ("Example, J. M.", "Example, M."),
        ("Primerskii, Y.", "Yuri Primersky"),
        ("Lyu, Wei", "Wei Lü"),
        ("Example1, Wanda", "Wanda Example"),
        ("The ENCODE Project Consortium", "ENCODE Project Consortium"),
    ],
)
def test_one_person(one, other):
    assert same_person(one, other)
    assert same_person(other, one)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("Wu, Jie", "Jie Hu"),
        ("Yi Li", "Yi Liu"),
        ("Wei Xu", "Wei Xue"),
        ("Cortes, Miguel", "Corinna Cortes"),
        ("Cortes, M.", "Corinna Cortes"),
        ("Ming-Wei Chang", "Ming-Hsuan Chang"),
        ("Anna Miller", "Anna Müller"),
        ("Jan van Dijk", "Jan van Gemert"),
        ("Yan Li", "Yang Li"),
        ("Wei Zhang", "Weiming Zhang"),
        ("Li Yan", "Li Yang"),
        ("Paul Example", "Paula Example"),
        ("Daniel Example", "Danielle Example"),
        ("", "Ada Example"),
    ],
)
def test_two_people(one, other):
    assert not same_person(one, other)
    assert not same_person(other, one)


def test_family_name():
    assert {family_name(name) for name in ("Müller, K.-R.", "Klaus Müller", "Müller KR", "K. Müller Jr.")} == {"muller"}


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("Yura Example", "Yuri Example", True),
        ("Wanda Exampel", "Example, W.", True),
        ("Sample, W.", "Wanda, S.", True),
        ("Miguel Example", "Corinna Example", False),
        ("Wu, J.", "Hu, J.", False),
        ("Bo Sample", "Cy Placeholder", False),
    ],
)
def test_a_slip_of_the_pen_is_told_from_another_person(one, other, expected):
    assert is_misspelling(one, other) == is_misspelling(other, one) == expected
