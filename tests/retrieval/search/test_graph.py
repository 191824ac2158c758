import json

import pytest

from registry_common.errors import Refusal
from tests.retrieval.search.test_search import TIDAL, titles
from tests.standin.wire import as_html, as_json

DOI, ARXIV = TIDAL["doi"], TIDAL["arxiv"]


@pytest.fixture
def tidal(sources):
    """It cites twelve papers, and the last of them cites it."""
    for n in range(12):
        cites = [DOI] * (n == 11)
        sources.add(title=f"Study {n} of tides", doi=f"10.1234/s{n}", venue="Oceans", references=cites)
    return sources.add(**TIDAL, references=[f"10.1234/s{n}" for n in range(12)], earlier_titles=["Waves"])


def test_every_kind_of_identifier_resolves_to_one_work(call, tidal):
    forms = [f"https://doi.org/{DOI.upper()}", f"arxiv.org/abs/{ARXIV}", f"W{3_000_000_000 + tidal.id}", tidal.hash]
    found = [call("academic_resolve", identifier=form) for form in forms]
    assert len({result["paper"]["work_id"] for result in found}) == 1
    assert (found[0]["paper"]["abstract"], found[0]["cached"]) == (TIDAL["abstract"], False)
    assert call("academic_resolve", identifier=found[0]["paper"]["work_id"])["cached"]


def test_an_arxiv_version_resolves_as_it_was(call, tidal):
    assert call("academic_resolve", identifier=ARXIV)["paper"]["ids"]["arxiv_version"] == 2
    first = call("academic_resolve", identifier=f"{ARXIV}v1")["paper"]
    assert (first["title"], first["ids"]["arxiv_version"]) == ("Waves", 1)
    assert call("academic_resolve", identifier=ARXIV)["paper"]["title"] == TIDAL["title"]


def test_a_doi_that_openalex_lacks_or_gets_wrong_resolves_at_its_registry(sources, call, tidal):
    sources.reply("openalex", as_html("Not Found", 404), as_json({"id": "W9", "doi": "10.1234/x", "title": "Newts"}))
    for n in range(2):
        paper = call("academic_resolve", identifier=f"10.1234/s{n}")["paper"]
        assert (paper["title"], paper["sources"]) == (f"Study {n} of tides", ["crossref"])


@pytest.mark.parametrize("tool", ["academic_resolve", "academic_expand"])
def test_could_not_ask_is_never_does_not_exist(sources, call, tool):
    def code(identifier):
        with pytest.raises(Refusal) as refused:
            call(tool, identifier=identifier)
        return refused.value.code

    assert [code("10.1234/none"), code("2101.99999"), code("W77")] == ["not_found"] * 3
    assert [code("a title"), code("0" * 20)] == ["invalid_identifier", "work_not_found"]
    sources.fault("openalex", "outage")
    assert code("10.1234/other") == "http_error"


@pytest.mark.parametrize(("seed", "source"), [(DOI, "openalex"), (f"{ARXIV}v1", "semanticscholar")])
def test_an_expansion_is_saved_paged_and_exported(sources, call, api, tidal, seed, source):
    result = call("academic_expand", identifier=seed)
    assert (result["source"], result["total"], result["returned"], result["truncated"]) == (source, 12, 10, True)
    rest = call("academic_read", run_id=result["run_id"], offset=result["next_offset"])
    assert titles(result) + titles(rest) == [f"Study {n} of tides" for n in range(12)]
    assert len(json.loads(api.get(f"searches/{result['run_id']}/references.csl.json").content)) == 12
    assert titles(call("academic_expand", identifier=seed, direction="citations")) == ["Study 11 of tides"]
    assert sources.stats()["unsupported"] == {}


def test_the_other_index_stands_in_for_one_that_fails(sources, call, tidal):
    sources.fault("openalex", "outage")
    assert call("academic_expand", identifier=DOI)["source"] == "semanticscholar"


def test_references_that_openalex_no_longer_holds_are_named(sources, call, tidal):
    links = ["https://openalex.org/W3000000001", "https://openalex.org/W99"]
    sources.reply("openalex", as_json({"id": "https://openalex.org/W5", "referenced_works": links}))
    result = call("academic_expand", identifier="W5")
    assert (result["status"], result["missing_ids"], result["returned"]) == ("partial", ["W99"], 1)


def test_a_withheld_list_is_not_an_empty_one(sources, call, tidal):
    sources.reply("s2", as_json({"offset": 0, "data": None}))
    with pytest.raises(Refusal, match="withholds"):
        call("academic_expand", identifier=tidal.hash)


def test_an_empty_list_is_partial_while_the_other_index_is_down(sources, call, tidal):
    sources.fault("s2", "outage")
    assert call("academic_expand", identifier="10.1234/s0")["status"] == "partial"
    sources.reset()
    assert call("academic_expand", identifier="10.1234/s0")["status"] == "ok"
