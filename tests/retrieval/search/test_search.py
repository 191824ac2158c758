import json
import time

import pytest

from ledger.models import Search
from registry.operations.catalogue import operation_named
from registry_common.errors import Refusal
from tests.fixtures.reading import read_bibliography
from tests.standin.wire import Reply, as_json

TIDAL = {
    "title": "Tidal Pruning of Sparse Decoders",
    "authors": ["Ada Example", "Bo Sample"],
    "year": 2022,
    "venue": "Journal of Machine Learning Research",
    "doi": "10.1234/tidal",
    "arxiv": "2101.00001",
    "abstract": "We prune decoders in waves, and remove most weights without any loss of accuracy.",
}
EVERY_SOURCE = ["arxiv", "openalex", "semanticscholar", "crossref"]
TOPICS = ["glaciers", "volcanoes", "rivers", "deserts", "forests", "reefs"]


def publish(sources, topic, count, month=1, **fields):
    for n in range(count):
        arxiv = f"21{month:02}.{sources.standin.store.size + 10_000}"
        sources.add(title=f"Mapping {topic} by method {n}", authors=[f"Cy Writer{n}"], year=2021, arxiv=arxiv, **fields)


def statuses(result):
    return {(row["source"], row["query"]): row["status"] for row in result["source_results"]}


def titles(result):
    return [paper["title"] for paper in result["papers"]]


def test_a_preprint_and_its_published_version_are_one_hit_whose_fields_name_their_sources(sources, call):
    sources.add(**TIDAL)
    result = call("academic_search", queries=["tidal pruning"], sources=EVERY_SOURCE, detail="full")
    [paper] = result["papers"]
    assert paper["ids"].keys() == {"doi", "arxiv", "arxiv_version", "openalex", "semanticscholar"}
    assert (paper["year"], paper["venue"], paper["publication_status"]) == (2022, TIDAL["venue"], "published")
    assert paper["sources"] == EVERY_SOURCE
    assert (paper["field_sources"]["venue"], paper["field_sources"]["pdf_url"]) == ("crossref", "arxiv")
    assert (result["status"], paper["retracted"], paper["held"]) == ("ok", False, False)
    assert sources.stats()["unsupported"] == {}


@pytest.mark.parametrize("order", [EVERY_SOURCE, EVERY_SOURCE[::-1]])
def test_a_work_keeps_its_id_whichever_source_finds_it(sources, call, order):
    sources.add(**TIDAL)
    found = [call("academic_search", queries=["tidal"], sources=[source]) for source in [*order, "local"]]
    assert len({paper["work_id"] for result in found for paper in result["papers"]}) == 1
    assert call("academic_resolve", identifier=TIDAL["doi"])["paper"]["work_id"] == found[0]["papers"][0]["work_id"]


def test_both_ids_lead_to_a_work_that_was_once_taken_for_two(sources, call):
    work = sources.add(**TIDAL)
    sources.change(work, crossref={"title": ["Waves of Tidal Sparsity"]})
    ids = [call("academic_search", queries=["tidal"], sources=[s])["papers"][0]["work_id"] for s in EVERY_SOURCE[::3]]
    assert ids[0] != ids[1]
    [linked] = call("academic_search", queries=["tidal"], sources=["semanticscholar"])["papers"]
    assert linked["work_id"] == ids[0]
    assert [call("paper_ingest", work_id=work_id)["created"] for work_id in ids] == [True, False]


def test_the_registry_corrects_a_title_that_openalex_has_wrong(sources, call):
    sources.add(**TIDAL | {"arxiv": None, "openalex_title": "Breeding Habits of Newts"})
    assert titles(call("academic_search", queries=["tidal"], sources=["openalex"])) == [TIDAL["title"]]


def test_a_retraction_shows_though_the_searched_source_has_none_to_report(sources, call):
    sources.add(**TIDAL)
    sources.retract(TIDAL["doi"])
    result = call("academic_search", queries=["tidal"], sources=["semanticscholar"])
    assert result["papers"][0]["retracted"] is True
    assert "RETRACTED" in operation_named("academic_search").text(result)
    assert call("paper_ingest", work_id=result["papers"][0]["work_id"])["retracted"] is True


def test_a_retraction_that_could_not_be_asked_about_is_unknown(sources, call):
    sources.add(**TIDAL)
    sources.fault("crossref", "outage")
    result = call("academic_search", queries=["tidal"], sources=["semanticscholar"])
    assert (result["status"], result["papers"][0]["retracted"]) == ("ok", None)


@pytest.mark.parametrize("source", EVERY_SOURCE)
@pytest.mark.parametrize("version", [{}, {"arxiv": None}, {"doi": None, "venue": None, "year": 2021}])
def test_a_hit_is_taken_in_with_no_second_fetch_and_then_shows_as_held(sources, call, outsider, source, version):
    sources.add(**TIDAL | version)
    holds = {"arxiv": "arxiv", "crossref": "doi"}.get(source, "title")
    source = source if (TIDAL | version)[holds] else "openalex"
    result = call("academic_search", queries=["tidal"], sources=[source])
    asked = len(sources.requests())
    paper = call("paper_ingest", work_id=result["papers"][0]["work_id"], key="tidal")
    assert len(sources.requests()) == asked
    assert (paper["verdict"], paper["evidence_level"], paper["key"]) == ("VERIFIED", "abstract", "tidal")
    assert call("academic_read", run_id=result["run_id"])["papers"][0]["paper_id"] == paper["paper_id"]
    assert call("academic_search", queries=["tidal"])["papers"][0]["paper_id"] == paper["paper_id"]
    assert not call("academic_search", actor=outsider, queries=["tidal"])["papers"][0]["held"]


@pytest.mark.parametrize(
    ("mode", "status"),
    [("outage", "http_error"), ("429", "rate_limited"), ("html", "access_denied"), ("truncated", "network_error")],
)
def test_a_failing_source_makes_the_search_partial_and_is_asked_again(sources, call, mode, status):
    sources.add(**TIDAL)
    sources.fault("s2", mode)
    result = call("academic_search", queries=["tidal", "newts"])
    assert (result["status"], titles(result)) == ("partial", [TIDAL["title"]])
    assert statuses(result)["semanticscholar", "newts"] == statuses(result)["semanticscholar", "tidal"] == status
    assert statuses(result)["arxiv", "newts"] == "ok_zero_results"
    sources.reset()
    assert call("academic_search", queries=["tidal", "newts"])["status"] == "ok"
    assert sources.stats()["sources"].keys() == {"s2"}


def test_every_source_failing_is_an_error(sources, call):
    for source in ("arxiv", "openalex", "s2"):
        sources.fault(source, "outage")
    with pytest.raises(Refusal, match=r"No source answered.*arXiv.*OpenAlex.*Semantic Scholar") as refused:
        call("academic_search", queries=["tidal"])
    assert (refused.value.code, refused.value.status, Search.objects.count()) == ("search_failed", 503, 0)


def test_a_hanging_source_does_not_hold_the_rest(sources, call, settings):
    settings.SEARCH_SECONDS = 1.5
    sources.add(**TIDAL)
    sources.fault("arxiv", "hang")
    started = time.monotonic()
    result = call("academic_search", queries=["tidal"])
    assert time.monotonic() - started < 15  # arXiv's own time-out is 20 s
    assert (result["status"], statuses(result)["arxiv", "tidal"], result["returned"]) == ("partial", "timeout", 1)


def test_one_bad_record_costs_only_itself(sources, call):
    works = [{"id": "https://openalex.org/W1", "title": None}, {"title": "No id"}, {"id": "W2", "title": "Tides"}]
    sources.reply("openalex", as_json({"meta": {"count": 3}, "results": works}))
    assert titles(call("academic_search", queries=["tides"], sources=["openalex"])) == ["Tides"]


def test_six_queries_share_one_request_at_arxiv_and_a_repeat_makes_none(sources, call):
    for topic in TOPICS:
        publish(sources, topic, 3)
    result = call("academic_search", queries=TOPICS, sources=["arxiv"], detail="full")
    assert len(sources.requests()) == 1
    assert [(row["returned"], row["total"]) for row in result["source_results"]] == [(3, 3)] * 6
    assert all(paper["source_records"][0]["query"] in paper["title"] for paper in result["papers"])
    again = call("academic_search", queries=TOPICS[::-1], sources=["arxiv"])
    assert len(sources.requests()) == 1
    assert all(row["cached"] for row in again["source_results"])


def test_a_broad_query_does_not_crowd_out_a_narrow_one(sources, call, monkeypatch):
    monkeypatch.setattr("retrieval.search.dialects.ARXIV_POOL_PAGE", 5)
    publish(sources, "glaciers", 8, abstract="Glaciers.")
    sources.add(title="A very long account of many things seen on a walk", arxiv="2102.00002", abstract="And newts.")
    publish(sources, "nothing", 30)
    result = call("academic_search", queries=["mapping glaciers", "newts"], sources=["arxiv"], per_source=3)
    assert [row["returned"] for row in result["source_results"]] == [3, 1]
    assert len(sources.requests("arxiv")) == 2


def test_queries_that_semantic_scholar_has_no_time_for_share_a_request(sources, call, monkeypatch):
    monkeypatch.setattr(
        "retrieval.search.source_queries.SourceQueries.elapsed", property(lambda lane: 1.2 * len(lane.outcomes))
    )
    for topic in TOPICS:
        publish(sources, topic, 2)
    result = call("academic_search", queries=TOPICS, sources=["semanticscholar"])
    assert [(row["returned"], row["pooled"]) for row in result["source_results"]] == [(2, False)] * 2 + [(2, True)] * 4
    assert len(sources.requests("s2")) == 3


@pytest.mark.parametrize("source", [*EVERY_SOURCE, "local"])
def test_a_sentence_finds_a_paper_that_lacks_one_of_its_words(sources, call, source):
    sources.add(**TIDAL)
    publish(sources, "accuracy", 1)
    call("academic_resolve", identifier=TIDAL["doi"])
    sentence = "Does tidal pruning of sparse decoders remove weights without hurting accuracy?"
    assert titles(call("academic_search", queries=[sentence], sources=[source]))[0] == TIDAL["title"]


@pytest.mark.parametrize("source", [*EVERY_SOURCE, "local"])
@pytest.mark.parametrize("dates", [("2020-01-01", "2020-12-31"), ("2019-06-15", "2020-06-15")])
def test_dates_bound_the_search(sources, call, source, dates):
    for year in (2018, 2020, 2022):
        sources.add(
            title=f"Tides of {year}", year=year, arxiv=f"{year % 100}01.00001", doi=f"10.1234/{year}", venue="J"
        )
    call("academic_search", queries=["tides"])
    result = call("academic_search", queries=["tides"], sources=[source], date_from=dates[0], date_to=dates[1])
    assert titles(result) == ["Tides of 2020"]


def test_a_plan_searches_its_required_concepts_and_ranks_by_the_optional(sources, call):
    sources.add(title="Sparse decoders at sea", arxiv="2101.00002")
    sources.add(title="Decoders that are sparse", arxiv="2101.00003")
    sources.add(**TIDAL)
    plan = {"required": ["sparse decoders"], "optional": ["waves"]}
    result = call("academic_search", queries=["small models"], sources=["arxiv"], query_plan=plan)
    assert result["source_results"][0]["executed_query"] == 'all:"sparse decoders"'
    assert titles(result) == [TIDAL["title"], "Sparse decoders at sea"]
    assert result["papers"][0]["relevance"]["optional_matches"] == ["waves"]
    assert result["arguments"]["ranking"] == "relevance"


def test_semantic_mode_sends_the_query_as_it_stands(sources, call):
    sources.add(**TIDAL)
    query = "How can decoders be made sparse?"
    assert call("academic_search", queries=[query], sources=["openalex"], mode="semantic")["returned"] == 1
    assert sources.requests("openalex")[0].params["search.semantic"] == query


R = 2 / 61  # first at two sources


@pytest.mark.parametrize(
    ("query", "ranking", "score"),
    [
        ("tidal pruning", "rrf", R),
        ("tidal pruning", "legacy", R * 1.25),
        ("tidal pruned", "legacy", R * 1.125),
        ("tidal pruning", "relevance", 1 + 0.1 + 0.05 + 0.1 * R),
        ("tidal pruned", "relevance", 0.5 + 0.05 + 0.1 * R),
        ("tidal pruning of sparse decoders!", "legacy", R * 1.25 + 1),
    ],
)
def test_the_named_rankings_keep_their_formulas(sources, call, query, ranking, score):
    sources.add(**TIDAL)
    [paper] = call("academic_search", queries=[query], sources=["arxiv", "openalex"], ranking=ranking)["papers"]
    assert paper["score"] == pytest.approx(score, abs=1e-6)


def test_everything_is_saved_and_is_paged_with_the_network_off(sources, call, project, outsider):
    publish(sources, "glaciers", 7, abstract="Ice moves slowly.")
    first = call("academic_search", queries=["glaciers"], limit=3)
    assert (first["unique_candidates"], first["truncation_reason"], first["next_offset"]) == (7, "display_limit", 3)
    assert "abstract" not in first["papers"][0]
    project.network = False
    project.save()
    rest = call("academic_read", run_id=first["run_id"], offset=3, abstract_chars=3)
    assert (rest["returned"], rest["truncated"], rest["next_offset"]) == (4, False, None)
    assert len(set(titles(first) + titles(rest))) == 7
    assert (rest["papers"][0]["abstract"], rest["papers"][0]["abstract_truncated"]) == ("Ice", True)
    assert call("academic_search", queries=["glaciers"], sources=["local"])["unique_candidates"] == 7
    with pytest.raises(Refusal, match="network off"):
        call("academic_search", queries=["glaciers"])
    with pytest.raises(Refusal, match="saved no search"):
        call("academic_read", actor=outsider, run_id=first["run_id"])


def test_the_text_stays_short_and_says_where_the_rest_is(sources, call):
    publish(sources, "glaciers", 30, abstract="Ice moves slowly. " * 400)
    for options in ({"detail": "full"}, {"abstract_chars": 5000}):
        result = call("academic_search", queries=["glaciers"], sources=["arxiv"], per_source=30, **options)
        text = operation_named("academic_search").text(result)
        more = json.loads(text.partition("more: academic_read ")[2].partition(".\n")[0])
        assert len(text) < 8000
        assert result["returned"] == 20
        assert text.count("Mapping glaciers") == more["offset"] > 0
        assert call("academic_read", **more)["papers"][0]["work_id"] == result["papers"][more["offset"]]["work_id"]


def test_paper_search_follows_the_project(sources, call, project):
    publish(sources, "glaciers", 5)
    project.max_hits = 3
    project.save()
    assert call("paper_search", query="glaciers", limit=50)["returned"] == 3
    assert sources.stats()["sources"].keys() == {"arxiv", "crossref"}
    project.sources, project.network = ["local"], False
    project.save()
    assert call("paper_search", query="glaciers", limit=2)["returned"] == 2


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({"queries": []}, "at least 1"),
        ({"queries": list("abcdefg")}, "at most 6"),
        ({"queries": ["a", "a "]}, "twice"),
        ({"queries": ["?!"]}, "no word"),
        ({"queries": ["x" * 801]}, "800"),
        ({"sources": ["arxiv", "arxiv"]}, "twice"),
        ({"sources": ["google"]}, "sources.0"),
        ({"per_source": 31}, "30"),
        ({"mode": "semantic"}, "openalex"),
        ({"date_from": "2021-02-30"}, "date_from"),
        ({"date_from": 86400}, "YYYY-MM-DD"),
        ({"date_from": "2022-01-01", "date_to": "2021-01-01"}, "after"),
        ({"queries": ["a", "b"], "query_plan": {"required": ["a"]}}, "exactly one"),
        ({"query_plan": {"required": []}}, "at least 1"),
        ({"query_plan": {"required": ["a\0"]}}, "NUL"),
        ({"page": 2}, "page"),
    ],
)
def test_bad_arguments_are_named(call, arguments, complaint):
    with pytest.raises(Refusal, match=complaint):
        call("academic_search", **{"queries": ["tides"]} | arguments)


def test_a_late_copy_on_another_server_is_not_cited_for_the_original(sources, call):
    sources.add(**TIDAL | {"doi": None, "venue": None})
    sources.add(**TIDAL | {"doi": "10.65215/copy", "arxiv": None, "venue": None, "year": 2025}, type="preprint")
    twin = {"id": "W1", "doi": "10.65215/copy", "title": TIDAL["title"], "type": "article", "publication_year": 2025}
    twin |= {"locations": [{"landing_page_url": f"arxiv.org/abs/{TIDAL['arxiv']}"}]}
    sources.reply("openalex", as_json({"meta": {"count": 1}, "results": [twin]}))
    [paper] = call("academic_search", queries=["tidal"], sources=["arxiv", "openalex"], detail="full")["papers"]
    assert (paper["year"], paper["publication_status"], paper["ids"].get("doi")) == (2021, "preprint", None)


@pytest.mark.shared
@pytest.mark.parametrize(
    "file",
    [
        "arxiv/search_page1.xml",
        "openalex/list_page.json",
        "semanticscholar/search_page.json",
        "crossref/search_page_select.json",
    ],
)
def test_recorded_pages_are_read_and_exported(sources, call, api, shared, file):
    source = file.partition("/")[0]
    sources.reply(source.replace("semanticscholar", "s2"), Reply((shared / "samples/responses" / file).read_bytes()))
    result = call("academic_search", queries=["anything"], sources=[source], per_source=30, detail="full")
    entries, problems = read_bibliography("a.bib", api.get(f"searches/{result['run_id']}/references.bib").content)
    assert (len(entries), problems) == (result["unique_candidates"], [])
    assert result["source_results"][0]["total"] >= len(entries) > 1
