import pytest

from ledger.manuscripts.parts import Sentence
from ledger.review.checks import ReviewedManuscript
from ledger.review.panel import review
from ledger.rules.gate.state import Cited, ClaimState, GateState
from ledger.rules.units import text_units
from retrieval.findings import Finding, Verdict
from retrieval.records import Notice, Record, Reference

THE_GATES = ("no_claims", "sentence_changed")


def findings(*texts, section="", claims=(), cited=(), keys=(), **case):
    sentences = [Sentence(text, "paper.tex", line, keys, section) for line, text in enumerate(texts, 1)]
    state = GateState(claims=claims, manuscript="x", sentences=sentences, cited=cited)
    return [found for found in review(ReviewedManuscript(state, **case)).findings if found.code not in THE_GATES]


def codes(*texts, **options):
    return [found.code for found in findings(*texts, **options)]


def on_run(sentence, value, id="C1", **fields):
    [unit] = text_units([Sentence(sentence, "paper.tex", 1)], [], {})
    fields |= {"covers": (unit.identity,), "is_tied_here": True}
    return ClaimState(id, f"It is {value}.", sentence, "verified", run_id="r", value=value, **fields)


@pytest.mark.parametrize(
    "text",
    [
        "TODO: add it.",
        "It gains XX%.",
        "Ours | XX.X | 3",
        "See Table ??.",
        "Known [citation needed].",
        "结果TBD。",
        "待补充",
    ],
)
def test_placeholders_block(text):
    assert [(found.code, found.severity) for found in findings(text)] == [("placeholder", "blocking")]


@pytest.mark.parametrize(
    "text",
    [
        "We mine TODO comments.",
        "Developers write “TODO” in code.",
        "The XXX spin chain is integrable.",
        "Karyotypes were 46,XX and 47,XXX.",
        "Tick-borne disease (TBD) is rising, and TBD kills.",
        "It drops pages with “lorem ipsum” in them.",
        "Todo el mundo lo sabe.",
        "It needs Python 3.x.",
        "The first N terms are weights.",
        "This is the first step.",
        "We are not the first to see it.",
        "We present the first results in Section 3.",
        "We do not achieve state-of-the-art results.",
        "We compare with state-of-the-art methods.",
        "Transformers have achieved state-of-the-art results.",
    ],
)
def test_honest_sentences_raise_nothing(text):
    assert codes(text) == []


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("We are the first to prune in waves.", "unbacked_first"),
        ("To our knowledge, no one did so first.", "unbacked_first"),
        ("We present the first tidal pruner.", "unbacked_first"),
        ("本文首次提出该方法。", "unbacked_first"),
        ("Our model achieves state-of-the-art accuracy.", "unbacked_best"),
        ("Tidal sets a new state of the art.", "unbacked_best"),
    ],
)
def test_a_boast_needs_a_verified_claim(text, code):
    assert codes(text) == [code]
    assert codes(text, claims=[on_run(text, "1")]) == []


def test_a_cited_works_boast_is_not_ours():
    assert codes("Tidal achieves state-of-the-art accuracy.", keys=("tidal",)) == []


def test_a_dirty_run_is_named_once():
    claims = [on_run("It is 1.5.", "1.5"), on_run("It is 1.5.", "1.5", "C2")]
    assert codes("It is 1.5.", claims=claims, dirty_runs=frozenset("r")) == ["run_dirty"]


def test_a_published_preprint_and_a_work_under_two_keys():
    def cited(key, doi, *notices):
        record = Record("crossref", f"Title {doi}", doi=doi)
        return Cited(Reference(key), Finding(Verdict.VERIFIED, "agrees", record=record, notices=notices))

    published = Notice("since_published", "arxiv", doi="10.1234/c")
    found = findings(cited=[cited("a", "10.1234/a"), cited("b", "10.1234/b", published), cited("again", "10.1234/a")])
    assert [(each.code, each.key) for each in found] == [("preprint_published", "b"), ("work_cited_twice", "again")]


def test_two_pages_with_one_title_are_two_works():
    def page(key, url):
        return Cited(Reference(key, title="Roadmap", url=url), Finding(Verdict.INCONCLUSIVE, "web_page"))

    pages = [page("old", "https://example.org/1"), page("new", "https://example.org/2")]
    assert "work_cited_twice" not in codes(cited=pages)
    assert "work_cited_twice" in codes(cited=[*pages, page("again", "https://example.org/2")])


def test_ids_are_distinct_and_outlast_a_move():
    before, after = findings("TODO", "TODO"), findings("New.", "TODO", "TODO")
    assert [found.id for found in before] == [found.id for found in after]
    assert before[0].id != before[1].id
