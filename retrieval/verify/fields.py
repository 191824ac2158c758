"""A reference beside one record, field by field."""

import re
from dataclasses import dataclass

from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import compare_bylines, shared_authors
from retrieval.matching.titles import is_latin, is_main_title, overlap, same_title
from retrieval.matching.venues import compare_venues, is_preprint_server, is_series, well_known
from retrieval.records import Record, Reference
from retrieval.sources.text import years
from retrieval.verify import free_text

SAME, SILENT, UNSURE, DIFFERENT = Agreement
OPENALEX_BYLINE = 100  # it stops there
EDITION = re.compile(r"[,.:]? \(?(?:\w+ (?:edition|ed\b\.?)|vol(?:ume|\.)? \w+)\)?$", re.I)
ACCEPTED = re.compile(
    r"^.*?\b(?:accept|appear|publish|present|camera[- ]ready)\w*(?: \w+){0,5}? (?:at|to|by|in|for)\b(?! publication)",
    re.I,
)
NOT_ACCEPTED = re.compile(r"submi|review|reject|exten|earlier|prelimin|short(?:er)? version", re.I)
NIPS_PRINTED_LATE_UNTIL = 2009  # its proceedings bore the year after the meeting


@dataclass(frozen=True, slots=True)
class Match:
    record: Record
    cited: Reference  # as read beside this record, which matters for an entry typed as running text
    fields: dict[str, Agreement]  # those that the reference gives
    title_overlap: float  # of the titles
    author_overlap: float  # of the authors

    def of(self, name: str) -> Agreement:
        return self.fields.get(name, SAME)


def compare(reference: Reference, record: Record) -> Match:
    cited = free_text.read_beside(reference, record) if reference.raw else reference
    fields: dict[str, Agreement] = {}
    if cited.title:
        fields["title"] = _title(cited, record)
    if cited.authors:
        cut = record.origin == "openalex" and len(record.authors) == OPENALEX_BYLINE
        fields["authors"] = compare_bylines(cited.authors, record.authors, shortened=cited.et_al, record_shortened=cut)
    if cited.year:
        fields["year"] = _year(cited.year, record)
    if cited.venue:
        fields["venue"] = _venue(cited, record)
    if record.kind == "preprint" and fields.get("venue") == DIFFERENT and _is_announced(cited, record):
        fields |= {"venue": SAME, "year": SAME}
    title_overlap = 1 if fields.get("title", SAME) == SAME else overlap(cited.title, record.title)
    author_overlap = 1 if fields.get("authors", SAME) == SAME else shared_authors(cited.authors, record.authors)
    return Match(
        record, cited, free_text.tempered(cited, record, fields) if cited.raw else fields, title_overlap, author_overlap
    )


def _title(cited: Reference, record: Record) -> Agreement:
    titles = (record.title, *record.other_titles)
    # Leaving a subtitle off is a convention. Adding one is an assertion.
    if any(same_title(cited.title, title) or is_main_title(cited.title, title) for title in titles):
        return SAME
    if record.kind == "book":  # catalogues often leave out a subtitle, and name the edition in their own way
        ours, theirs = EDITION.sub("", cited.title), EDITION.sub("", record.title)
        if same_title(ours, theirs) or is_main_title(theirs, ours):
            return SAME
    in_another_language = record.translated or is_latin(cited.title) != is_latin(record.title)
    return UNSURE if in_another_language or not record.title else DIFFERENT


def _year(year: int, record: Record) -> Agreement:
    if not record.years:
        return SILENT
    if record.kind == "preprint":  # it has a version for some or all of the years between
        return SAME if min(record.years) <= year <= max(record.years) else DIFFERENT
    # Proceedings may be printed after the year that is in their name.
    named = [named for named in years(record.venues) if abs(named - record.years[0]) <= 1]
    is_nips = any("nips" in venue.acronyms for venue in well_known(record.venue))
    late = [record.years[0] + 1] if is_nips and record.years[0] <= NIPS_PRINTED_LATE_UNTIL else []
    return SAME if year in (*record.years, *named, *late) else DIFFERENT


def _venue(cited: Reference, record: Record) -> Agreement:
    if record.kind == "preprint" and is_preprint_server(cited.venue):
        return SAME
    if record.publisher and compare_venues(cited.venue, record.publisher) == SAME and record.kind != "article":
        return SAME
    names = [name for name in record.venues if is_series(cited.venue) or not is_series(name)] or record.venues
    if not names:
        return DIFFERENT if record.kind == "preprint" or is_preprint_server(cited.venue) else SILENT
    agreement = min(compare_venues(cited.venue, name) for name in names)
    # A journal that was renamed or translated is settled by the place in it.
    return SAME if agreement == UNSURE and _same_place(cited, record) else agreement


def _same_place(cited: Reference, record: Record) -> bool:
    ours, theirs = (re.findall(r"\w+", pages)[:1] for pages in (cited.pages, record.pages))
    return bool(ours) and ours == theirs and (not cited.volume or not record.volume or cited.volume == record.volume)


def _is_announced(cited: Reference, record: Record) -> bool:
    """Whether arXiv's own page says that the paper appeared there, in that year."""
    said = [notice.detail for notice in record.notices if notice.kind == "since_published"]
    said += [
        ACCEPTED.sub("", clause) for clause in re.split(r";|\. ", record.comment) if not NOT_ACCEPTED.search(clause)
    ]
    return any(
        str(cited.year or "") in text and compare_venues(cited.venue, text) == SAME for text in said if text.strip()
    )
