from types import SimpleNamespace

from ledger.readings.attribution import cited_figures
from ledger.readings.drafting import drafts_of
from ledger.readings.figures import missing_figures
from ledger.readings.quoting import quotations_in
from tests.ledger.readings.examples import sentence, work

WORKS = {
    "quilt": work(
        "quilt", "Quilt", "We classify digits. Quilt has 85% accuracy on five qubits. It trains in 12 hours."
    ),
    "poetry": work("poetry", "Poetry", "We translate verse. People accept the poems 78.2% of the time."),
}


def drafts(marked):
    citing = sentence(marked)
    unit = SimpleNamespace(
        text=citing.text, keys=citing.keys, cited_figures=cited_figures(citing), quotes=bool(quotations_in(citing))
    )
    return drafts_of(unit, WORKS)


def test_each_figure_goes_to_the_work_that_gives_it():
    found = drafts("Accuracy is 85% for qubits and 78.2% for poems [@quilt,poetry].")
    assert [(draft.key, draft.statement) for draft in found] == [
        ("quilt", "Accuracy is 85% for qubits and […] for poems."),
        ("poetry", "Accuracy is […] for qubits and 78.2% for poems."),
    ]
    assert [missing_figures(draft.statement, draft.excerpts[0].text) for draft in found] == [[], []]


def test_figures_in_two_passages_make_two_drafts_and_a_work_with_none_gets_none():
    found = drafts("Quilt has 85% accuracy after 12 hours [@quilt,poetry].")
    assert [(draft.key, draft.figures, draft.is_complete) for draft in found] == [
        ("quilt", ("85%",), True),
        ("quilt", ("12",), True),
    ]


def test_a_figure_that_no_text_gives_is_drafted_with_the_nearest_passages():
    [draft] = drafts("Quilt has 99% accuracy [@quilt], while we reach 3%.")
    assert (draft.statement, draft.is_complete) == ("Quilt has 99% accuracy, while we reach […].", False)
    assert draft.excerpts[0].text == "Quilt has 85% accuracy on five qubits."


def test_a_small_number_that_counts_something_else_completes_no_draft():
    assert not drafts("The network has 12 layers [@quilt].")[0].is_complete


def test_a_quotation_is_drafted_where_it_stands():
    [draft] = drafts("They say that “people accept the poems” [@quilt,poetry].")
    assert (draft.key, draft.is_complete, draft.excerpts[0].locator) == ("poetry", True, "abstract")
