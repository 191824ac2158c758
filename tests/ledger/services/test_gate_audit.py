"""The audit's findings at the gate, and how people settle them."""

from base64 import b64encode
from dataclasses import replace

import pytest

from ledger.services import gate_runs
from tests.fixtures.gates import codes_of
from tests.fixtures.ledger import WORK
from tests.fixtures.pdfs import make_pdf
from tests.fixtures.runs import refused_as

CITED = r"Pruning helps encoders most of all~\cite{tidal}."
TABLE = r"""\begin{table}\caption{Test results.}\begin{tabular}{lrr}
Model & Accuracy & F1 \\ \hline
Dense & 91.2 & 88.4 \\
Pruned & 92.4 & 89.7 \\
\end{tabular}\end{table}"""
SCORES = "model,accuracy,f1\ndense,0.9121,0.8838\npruned,0.9238,0.8971\n"


def results(text=SCORES):
    return [{"path": "results/test.csv", "text": text}]


@pytest.fixture
def models_say(monkeypatch):
    """Puts the same words into every reading, since the stand-in models doubt nothing."""
    read = gate_runs.read_citations

    def say(reading, reason):
        def changed(*arguments, **options):
            return [replace(row, reading=reading, reason=reason) for row in read(*arguments, **options)]

        monkeypatch.setattr(gate_runs, "read_citations", changed)

    return say


def test_a_doubt_blocks_until_a_person_judges_it(gate, models_say, settle, author):
    models_say("conflicts", "says_opposite")
    [blocker] = gate(CITED)["blockers"]
    assert (blocker["code"], blocker["title"], blocker["waivable"]) == (
        "citation_doubt",
        "Tidal Pruning of Sparse Decoders",
        "",
    )
    settle("doubt_judge", blocker, actor=author)
    result = gate(f"An opening.\n\n{CITED}")
    assert (codes_of(result), result["citations"], len(result["decided"])) == ([], {"conflicts": 1}, 1)
    assert codes_of(gate(CITED.replace("tidal", "harbour"))) == ["citation_doubt"]


def test_an_auditors_no_outlasts_the_doubt_a_rewording_and_an_author(gate, models_say, settle, author):
    models_say("unrelated", "off_topic")
    settle("doubt_judge", gate(CITED)["blockers"][0], outcome="rejected")
    assert codes_of(gate()) == ["citation_rejected"]
    models_say("no_doubt", "nothing_stood_out")
    [blocker] = gate(CITED.replace("helps", "clearly helps"))["blockers"]
    with refused_as("role_required"):
        settle("doubt_judge", blocker, actor=author)
    settle("doubt_judge", blocker)
    assert codes_of(gate()) == []


def test_a_doubt_does_not_go_when_its_text_cannot_be_had(gate, models_say):
    models_say("conflicts", "says_opposite")
    gate(CITED)
    models_say("unread", "no_text")
    assert codes_of(gate(f"An opening. {CITED}")) == ["citation_doubt"]


def test_a_doubted_figure_is_one_blocker(gate, models_say):
    models_say("conflicts", "figure_differs")
    assert codes_of(gate(r"Tidal pruning removes 80\% of the weights~\cite{tidal}.")) == ["citation_doubt"]


def test_an_invented_work_is_one_blocker(gate):
    assert codes_of(gate(r"Lanterns gain 12\% more~\cite{invented}.")) == ["reference_not_found"]


def test_without_the_models_one_waiver_is_enough(gate, no_models, settle):
    result = gate(rf"{CITED} Keys can be cached~\cite{{harbour}}.")
    assert (codes_of(result), result["citations"]) == (["citations_unread"], {"unread": 2})
    settle("waiver_grant", result["blockers"][0])
    assert codes_of(gate()) == []


def test_a_quotation_that_stands_word_for_word_needs_nobody(gate):
    assert codes_of(gate(r"They write ``we prune decoders in waves''~\cite{tidal}.")) == []


def test_nor_does_a_figure_inside_it(gate):
    quoted = r"They write ``tidal pruning removes 60\% of the weights''"
    assert codes_of(gate(rf"{quoted}~\cite{{tidal}}.")) == []
    assert len(codes_of(gate(rf"{quoted} in 14 waves~\cite{{tidal}}."))) == 1


def test_a_row_that_cites_a_work_needs_a_claim_unless_the_result_files_have_it(gate, report):
    table = TABLE.replace("Dense", r"Dense~\cite{harbour}")
    report(metrics={"dense_accuracy": 0.912, "dense_f1": 0.884})
    result = gate(table, result_files=results("model,accuracy,f1\npruned,0.9238,0.8971\n"))
    assert [(row["code"], row["line"]) for row in result["blockers"]] == [("claim_needed", 5)]
    assert codes_of(gate(result_files=results())) == []


def test_a_librarys_pdf_settles_a_quotation_only_if_a_person_hands_it_in(gate, author):
    words = "waves of three halve the training time"
    paper = make_pdf(f"{WORK['title']}\n\nAda Example and Bo Sample", f"We find that {words}.")
    pdfs = {"tidal.pdf": paper, "menu.pdf": make_pdf("Soup of the day.")}
    library = [{"path": path, "base64": b64encode(data).decode()} for path, data in pdfs.items()]
    by_a_token = gate(rf"They write that ``{words}''~\cite{{tidal}}.", library_files=library)
    assert (codes_of(by_a_token), list(by_a_token["unmatched_pdfs"])) == (["claim_needed"], ["menu.pdf"])
    assert codes_of(gate(library_files=library, actor=author)) == []
    assert codes_of(gate()) == []


@pytest.mark.parametrize(("caption", "count"), [("Test results on the set of", 0), ("Results reported by", 2)])
def test_runs_account_for_a_table_whose_caption_cites_only_its_data(gate, report, caption, count):
    report(metrics={"dense_accuracy": 0.912, "dense_f1": 0.884, "pruned_accuracy": 0.924, "pruned_f1": 0.897})
    assert codes_of(gate(TABLE.replace("Test results", rf"{caption} \citet{{harbour}}"))) == ["claim_needed"] * count


def test_leaving_a_result_file_out_does_not_clear_its_conflict(gate):
    gate(TABLE, result_files=results(SCORES.replace("0.9238", "0.9038")))
    result = gate(result_files=[{"path": "dense.csv", "text": SCORES[: SCORES.index("pruned")]}])
    assert result["numbers"] == {"traced": 2, "conflict": 1, "untraced": 1}
    assert codes_of(gate(result_files=results())) == []


def test_a_quotation_needs_its_text_today(gate, monkeypatch):
    body = r"They write ``we prune decoders in waves''~\cite{tidal}."
    assert codes_of(gate(body)) == []
    read = gate_runs.read_citations

    def with_no_text(*arguments, **options):
        gone = {"reading": "unread", "reason": "no_text", "quotation_found": False}
        return [replace(row, **gone) for row in read(*arguments, **options)]

    monkeypatch.setattr(gate_runs, "read_citations", with_no_text)
    assert codes_of(gate()) == ["claim_needed"]


def test_the_authors_own_settings_need_no_claim(gate):
    assert codes_of(gate(r"Following \citet{tidal}, we train for 30 epochs on $s_{t-1}$.")) == []


def test_a_citation_that_may_have_been_missed_blocks_until_it_is_waived(gate, settle):
    [blocker] = gate(r"Decoders are large~\cite{tidal}. Lanterns glow \source{invented}.")["blockers"]
    assert blocker["code"] == "possible_citation"
    settle("waiver_grant", blocker)
    assert codes_of(gate()) == []


def test_untraced_numbers_block_once_for_a_table_or_a_sentence_of_the_abstract(gate, settle):
    abstract = r"\begin{abstract}We need 3.7 hours and 18.5 GB.\end{abstract}"
    result = gate(f"{abstract}\n{TABLE}\nIt took 4.25 days.")
    assert [(row["code"], row["line"]) for row in result["blockers"]] == [
        ("number_untraced", 3),
        ("number_untraced", 4),
    ]
    assert result["numbers"] == {"untraced": 7}
    settle("numbers_vouch", result["blockers"][0], others=[result["blockers"][1]["subject"]])
    assert gate()["numbers"] == {"vouched": 6, "untraced": 1}


def test_vouching_for_a_table_lasts_while_its_numbers_stand(gate, settle, author):
    [blocker] = gate(TABLE)["blockers"]
    settle("numbers_vouch", blocker, actor=author)
    result = gate(f"An opening.\n\n{TABLE.replace('Test results', 'Scores')}")
    assert (codes_of(result), result["numbers"]) == ([], {"vouched": 4})
    assert codes_of(gate(TABLE.replace("92.4", "93.4"))) == ["number_untraced"]
    settle("numbers_vouch", gate(TABLE)["decided"][0]["blocker"], actor=author, outcome="rejected")
    assert codes_of(gate()) == ["number_untraced"]


def test_results_account_for_a_table_and_are_traced_again_when_they_change(gate, settle):
    result = gate(TABLE, result_files=results())
    assert (codes_of(result), result["numbers"]) == ([], {"traced": 4})
    assert gate()["numbers"] == {"traced": 4}

    [blocker] = gate(result_files=results(SCORES.replace("0.9238", "0.9038")))["blockers"]
    assert (blocker["code"], blocker["line"]) == ("number_conflict", 6)
    assert codes_of(gate()) == ["number_conflict"]
    settle("waiver_grant", blocker)
    assert codes_of(gate()) == []
    assert codes_of(gate(result_files=results(SCORES.replace("0.9238", "0.8038")))) == ["number_conflict"]


def test_a_number_that_is_edited_with_no_results_at_hand_does_not_pass(gate):
    gate(TABLE, result_files=results())
    assert codes_of(gate(TABLE.replace("92.4", "99.4"))) in (["number_conflict"], ["number_untraced"])


def test_a_pin_points_a_number_at_its_source(gate, call, author, project):
    body, timings = r"\begin{abstract}It is done in 3.7 hours.\end{abstract}", '{"x": {"q": 3.71}}'
    given = [{"path": "out.json", "text": timings}]
    assert codes_of(gate(body, result_files=given)) == ["number_untraced"]
    [number] = project.auditrecords.get().numbers
    call(
        "number_pin", actor=author, manuscript="paper.tex", number_id=number["number_id"], file="out.json", place="x.q"
    )
    assert codes_of(gate(result_files=given)) == []
    assert codes_of(gate(result_files=[{"path": "out.json", "text": timings.replace("3.71", "5.2")}])) == [
        "number_conflict"
    ]


def test_running_the_gate_again_changes_nothing(gate, call, auditor):
    first = gate(f"{CITED}\n{TABLE}", result_files=results())
    call("gate_sign", actor=auditor, gate_id=first["gate_id"])
    for again in (gate(), gate(f"{CITED}\n{TABLE}", result_files=results())):
        assert (again["version"], bool(again["signed_by"])) == (1, True)


def test_an_unrecorded_gate_finds_the_same_and_stores_nothing(gate, project):
    events = project.events.count()
    unrecorded = gate(TABLE, record=False)
    assert (project.events.count(), project.manuscripts.count(), unrecorded["gate_id"]) == (events, 0, "")
    assert unrecorded["blockers"] == gate(TABLE)["blockers"]
