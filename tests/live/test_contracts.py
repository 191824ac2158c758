"""Each look-up, at the largest batch that the product sends, and each route to a full text."""

from contextlib import contextmanager

import pytest

from retrieval.failures import SourceFailure
from retrieval.fulltext.routes import ROUTES
from retrieval.matching.title_variants import is_variant
from retrieval.records import Record
from retrieval.verify.batches import BatchSizes
from retrieval.verify.questions import LOOKUPS
from tests.live.works import ARXIV_IDS, DOIS, PMCIDS, PMIDS, WORKS

pytestmark = pytest.mark.outside

ARXIV_DOIS = [f"10.48550/arxiv.{arxiv}" for arxiv in ARXIV_IDS]
# The look-up: identifiers that exist, and one that does not.
BY_IDENTIFIER = {
    "doi": (DOIS, "10.1371/never-issued"),
    "agency": (DOIS, "10.1371/never-issued"),
    "aliased doi": (DOIS, None),
    "other doi": (DOIS, None),
    "datacite doi": (ARXIV_DOIS, "10.5281/never-issued"),
    "arxiv": (ARXIV_IDS, "1706.99999"),
    "arxiv copy": (ARXIV_IDS, "1706.99999"),
    "publication": (ARXIV_IDS, "1706.99999"),
    "pmid": (PMIDS, "999999999"),
    "pmcid": (PMCIDS, "PMC999999999"),
    "isbn": ([WORKS["book"]["isbn"]], None),
    "journal": (["Nature"], None),
    "journal year": (["2015 0028-0836"], None),
}
# The look-up: the work that it must find, and how that is asked for.
BY_TITLE = {
    "dblp titles": ("resnet", "{title}"),
    "openalex titles": ("gradient", "{title}"),
    "s2 titles": ("haloes", "{title}"),
    "near titles": ("haloes", "A Universal Density Profile from Mistaken Clustering"),
    "preprint titles": ("qwen", "{title}"),  # whose number the search engine keeps whole
    "release titles": ("spam", "{title}"),
    "europepmc titles": ("false", "{title}"),
    "openalex title": ("qwen", "{title}"),
    "s2 title": ("adam", "{title}"),
    "citation": ("haloes", "{title} Navarro Frenk White 1997"),
    "book": ("book", "Abelson\n{title}"),
    "accepted paper": ("registers", "{title}"),
}
FULL_TEXTS = {
    "from_arxiv": Record("arxiv", WORKS["attention"]["title"], arxiv="1706.03762"),
    "from_pmc": Record("crossref", WORKS["false"]["title"], doi=WORKS["false"]["doi"]),
    "from_acl": Record("crossref", WORKS["bert"]["title"], doi=WORKS["bert"]["doi"]),
}


@contextmanager
def assuming(assumption):
    try:
        yield
    except (SourceFailure, AssertionError) as failure:
        pytest.fail(f"Assumed that {assumption}. {failure}", pytrace=False)


@pytest.mark.parametrize("name", [name for name in LOOKUPS if name not in BY_TITLE])
def test_a_full_batch_of_identifiers(name):
    existing, absent = BY_IDENTIFIER[name]
    batch = BatchSizes().first_batch(name, [absent, *existing] if absent else existing)
    with assuming(f"{LOOKUPS[name].source} answers “{name}” for {len(batch)} at once, and leaves out what it lacks"):
        answers = LOOKUPS[name].fetch(batch)
        assert not answers.get(absent), f"It describes {absent}."
        missing = [asked for asked in batch if asked != absent and not answers[asked]]
        assert len(missing) <= len(batch) // 5, f"It left out {missing}."


@pytest.mark.parametrize("name", BY_TITLE)
def test_a_full_batch_of_titles(name):
    work, form = BY_TITLE[name]
    title = WORKS[work]["title"]
    others = [f"Harbour {number} and the Tidal Pruning of Sparse Decoders" for number in range(LOOKUPS[name].most)]
    batch = BatchSizes().first_batch(name, [form.format(title=title), *others])
    with assuming(f"{LOOKUPS[name].source} finds “{title}” by “{name}”, among {len(batch)} at once"):
        found = [record.title for record in LOOKUPS[name].fetch(batch)[batch[0]]]
        assert any(is_variant(title, other) for other in found), f"It found {found}."


@pytest.mark.parametrize("route", ROUTES, ids=lambda route: route.__name__)
def test_a_full_text(route):
    record = FULL_TEXTS[route.__name__]
    with assuming(f"{route.__name__} fetches the PDF of “{record.title}”"):
        pdf = route([record])
        assert pdf and pdf.data.startswith(b"%PDF-"), "It found none."
