"""What can be asked about a reference, of which source, and how many at a time."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise

from retrieval.matching.title_variants import is_variant, release_name
from retrieval.matching.titles import keywords, main_titles, overlap
from retrieval.records import Record
from retrieval.services import SERVICES
from retrieval.sources import (
    arxiv,
    crossref,
    datacite,
    dblp,
    doi,
    europepmc,
    openalex,
    openlibrary,
    openreview,
    semanticscholar,
)
from retrieval.sources.text import search_words

Answers = dict[str, list[Record]]
LONGEST_PHRASE = 14  # words; the start of a longer title finds it as well
RELATED = 0.45


@dataclass(frozen=True, slots=True)
class Lookup:
    source: str
    fetch: Callable[[Sequence[str]], Answers]
    most: int = 1  # questions in one request
    room: int = 3000  # characters of them, which keeps a URL within what every source takes
    optional: bool = False  # worth only a short wait

    @property
    def size(self) -> int:
        return min(self.most, int(SERVICES[self.source].set_to("batch", self.most)))


def _singly(fetch: Callable[[str], list[Record]]) -> Callable[[Sequence[str]], Answers]:
    return lambda names: {name: fetch(name) for name in names}


def _by_title(
    search: Callable[[Sequence[str]], list[Record]], phrases: Callable[[str], list[str]]
) -> Callable[[Sequence[str]], Answers]:
    """Deals one page of records out among the titles that were searched for."""

    def fetch(titles: Sequence[str]) -> Answers:
        wanted = list(dict.fromkeys(phrase for title in titles for phrase in phrases(title) if search_words(phrase)))
        records = search(wanted) if wanted else []
        return {title: [record for record in records if _is_related(title, record)] for title in titles}

    return fetch


def _is_related(title: str, record: Record) -> bool:
    if keywords(title).isdisjoint(keywords(record.title)):
        return not keywords(title)
    recorded = release_name(record.title) if record.is_a_release else record.title
    return overlap(title, recorded) >= RELATED or is_variant(title, recorded)


def _opening(title: str) -> list[str]:
    return [" ".join(search_words(title)[:LONGEST_PHRASE])]


def _with_words_left_out(title: str) -> list[str]:
    """One wrong word makes a search find nothing. It is missing from at least one of these."""
    said = search_words(title)[:LONGEST_PHRASE]
    parts = min(len(said), 3 if len(said) >= 8 else 4)
    cuts = [round(len(said) * n / parts) for n in range(parts + 1)] if parts else []
    shorter = [" ".join(said[:start] + said[end:]) for start, end in pairwise(cuts)]
    return [phrase for phrase in [*shorter, *main_titles(title)[:1]] if len(keywords(phrase)) >= 2]


def _book(question: str) -> list[Record]:
    family_name, _, title = question.partition("\n")
    return openlibrary.by_title(title, family_name)


def _journal_year(question: str) -> list[Record]:
    year, *issns = question.split()
    return crossref.of_journal(issns, int(year))


# A source that is free takes the first of these that has questions waiting.
LOOKUPS = {
    "doi": Lookup("crossref", crossref.by_dois, most=50),
    "agency": Lookup("doi.org", doi.agencies, most=50),
    "aliased doi": Lookup("crossref", _singly(crossref.by_doi)),
    "datacite doi": Lookup("datacite", datacite.by_dois, most=50),
    "other doi": Lookup("doi.org", _singly(doi.by_doi)),
    "arxiv": Lookup("arxiv", arxiv.by_ids, most=100),
    "arxiv copy": Lookup("datacite", datacite.by_arxiv_ids, most=50),
    "pmid": Lookup("europepmc", europepmc.by_pmids, most=50),
    "pmcid": Lookup("europepmc", europepmc.by_pmcids, most=50),
    "isbn": Lookup("openlibrary", openlibrary.by_isbns, most=50),
    "publication": Lookup("semanticscholar", semanticscholar.by_arxiv_ids, most=500, room=10_000, optional=True),
    # Many titles in one request. A hit counts, and a miss proves nothing.
    "dblp titles": Lookup("dblp", dblp.by_titles, most=250, room=50_000),
    "openalex titles": Lookup("openalex", _by_title(openalex.by_titles, _opening), most=25),
    "s2 titles": Lookup("semanticscholar", _by_title(semanticscholar.by_phrases, _opening), most=40, optional=True),
    "near titles": Lookup("openalex", _by_title(openalex.by_titles, _with_words_left_out), most=8, room=800),
    "release titles": Lookup("datacite", _by_title(datacite.releases_by_titles, _opening), most=10),
    # A miss in these counts.
    "preprint titles": Lookup("datacite", _by_title(datacite.by_titles, _opening), most=10),
    "europepmc titles": Lookup("europepmc", _by_title(europepmc.by_titles, _opening), most=10),
    "openalex title": Lookup("openalex", _by_title(openalex.by_titles, _opening)),
    "s2 title": Lookup("semanticscholar", _singly(semanticscholar.by_title)),
    "citation": Lookup("crossref", _singly(crossref.by_citation)),
    "book": Lookup("openlibrary", _singly(_book)),
    "accepted paper": Lookup("openreview", _singly(openreview.by_title)),
    "journal": Lookup("openalex", _singly(openalex.journals_named)),
    "journal year": Lookup("crossref", _singly(_journal_year)),
}
