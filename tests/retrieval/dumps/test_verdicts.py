"""What a loaded dump spares, and what it must never decide."""

from datetime import date, timedelta

import pytest

from ledger.services.references import answers_for, is_news
from retrieval.dumps import table
from retrieval.dumps.loading import load_dump
from retrieval.records import Reference
from retrieval.verify import verify
from tests.retrieval.dumps.files import write_arxiv, write_dblp, write_retractions
from tests.retrieval.verify.works import ARXIV, CONFERENCE, DOI, JOURNAL, PREPRINT, entry, judged, outcome

TODAY = date.today()
LONG_AGO = TODAY - timedelta(days=30)
ARTICLE, PAPER = JOURNAL | {"doi": DOI}, CONFERENCE | {"type": "conference"}


@pytest.fixture
def load(sources, tmp_path):
    def load(dblp=(), arxiv=(), notices=(), day=TODAY):
        if dblp:
            load_dump(write_dblp(tmp_path / "dblp.xml.gz", dblp, day), "dblp")
        if arxiv:
            load_dump(write_arxiv(tmp_path / "arxiv.json", arxiv, day), "arxiv")
        latest = ("10.5555/unrelated", "Retraction", day)
        load_dump(write_retractions(tmp_path / "watch.csv", [latest, *notices]), "retraction-watch")

    return load


@pytest.mark.parametrize(
    ("held", "cited"),
    [
        ({"dblp": [PAPER]}, {"venue": "International Conference on Learning Representations"}),
        ({"dblp": [ARTICLE]}, {"doi": DOI}),
        ({"dblp": [ARTICLE]}, {}),
        ({"dblp": [ARTICLE | {"title": f"{JOURNAL['title']}: A Subtitle"}]}, {}),
        ({"arxiv": [PREPRINT]}, {"venue": "arXiv", "arxiv": ARXIV}),
        ({"arxiv": [PREPRINT], "dblp": [PREPRINT]}, {"venue": "arXiv"}),
        ({"arxiv": [PREPRINT], "dblp": [PAPER]}, {"venue": "ICLR", "arxiv": ARXIV}),
    ],
)
def test_a_work_in_fresh_dumps_needs_no_request(sources, load, held, cited):
    load(**held)
    finding = judged(**cited)
    assert (finding.verdict, finding.unasked, sources.requests()) == ("VERIFIED", (), [])
    assert f"dump {TODAY}" in finding.message


def test_a_miss_goes_to_the_sources(sources, load):
    load(dblp=[PAPER | {"title": "Something Else Altogether"}])
    assert verify([entry()], offline=True)[0].reason == "could_not_ask"
    sources.add(**ARTICLE)
    assert outcome() == ("VERIFIED",)


def test_a_paper_published_since_the_dump_is_not_accused(sources, load):
    load(dblp=[PREPRINT], arxiv=[PREPRINT])
    assert verify([entry(venue="ICLR")], offline=True)[0].reason == "could_not_ask"
    sources.add(**CONFERENCE, arxiv=ARXIV)
    assert outcome(venue="ICLR") == ("VERIFIED",)


def test_a_preprint_renamed_since_the_snapshot_is_not_accused(sources, load):
    load(arxiv=[PREPRINT | {"title": "Its First Name"}])
    sources.add(**PREPRINT, earlier_titles=["Its First Name"])
    assert outcome(venue="arXiv", arxiv=ARXIV) == ("VERIFIED",)


def test_a_dump_vouches_for_no_wrong_field(load):
    load(dblp=[ARTICLE])
    wrong = [entry(year=2017), entry(authors=("Nobody Else",)), entry(doi="10.5555/other"), entry(venue="Nature")]
    verdicts = [finding.verdict for finding in verify(wrong, offline=True)]
    assert verdicts == ["MISMATCH", "MISMATCH", "INCONCLUSIVE", "INCONCLUSIVE"]


@pytest.mark.parametrize("cited", [{"doi": DOI}, {}])
def test_with_old_retractions_the_registry_is_asked(sources, load, cited):
    load(dblp=[ARTICLE], day=LONG_AGO)
    [offline] = verify([entry(**cited)], offline=True)
    assert (offline.verdict, "crossref" in offline.unasked) == ("VERIFIED", True)
    sources.add(**ARTICLE)
    sources.retract(DOI)
    assert judged(**cited).retracted_by == ("crossref",)


@pytest.mark.parametrize("cited", [{"arxiv": ARXIV}, {}])
def test_with_an_old_snapshot_arxiv_is_asked(sources, load, cited):
    load(arxiv=[PREPRINT], day=LONG_AGO)
    assert verify([entry(venue="arXiv", **cited)], offline=True)[0].unasked
    sources.add(**PREPRINT)
    assert (judged(venue="arXiv", **cited).unasked, bool(sources.requests())) == ((), True)


def test_retraction_watch_gives_notices_in_the_order_of_their_dates(load):
    load(dblp=[ARTICLE], notices=[(DOI.upper(), "Retraction", date(2022, 11, 3))])
    assert judged().retracted_by == (f"retraction-watch dump {TODAY}",)
    load(notices=[(DOI, "Reinstatement", date(2023, 2, 1)), (DOI, "Retraction", date(2022, 11, 3))])
    assert (judged().retracted_by, len(judged().notices)) == ((), 2)


@pytest.mark.parametrize(("title", "is_retracted"), [(JOURNAL["title"].upper(), True), ("Another Paper", False)])
def test_a_row_with_the_same_pmid_counts_only_if_its_title_agrees(sources, load, title, is_retracted):
    sources.add(**JOURNAL, pmid="123")
    load(notices=[("", "Retraction", date(2022, 11, 3), {"OriginalPaperPubMedID": 123, "Title": title})])
    assert bool(judged(pmid="123").retracted_by) == is_retracted


def test_the_ledger_hears_of_a_retraction_that_no_dump_has(sources, load):
    load(dblp=[ARTICLE])
    from_the_dump = judged(doi=DOI)
    sources.add(**ARTICLE)
    sources.retract(DOI)
    [answer] = answers_for([entry(doi=DOI)])
    assert answer.contradiction == "retracted"
    assert judged(doi=DOI).retracted_by == ("crossref",)
    assert not is_news(from_the_dump, answer.finding)


def test_a_dump_alone_blocks_and_contradicts_nothing(sources, load):
    load(notices=[(DOI, "Retraction", TODAY)])
    sources.add(**ARTICLE)
    [answer] = answers_for([Reference(doi=DOI)])
    assert (bool(answer.finding.retracted_by), answer.contradiction) == (True, "")


def test_a_retraction_is_not_missed_when_its_dump_is_replaced_in_mid_check(sources, load, monkeypatch):
    def replaced_just_before(dump, keys):
        if f"doi {DOI}" in keys:  # the entry has no DOI, so the sources have answered by now
            monkeypatch.setattr(table, "find", find)
            load(notices=notices)
        return find(dump, keys)

    find, notices = table.find, [(DOI, "Retraction", TODAY)]
    load(notices=notices)
    sources.add(**ARTICLE)
    monkeypatch.setattr(table, "find", replaced_just_before)
    assert (judged().retracted_by, table.find) == ((f"retraction-watch dump {TODAY}",), find)
