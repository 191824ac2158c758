import json
from dataclasses import asdict

import pytest

from ledger.manuscripts.parts import Cell, CitationMark, ParsedManuscript, Table
from ledger.readings.citations import citations_in
from ledger.readings.reader import Reader
from ledger.readings.reading import CitationReading
from retrieval.records import Reference
from tests.ledger.readings.examples import WordModels, read, sentence, work

PRUNING = "Tidal pruning removes 60% of the decoder weights. The pruned decoder keeps 81.1M parameters."
TIDAL = work("tidal", "Tidal: Pruning Sparse Decoders", f"{PRUNING} Tidal pruning speeds decoder training.")
GLACIER = work(
    "glacier",
    "Glacier Retreat in Patagonia",
    "Patagonian glaciers retreat quickly. Warm summers drive glacier retreat across Patagonia.",
    authors=("Yuki Ito",),
)
BODY = [
    f"Tidal\n\nAbstract\n\n{PRUNING}\n\n1 Introduction\n\nDecoders are large.",
    "Honey bees dance to recruit foragers. Waves are a waste of good compute. The cache holds 4,096 tokens.",
]


def with_pdf(**more):
    return work("tidal", TIDAL.title, TIDAL.abstract.text.pages[0], BODY, **more)


def outcomes(citing, works=(TIDAL, GLACIER), **more):
    return [(each.key, each.reading, each.reason, each.instead) for each in read(citing, works, **more)[0]]


@pytest.mark.parametrize(
    ("citing", "reading", "reason", "instead"),
    [
        ("Tidal pruning speeds decoder training [@tidal].", "no_doubt", "nothing_stood_out", ""),
        ("Tidal pruning removes 60% of the weights [@tidal].", "no_doubt", "found_word_for_word", ""),
        ("Honey bees dance to recruit foragers [@tidal].", "unrelated", "off_topic", ""),
        ("Warm summers drive glacier retreat [@tidal].", "unrelated", "better_entry", "glacier"),
        ("Ito et al. [@tidal] study pruning of sparse decoders.", "unrelated", "better_entry", "glacier"),
        ("Sparse decoders were thinned by Tidal [@glacier].", "unrelated", "better_entry", "tidal"),
        ("Honey bees were counted and sorted with Tidal [@tidal].", "no_doubt", "nothing_stood_out", ""),
        ("Rabinovich et al. [@tidal] report:", "no_doubt", "nothing_stood_out", ""),
        ("See [@tidal] for details.", "no_doubt", "nothing_stood_out", ""),
        ("Tidal pruning does not speed decoder training [@tidal].", "conflicts", "says_opposite", ""),
        ("Unlike [@tidal], tidal pruning does not speed decoder training.", "no_doubt", "nothing_stood_out", ""),
        ("The pruned decoder keeps 18.1M parameters [@tidal].", "conflicts", "figure_differs", ""),
        ("Die Gletscher in der Region sind nicht stabil [@tidal].", "unread", "language", ""),
        ("冰川正在快速消退 [@tidal]。", "unread", "language", ""),
    ],
)
def test_readings(citing, reading, reason, instead):
    assert outcomes(citing)[0][1:] == (reading, reason, instead)


def test_each_work_answers_for_its_own_clause():
    right = "Tidal pruning speeds decoder training [@tidal], while warm summers drive glacier retreat [@glacier]."
    assert [row[1] for row in outcomes(right)] == ["no_doubt", "no_doubt"]
    assert [row[1] for row in outcomes(right.replace("summers drive", "summers do not drive"))] == [
        "no_doubt",
        "conflicts",
    ]
    swapped = "Warm summers drive glacier retreat [@tidal], while tidal pruning speeds decoder training [@glacier]."
    assert [(row[1], row[3]) for row in outcomes(swapped)] == [("unrelated", "glacier"), ("unrelated", "tidal")]


def test_a_conflict_shows_the_passage_and_both_figures():
    [reading], wanted = read("The pruned decoder keeps 18.1M parameters [@tidal].", [TIDAL])
    assert (reading.passage.text, reading.passage.locator) == ("The pruned decoder keeps 81.1M parameters.", "abstract")
    assert "18.1M" in reading.message and "81.1M" in reading.message and wanted == ["tidal"]
    assert CitationReading.from_json(json.loads(json.dumps(asdict(reading)))) == reading


def test_the_slow_model_sees_only_what_a_passage_nearly_repeats():
    models = WordModels()
    for citing in (
        "Sparse decoders are popular with many other people [@tidal].",
        "We speed decoder training [@tidal].",
    ):
        read(citing, [TIDAL], lambda: models)
    assert models.classified == []
    read("Ito and Lee showed that tidal pruning speeds decoder training [@tidal].", [TIDAL], lambda: models)
    assert [statement for _, statement in models.classified] == ["tidal pruning speeds decoder training."]


def test_a_doubt_never_rests_on_a_title_alone():
    bare = work("tidal", "Pruning Sparse Decoders")
    [reading], wanted = read("Warm summers drive glacier retreat [@tidal].", [bare, GLACIER])
    assert (reading.reading, reading.reason, reading.read, wanted) == ("unread", "no_text", "title", ["tidal"])
    assert outcomes("Sparse decoders can be pruned [@tidal].", [bare, GLACIER])[0][1] == "no_doubt"


def test_rules_read_without_models():
    assert outcomes("The pruned decoder keeps 18.1M parameters [@tidal].", models=None)[0][2] == "figure_differs"
    [reading], _ = read("Tidal pruning removes 60% of the weights [@tidal].", [TIDAL], None)
    assert (reading.reason, reading.message, reading.figures_found) == ("no_model", "No models.", ("60%",))


def test_only_a_trusted_full_text_settles_a_doubt():
    citing = "Honey bees dance to recruit foragers [@tidal]."
    [reading], _ = read(citing, [with_pdf()])
    assert (reading.reading, reading.read, reading.passage.locator) == ("no_doubt", "full_text", "p. 2")
    assert outcomes(citing, [with_pdf(trusted=False)])[0][1] == "unrelated"
    figure = "Honey bees visit 4,096 flowers daily [@tidal]."
    assert outcomes(figure, [with_pdf(trusted=False)])[0][1] == "unrelated"


@pytest.mark.parametrize(
    ("quoted", "cited", "reason", "found"),
    [
        ("a waste of good compute", with_pdf(), "found_word_for_word", True),
        ("[w]aves are a waste", with_pdf(), "found_word_for_word", True),
        ("Waves are … of good compute", with_pdf(), "nothing_stood_out", False),
        ("a waste of bad compute", with_pdf(), "quotation_missing", False),
        ("a waste of bad compute", TIDAL, "nothing_stood_out", False),
        ("a waste of good compute", with_pdf(trusted=False), "nothing_stood_out", False),
        ("Tidal: Pruning Sparse Decoders", with_pdf(), "nothing_stood_out", False),
    ],
)
def test_quotations(quoted, cited, reason, found):
    [reading], _ = read(f"Tidal pruning of sparse decoder weights is “{quoted}” [@tidal].", [cited])
    assert (reading.reason, reading.quotation_found) == (reason, found)


def test_a_quotation_may_come_from_a_cited_work_that_could_not_be_read():
    citing = "Tidal pruning of sparse decoder weights is “a waste of bad compute” [@tidal,glacier]."
    assert "quotation_missing" not in [row[2] for row in outcomes(citing, [with_pdf(), GLACIER])]


def test_a_block_quotation_is_looked_for_whole():
    block = sentence("Waves are a waste of good compute.", keys=("tidal",), kind="quotation")
    assert read(block, [with_pdf()])[0][0].quotation_found


def test_a_row_is_read_by_the_name_that_it_cites():
    def row(key):
        return (Cell("Tidal", "paper.md", 7, citations=(CitationMark(5, (key,)),)), Cell("60.2", "paper.md", 7))

    readings, _ = read(
        "No citation.", [TIDAL, GLACIER], tables=(Table("paper.md", 6, rows=(row("tidal"), row("glacier"))),)
    )
    assert [(each.table, each.row, each.reading, each.instead) for each in readings] == [
        (0, 0, "no_doubt", ""),
        (0, 1, "unrelated", "tidal"),
    ]


def test_a_sentence_that_points_back_is_read_with_the_one_before_it():
    before = sentence("Tidal pruning of sparse decoders speeds decoder training.")
    for opening, reading in (("These gains", "no_doubt"), ("Honey bees", "unrelated")):
        citing = sentence(f"{opening} were later seen by other groups [@tidal].")
        citations = citations_in(ParsedManuscript("paper.md", {}, (Reference(key="tidal"),), (before, citing)))
        assert Reader({"tidal": TIDAL}, WordModels()).read(citations)[0][0].reading == reading
