"""Which sources should hold a work, going by what its reference says. Only their silence means anything."""

import re
from datetime import date

from retrieval.matching.identifiers import identifiers_of
from retrieval.matching.titles import is_latin, words
from retrieval.matching.venues import is_preprint_server, is_workshop, well_known
from retrieval.records import Reference

PAPERS = ("", "article", "inproceedings", "conference")
ON_THE_WEB = ("online", "electronic", "www", "webpage", "software", "dataset", "misc", "manual", "standard", "patent")
FORTHCOMING = re.compile(
    r"\b(?:in press|to appear|forthcoming|submitted|under review|in prep|unpublished|personal c)", re.I
)
INFORMAL = re.compile(
    r"\b(?:blog|github|wikipedia|tech(?:nical|\.)? rep|white ?paper|working paper|thesis|dissertation|online|thread"
    r"|newspaper|documentation|manual|abstracts?)\b|https?:|www\.",
    re.I,
)
FOREIGN_WORDS = frozenset("das del della der des die dos du el les sur uber und une zum zur".split())  # noqa: SIM905
ENGLISH_WORDS = frozenset({"and", "for", "of", "on", "the", "with"})
INDEXED_SINCE = 1950
INDEXING_MONTHS = 4  # from a conference to its proceedings in the indexes


def why_not_indexed(reference: Reference, today: date) -> str:
    """Empty if the scholarly indexes should hold it as cited."""
    venue, said = reference.venue, set(words(reference.title))
    if is_preprint_server(venue) and "arxiv" in venue.lower():
        return ""
    if reference.kind not in PAPERS and not (reference.kind in ("misc", "incollection") and well_known(venue)):
        return "this kind of work"
    if (reference.url and not venue) or (INFORMAL.search(venue) and not well_known(venue)):
        return "this kind of work"
    if FORTHCOMING.search(f"{venue} {reference.note} {reference.pages}") or _is_too_recent(reference, today):
        return "work that is this new"
    if is_workshop(venue):
        return "workshop papers"
    if not is_latin(reference.title) or (said & FOREIGN_WORDS and not said & ENGLISH_WORDS):
        return "work in this language"
    return "work that is this old" if reference.year and reference.year < INDEXED_SINCE else ""


def is_on_the_web(reference: Reference) -> bool:
    """A page or a program, which is not worth a request of its own."""
    has_address = bool(reference.url) or "http" in reference.note or "www." in reference.note
    ids = identifiers_of(reference)
    return reference.kind in ON_THE_WEB and has_address and not (reference.venue or ids.doi or ids.arxiv or ids.pmid)


def dblp_should_hold(reference: Reference) -> bool:
    return bool(well_known(reference.venue)) or reference.kind in ("inproceedings", "conference")


def crossref_should_hold(reference: Reference) -> bool:
    known = well_known(reference.venue)
    return "arxiv" not in reference.venue.lower() and (not known or any(venue.has_dois for venue in known))


def may_be_a_preprint(reference: Reference) -> bool:
    return not reference.venue or is_preprint_server(reference.venue)


def _is_too_recent(reference: Reference, today: date) -> bool:
    if not reference.year or reference.year > today.year + 1:
        return False
    now = today.year * 12 + today.month
    return any(
        venue.month and now < reference.year * 12 + venue.month + INDEXING_MONTHS
        for venue in well_known(reference.venue)
    )
