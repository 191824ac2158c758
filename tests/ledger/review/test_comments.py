import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ledger.review.comments import split_reviews

OPENREVIEW = """Official Review of Submission812 by Reviewer aB3x
Official Reviewby Reviewer aB3x01 Nov 2023, 09:12 (modified: 22 Nov 2023)EveryoneRevisions
Summary:
The paper prunes decoders in waves.

Soundness: 3 good
Presentation: 2 fair
Strengths:
- The method is simple.
- The writing is clear.

Weaknesses:
Only one seed is reported.
The baseline [1] is missing.

[1] Example et al., Pruning, 2021.

Questions:
1. Does it work for encoders?
2. How long does training take?

Flag For Ethics Review: No ethics review needed.
Rating: 5: marginally below the acceptance threshold
Confidence:
4: You are confident in your assessment, but not absolutely certain.

Official Review by Reviewer Zk9q
**Weaknesses:**
**W1.** Table 2 has no error bars.
**Questions:** None
"""
JOURNAL = """Dear Dr Example,

Please find the reports below.

Reviewer #2 (Remarks to the Author):

The authors study pruning. I have the following concerns:

Major comments
1. The proof of Theorem 2 has a gap, as seen in
Table
7. It assumes independence.

   A second paragraph on the proof.
2. Two things about the data:
   a) its licence
   b) its size

Minor:
1) Typo on page 3.

Overall, a solid paper.

Reviewer #3: The sample is too small.
"""
CHINESE = """审稿人一：
本文提出了一种剪枝方法。具体意见如下：
1、实验部分缺少对比。
2、图3不清晰。
审稿专家2意见：
（1）请补充消融实验；（2）参考文献格式不统一。
"""


def comments(pasted):
    return [
        (review.speaker and review.speaker.name, [piece.text for piece in review.pieces if piece.role != "remark"])
        for review in split_reviews(pasted)
    ]


def test_openreview():
    first = ["Only one seed is reported.", "The baseline [1] is missing."]
    first += ["1. Does it work for encoders?", "2. How long does training take?"]
    assert comments(OPENREVIEW) == [("Reviewer aB3x", first), ("Reviewer Zk9q", ["**W1.** Table 2 has no error bars."])]


def test_a_journals_letter():
    covering, (name, second), third = comments(JOURNAL)
    assert covering == (None, [])
    assert (name, [text[:8] for text in second]) == ("Reviewer 2", ["1. The p", "2. Two t", "1) Typo "])
    assert second[0].endswith("on the proof.") and second[1].endswith("its size")
    assert third == ("Reviewer 3", ["The sample is too small."])


def test_chinese():
    assert comments(CHINESE) == [
        ("Reviewer 1", ["1、实验部分缺少对比。", "2、图3不清晰。"]),
        ("Reviewer 2", ["（1）请补充消融实验；", "（2）参考文献格式不统一。"]),
    ]


@pytest.mark.parametrize(
    "pasted",
    [
        "- Add a baseline\n- Fix the typo",
        "•\tAdd a baseline\r\n•\tFix the typo",
        "\ufeff(1) Add a baseline\n(2) Fix the typo",
        "1. Add a baseline\n- with seeds\n- and errors\n2) Fix the typo",
        "Comment 1: Add a baseline\n\nComment 2: Fix the typo",
        "Q1 Why this baseline?\nQ2 Why this typo?",
        "### 1. Baseline\nAdd one.\n### 2. Typo\nFix it.",
        "**1. Baseline**\n\nAdd one.\n\n**2. Typo**\n\nFix it.",
        "1. Clarity: the figures are small\n2. Summary: it is too long",
        "Add a baseline, as in\nthe other paper.\n\nFix the typo.",
        "My concerns: 1) no baseline, see Fig. 2. It is odd; 2) a typo.",
        "① 缺少对比\n② 有错别字",
        "第一，缺少对比。\n第二，有错别字。",
        "Summary: It prunes.\n\n1. Add a baseline\n2. Fix the typo",
        "Presentation: The figures cannot be read in print.\nSoundness: 2\nQuestions: Why?",
        "Strengths:\n- Simple.\n- Fast, but is it right?\nWeaknesses:\n- One seed.",
        "1. The gain is\n3.5% at most.\n2. Reviewer 2 is right.",
    ],
)
def test_two_comments(pasted):
    [(name, found)] = comments(pasted)
    assert (name, len(found)) == (None, 2), found


def test_an_opening_that_asks_for_something_is_not_passed_over():
    [review] = split_reviews("Nice work, but the title should change.\n\n1. Add a baseline.")
    assert [piece.role for piece in review.pieces] == ["general", "comment"]


LINES = [*OPENREVIEW.splitlines(), *JOURNAL.splitlines(), *CHINESE.splitlines()]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(LINES) | st.text("1.)#*: \nRa。", max_size=12), max_size=25))
def test_no_text_is_lost_or_moved(lines):
    pasted = "\n".join(lines)
    kept = "".join(piece.text for review in split_reviews(pasted) for piece in review.pieces)
    assert "".join(kept.split()) == "".join(pasted.split())
