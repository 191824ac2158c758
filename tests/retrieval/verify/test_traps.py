"""Ways in which the sources are known to mislead."""

import pytest

from retrieval.records import Reference
from retrieval.verify import verify
from tests.retrieval.verify.works import ARXIV, AUTHORS, CONFERENCE, DOI, JOURNAL, PREPRINT, TITLE, judged, outcome

OTHER_TITLE = "Keeping Lighthouse Lamps Alight Through Winter"


def update(kind, doi="10.5555/notice", source="publisher", year=2023, **more):
    return {"DOI": doi, "type": kind, "source": source, "updated": {"date-parts": [[year, 1, 1]]}} | more


def test_a_renamed_preprint_may_be_cited_by_any_of_its_titles(sources):
    sources.add(**PREPRINT | {"title": OTHER_TITLE}, earlier_titles=["A First Try", TITLE])
    assert outcome(venue="", arxiv=ARXIV) == outcome(venue="", arxiv=f"{ARXIV}v2") == ("VERIFIED",)
    assert outcome(venue="", arxiv=f"{ARXIV}v9") == ("MISMATCH", "arxiv")


def test_a_renamed_preprint_is_not_accused_while_its_versions_cannot_be_asked(sources):
    sources.add(**PREPRINT | {"title": OTHER_TITLE}, earlier_titles=[TITLE])
    sources.fault("arxiv", "outage")
    finding = judged(venue="", arxiv=ARXIV)
    assert (finding.verdict, finding.unasked, finding.different_work) == ("INCONCLUSIVE", ("arxiv",), False)


def test_datacite_stands_in_for_arxiv(sources):
    sources.add(**PREPRINT)
    sources.fault("arxiv", "429")
    finding = judged(venue="", arxiv=ARXIV)
    assert (finding.verdict, finding.record.source, finding.unasked) == ("VERIFIED", "datacite", ())


@pytest.mark.parametrize(("work", "venue"), [(PREPRINT, ""), (JOURNAL | {"doi": DOI}, JOURNAL["venue"])])
def test_a_wrong_title_at_openalex_neither_accuses_nor_vouches(sources, work, venue):
    sources.add(**work, openalex_title=OTHER_TITLE)
    assert outcome(venue=venue) == ("VERIFIED",)
    assert outcome(venue=venue, title=OTHER_TITLE) == ("NOT_FOUND",)


def test_openalex_alone_decides_no_mismatch(sources):
    sources.add(**JOURNAL)
    sources.fault("s2", "outage")
    finding = judged(year=2015)
    assert (finding.verdict, finding.reason) == ("INCONCLUSIVE", "unconfirmed")


def test_a_false_twin_vouches_for_nothing(sources):
    sources.add(**CONFERENCE)
    sources.add(**JOURNAL | {"year": 2025, "venue": None}, doi="10.65215/copy", type="preprint")
    assert outcome(venue="ICLR") == ("VERIFIED",)
    assert outcome(venue="", year=2025) == ("MISMATCH", "year")


def test_the_online_year_and_the_print_year_are_both_right(sources):
    sources.add(**JOURNAL, doi=DOI, year_online=2020)
    assert [outcome(year=year)[0] for year in (2019, 2020, 2021)] == ["MISMATCH", "VERIFIED", "VERIFIED"]


def test_the_year_of_the_preprint_is_not_the_year_of_the_conference(sources):
    sources.add(**CONFERENCE | {"year": 2022}, arxiv=ARXIV)
    assert outcome(venue="ICLR", year=2021) == ("MISMATCH", "year")


def test_an_incomplete_byline_is_made_good_by_another_source(sources):
    sources.add(**JOURNAL, doi=DOI, crossref={"author": [{"given": "Wanda", "family": "Example"}]})
    assert outcome(doi=DOI) == ("VERIFIED",)
    assert outcome(doi=DOI, authors=(*AUTHORS, "Di Extra")) == ("MISMATCH", "authors")


def test_a_retraction_stands_beside_the_verdict_however_the_work_is_cited(sources):
    sources.add(**JOURNAL, doi=DOI, pmid="123")
    sources.retract(DOI)
    for finding in (judged(doi=DOI), judged(), judged(pmid="123")):
        assert (finding.verdict, "crossref" in finding.retracted_by) == ("VERIFIED", True)


@pytest.mark.parametrize(
    ("deposit", "retracted", "kinds"),
    [
        ({"updated-by": [update("correction")]}, False, ["correction"]),
        ({"updated-by": [update("expression_of_concern")]}, False, ["concern"]),
        ({"title": [f"RETRACTED: {TITLE}"]}, True, ["retraction"]),
        (
            {"updated-by": [update("retraction"), update("reinstatement", "10.5555/back", year=2024)]},
            False,
            ["retraction", "reinstatement"],
        ),
        (  # the notice itself, deposited in both directions
            {
                "updated-by": [update("retraction", "10.5555/paper")],
                "update-to": [update("retraction", "10.5555/paper", "retraction-watch")],
            },
            False,
            [],
        ),
    ],
)
def test_notices(sources, deposit, retracted, kinds):
    sources.add(**JOURNAL, doi=DOI, crossref=deposit)
    finding = judged(doi=DOI)
    assert (finding.verdict, bool(finding.retracted_by)) == ("VERIFIED", retracted)
    assert [notice.kind for notice in finding.notices] == kinds


def test_a_withdrawn_preprint_does_not_taint_the_published_paper(sources):
    sources.add(**CONFERENCE, arxiv=ARXIV, comment="This paper has been withdrawn by the authors")
    assert judged(venue="", arxiv=ARXIV).retracted_by == ("arxiv",)
    assert judged(venue="ICLR", arxiv=ARXIV).retracted_by == ()


def test_awkward_identifiers_are_asked_for_whole(sources):
    dois = ["10.5555/(sici)1097<391::aid>3.0.co;2-9", "10.5555/a,b", "10.5555/a|b#c"]
    for doi in dois:
        sources.add(**JOURNAL, doi=doi)
    sources.add(**PREPRINT | {"arxiv": "hep-th/9711200"})
    findings = verify([*(Reference(doi=doi.upper()) for doi in dois), Reference(arxiv="hep-th/9711200")])
    assert [finding.record.doi or finding.record.arxiv for finding in findings] == [*dois, "hep-th/9711200"]


def test_a_common_title_with_no_authors_is_not_taken_for_a_longer_one(sources):
    sources.add(**JOURNAL | {"title": f"Book Reviews: {JOURNAL['title']}"}, doi=DOI)
    assert judged(title="Book Reviews", authors=(), year=2001, venue="Tides and Society").record is None


def test_a_workshop_paper_is_not_judged_against_its_authors_later_work(sources):
    sources.add(**CONFERENCE)
    cited = {
        "title": "Tidal Pruning of Sparse Encoders for Harbour Traffic",
        "year": 2019,
        "venue": "Workshop on Tides",
    }
    assert judged(**cited).reason == "not_indexed"
