"""Records can be wrong, venues can be missing from the sources, and not every difference is as grave as the next."""

from dataclasses import asdict
from datetime import date

import pytest

from ledger.services.references import awaits_a_source
from retrieval.findings import Finding, Verdict
from retrieval.records import Record, Reference
from retrieval.verify.fields import compare
from tests.retrieval.verify.works import ARXIV, AUTHORS, DOI, JOURNAL, PREPRINT, TITLE, entry, judged, outcome
from tests.standin.openreview import note
from tests.standin.store import Work
from tests.standin.wire import as_json

PLACE = {"volume": "12", "pages": "345-356"}
NEIGHBOUR = JOURNAL | {"title": "Keeping Lighthouse Lamps Alight", "authors": ("Di Keeper",), "issn": "1234-5679"}


def dated(*parts):
    return {"date-parts": [list(parts)]}


@pytest.mark.parametrize(
    ("deposit", "right_years"),
    [
        ({"created": dated(2020, 11, 3)}, [2020, 2021]),  # early access
        ({"created": dated(2022, 5, 3)}, [2021]),  # registered afterwards
        ({"published-print": dated(2021, 12)}, [2021, 2022]),
        ({"published-print": dated(2021, 6)}, [2021]),
        ({"published-print": None}, [2021, 2022]),  # online only
    ],
)
def test_the_years_that_a_deposit_bears_out(sources, deposit, right_years):
    sources.add(**JOURNAL, **PLACE, doi=DOI, crossref=deposit)
    verified = [year for year in range(2019, 2023) if outcome(doi=DOI, year=year, **PLACE) == ("VERIFIED",)]
    assert verified == right_years


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"volume": "12(3)", "pages": "345–56"}, (None,)),
        ({"volume": "12", "pages": "1–12"}, (None,)),
        ({"volume": "12", "pages": "350"}, (None,)),
        ({"volume": "47", "pages": "801–820"}, ("warning", "volume", "pages")),
        ({"volume": "21"}, ("warning", "volume")),
        ({"year": 2018}, ("warning", "year")),
        ({"authors": ("Wenda Example", *AUTHORS[1:])}, ("warning", "authors")),
        ({"authors": AUTHORS[:2]}, ("warning", "authors")),
        ({"authors": (*AUTHORS[:2], "Cy Placeholdr")}, (None,)),
        ({"title": TITLE.replace("Sparse", "Dense")}, ("warning", "title")),
        ({"doi": f"{DOI}x"}, ("warning", "doi")),
        ({"doi": "10.5555/invented"}, ("error", "doi")),
        ({"authors": (*AUTHORS, "Di Extra")}, ("error", "authors")),
        ({"authors": ("Olga Example", "Piet Sample", "Rui Placeholder")}, ("error", "authors")),
    ],
)
def test_a_slip_is_a_warning_and_an_invention_an_error(sources, changes, expected):
    sources.add(**JOURNAL, **PLACE, doi=DOI)
    finding = judged(**{"doi": DOI} | changes)
    assert (finding.severity, *(field.name for field in finding.fields)) == expected


def test_a_programs_doi_neither_passes_on_a_paper_nor_contradicts_it(sources):
    sources.add(**PREPRINT)
    sources.add(title="harbour/tidepy: v1.2.0", authors=["wexample"], doi=DOI, agency="DataCite", type="software")
    assert judged(kind="misc", venue="", doi=DOI).reason == "unsure"
    elsewhere = judged(title="Keeping Lighthouse Lamps Alight", doi=DOI)
    assert (elsewhere.reason, elsewhere.different_work) == ("identifier_of_another_work", False)
    assert judged(kind="software", title="tidepy", authors=["wexample"], venue="", year=2020).record.doi == DOI


def test_the_message_names_the_author_who_differs(sources):
    sources.add(**JOURNAL, doi=DOI)
    message = judged(doi=DOI, authors=(*AUTHORS[:2], "Di Extra")).message
    assert message.endswith("The record does not name “Di Extra”. The entry does not name “Placeholder, Cy”.")


def test_a_superscript_after_a_title_may_be_a_footnotes_mark(sources):
    sources.add(**JOURNAL, doi=DOI, crossref={"title": [f"{TITLE} <sup>2</sup>"]})
    assert judged(doi=DOI).record.source == "crossref"
    assert outcome(doi=DOI) == outcome(doi=DOI, title=f"{TITLE} 2") == ("VERIFIED",)


def test_a_finding_that_was_stored_without_a_severity_has_one():
    stored = asdict(Finding(Verdict.MISMATCH, "fields_differ"))
    del stored["searched"]
    year, authors = ({"name": name, "cited": "a", "record": "b", "source": "dblp"} for name in ("year", "authors"))
    assert Finding.from_json(stored | {"fields": [year]}).severity == "warning"
    assert Finding.from_json(stored | {"fields": [year, authors]}).severity == "error"
    assert Finding.from_json(stored | {"verdict": "VERIFIED", "retracted_by": ["crossref"]}).severity == "error"


@pytest.mark.parametrize(
    ("changes", "name", "expected"),
    [
        ({"title": TITLE.partition(" for")[0]}, "title", "DIFFERENT"),
        ({"title": "Élagage des décodeurs"}, "title", "UNSURE"),
        ({"authors": AUTHORS[:1], "years": (1999,)}, "authors", "UNSURE"),
        ({"authors": AUTHORS[:1]}, "authors", "DIFFERENT"),
        ({"venues": ("Zeitschrift für Beispiele",)}, "venue", "SAME"),
        ({"venues": ("Journal of Failed Examples and Notes",), "pages": "9"}, "venue", "DIFFERENT"),
        ({"kind": "incollection", "years": (2022,), "venues": ("Tides",)}, "year", "SAME"),
        ({"kind": "incollection", "years": (2022,), "venues": ("Tides 2022",)}, "year", "DIFFERENT"),
    ],
)
def test_what_a_records_own_faults_explain(changes, name, expected):
    sound = {"title": TITLE, "authors": AUTHORS, "years": (2021,), "venues": (JOURNAL["venue"],), **PLACE}
    match = compare(entry(kind="inproceedings", **PLACE), Record("crossref", **sound | changes))
    assert match.of(name).name == expected


@pytest.mark.parametrize(
    ("title", "authors", "expected"),
    [("tidepy", AUTHORS[:1], "SAME"), ("A framework for tides", AUTHORS, "UNSURE"), ("Other", ("Di Extra",), "UNSURE")],
)
def test_a_release_bears_software_out_and_never_speaks_against_it(title, authors, expected):
    record = Record("datacite", "harbour/tidepy: v1.2.0", kind="software", authors=("wexample", AUTHORS[0]))
    assert (
        max(compare(Reference(kind="software", title=title, authors=authors), record).fields.values()).name == expected
    )


@pytest.mark.parametrize(
    ("changes", "severity"),
    [
        ({"venue": "Manual Therapy", **PLACE}, "error"),
        ({"venue": "Journal of Documentation"}, "error"),
        ({"venue": "Medical Education Online", **PLACE}, "error"),
        ({"venue": "Scientific Reports", **PLACE}, "error"),
        ({"year": 1974, **PLACE}, "warning"),  # its back issues may never have been registered
        ({"venue": "Nature"}, "error"),
        ({"venue": "Cancer Research"}, "warning"),  # nothing says that it is a journal
    ],
)
def test_a_journal_is_not_excused_for_a_word_in_its_name(sources, changes, severity):
    finding = judged(**changes)
    assert (finding.verdict, finding.severity) == ("NOT_FOUND", severity)
    assert {"crossref", "openalex", "europepmc"} <= set(finding.searched)


def test_the_sources_are_asked_whether_they_cover_the_journal_in_that_year(sources):
    sources.add(**NEIGHBOUR | {"venue": "Harbour Law Review"}, doi=DOI)
    sources.add(**NEIGHBOUR | {"issn": "2345-6787"})
    covered = judged(venue="Harbour Law Review")
    assert (covered.verdict, covered.severity) == ("NOT_FOUND", "error")
    assert judged(venue="Harbour Law Review", year=2001).reason == judged().reason == "not_indexed"


def test_europe_pmc_is_asked_by_pmcid_and_by_title(sources):
    sources.add(**JOURNAL, pmid="123", pmcid="PMC7654321")
    for finding in (judged(title="", note="PMCID: PMC7654321"), judged()):
        assert finding.verdict == "VERIFIED"
    assert judged(title="", url="https://pmc.ncbi.nlm.nih.gov/articles/PMC7654321/").record.source == "europepmc"
    wrong_year = judged(year=2015)
    assert (wrong_year.verdict, wrong_year.record.source) == ("MISMATCH", "europepmc")


@pytest.mark.parametrize(("suffix", "verdict"), [("", "VERIFIED"), ("/Rejected_Submission", "NOT_FOUND")])
def test_a_new_paper_is_sought_on_openreview(sources, suffix, verdict):
    year = date.today().year - 1
    listed = note(Work(1, TITLE, list(AUTHORS), year, "conference", "ICLR"))
    listed["content"]["venueid"]["value"] += suffix
    sources.reply("openreview", as_json({"notes": [listed]}))
    assert judged(venue="ICLR", year=year).verdict == verdict


def test_an_outage_does_not_make_a_web_page_of_an_arxiv_entry(sources):
    sources.add(**PREPRINT)
    sources.fault("arxiv", "outage")
    sources.fault("datacite", "outage")
    cited = {"kind": "misc", "venue": "", "arxiv": "2103.09999", "url": "https://arxiv.org/abs/2103.09999"}
    finding = judged(**cited, title="Folded Attention for Origami")
    assert (finding.reason, "arxiv" in finding.unasked) == ("could_not_ask", True)
    stored_by_the_first_release = Finding(Verdict.INCONCLUSIVE, "not_indexed")
    assert awaits_a_source(entry(arxiv=ARXIV), stored_by_the_first_release)
    assert not awaits_a_source(entry(), stored_by_the_first_release)
