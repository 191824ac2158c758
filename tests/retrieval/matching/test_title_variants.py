import pytest

from retrieval.matching.title_variants import differs_in_notation_alone, is_variant
from retrieval.sources.text import printed, search_words

ISOTOPE = "<mml:mmultiscripts><mml:mi>Sr</mml:mi><mml:mprescripts/><mml:none/><mml:mn>87</mml:mn></mml:mmultiscripts>"


@pytest.mark.parametrize(
    ("cited", "recorded"),
    [
        ("Tides in Lübeck Bay", "Tides in L\ufffdbeck Bay"),
        ("Tides in Lubeck Bay", "Tides in L?beck Bay"),
        ("Tides in Lübeck Bay", "Tides in LÃ¼beck Bay"),
        ("Tides in Lübeck Bay", "Tides in Lbeck Bay"),
        ("The β Decay of Harbour Mud", "The \ufffd Decay of Harbour Mud"),
        ("O III Lines in Tides", "O [CSC]iii[/CSC] Lines in Tides"),
        ("Cooling ⁸⁷Sr", f"Cooling {ISOTOPE}"),
        ("Tides at z=2", r"Tides at \documentclass{aastex} \usepackage{bm} \begin{document} $z=2$ \end{document}"),
        ("H∞ Control of Tides", "H/sub /spl infin// control of tides"),
        ("Tides and Mytilus", '<![CDATA[Tides and <named-content content-type="genus">Mytilus</named-content>]]>'),
        ("Tides in Harbours", "Tides in Harboursa"),
        ("Tides in Harbours", "Tides in Harbours1,2"),
        ("Tides in Harbours", "Tides in Harbours*"),
        ("Tides in Harbours", "Tides in Harbours11Supported by a grant."),
        ("Tides in Harbours", "Tides in Harbours [Review Article]"),
        ("Tides in Harbours", "Chapter 12 - Tides in Harbours"),
        ("Tides in Harbours", "[20] Tides in Harbours"),
        ("Tides in Harbours", "XIV. Tides in Harbours"),
        ("Chapter Two: Tides in Harbours", "Tides in Harbours"),
        ("Tides in Harbours (TiH)", "Tides in Harbours"),
        ("Judgment of Aging Gray Disks", "Judgement of ageing grey discs"),
    ],
)
def test_what_a_record_does_to_a_title_leaves_it_the_same(cited, recorded):
    assert is_variant(cited, printed(recorded))


@pytest.mark.parametrize(
    ("cited", "recorded"),
    [
        ("The α Decay of Harbour Mud", "The β Decay of Harbour Mud"),
        ("Tides in Bremen Bay", "Tides in L\ufffdbeck Bay"),
        ("潮汐剪枝", "\ufffd\ufffd\ufffd\ufffd"),
        ("Tides in Harbours", "Tides in Harbours 2"),
        ("Tides in Harbour", "Tides in Harbours"),
        ("Tides in Harbours (Part 1)", "Tides in Harbours (Part 2)"),
        ("Tides in Harbours (Europe)", "Tides in Harbours (Asia)"),
        ("Tides in Harbours: A Theory", "Tides in Harbours"),
    ],
)
def test_another_word_is_another_title(cited, recorded):
    assert not is_variant(cited, recorded)


@pytest.mark.parametrize(
    ("cited", "recorded", "expected"),
    [
        ("Clouds of 3 M sub sun", "Clouds of 3 M(solar)", True),
        ("Galaxies at z < 1", "Galaxies at Z less than 1", True),
        ("Tides. Part II. Harbours", "Tides: 2. The harbours", True),
        ("Tidal Pruning of Sparse Decoders", "Invited review: Tidal pruning of sparse decoders", True),
        ("Tides. II. Harbours", "Tides. VI. Harbours", False),
        ("Wind and Tides", "Solar Wind and Tides", False),
        ("Ink and Pens", "Ink, Paper and Pens", False),
    ],
)
def test_notation(cited, recorded, expected):
    assert differs_in_notation_alone(cited, recorded) == expected


def test_what_a_search_engine_keeps_whole_is_sent_whole():
    assert search_words("PM2.5 in 100,000 U.S. homes, 2. Ports") == "pm2.5 in 100,000 u.s homes 2 ports".split()  # noqa: SIM905
