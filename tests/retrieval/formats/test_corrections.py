"""A record's word is written into an entry only where it is surely the better one."""

from dataclasses import replace

import pytest

from retrieval.findings import Comparison, Finding, Verdict
from retrieval.formats.corrections import changes_work, correction_of
from retrieval.formats.edits import Correction
from retrieval.records import Record, Reference

TITLE, AUTHORS = "Tidal Pruning in Lübeck: A Survey", ("Example, Yura", "Sample, Bo")
CITED = Reference(title=TITLE, authors=AUTHORS, year=2020, venue="Tides", volume="4", pages="40-44")
RECORD = Record("crossref", TITLE, kind="article", authors=AUTHORS, years=(2020,), venues=("Tides",))


def corrected(name, **changes):
    record = replace(RECORD, **changes)
    finding = Finding(Verdict.MISMATCH, "", fields=(Comparison(name, "", "", record.source),), record=record)
    return correction_of(CITED, finding)


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("title", {"title": "Lunar Pruning in L\ufffdbeck: A Survey"}),
        ("title", {"title": "Lunar Pruning in Lbeck: A Survey"}),
        ("title", {"title": "Tidal Pruning in Lübeck"}),
        ("title", {"title": "Tidal Prunning in Lübeck: A Survey"}),
        ("title", {"title": "LUNAR PRUNING IN LÜBECK: A SURVEY"}),
        ("title", {"title": "Lunar Pruning in Lübeck: A Survey*"}),
        ("title", {"title": "Lunar Pruning in Lübeck: A Survey", "source": "semanticscholar"}),
        ("title", {"title": "Lunar Pruning in Lübeck: A Survey", "kind": "software"}),
        ("authors", {"authors": AUTHORS[:1]}),
        ("authors", {"authors": ("Example, Yuri", "Sample, Bo")}),
        ("authors", {"authors": (*AUTHORS, "M\ufffdller, Cy")}),
        ("authors", {"authors": (*AUTHORS, "Placeholder, res")}),
        ("year", {"years": (2019,), "volume_years": (2020,)}),
        ("year", {"years": (2019,), "volume": "4"}),
        ("venue", {"venues": ("Zeitschrift f\ufffdr Gezeiten",)}),
        ("venue", {"venues": ("Gezeiten",), "volume": "4", "pages": "40-44"}),
        ("venue", {"venues": ("Lecture Notes in Computer Science",)}),
    ],
)
def test_what_may_be_worse_is_not_written(name, changes):
    assert corrected(name, **changes) == Correction()


@pytest.mark.parametrize(
    ("name", "changes", "expected"),
    [
        ("title", {"title": TITLE.replace("Tidal", "Lunar")}, TITLE.replace("Tidal", "Lunar")),
        ("authors", {"authors": ("Yuri Example", "Bo Sample"), "source": "dblp"}, ("Example, Yuri", "Sample, Bo")),
        ("authors", {"authors": ("Sample, B", "Example, Y")}, AUTHORS[::-1]),
        ("year", {"years": (2019,)}, "2019"),
        ("year", {"years": (2015,), "volume": "4"}, "2015"),
        ("venue", {"venues": ("Harbours",)}, "Harbours"),
    ],
)
def test_what_is_surely_better_is(name, changes, expected):
    assert getattr(corrected(name, **changes), name) == expected


def test_a_paper_is_turned_into_its_preprint_only_when_asked():
    agreed = tuple(Comparison(name, "", "", "arxiv") for name in ("title", "authors"))
    assert changes_work(Finding(Verdict.MISMATCH, "only_a_preprint", agreed=agreed))
    assert not changes_work(Finding(Verdict.MISMATCH, "venue_differs", agreed=agreed))
