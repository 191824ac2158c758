"""Holding a record against a reference that was typed as running text, whose fields are only guesses.

The record says what to look for in the printed string. What is found there replaces the guess, and a difference that
a misreading could explain is no ground for an accusation.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from retrieval.formats.free_text.appearance import from_venue, read_appearance
from retrieval.formats.free_text.authors import ET_AL, leading_authors, split_names
from retrieval.formats.free_text.locating import around_title
from retrieval.formats.free_text.parts import ANY_YEAR, REPEATED_NAME, Parts, split_parts, wording_of
from retrieval.formats.free_text.recognition import is_venue
from retrieval.formats.layout import UNKNOWN
from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import shared_authors
from retrieval.matching.identifiers import clean_doi
from retrieval.matching.names import family_name, is_group, parse, same_person
from retrieval.matching.titles import keywords, main_titles, overlap, same_title, title_key
from retrieval.matching.venues import compare_venues, well_known
from retrieval.records import Record, Reference

SAME, SILENT, UNSURE, DIFFERENT = Agreement
END_OF_A_BYLINE = re.compile(r"(?:^|, )(?:\S+ ){1,3}[A-Z]{1,2}$|\bet al\b")
SUBTITLE_OR_NOTE = re.compile(
    r"\. [^.]{8,200}\w{3}[.?] |\.? ?[\[(][^\])]{1,80}[\])][.,]? "
)  # between a title and its venue
MOST_NAMES = 40  # that are looked at one by one


def is_confident(reference: Reference) -> bool:
    """Whether it was read well enough to be accused of anything."""
    if not reference.raw:
        return True
    if not (reference.authors and reference.year and (reference.venue or reference.arxiv)):
        return False
    if not reference.title:  # the style prints none, so only its identifier can show it to be wrong
        return bool(reference.volume and (reference.doi or reference.arxiv))
    holds_names = len(leading_authors(reference.title).names) > 2 or END_OF_A_BYLINE.search(reference.title)
    is_telling = len(keywords(reference.title)) >= (2 if reference.arxiv else 3)
    return is_telling and UNKNOWN not in reference.title and not holds_names


def read_beside(reference: Reference, record: Record) -> Reference:
    """The entry as it reads if it is about this record. It keeps its guesses if the string does not bear that out."""
    parts = next(_readings(reference, record), None)
    if parts is None:
        return replace(reference, title=record.title) if _is_elsewhere_in(reference, record) else reference
    appearance = read_appearance(parts.rest)
    years = [int(year) for year in ANY_YEAR.findall(parts.byline) or ANY_YEAR.findall(parts.rest)]
    volume, page = _place_in(parts.rest, record)
    is_a_range = re.search(rf"\b{appearance.pages} ?[–-] ?\w?\d", parts.rest)  # a lone number may be an issue's
    return replace(
        reference,
        title=parts.title,
        authors=reference.authors if REPEATED_NAME.match(parts.byline) else _authors(reference, parts, record),
        et_al=reference.et_al or bool(ET_AL.search(parts.byline)),
        year=next((year for year in years if year in record.years), parts.year or reference.year),
        venue=_venue_in(parts.rest, record) or (appearance.venue if is_venue(appearance) else ""),
        volume=volume or (appearance.volume if is_a_range else ""),
        pages=page or (appearance.pages if is_a_range else ""),
    )


def tempered(cited: Reference, record: Record, fields: dict[str, Agreement]) -> dict[str, Agreement]:
    """Turns each difference that may be our own misreading into a doubt."""
    if not (cited.title or cited.venue):  # nothing shows that its words are about the work of its identifier
        return {"title": UNSURE}
    doubts = []
    if not (well_known(cited.venue) and well_known(record.venue)):
        doubts.append("venue")  # where it begins and ends is the least certain guess
    is_plain = len(leading_authors(wording_of(cited.raw)).names) == len(cited.authors) and UNKNOWN not in cited.raw
    if fields.get("authors") == DIFFERENT and not is_plain and shared_authors(cited.authors, record.authors) >= 0.5:
        doubts.append("authors")
    return fields | {name: UNSURE for name in doubts if fields.get(name) == DIFFERENT}


def with_whole_doi(reference: Reference, record: Record) -> Reference:
    """A line break inside a DOI leaves a hyphen or a space in it. The record's DOI shows which they are."""
    # Only once: two records could otherwise take turns.
    if reference.raw and record.doi != reference.doi and record.doi and reference.doi == clean_doi(reference.raw):
        printed = "[-‐]? ?".join("[-‐–]" if each == "-" else re.escape(each) for each in record.doi)
        if re.search(rf"{printed}(?![^\W_]|[./-][^\W_A-Z])", reference.raw, re.I):
            return replace(reference, doi=record.doi)
    return reference


def _readings(reference: Reference, record: Record) -> Iterator[Parts]:
    text = wording_of(reference.raw)
    guess = split_parts(text)
    titles = [record.title, *record.other_titles]
    if any(same_title(reference.title, title) for title in titles):
        yield guess._replace(title=reference.title)
    for title in (*titles, *reversed(main_titles(record.title))):
        for parts in around_title(text, title):
            # Words that the guess has before or after the title may be the entry's own, which the record lacks.
            is_cut = len(parts.rest) > len(guess.rest) + 4 and not _venue_in(parts.rest, record)
            is_prefixed = (
                len(parts.byline) > len(guess.byline) + 4 and parts.byline.endswith(": ") and ":" in guess.title
            )
            if not (is_cut or is_prefixed):
                yield parts
    # Physics and chemistry print no title. The first author and the place in the journal then identify a work.
    rest = text[len(guess.byline) :]
    is_by_them = guess.authors and family_name(guess.authors[0]) in map(family_name, record.authors[:1])
    if is_by_them and all(_place_in(rest, record)) and (not reference.title or _agrees(_venues(rest)[0], record)):
        yield guess._replace(title=record.title, rest=rest)


def _is_elsewhere_in(reference: Reference, record: Record) -> bool:
    """Whether its title and first author are printed, though not where the guess has them. It is then no stranger."""
    if len(keywords(record.title)) < 4 or overlap(reference.title, record.title) > 0.3 or not record.authors:
        return False
    printed = title_key(reference.raw)
    return title_key(record.title) in printed and family_name(record.authors[0]) in printed


def _place_in(rest: str, record: Record) -> tuple[str, str]:
    """The record's volume and first page, each only if it is printed."""
    printed = {word.lstrip("0") for word in re.findall(r"\d+", rest)}
    volume, page = (re.search(r"\d+", value) for value in (record.volume, record.pages))
    return (
        record.volume if volume and volume[0].lstrip("0") in printed else "",
        re.split("[-–]", record.pages)[0] if page and page[0].lstrip("0") in printed else "",
    )


def _venues(rest: str) -> list[str]:
    """The ways to read the venue: as guessed, and up to each of the next marks that could end it."""
    text, guess = from_venue(rest)[:300], read_appearance(rest).venue
    ends = [found.start() for found in re.finditer(r"[,;:(\[]|\.? \d|\.?\s*$", text) if found.start() > len(guess)]
    return [guess, *(text[:end].strip() for end in ends[:4])]


def _agrees(venue: str, record: Record) -> bool:
    return bool(venue) and any(compare_venues(venue, name) == SAME for name in record.venues)


def _venue_in(rest: str, record: Record) -> str:
    aside = SUBTITLE_OR_NOTE.match(rest) if all(_place_in(rest, record)) else None
    readings = _venues(rest) + (_venues(rest[aside.end() :]) if aside else [])
    return next((venue for venue in readings if _agrees(venue, record)), "")


def _authors(reference: Reference, parts: Parts, record: Record) -> tuple[str, ...]:
    """Of the ways to cut the byline into names, the one that fits the record best."""
    readings = [split_names(re.split(r"[ ,.(]*\d{4}", parts.byline)[0]), parts.authors]
    if len(parts.authors) > MOST_NAMES or not record.authors:
        return parts.authors
    known = record.authors[: 2 * MOST_NAMES] + record.authors[-1:]
    mended = [tuple(_mended(names, known)) for names in readings]
    return max(mended, key=lambda names: (bool(names), sum(1 if _is_among(name, known) else -0.9 for name in names)))


def _is_among(name: str, authors: Sequence[str]) -> bool:
    return is_group(name) or any(same_person(name, author) for author in authors)


def _mended(names: Sequence[str], authors: Sequence[str]) -> Iterator[str]:
    """Joins the halves of "Garcia Lopez, Maria", and sees through the spaces and accents that a PDF misplaces."""
    at = 0
    while at < len(names):
        name, pair = names[at], ", ".join(names[at : at + 2])
        is_half = pair != name and "," not in name and (" " not in name or not _is_among(name, authors))
        if is_half and _is_among(pair, authors) and not _is_among(names[at + 1], authors):
            name, at = pair, at + 1
        elif not _is_among(name, authors):
            name = next((author for author in authors if _is_misprinted(name, author)), name)
        yield name
        at += 1


def _is_misprinted(printed: str, author: str) -> bool:
    """Whether the family name's letters are all there in order, and the rest begins with the right initial."""
    given, family = parse(author)
    before, found, after = re.sub("[^a-z]", "", title_key(printed)).partition("".join(family))
    others = before + after
    return bool(found and given) and others[:1] == given[0][0] and len(others) <= max(len("".join(given)), 3)
