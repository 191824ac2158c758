"""What a whole bibliography costs, and what becomes of it when sources fail."""

from dataclasses import replace

import pytest

from retrieval import services
from retrieval.records import Reference
from retrieval.verify import verify
from retrieval.verify.batches import BatchSizes
from tests.retrieval.verify.works import ARXIV, CONFERENCE, DOI, JOURNAL, PREPRINT, entry, judged
from tests.standin import server
from tests.standin.wire import Reply

SOURCES = ["arxiv", "crossref", "datacite", "dblp", "doi", "openalex", "s2"]
FAULTS = ["outage", "429", "html", "truncated", "hang"]


def numbered(sources, count, work):
    works = [work(n) | {"title": f"Tidal Pruning of Decoder No{n} in Harbour H{n}"} for n in range(count)]
    for one in works:
        sources.add(**one)
    return [Reference(**one | {"venue": one["venue"] or ""}) for one in works]


@pytest.fixture
def valid(sources):
    """One right reference for each way in which a work is found."""
    works = [
        (JOURNAL | {"doi": DOI}, {}),
        (JOURNAL | {"doi": "10.5555/second", "year_online": 2020}, {"doi": "", "year": 2020}),
        (JOURNAL | {"doi": "10.5555/third", "agency": "DataCite"}, {}),
        (
            PREPRINT | {"earlier_titles": ["The First Name of This Preprint"]},
            {"title": "The First Name of This Preprint"},
        ),
        (PREPRINT | {"arxiv": "2104.00002"}, {"arxiv": "", "venue": "arXiv"}),
        (CONFERENCE | {"arxiv": "2010.00003"}, {"arxiv": ""}),
        (CONFERENCE | {"arxiv": "2210.00004", "year": 2023}, {}),
    ]
    cited = []
    for animal, (work, changes) in zip("Ants Bees Crabs Ducks Eels Frogs Gulls".split(), works, strict=True):  # noqa: SIM905
        work = work | {"title": f"{animal} Counted by Sparse {animal}cope Decoders"}
        sources.add(**work)
        fields = {name: work.get(name) or "" for name in ("title", "year", "venue", "doi", "arxiv")}
        cited.append(entry(**fields | changes))
    return cited


@pytest.fixture
def impatient(monkeypatch):
    for name, service in services.SERVICES.items():
        monkeypatch.setitem(services.SERVICES, name, replace(service, timeout=0.3))
    return monkeypatch


def test_a_bibliography_costs_a_few_requests_and_then_none(sources, settings):
    sources.set_speed(20, settings)
    kinds = [lambda n: JOURNAL | {"doi": f"10.5555/{n}"}, lambda n: PREPRINT | {"arxiv": f"2103.{n:05}"}]
    cited = numbered(sources, 90, lambda n: kinds[n % 3](n) if n % 3 < 2 else CONFERENCE)
    assert {finding.verdict for finding in verify(cited)} == {"VERIFIED"}
    assert len(sources.requests()) <= 10
    assert sources.stats()["total"]["unsupported"] == 0
    sources.reset()
    assert {finding.verdict for finding in verify(cited, offline=True)} == {"VERIFIED"}
    assert sources.requests() == []


def test_an_operator_can_make_batches_smaller(sources, settings):
    settings.SOURCE_LIMITS = {"crossref.batch": 2}
    verify(numbered(sources, 6, lambda n: JOURNAL | {"doi": f"10.5555/{n}"}))
    assert len(sources.requests()) == 3


def test_fresh_asks_again(sources):
    sources.add(**JOURNAL, doi=DOI)
    assert judged(doi=DOI).retracted_by == ()
    sources.retract(DOI)
    assert judged(doi=DOI).retracted_by == ()
    assert verify([entry(doi=DOI)], fresh=True)[0].retracted_by == judged(doi=DOI).retracted_by == ("crossref",)


def test_offline_nothing_is_called_missing(sources, valid):
    assert {(f.verdict, f.reason) for f in verify(valid, offline=True)} == {("INCONCLUSIVE", "could_not_ask")}
    assert sources.requests() == []


def test_a_refused_batch_is_split(sources):
    cited = numbered(sources, 4, lambda n: JOURNAL | {"doi": f"10.5555/{n}"})
    sources.reply("crossref", Reply("Request-URI Too Long", 414))
    assert [(f.verdict, f.record.source) for f in verify(cited)] == [("VERIFIED", "crossref")] * 4
    assert len(sources.requests()) == 3


def test_one_question_that_a_source_refuses_does_not_cost_the_others(sources, monkeypatch):
    cited = numbered(sources, 8, lambda n: JOURNAL | {"doi": f"10.5555/{n}"})
    usual = server.SOURCES["crossref"]
    monkeypatch.setitem(
        server.SOURCES,
        "crossref",
        lambda request, store: Reply("", 400) if "5555/2" in str(request.params) else usual(request, store),
    )
    assert [n for n, finding in enumerate(verify(cited)) if finding.unasked] == [2]
    assert BatchSizes().of("doi") == 50


@pytest.mark.parametrize("status", [429, 504, None], ids=["engine's time-out", "gateway's time-out", "no reply"])
def test_a_batch_that_is_too_slow_is_halved_and_the_size_that_worked_is_kept(sources, impatient, status):
    cited = numbered(sources, 12, lambda n: CONFERENCE)
    sources.fault("openalex", "outage")
    sources.fault("s2", "outage")
    usual, sizes = server.SOURCES["dblp"], []

    def struggling(request, store):
        sizes.append(request.body.count(b"FILTER"))
        if sizes[-1] > 4 and status is None:
            sources.standin.stopped.wait(1)
        return Reply("Timed out", status or 504) if sizes[-1] > 4 else usual(request, store)

    impatient.setitem(server.SOURCES, "dblp", struggling)
    assert {finding.verdict for finding in verify(cited)} == {"VERIFIED"}
    sizes.clear()
    assert {finding.verdict for finding in verify(cited, fresh=True)} == {"VERIFIED"}
    assert sizes == [3, 3, 3, 3]


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("failing", [*([source] for source in SOURCES), SOURCES], ids=[*SOURCES, "all"])
def test_no_fault_accuses_a_right_reference_or_outlasts_itself(sources, valid, impatient, failing, fault):
    for source in failing:
        sources.fault(source, fault)
    for finding in verify(valid):
        assert finding.verdict == "VERIFIED" or (finding.verdict == "INCONCLUSIVE" and finding.unasked), finding
        assert not finding.different_work and not finding.retracted_by
    sources.reset()
    impatient.undo()
    assert [(f.verdict, f.unasked) for f in verify(valid)] == [("VERIFIED", ())] * len(valid)


@pytest.mark.parametrize(("source", "venue"), [("crossref", "Nature"), ("openalex", "Nature"), ("dblp", "ICLR")])
def test_absence_needs_every_source_that_should_hold_it(sources, source, venue):
    sources.fault(source, "outage")
    finding = judged(venue=venue)
    assert (finding.verdict, finding.unasked) == ("INCONCLUSIVE", (source,))


def test_a_match_without_its_registry_says_that_notices_are_unknown(sources):
    sources.add(**CONFERENCE | {"venue": "AAAI"}, doi=DOI)
    sources.fault("crossref", "outage")
    finding = judged(venue="AAAI", doi=DOI)
    assert (finding.verdict, finding.unasked) == ("VERIFIED", ("crossref",))


def test_semantic_scholar_stands_in_once_the_days_budget_at_openalex_is_spent(sources):
    spent = Reply('{"message": "Insufficient budget"}', 429, headers={"Retry-After": "80000"})
    sources.reply("openalex", spent)
    assert judged().verdict == "NOT_FOUND"
    sources.fault("s2", "outage")
    assert "OPENALEX_API_KEY" in judged(title="Another Invented Work on Harbour Seals").remedy


def test_whatever_progress_raises_ends_the_work(sources):
    def cancel(done, total, note):
        raise KeyboardInterrupt

    sources.fault("arxiv", "hang")
    with pytest.raises(KeyboardInterrupt):
        verify([Reference(arxiv=ARXIV)], progress=cancel)
