from datetime import date

import pytest

from registry_common.errors import TooLarge
from retrieval.records import Reference
from retrieval.verify import verify
from tests.retrieval.verify.works import ARXIV, AUTHORS, CONFERENCE, DOI, JOURNAL, PREPRINT, TITLE, judged, outcome


@pytest.mark.parametrize("doi", [DOI, ""])
@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({}, ("VERIFIED",)),
        ({"venue": "J. Worked Ex."}, ("VERIFIED",)),
        ({"year": 2019}, ("MISMATCH", "year")),
        ({"venue": "Nature"}, ("MISMATCH", "venue")),
        ({"authors": AUTHORS[:2]}, ("MISMATCH", "authors")),
        ({"authors": ("Nobody Else",)}, ("MISMATCH", "authors")),
        ({"title": TITLE.replace("Sparse", "Dense")}, ("MISMATCH", "title")),
        ({"title": f"{TITLE}: A Unified Theory"}, ("MISMATCH", "title")),
    ],
)
def test_each_field_is_held_against_the_record(sources, doi, changes, expected):
    sources.add(**JOURNAL, doi=DOI)
    assert outcome(doi=doi, **changes) == expected


def test_an_early_wrong_word_is_a_mismatch_even_with_no_doi_anywhere(sources):
    sources.add(**CONFERENCE)
    assert outcome(title=TITLE.replace("Tidal", "Lunar"), venue="ICLR") == ("MISMATCH", "title")


def test_an_invented_work_is_not_found(sources):
    sources.add(**JOURNAL | {"title": "Keeping Lighthouse Lamps Alight"}, doi=DOI)
    assert outcome() == outcome(doi="10.5555/none") == ("NOT_FOUND",)
    assert outcome(kind="misc", venue="", arxiv="2314.08812") == ("NOT_FOUND",)


@pytest.mark.parametrize(
    "changes",
    [
        {"kind": "phdthesis", "venue": ""},
        {"kind": "book", "venue": ""},
        {"kind": "online", "venue": "", "url": "https://example.org/post"},
        {"venue": "ICML Workshop on Harbours"},
        {"note": "In press"},
        {"venue": "NeurIPS", "year": date.today().year},
        {"title": "潮汐剪枝与稀疏解码器"},
        {"title": "Über die Gezeiten der Häfen"},
        {"year": 1911},
        {"year": 1971},
        {"venue": "Report to the Harbour Master"},
        {"venue": "Harbourmaster user manual"},
        {"venue": "World Harbour Organization"},
        {"venue": "Example University Press"},
        {"venue": "", "publisher": "Harbour Commission"},
        {"kind": "inproceedings", "venue": "Annual Meeting of the Tidal Society"},
        {"venue": "Harbour Law Review", "volume": "12", "pages": "345"},
        {"venue": "Acta Oceanologica Sinica", "volume": "12", "pages": "345"},
        {"venue": "Astronomical Society of the Pacific Conference Series"},
        {"note": "(in Chinese)"},
        {"url": "https://example.org/papers/tidal.pdf"},
        {"pmid": "PMC1234567"},
    ],
)
def test_what_no_index_need_hold_is_not_called_invented(sources, changes):
    finding = judged(**changes)
    assert (finding.verdict, finding.reason, finding.unasked) == ("INCONCLUSIVE", "not_indexed", ())


def test_a_wrong_identifier_is_named_with_the_right_one(sources):
    sources.add(**JOURNAL, doi=DOI)
    sources.add(title="Keeping Lighthouse Lamps Alight", doi="10.5555/lamps", venue="Annals of Invented Studies")
    for doi, different_work in (("10.5555/none", False), ("10.5555/lamps", True)):
        finding = judged(doi=doi)
        assert [(field.name, field.cited, field.record) for field in finding.fields] == [("doi", doi, DOI)]
        assert (finding.verdict, finding.different_work) == ("MISMATCH", different_work)


def test_another_title_by_the_same_authors_is_not_yet_another_work(sources):
    sources.add(**JOURNAL, doi=DOI)
    same_authors = judged(doi=DOI, title="Gezeitenschnitt in Häfen")
    others = judged(doi=DOI, title="Keeping Lighthouse Lamps Alight", authors=("Nobody Else",))
    assert [(f.verdict, f.different_work) for f in (same_authors, others)] == [("MISMATCH", False), ("MISMATCH", True)]


def test_each_version_is_cited_with_its_own_year_and_doi(sources):
    sources.add(**CONFERENCE | {"year": 2022}, arxiv=ARXIV)
    sources.add(**JOURNAL | {"year": 2024}, doi=DOI)
    assert outcome(venue="ICLR", year=2022, arxiv=ARXIV) == outcome(year=2024) == ("VERIFIED",)
    assert outcome(venue="ICLR", year=2021) == ("MISMATCH", "year")
    assert outcome(venue="ICLR", year=2022, doi=DOI)[0] == "MISMATCH"
    preprint = judged(venue=f"arXiv preprint arXiv:{ARXIV}")
    assert (preprint.verdict, [notice.kind for notice in preprint.notices]) == ("VERIFIED", ["since_published"])


def test_a_preprint_is_published_only_where_a_source_says_so(sources):
    work = sources.add(**PREPRINT, comment="Submitted to ICML 2021")
    assert judged(venue="ICML", arxiv=ARXIV).reason == "only_a_preprint"
    sources.change(work, comment="9 pages. Accepted at ICML 2021")
    cited = Reference(**JOURNAL | {"venue": "ICML"}, arxiv=ARXIV)
    assert verify([cited], fresh=True)[0].verdict == "VERIFIED"


def test_an_identifier_alone_brings_its_record(sources):
    sources.add(**JOURNAL, doi=DOI, arxiv=ARXIV, pmid="123", abstract="We prune in waves.")
    sources.add(**JOURNAL | {"venue": None}, isbn="9780306406157")
    cited = [Reference(doi=DOI), Reference(arxiv=ARXIV), Reference(pmid="123"), Reference(isbn="0-306-40615-2")]
    findings = verify(cited)
    assert [(f.verdict, f.record.title) for f in findings] == [("VERIFIED", TITLE)] * 4
    assert [finding.record.source for finding in findings] == ["crossref", "arxiv", "europepmc", "openlibrary"]


@pytest.mark.parametrize(("agency", "source"), [("DataCite", "datacite"), ("mEDRA", "doi.org")])
def test_a_doi_of_another_agency_is_followed_there(sources, agency, source):
    sources.add(**JOURNAL, doi=DOI, agency=agency)
    finding = judged(doi=DOI)
    assert (finding.verdict, finding.record.source) == ("VERIFIED", source)


def test_a_book_is_confirmed_but_never_accused_by_open_library(sources):
    sources.add(**JOURNAL | {"venue": None}, isbn="9780306406157")
    assert outcome(kind="book", venue="") == ("VERIFIED",)
    assert outcome(kind="book", venue="", isbn="9780306406157", year=1999)[0] == "INCONCLUSIVE"


def test_a_chapter_may_be_cited_with_the_doi_of_its_book(sources):
    sources.add(title="The Handbook of Harbours", doi=DOI, crossref={"type": "book"})
    finding = judged(kind="incollection", venue="The Handbook of Harbours", doi=DOI)
    assert (finding.verdict, finding.different_work) == ("INCONCLUSIVE", False)


def test_a_title_in_another_script_is_compared_as_it_is(sources):
    work = JOURNAL | {"title": "潮汐剪枝与稀疏解码器的港口预报", "authors": ("张三",)}
    sources.add(**work, doi=DOI)
    assert outcome(**work, doi=DOI) == ("VERIFIED",)
    assert outcome(**work | {"title": "潮汐剪枝与稠密解码器的港口预报"}, doi=DOI) == ("MISMATCH", "title")
    assert outcome(authors=("San Zhang",), doi=DOI) == ("INCONCLUSIVE", "title")


def test_a_common_title_alone_names_no_work(sources):
    sources.add(**JOURNAL | {"title": "Book Reviews"}, doi=DOI)
    assert verify([Reference(title="Book Reviews")])[0].reason == "ambiguous"
    assert judged(title="Book Reviews", authors=(), venue="Nature", year=1999).record is None


def test_too_many_references_are_refused_before_any_request(sources):
    with pytest.raises(TooLarge, match="5,000"):
        verify([Reference(doi=DOI)] * 5001)
    assert sources.requests() == []
