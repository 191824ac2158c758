from dataclasses import replace
from itertools import permutations

import pytest

from retrieval.matching.merge import merge
from retrieval.records import Notice, Record

TITLE, AUTHORS = "Symmetric Pruning of Sparse Neural Decoders", ("Ada Example", "Bo Sample")
PAPER = Record("crossref", TITLE, kind="article", authors=AUTHORS, years=(2021,), venues=("Oceans",), doi="10.1/a")
PREPRINT = Record("arxiv", TITLE, kind="preprint", authors=AUTHORS, years=(2020,), arxiv="2001.00001")
POINTING = replace(PREPRINT, notices=(Notice("since_published", "arxiv", doi=PAPER.doi),))
COPY = replace(PAPER, source="openalex", doi="")


@pytest.mark.parametrize(
    ("point", "one", "changes"),
    [
        ("a preprint", PREPRINT, {}),
        ("an author joined", PREPRINT, {"authors": (*AUTHORS, "Cy New")}),
        ("renamed, and linked by an id", PREPRINT, {"title": "Waves", "arxiv": PREPRINT.arxiv}),
        ("renamed, and pointing to it", POINTING, {"title": "Waves"}),
        ("a preprint with a DOI", replace(PREPRINT, arxiv="", doi="10.1101/1"), {}),
        ("a misplaced title", replace(PAPER, source="openalex", title="Newts"), {}),
        ("names in another form and order", COPY, {"authors": ("Sample, B.", "Example, A.")}),
        ("a subtitle", COPY, {"title": f"{TITLE}: A Field Guide"}),
        ("a label", COPY, {"title": f"{TITLE} (Poster)"}),
        ("a typo", COPY, {"title": TITLE.replace("Pruning", "Prunning")}),
        ("a retraction's label", COPY, {"title": f"RETRACTED: {TITLE}"}),
    ],
)
def test_one_work(point, one, changes):
    assert merge([one, replace(PAPER, **changes)]) == [[0, 1]], point


@pytest.mark.parametrize(
    ("point", "one", "changes"),
    [
        ("two DOIs", PAPER, {"doi": "10.1/b"}),
        ("two arXiv ids", PREPRINT, {"arxiv": "2001.00002"}),
        ("other authors", PREPRINT, {"authors": ("Cy Other", "Bo Sample")}),
        ("namesakes", PREPRINT, {"authors": ("Eve Example", "Al Sample")}),
        ("a decade apart", PREPRINT, {"years": (2030,)}),
        ("a late copy under a new DOI", PREPRINT, {"kind": "preprint", "years": (2025,), "doi": "10.65215/x"}),
        ("another year", COPY, {"years": (2022,)}),
        ("another venue", COPY, {"venues": ("Conference on Sand",)}),
        ("another page", replace(COPY, pages="1-4"), {"pages": "80-84"}),
        ("a second part", COPY, {"title": f"{TITLE}: Part II"}),
        ("a number", replace(COPY, title=f"{TITLE} 2"), {"title": f"{TITLE} 3"}),
        ("a correction", COPY, {"title": f"{TITLE} (Erratum)"}),
        ("its opposite", COPY, {"title": TITLE.replace("Sym", "Asym")}),
        ("another word", COPY, {"title": TITLE.replace("Dec", "Enc")}),
        ("other brackets", replace(COPY, title=f"{TITLE} (Mice)"), {"title": f"{TITLE} (Rats)"}),
        ("a column's name", replace(COPY, title="Editorial"), {"title": "Editorial"}),
        ("a mistyped DOI", replace(PAPER, source="local", title="Newts in Ponds"), {}),
        ("an aggregator's wrong link", PREPRINT, {"title": "Newts", "authors": ("Cy Other",), "arxiv": PREPRINT.arxiv}),
    ],
)
def test_two_works(point, one, changes):
    assert merge([one, replace(PAPER, **changes)]) == [[0], [1]], point


def test_a_shared_preprint_never_joins_a_conference_paper_to_its_journal_version():
    versions = [replace(PAPER, doi=doi, arxiv=PREPRINT.arxiv) for doi in ("10.1/a", "10.1/b")]
    for records in permutations([*versions, PREPRINT, COPY]):
        assert sorted(sum(records[n] in versions for n in group) for group in merge(records)) == [1, 1]


def test_a_title_that_thousands_share_joins_none_of_them():
    prefaces = [replace(COPY, title="Guest Editorial", authors=(f"Ed Itor{n}",)) for n in range(5000)]
    assert len(merge([*prefaces, PAPER, COPY])) == 5001
