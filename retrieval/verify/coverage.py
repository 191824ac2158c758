"""Which sources should hold a work, going by what its reference says. Only their silence means anything."""

import re
from datetime import date

from registry_common.messages import message as _
from retrieval.matching.identifiers import identifiers_of
from retrieval.matching.titles import is_foreign
from retrieval.matching.venues import is_preprint_server, is_workshop, well_known
from retrieval.records import Reference

PAPERS = ("", "article", "inproceedings", "conference")
ON_THE_WEB = ("online", "electronic", "www", "webpage", "software", "dataset", "misc", "manual", "standard", "patent")
FORTHCOMING = re.compile(
    r"\b(?:in press|to appear|forthcoming|accepted|submitted|under review|in prep|unpublished|personal c)", re.I
)
# A name that says of itself that it is a journal's, or that of proceedings which a publisher prints.
FORMAL = re.compile(
    r"\b(?:journal|j\.|transactions|trans\.|letters|annals|proceedings|proc\.|international (?:conf|sympos)|ieee|acm)",
    re.I,
)
# Families of journals whose names do not say so.
FAMOUS = re.compile(
    r"^(?:the )?(?:(?:science|cell|neuron|elife|pnas|mnras|apj|bioinformatics|biometrika|econometrica)\W*$"
    r"|(?:nature|nat\.|lancet|jama|bmj|plos|bmc|frontiers in|phys(?:ical|\.)? rev|scientific reports)(?!\w{4}))",
    re.I,
)
# What exporters put in the journal field of a work that was never in a journal.
NOT_A_JOURNAL = re.compile(
    r"\b(?:blog\w*|github|wikipedia|hugging ?face|openreview|zenodo|thread|newspaper|source code|festschrift|rfc"
    r"|tech(?:nical|\.)? (?:rep\w*|note|memo\w*)|report|memo(?:randum)?|(?:white|working|discussion|policy) ?papers?"
    r"|thesis(?! \w)|dissertation|collection of|retrieved|accessed|available|url)\b"
    r"|https?:|www\.|\w\.(?:com|org|edu|gov|io|ai)\b",
    re.I,
)
# Journals bear these words too, so they count only in an article that has no volume and pages.
PUBLISHER_OR_DOCUMENT = re.compile(
    r"\b(?:press|publishers?|publishing|verlag|wiley|springer|routledge|organi[sz]ation|commission|agency|ministry"
    r"|department|university|institute|council|bureau|office|foundation|corporation|inc|bank|nations"
    r"|guide(?:lines?)?|handbook|newsletter|catalog(?:ue)?|standard|patent|draft)\b"
    r"|\b(?:manual|documentation|online)\W*(?:\d|$)",
    re.I,
)
TALK = re.compile(
    r"\b(?:talk|keynote|presentation|presented|slides|tutorial|seminar|webinar|abstracts?|meeting|general assembly"
    r"|user group|summit|technology conference|lectures?(?! notes in)|online proceedings)\b",
    re.I,
)
# Fields whose literature has indexes of its own, which are not among our sources.
INDEXED_ELSEWHERE = re.compile(
    r"\b(?:law\b|l\. ?(?:rev|j|q)\b|j\. ?l\.|legal\b"
    r"|chin(?:a|ese)\b|chin\.|sinica|xuebao|journal of [\w' ]+ (?:university|institute)|doklady|dokl\.|izv|vestnik|zh\."
    r"|astronomical society of the pacific conf|asp conf|astronomical data analysis|adass|iau\b|esa special"
    r"|astronomer's telegram|circular|vizier)",
    re.I,
)
TRANSLATED = re.compile(r"\bin (?:chinese|japanese|korean|russian|german|french|spanish|portuguese)\b", re.I)
ADDRESS = re.compile(r"https?://\S+|www\.\S+")
ASKED_ADDRESS = re.compile(r"doi\.org/|arxiv\.org/|pubmed\.ncbi|/pubmed/")  # their identifiers are looked up
INDEXED_SINCE, MOSTLY_INDEXED_SINCE, FULLY_INDEXED_SINCE = 1950, 1980, 2000
INDEXING_MONTHS = 4  # from a conference to its proceedings in the indexes
ON_OPENREVIEW = frozenset({"colm", "corl", "iclr", "icml", "neurips", "tmlr"})


def why_not_indexed(reference: Reference, today: date) -> str:
    """A sentence that says why no index need hold such a work, whatever its venue. Empty if they should."""
    venue = reference.venue
    if is_preprint_server(venue) and "arxiv" in venue.lower():
        return ""
    is_paper = reference.kind in PAPERS or (reference.kind in ("misc", "incollection") and well_known(venue))
    if not is_paper or (not venue and (reference.url or reference.publisher)):
        return _("The indexes are incomplete for this kind of work.")
    # OpenReview has a conference's papers by the time that it meets.
    delay = 1 if may_be_on_openreview_alone(reference, today) else INDEXING_MONTHS
    if FORTHCOMING.search(f"{venue} {reference.note} {reference.pages}") or _met_within(delay, reference, today):
        return _("The indexes are incomplete for work that is this new.")
    if is_workshop(venue):
        return _("The indexes are incomplete for workshop papers.")
    if is_foreign(reference.title) or TRANSLATED.search(
        f"{reference.title} {venue} {reference.note} {reference.pages}"
    ):
        return _("The indexes are incomplete for work in this language.")
    if reference.year and reference.year < INDEXED_SINCE:
        return _("The indexes are incomplete for work that is this old.")
    return ""


def why_venue_may_be_missing(reference: Reference) -> str:
    """A sentence that says why the sources may lack this venue. It gives way to a sign that they have it."""
    venue = reference.venue
    if not venue or well_known(venue) or is_preprint_server(venue):
        return ""
    has_no_place = not (reference.volume and reference.pages)
    is_bare_article = has_no_place and reference.kind in ("article", "")
    is_grey = NOT_A_JOURNAL.search(venue) or (is_bare_article and PUBLISHER_OR_DOCUMENT.search(venue))
    if is_grey and not FORMAL.search(venue):
        return _("The indexes are incomplete for this kind of work.")
    if TALK.search(venue):
        return _("The indexes are incomplete for talks and meetings.")
    if INDEXED_ELSEWHERE.search(venue) or is_foreign(venue):
        return _("The indexes are incomplete for this venue.")
    if has_no_place and reference.year and reference.year < MOSTLY_INDEXED_SINCE:
        return _("The indexes are incomplete for work that is this old.")
    return ""


def may_be_on_openreview_alone(reference: Reference, today: date) -> bool:
    """dblp enters these venues by hand, up to a year late, and may lack a young one such as COLM."""
    acronyms = {acronym for venue in well_known(reference.venue) for acronym in venue.acronyms}
    is_recent = reference.year in (today.year - 1, today.year) or "colm" in acronyms
    return is_recent and bool(acronyms & ON_OPENREVIEW) and not is_workshop(reference.venue)


def claims_a_formal_venue(reference: Reference) -> bool:
    """Whether it reads as a modern paper in a journal or in printed proceedings, nearly all of which are indexed."""
    venue = reference.venue
    if well_known(venue) or is_preprint_server(venue) or (not venue and reference.kind == "inproceedings"):
        return True
    is_modern = (reference.year or FULLY_INDEXED_SINCE) >= FULLY_INDEXED_SINCE
    has_a_place = reference.kind == "article" and bool(venue and reference.volume and reference.pages)
    return is_modern and (has_a_place or bool(FORMAL.search(venue) or FAMOUS.search(venue)))


def has_unread_address(reference: Reference) -> bool:
    """Whether it links to a page that might bear it out. We ask only the sources, and open no other address."""
    addresses = ADDRESS.findall(f"{reference.url} {reference.note} {reference.venue}")
    return any(not ASKED_ADDRESS.search(address) for address in addresses)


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


def is_in_a_journal(reference: Reference) -> bool:
    """One that is not listed, and so may be of any field."""
    return reference.kind in ("article", "") and not may_be_a_preprint(reference) and not well_known(reference.venue)


def may_be_a_preprint(reference: Reference) -> bool:
    return not reference.venue or is_preprint_server(reference.venue)


def _met_within(months: int, reference: Reference, today: date) -> bool:
    if not reference.year or reference.year > today.year + 1:
        return False
    now = today.year * 12 + today.month
    return any(
        venue.month and now < reference.year * 12 + venue.month + months for venue in well_known(reference.venue)
    )
