"""A PDF's sentences, with their pages and the works that they cite."""

from tests.fixtures.papers import PROSE, entries, list_page, read_paper
from tests.fixtures.pdfs import Piece, column

NUMBERED = list_page(entries("IEEE", "[{}] "))


def citing(paper):
    return [(sentence.text, sentence.line, *sentence.keys) for sentence in paper.sentences if sentence.keys]


def test_a_sentence_is_whole_across_a_page_a_footnote_and_a_broken_word():
    opening = "Pruning keeps 92.4% of the accuracy of every decoder that was tried in the whole of the experi-"
    first = [*column(f"{PROSE}\n{opening}", width=100), Piece(72, 80, "This note is of no account [3].", 7)]
    paper = read_paper(first, column(f"ment [1, 2]. It is fast [4]-[6]. {PROSE}", width=100), NUMBERED)
    assert citing(paper) == [
        (f"{opening[:-1]}ment.", 1, "1", "2"),
        ("It is fast.", 2, "4", "5", "6"),
        ("This note is of no account.", 1, "3"),
    ]
    assert [number.text for sentence in paper.sentences for number in sentence.numbers] == ["92.4%"]


def test_raised_numbers_cite_and_those_in_brackets_then_do_not():
    line = [Piece(72, 740, "It was shown before."), Piece(164, 744, "1,3-5", 6), Piece(184, 740, "See equation [2].")]
    paper = read_paper([*line, *column(PROSE, y=727)], list_page(entries("Nature", "{}. ")))
    assert citing(paper) == [("It was shown before.", 1, "1", "3", "4", "5")]


def test_the_title_the_abstract_and_the_captions_are_told_apart_and_tables_are_said_to_be_unread():
    page = [
        Piece(72, 750, "On the Tides of Pruning", 18),
        Piece(72, 730, "In Decoders", 18),
        *column("Abstract: We reach 91% with it.", y=690),
        Piece(72, 650, "1 Introduction", 12),
        *column(PROSE, y=630),
        Piece(72, 500, "Table 1: Scores, after [2]."),
        *(Piece(72 + 90 * n, 470, cell) for n, cell in enumerate(["Ours", "91.0", "88.1"])),
    ]
    paper = read_paper(page, NUMBERED)
    by_text = {sentence.text: sentence for sentence in paper.sentences}
    assert paper.title == "On the Tides of Pruning In Decoders"
    assert by_text["We reach 91% with it."].section == "abstract"
    assert (by_text["Table 1: Scores, after."].kind, by_text["1 Introduction"].kind) == ("caption", "heading")
    assert not any("88.1" in text for text in by_text)
    assert [(problem.code, problem.line) for problem in paper.problems] == [("table_not_read", 1)]


def test_a_supplement_cites_its_own_list():
    paper = read_paper(f"The paper says so [1]. {PROSE}", NUMBERED, f"The supplement says so [1]. {PROSE}", NUMBERED)
    assert citing(paper) == [("The paper says so.", 1, "1"), ("The supplement says so.", 3, "1-2")]


def test_a_tables_rows_do_not_run_into_its_note():
    note = "Each model is adjusted for age and for all the other measures that were taken."
    table = column(f"Model 1 4.18 (3.26–5.35) <0.001\n{note}", y=400, size=8)
    assert note in [sentence.text for sentence in read_paper([*column(PROSE), *table], NUMBERED).sentences]
