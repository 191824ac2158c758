"""A reference beside one record, field by field."""

import re
from dataclasses import dataclass

from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import LONG_LIST, compare_bylines, is_start_of, shared_authors, strangers_in
from retrieval.matching.title_variants import differs_in_notation_alone, is_variant, release_name
from retrieval.matching.titles import is_foreign, is_latin, is_main_title, keywords, overlap, same_title
from retrieval.matching.venues import compare_venues, is_conference, is_preprint_server, is_series, well_known
from retrieval.matching.volumes import compare_pages, compare_volumes, is_same_place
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
INDEX_ENTRY = re.compile(r"[A-Z' -]{2,}, [A-Z]")  # "EXAMPLE, W" stands for a whole byline in such deposits
UNRELATED_TITLE = 0.3


@dataclass(frozen=True, slots=True)
class RecordMatch:
    record: Record
    cited: Reference  # as read beside this record, which matters for an entry typed as running text
    fields: dict[str, Agreement]  # those that the reference gives, of the title, authors, year and venue
    title_overlap: float
    author_overlap: float
    volume: Agreement  # these two never pick a record, since most sources lack them
    pages: Agreement

    def of(self, name: str) -> Agreement:
        return self.fields.get(name, SAME)


def compare(reference: Reference, record: Record) -> RecordMatch:
    cited = free_text.read_beside(reference, record) if reference.raw else reference
    volume, pages = compare_volumes(cited.volume, record.volume), compare_pages(cited.pages, record.pages)
    same_place = is_same_place(volume, pages)
    fields: dict[str, Agreement] = {}
    if cited.title:
        fields["title"] = _title(cited, record, same_place=same_place)
    if cited.authors:
        fields["authors"] = _authors(cited, record, same_place=same_place)
    if cited.year:
        fields["year"] = _year(cited, cited.year, record, volume)
    if cited.venue:
        fields["venue"] = _venue(cited, record, same_place=same_place and pages == SAME)
    if record.kind == "preprint" and fields.get("venue") == DIFFERENT and _is_announced(cited, record):
        fields |= {"venue": SAME, "year": SAME}
    if record.is_a_release:
        fields = _beside_a_release(cited, record, fields)
    title_overlap = 1 if fields.get("title", SAME) == SAME else overlap(cited.title, record.title)
    author_overlap = 1 if fields.get("authors", SAME) == SAME else shared_authors(cited.authors, record.authors)
    if volume == pages == fields.get("authors") == SAME and title_overlap < UNRELATED_TITLE:
        fields["title"] = UNSURE  # the same people on the same page: one of the titles is a translation, or misfiled
    if cited.raw:
        fields = free_text.tempered(cited, record, fields)
    return RecordMatch(record, cited, fields, title_overlap, author_overlap, volume, pages)


def _title(cited: Reference, record: Record, *, same_place: bool) -> Agreement:
    titles = (record.title, *record.other_titles)
    if any(is_variant(cited.title, title) for title in titles):
        return SAME
    if same_place and any(differs_in_notation_alone(cited.title, title) for title in titles):
        return SAME
    if record.kind == "book":  # catalogues often leave out a subtitle, and name the edition in their own way
        ours, theirs = EDITION.sub("", cited.title), EDITION.sub("", record.title)
        if same_title(ours, theirs) or is_main_title(theirs, ours):
            return SAME
    if same_place and is_main_title(record.title, cited.title):
        return UNSURE  # some publishers deposit no subtitles
    in_another_language = record.translated or is_latin(cited.title) != is_latin(record.title)
    in_another_language |= is_foreign(record.title) and not is_foreign(cited.title)
    return UNSURE if in_another_language or not record.title else DIFFERENT


def _authors(cited: Reference, record: Record, *, same_place: bool) -> Agreement:
    is_deposit = record.origin == "crossref"
    agreement = compare_bylines(
        cited.authors,
        record.authors,
        shortened=cited.et_al,
        record_shortened=record.origin == "openalex" and len(record.authors) == OPENALEX_BYLINE,
        typed_in=is_deposit,
    )
    if agreement == DIFFERENT and is_deposit and is_start_of(record.authors, cited.authors):
        if record.is_old_deposit and same_place and INDEX_ENTRY.fullmatch("; ".join(record.authors)):
            return SAME
        is_alone = len(record.authors) == 1 and (record.is_old_deposit or len(cited.authors) > 3)
        if is_alone or len(record.authors) >= LONG_LIST:
            return UNSURE  # the deposit may have been cut short
    return agreement


def _year(cited: Reference, year: int, record: Record, volume: Agreement) -> Agreement:
    if not record.years:
        return SILENT
    if record.kind == "preprint":  # it has a version for some or all of the years between
        return SAME if min(record.years) <= year <= max(record.years) else DIFFERENT
    if year in record.years or (year in record.volume_years and cited.volume and volume <= SILENT):
        return SAME
    # Proceedings may be printed in another year than that of the meeting.
    if in_its_name := [named for named in years(record.venues) if abs(named - record.years[0]) <= 1]:
        return SAME if year in in_its_name else DIFFERENT
    if record.kind == "incollection" and year == record.years[0] - 1:
        return SAME if cited.kind in ("inproceedings", "conference") or is_conference(cited.venue) else DIFFERENT
    is_nips = any("nips" in venue.acronyms for venue in well_known(record.venue))
    return SAME if is_nips and year - 1 == record.years[0] <= NIPS_PRINTED_LATE_UNTIL else DIFFERENT


def _venue(cited: Reference, record: Record, *, same_place: bool) -> Agreement:
    if record.kind == "preprint" and is_preprint_server(cited.venue):
        return SAME
    if record.publisher and compare_venues(cited.venue, record.publisher) == SAME and record.kind != "article":
        return SAME
    names = [name for name in record.venues if is_series(cited.venue) or not is_series(name)] or record.venues
    if not names:
        return DIFFERENT if record.kind == "preprint" or is_preprint_server(cited.venue) else SILENT
    # A journal's letters have pages of their own, and may be registered under the journal's name.
    venue = re.sub(r"(?i)\W+lett(?:ers|\.)?\W*$", "", cited.venue) if record.pages.startswith("L") else cited.venue
    agreement = min(compare_venues(ours, name) for ours in {venue, cited.venue} for name in names)
    # A journal that was renamed or translated is settled by the place in it.
    may_be_translated = is_foreign(record.venue) != is_foreign(cited.venue)
    is_a_code = record.venue.isalpha() and record.venue.islower()  # some publishers deposit their own for it
    return SAME if same_place and (agreement == UNSURE or may_be_translated or is_a_code) else agreement


def _beside_a_release(cited: Reference, record: Record, fields: dict[str, Agreement]) -> dict[str, Agreement]:
    """Such a record can bear an entry out. It speaks against none, unless that claims to be another kind of work."""
    name, our_name = release_name(record.title), release_name(cited.title)
    has_the_name = is_variant(our_name, name) or is_main_title(name, our_name)
    shares_people = shared_authors(cited.authors, record.authors) > 0
    is_unrelated = keywords(cited.title).isdisjoint(keywords(record.title)) and not shares_people
    if is_unrelated and cited.venue and fields.get("venue") != SAME:
        return fields
    has_the_people = shares_people and not strangers_in(cited.authors, record.authors)
    borne_out = {"title": has_the_name, "authors": has_the_people}
    return {field: SAME if borne_out.get(field) else min(agreement, UNSURE) for field, agreement in fields.items()}


def _is_announced(cited: Reference, record: Record) -> bool:
    """Whether arXiv's own page says that the paper appeared there, in that year."""
    said = [notice.detail for notice in record.notices if notice.kind == "since_published"]
    said += [
        ACCEPTED.sub("", clause) for clause in re.split(r";|\. ", record.comment) if not NOT_ACCEPTED.search(clause)
    ]
    return any(
        str(cited.year or "") in text and compare_venues(cited.venue, text) == SAME for text in said if text.strip()
    )
