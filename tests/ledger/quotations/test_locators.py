import pytest

from ledger.quotations.locators import parse_locator
from ledger.quotations.outline import sections
from ledger.quotations.passages import best_passages, read_at
from ledger.quotations.quotes import find_quote
from ledger.quotations.texts import Text
from registry_common.errors import Refusal

PAPER = Text(
    [
        "Tidal Pruning\n\nAbstract\n\nWe prune in waves.\n\n1 Introduction\n\nDecoders are large.\n",
        "2 Methods\n\nWe take these steps:\n1. Sort the weights\n2. Drop the least\n\n2.1 Schedule\n\nWaves come in",
        "threes, as in\nTable 2. They recede.\n\n3 Results\n\nPruning removes 60% of the weights.\n",
        "Table 2: Scores.\n\nTidal 28.4\n\nFig. 1 A wave.\n\nReferences\n\nPruning removes weights. 2019.\n",
        "Appendix A. Proofs\n\nIt is plain.\n\f\n\n¹A late footnote.",
    ],
    labels=["4969", "4970", "4971", "4972", "4973"],
)


@pytest.mark.parametrize(
    ("quote", "right", "wrong"),
    [
        ("We prune in waves", ["abstract", "Abstract.", "p. 1", "p.4969"], ["p. 2", "§1", "p. 4970", "p. 99"]),
        ("Decoders are large", ["§1", "Introduction", "Section 1", "1", "第1页"], ["abstract", "§2", "§9"]),
        ("Drop the least", ["§2", "§ Methods", "page 2", "pp. 1–3", "pp. 4970-71"], ["§1", "§2.1", "pp. 3-4"]),
        ("Waves come in threes", ["§2", "Sec. 2.1", "p. 2", "p. 3", "[p.2 §2.1]"], ["§3", "p. 4", "p. 1, §2.1"]),
        ("Tidal 28.4", ["Table 2", "tab. 2", "Figure 1b", "p. 4, Table 2"], ["Table 1", "Table 20"]),
        ("They recede", ["p. 4971"], ["Table 2"]),
        ("It is plain", ["Appendix A", "§A"], ["References", "§3"]),
        ("A late footnote", ["p. 5", "Appendix A"], ["p. 4"]),
    ],
)
def test_where_a_quotation_stands(quote, right, wrong):
    stands = [typed for typed in right + wrong if find_quote(PAPER, quote, parse_locator(typed)).at_locator]
    assert stands == right


@pytest.mark.parametrize(
    "typed", ["", "somewhere", "p.", "p. 0", "pp. 8-7", "p. 7 or so", "§", "Table", "p. " + "9" * 50]
)
def test_an_unreadable_locator_is_refused(typed):
    with pytest.raises(Refusal, match="cannot be read"):
        parse_locator(typed)


def test_an_abstract_has_no_pages_or_sections():
    abstract = Text(["We prune in waves."], is_abstract=True)
    anchors = [
        find_quote(abstract, "We prune", typed and parse_locator(typed)) for typed in (None, "abstract", "p. 1", "§1")
    ]
    assert [anchor.at_locator for anchor in anchors] == [True, True, False, False]
    assert {(anchor.page, anchor.locator) for anchor in anchors} == {(None, "abstract")}


def test_a_numbered_list_and_a_table_of_contents_are_not_the_headings():
    assert [section.name for section in sections(PAPER) if section.name] == ["1", "2", "2.1", "3", "A"]
    text = Text(["1 Aims . . . . 2\n\n2 Means . . . . 2\n", "1 Aims\n\nTo prune.\n\n2 Means\n\nWaves."])
    assert [text.page_at(section.span.start) for section in sections(text)] == [2, 2]


def test_reading_gives_one_passage_a_page():
    read = [(passage.locator, passage.text) for passage in read_at(PAPER, parse_locator("§2.1"))]
    assert read == [("p. 2", "2.1 Schedule\n\nWaves come in"), ("p. 3", "threes, as in Table 2. They recede.")]
    assert read_at(PAPER, parse_locator("p. 4973"))[0].text.endswith("It is plain.\n\n¹A late footnote.")


def test_a_page_is_read_by_the_pdfs_own_number_first():
    text = Text(["Cover.", "One.", "Two."], labels=["", "1", "2"])
    assert [passage.text for passage in read_at(text, parse_locator("p. 2"))] == ["One."]
    assert all(find_quote(text, quote, parse_locator("p. 2")).at_locator for quote in ("One", "Two"))


def test_the_best_passage_can_be_quoted_at_its_locator_and_the_bibliography_comes_last():
    first, second, *_ = best_passages(PAPER, "Most weights are removed by pruning.")
    assert (first.text, first.locator) == ("Pruning removes 60% of the weights.", "p. 3")
    assert second.score < first.score
    [crossing] = best_passages(PAPER, "waves in threes", 1)
    assert crossing.locator == "pp. 2-3"
    assert find_quote(PAPER, crossing.text, parse_locator(crossing.locator)).at_locator


def test_passages_can_be_sought_in_one_place_and_in_chinese():
    assert {each.page for each in best_passages(PAPER, "pruning in waves", within=parse_locator("abstract"))} == {1}
    assert best_passages(PAPER, "whales sing") == []
    assert best_passages(Text(["模型很大。剪枝去除了六成权重。"]), "剪枝去除权重", 1)[0].text == "剪枝去除了六成权重。"
