"""Tells references from prose. Only what passes here may be sent to a source."""

import re

from retrieval.formats.free_text.appearance import MEETING, PERIODICAL, YEAR, Appearance, read_appearance
from retrieval.formats.free_text.authors import leading_authors
from retrieval.formats.free_text.parts import (
    ANY_YEAR,
    CLOSING_YEAR,
    IDENTIFIER,
    JOURNAL,
    NOT_A_NAME,
    REPEATED_NAME,
    Parts,
    split_parts,
    wording_of,
)
from retrieval.matching.identifiers import split_arxiv
from retrieval.matching.titles import STOP_WORDS
from retrieval.matching.venues import well_known

UNDATED = re.compile(r"\b(?:n\.d\.|in press|forthcoming|to appear)", re.I)
# A title may be a sentence, but seldom one about its own authors or their private dealings.
PERSONAL = re.compile(
    r"\b(?:[Ww]e|[Oo]ur|us|[Mm]y|me|[Uu]npublished|[Cc]onfidential|in preparation|(?:[Pp]ersonal|[Pp]rivate) comm\w*"
    r"|[Pp]ers\. comm)\b|(?:^|[a-z,] )I (?!and |et )[a-z]"
)
CLAUSE = re.compile(r"\b(?:is|are|was|were|has|have|had|that|which|who|whose|this|these|they|it|will|would|been)\b")
INITIAL = re.compile(r"\b[A-Z]{1,2}\b")
LOWER_CASE_START = re.compile(r"[a-z]+,? ")
JOURNAL_AND_VOLUME = re.compile(rf"{JOURNAL},? (?!{YEAR}(?![,;:] ?\d))\d")
LAST_SENTENCE = re.compile(r"[\d)]\. [A-Z]\S*(?: \S+){0,3}(?: [a-z]+){2}")
TOWN = re.compile(r"[A-Z][a-z]+(?: [A-Z][a-z]+)?(?:, (?:[A-Z]{2}|[A-Z][a-z]+))?: ")  # before a publisher
LONGEST_TITLE, LONGEST_VENUE = 60, 35  # words


def is_dated(text: str) -> bool:
    return bool(ANY_YEAR.search(text) or UNDATED.search(text))


def is_venue(appearance: Appearance) -> bool:
    """Whether what was taken for the venue is a name, and not a remark that follows the title."""
    words = appearance.venue.split()
    if not words or len(words) > LONGEST_VENUE or PERSONAL.search(appearance.venue) or CLAUSE.search(appearance.venue):
        return False
    lower_case = sum(word.islower() and word not in STOP_WORDS for word in words)
    return lower_case <= 2 or bool(appearance.pages) or _is_scholarly(appearance.venue)


def _is_scholarly(venue: str) -> bool:
    return bool(PERIODICAL.search(venue) or MEETING.search(venue) or well_known(venue))


def _says_where_it_appeared(appearance: Appearance) -> bool:
    return is_venue(appearance) and bool(appearance.volume or appearance.pages or _is_scholarly(appearance.venue))


def is_citation(parts: Parts, appearance: Appearance) -> bool:
    """Whether an item of a reference list cites a work. Lists also hold notes, and text may run on after them."""
    is_located, is_personal = _says_where_it_appeared(appearance), PERSONAL.search(parts.title)
    if len(parts.title.split()) > LONGEST_TITLE or PERSONAL.search(parts.byline):
        return False
    if LOWER_CASE_START.match(parts.title):  # the names are then likely the subject of a sentence
        return is_located and not is_personal and not CLAUSE.search(parts.title)
    if not parts.authors:
        is_a_work = bool(appearance.volume or appearance.kind in ("book", "phdthesis", "techreport"))
        return is_a_work and bool(parts.year) and not is_personal and not CLAUSE.search(parts.title)
    # "Funding." and "Author Contributions:" have the form of a name, and a sentence follows them.
    may_be_a_label = len(parts.authors) == 1 and not INITIAL.search(parts.byline) and not ANY_YEAR.search(parts.byline)
    if may_be_a_label and not appearance.volume and (CLAUSE.search(parts.title) or is_personal):
        return False
    if is_located or appearance.kind == "book":
        return True
    is_dated_apart = is_dated(parts.byline + parts.rest) or CLOSING_YEAR.search(parts.title)
    is_formal = is_dated_apart or appearance.kind or len(parts.authors) > 2
    return bool(is_formal) and not is_personal and not PERSONAL.search(parts.rest)


def is_reference(text: str) -> bool:
    """Whether it surely is one, where nothing around it says so: it has authors, a date and a place of publication."""
    parts = split_parts(wording_of(text))
    appearance = read_appearance(parts.rest)
    has_a_date = is_dated(text) or split_arxiv(text)[0]
    if not (parts.authors and has_a_date and is_citation(parts, appearance)) or NOT_A_NAME.match(text):
        return False
    if _says_where_it_appeared(appearance) or appearance.kind:
        return True
    return bool(IDENTIFIER.search(text) and leading_authors(parts.byline).names and not CLAUSE.search(parts.rest))


def has_remark(reference: str) -> bool:
    """Whether a reference goes on into sentences of the author's own."""
    rest = split_parts(wording_of(reference)).rest
    return bool(CLAUSE.search(rest) or PERSONAL.search(rest) or LAST_SENTENCE.search(rest))


def is_prose(text: str) -> bool:
    """Whether it reads as sentences, and not as an entry or a piece of one."""
    parts = split_parts(wording_of(text))
    runs_on_from_names = parts.authors and LOWER_CASE_START.match(parts.title)
    if not (runs_on_from_names or CLAUSE.search(text) or PERSONAL.search(text)):
        return False
    appearance = read_appearance(parts.rest, has_address="://" in text)
    # A title may sound as personal as a remark. Such an entry is listed, though its words are never sent.
    has_formal_opening = (
        ANY_YEAR.search(parts.byline) and parts.byline.rstrip()[-1:] in "." and parts.title[:1].isupper()
    )
    if parts.authors and (has_formal_opening or (len(parts.authors) > 2 and appearance.volume)):
        return False
    return not (is_citation(parts, appearance) and (parts.year or appearance.kind or appearance.volume))


def opens_with_names(text: str) -> bool:
    """Whether it begins as an entry does. "Brain Sci. 28, 675" has the form of a name, and goes on with a volume."""
    text = text.strip()
    if REPEATED_NAME.match(text):
        return True
    parts = split_parts(wording_of(text))
    if not parts.authors or NOT_A_NAME.match(text) or JOURNAL_AND_VOLUME.match(text) or TOWN.match(text):
        return False
    if not re.match(r"\W?[^\W\d]|\d\S*[a-zA-Z]", parts.title or parts.rest):
        return False
    is_dated_byline = ANY_YEAR.search(parts.byline) and len(leading_authors(parts.title).names) < 3
    return bool(is_dated_byline or leading_authors(text).names)
