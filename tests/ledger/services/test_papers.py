import pytest

from ledger.models import Paper
from registry_common.errors import Refusal
from tests.fixtures.ledger import WORK

TYPED = {name: WORK[name] for name in ("title", "authors", "year", "venue")}


def take_down(sources):
    for source in ("arxiv", "crossref", "openalex", "s2", "dblp", "datacite", "doi"):
        sources.fault(source, "outage")


def test_an_identifier_is_enough_and_pins_the_abstract(sources, call):
    sources.add(**WORK)
    paper = call("paper_ingest", identifier=f"https://doi.org/{WORK['doi'].upper()}", key="tidal")
    assert (paper["title"], paper["evidence_level"], paper["verdict"]) == (WORK["title"], "abstract", "VERIFIED")
    assert Paper.objects.get().documents.get().pages == [WORK["abstract"]]


def test_the_same_work_twice_is_one_paper(sources, call):
    sources.add(**WORK, arxiv="2101.00001")
    ways = [
        {"identifier": WORK["doi"]},
        TYPED,
        {"identifier": "arXiv:2101.00001v1"},
        {"identifier": WORK["doi"], **TYPED},
    ]
    papers = [call("paper_ingest", **way) for way in ways]
    assert {paper["paper_id"] for paper in papers} == {papers[0]["paper_id"]}
    assert [paper["created"] for paper in papers] == [True, False, False, False]


def test_works_that_share_a_title_stay_apart(sources, call):
    for year in (2019, 2021):
        sources.add(title="Editorial", year=year, venue="Nature", doi=f"10.1234/editorial.{year}")
    assert len({call("paper_ingest", identifier=f"10.1234/editorial.{year}")["paper_id"] for year in (2019, 2021)}) == 2


def test_projects_do_not_share_papers(paper_id, call, outsider):
    assert call("paper_ingest", actor=outsider, identifier=WORK["doi"])["paper_id"] != paper_id
    with pytest.raises(Refusal, match="no paper"):
        call("claim_add", actor=outsider, statement="Theirs.", paper_id=paper_id)


@pytest.mark.parametrize(
    ("given", "level"), [({"title": "A Title That No Source Has Heard Of"}, "metadata_only"), (TYPED, "record")]
)
def test_the_level_of_an_unknown_work_follows_its_metadata(sources, call, given, level):
    assert call("paper_ingest", **given)["evidence_level"] == level


def test_a_slip_is_mended_by_ingesting_again(sources, call):
    sources.add(**WORK)
    slip = call("paper_ingest", identifier=WORK["doi"], **TYPED | {"year": 2011})
    mended = call("paper_ingest", identifier=WORK["doi"], **TYPED)
    assert (slip["verdict"], mended["verdict"], mended["paper_id"]) == ("MISMATCH", "VERIFIED", slip["paper_id"])


def test_a_slip_does_not_spoil_a_verified_paper(paper_id, call):
    slip = call("paper_ingest", identifier=WORK["doi"], **TYPED | {"year": 2011})
    assert (slip["paper_id"], slip["verdict"], slip["reference"]["verdict"]) == (paper_id, "VERIFIED", "MISMATCH")


def test_a_held_identifier_beside_another_title_is_not_the_held_paper(paper_id, call):
    wrong = call(
        "paper_ingest", identifier=WORK["doi"], title="Glacier Phonology Revisited", authors=["Cy Test"], year=2001
    )
    assert (wrong["created"], wrong["verdict"]) == (True, "MISMATCH")


def test_a_paper_taken_in_during_an_outage_is_completed_later(sources, call):
    sources.add(**WORK)
    take_down(sources)
    first = call("paper_ingest", identifier=WORK["doi"])
    sources.reset()
    second = call("paper_ingest", identifier=WORK["doi"])
    assert (first["verdict"], first["evidence_level"]) == ("INCONCLUSIVE", "metadata_only")
    assert (second["paper_id"], second["evidence_level"]) == (first["paper_id"], "abstract")


@pytest.mark.parametrize("tool", ["ref_verify", "paper_ingest"])
def test_with_the_network_off_no_source_is_asked(sources, call, owner, tool):
    from ledger.services.policy import policy_change

    policy_change(owner, network=False)
    with pytest.raises(Refusal, match="network off"):
        call(tool, identifier=WORK["doi"])
    assert sources.requests() == []


def test_a_note_marks_the_answers_whose_anchors_do_not_hold(paper_id, call):
    def answer(quote):
        return {"answer": "In short.", "locator": "abstract", "quote": quote}

    sound = answer("We prune decoders in waves.")
    note = call(
        "note_read",
        paper_id=paper_id,
        problem=sound,
        method=sound,
        evidence=sound,
        limits=answer("It does help encoders."),
    )
    assert [row["reason"] for row in note["answers"]] == ["anchored"] * 3 + ["quote_not_found"]
    assert not note["anchored"]
