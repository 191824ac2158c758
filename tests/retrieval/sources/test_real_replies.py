"""Each parser against replies recorded from the live services."""

import pytest

from retrieval.http import Reply
from retrieval.sources import arxiv, crossref, datacite, dblp, doi, europepmc, openalex, openlibrary, semanticscholar

pytestmark = pytest.mark.shared


@pytest.fixture
def reply(shared):
    return lambda name, status=200: Reply(status, (shared / "samples/responses" / name).read_bytes())


def kinds(record):
    return [notice.kind for notice in record.notices]


def test_arxiv(reply):
    (withdrawn, higgs, first), total = arxiv.parse_feed(reply("arxiv/batch_withdrawn_versions_journal_ref.xml"))
    assert (total, withdrawn.arxiv_version, kinds(withdrawn), kinds(first)) == (3, 3, ["withdrawal"], [])
    assert "2×2" in first.title.replace(" ", "")
    assert (higgs.arxiv, higgs.years, higgs.notices[0].doi) == ("1207.7214", (2012,), "10.1016/j.physletb.2012.08.020")
    assert arxiv.parse_feed(reply("arxiv/single_old_style_id.xml"))[0][0].arxiv == "astro-ph/0601001"
    assert arxiv.parse_feed(reply("arxiv/single_title_is_zero.xml"))[0][0].title == "0"
    assert arxiv.parse_feed(reply("arxiv/not_found.xml")) == ([], 0)
    assert all(record.abstract and record.authors for record in arxiv.parse_feed(reply("arxiv/search_page1.xml"))[0])
    with pytest.raises(ValueError, match="an error"):
        arxiv.parse_feed(reply("arxiv/error_bad_id.xml"))


def test_crossref(reply):
    batch = {
        record.doi: record for record in crossref.parse_list(reply("crossref/batch_one_missing_one_retracted.json"))
    }
    assert batch["10.1109/cvpr.2016.90"].authors[0] == "He, Kaiming"
    assert "retraction" in kinds(batch["10.1016/s0140-6736(97)11096-0"])
    assert kinds(crossref.parse_work(reply("crossref/retraction_notice_reciprocal.json").json())) == []
    corrected = crossref.parse_work(reply("crossref/single_with_references_and_correction.json").json()["message"])
    assert (kinds(corrected), corrected.year) == (["correction"], 2012)
    preprint = crossref.parse_work(reply("crossref/preprint_is_preprint_of.json").json()["message"])
    assert (preprint.kind, preprint.notices[0].doi) == ("preprint", "10.1016/j.xgen.2025.100814")
    assert preprint.abstract.startswith("Understanding the effects")
    assert "\n" not in crossref.parse_list(reply("crossref/search_wrong_top_hit.json"))[0].venue
    assert crossref.parse_list(reply("crossref/search_empty.json")) == []


def test_datacite(reply):
    assert [record.arxiv for record in datacite.parse(reply("datacite/batch.json"))] == ["1706.03762", "1810.04805"]
    [preprint] = datacite.parse(reply("datacite/single_arxiv.json"))
    assert (preprint.authors[0], preprint.arxiv_version, preprint.doi) == ("Heibi, Ivan", 2, "")
    [paper] = datacite.parse(reply("datacite/single_conference_paper.json"))
    assert (paper.kind, paper.venue, paper.year) == ("inproceedings", "LIPIcs, Volume 22, TQC 2013", 2013)
    assert datacite.parse(reply("datacite/single_zenodo_software.json"))[0].kind == "software"
    assert datacite.parse(reply("datacite/not_found.json", 404)) == []


def test_dblp(reply):
    [adam] = dblp.parse(reply("dblp/sparql_full_record.json"))
    assert (adam.title, adam.authors) == (
        "Adam: A Method for Stochastic Optimization",
        ("Diederik P. Kingma", "Jimmy Ba"),
    )
    assert (adam.kind, adam.venue, adam.year, adam.arxiv) == ("inproceedings", "ICLR (Poster)", 2015, "1412.6980")
    assert dblp.parse(reply("dblp/sparql_empty.json")) == []


def test_doi_org(reply):
    assert doi.parse_agencies(reply("doiorg/ra_batch.json")) == ["Crossref", "DataCite", "Crossref", None, None, None]
    [record] = doi.parse_citation(reply("doiorg/negotiated_csl.json"))
    assert (record.title[:31], record.venue, record.year) == ("The Structure of Ordinary Water", "Science", 1970)
    assert doi.parse_citation(reply("doiorg/not_found.html", 404)) == []


def test_openalex(reply):
    paper = openalex.parse_work(reply("openalex/single_with_references.json").json())
    assert (paper.doi, paper.year, bool(paper.abstract and paper.authors)) == ("10.1145/3448016.3452841", 2021, True)
    assert openalex.parse_work(reply("openalex/single_book.json").json()).kind == "book"
    assert openalex.parse_work(reply("openalex/single_preprint.json").json()).kind == "preprint"
    assert len(openalex.parse_list(reply("openalex/list_page.json"))) == 5
    assert "chemistry tools" in openalex.parse_list(reply("openalex/title_search.json"))[0].title
    assert openalex.parse_list(reply("openalex/title_search_empty.json")) == []


def test_semantic_scholar(reply):
    paper = semanticscholar.parse_paper(reply("semanticscholar/single.json").json())
    assert (paper.arxiv, paper.doi, paper.pmid) == ("2304.05376", "10.1038/s42256-024-00832-8", "38799228")
    assert "Nature Machine Intelligence" in paper.venues
    assert semanticscholar.parse_list(reply("semanticscholar/match.json"))[0].title == "Attention is All you Need"
    assert semanticscholar.parse_list(reply("semanticscholar/match_not_found.json", 404)) == []
    assert semanticscholar.parse_list(reply("semanticscholar/search_empty.json")) == []


def test_europe_pmc(reply):
    first, *others = europepmc.parse(reply("europepmc/search_core.json"))
    assert (first.pmid, first.authors[0], first.venues[-1]) == ("39709209", "Schoenfeld, Jonathan D", "Lancet")
    assert not any("retraction" in kinds(record) for record in others)
    assert europepmc.parse(reply("europepmc/search_empty.json")) == []


def test_open_library(reply):
    book, junk = openlibrary.parse_editions(reply("openlibrary/batch_isbn_with_junk_record.json"))
    assert (book.title, book.isbn, book.years, junk.authors) == ("Deep Learning", "9780262035613", (2017,), ())
    assert openlibrary.parse_search(reply("openlibrary/search.json"))[0].authors == ("Rani Lill Anjum", "Elena Rocca")
