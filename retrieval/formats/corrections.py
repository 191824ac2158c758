"""What of a record may be written into an entry: only what is surely better than what stands there."""

import re

from retrieval.findings import Finding, Verdict
from retrieval.formats.edits import Correction, family_first
from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import strangers_in, unmatched_names
from retrieval.matching.damage import are_near_spellings, is_damaged
from retrieval.matching.identifiers import identifiers_of
from retrieval.matching.names import is_group, parse, same_person
from retrieval.matching.titles import is_foreign, without_notice_label, words
from retrieval.matching.venues import is_series
from retrieval.matching.volumes import compare_pages, compare_volumes, is_same_place
from retrieval.records import Record, Reference

KINDS = {"article": "article", "preprint": "article", "inproceedings": "inproceedings"}
IDENTIFIERS = ("doi", "arxiv", "pmid", "pmcid", "isbn")
PROOFREAD = ("dblp", "arxiv", "europepmc", "openreview")  # by editors, or by the authors themselves
SAFE_IDENTIFIER = re.compile(r'[^\s{}\\"%#]*')


def changes_work(finding: Finding) -> bool:
    """Whether the entry may mean another work or version than the record, so that to follow the record is to cite anew.

    It is the same work when two of title, authors and identifier agree. A title alone is too often shared, unless
    the year and the venue agree as well. And a paper of which only the preprint was found may just be too new.
    """
    differing, agreed = ({field.name for field in fields} for fields in (finding.fields, finding.agreed))
    anchors = ["title" in agreed, "authors" in agreed, not agreed.isdisjoint(IDENTIFIERS)]
    same_work = anchors.count(True) >= 2 or (differing == {"authors"} and agreed >= {"title", "year", "venue"})
    return finding.different_work or finding.reason == "only_a_preprint" or not same_work


def correction_of(reference: Reference, finding: Finding) -> Correction:
    correction, record = Correction(), finding.record
    if record is None or finding.verdict != Verdict.MISMATCH or record.is_weak or record.is_a_release:
        return correction
    differing = {field.name for field in finding.fields}
    if wrong := differing.intersection(IDENTIFIERS):
        # The record is then only the nearest in hand. The other fields are judged once the identifier is right.
        cited = identifiers_of(reference)._asdict()
        for kind in wrong:
            if cited[kind] and SAFE_IDENTIFIER.fullmatch(right := getattr(record, kind)):
                correction.identifiers[kind] = cited[kind], right
        return correction
    is_another = finding.different_work or finding.reason == "identifier_of_another_work"
    if is_another:  # nothing of the other work may stay
        differing |= {"title", "authors", "year", *(["venue"] if reference.venue else [])}
    is_fit_to_print = not is_damaged(record.title) and not record.translated
    if "title" in differing and is_fit_to_print and (is_another or _has_better_title(reference, record)):
        correction.title = without_notice_label(record.title)
    if "authors" in differing and (is_another or _has_better_authors(reference, record)):
        correction.authors, correction.et_al = _byline(reference, record)
    if "year" in differing and record.year and (is_another or _has_better_year(reference, record)):
        correction.year = str(record.year)
    if "venue" in differing and (is_another or _has_better_venue(reference, record)):
        is_on_arxiv = record.kind == "preprint" and record.arxiv
        venue = f"arXiv preprint arXiv:{record.arxiv}" if is_on_arxiv else record.venue
        if venue and not is_damaged(venue):
            correction.venue, correction.kind = venue, KINDS.get(record.kind, "")
    if {"volume", "pages"} <= differing:  # one of them alone may be the record's slip
        correction.volume, correction.pages = record.volume, record.pages
    return correction


def _is_at_the_cited_place(cited: Reference, record: Record) -> bool:
    return is_same_place(compare_volumes(cited.volume, record.volume), compare_pages(cited.pages, record.pages))


def _has_better_title(cited: Reference, record: Record) -> bool:
    ours, theirs = words(cited.title), words(record.title)
    lost = {letter for letter in cited.title.lower() if not letter.isascii() and letter.isalpha()} - {
        *record.title.lower()
    }
    if len(theirs) < len(ours) or lost or (record.title.isupper() and not cited.title.isupper()):
        return False
    if is_foreign(record.title) != is_foreign(cited.title):
        return False
    if record.origin in PROOFREAD:
        return True
    dropped, added = set(ours) - set(theirs), set(theirs) - set(ours)
    if not all(word.isalpha() and len(word) > 1 for word in dropped | added):
        return False  # formulas suffer most in a deposit
    # Of two spellings, either may be the slip. And old deposits were typed from abstracting journals.
    is_respelled = any(
        are_near_spellings(one, other, most_edits=2) for one in dropped for other in added if len(one) > 3
    )
    return not is_respelled and not (record.is_old_deposit and _is_at_the_cited_place(cited, record))


def _has_better_authors(cited: Reference, record: Record) -> bool:
    if len(record.authors) < len(cited.authors):
        return False
    unmatched = unmatched_names(cited.authors, record.authors)[0]
    is_respelled = len(strangers_in(cited.authors, record.authors)) < len(unmatched)
    return record.origin in PROOFREAD or not is_respelled


def _byline(cited: Reference, record: Record) -> tuple[tuple[str, ...], bool]:
    """The record's authors, each in the entry's own spelling where it has them, and whether more follow."""
    shown = max(1, len(cited.authors)) if cited.et_al else len(record.authors)
    is_family_first = all("," in typed for typed in cited.authors)
    unused, names = list(cited.authors), []
    for name in record.authors[:shown]:
        own = next((typed for typed in unused if same_person(typed, name)), None)
        if own:
            unused.remove(own)
        elif not _is_sound_name(name):
            return (), False
        names.append(own or (family_first(name) if is_family_first else name))
    return tuple(names), shown < len(record.authors)


def _is_sound_name(name: str) -> bool:
    """A name that has lost its first letter starts in lower case, and a user's name may hold digits."""
    if is_group(name) or not name.isascii():
        return not is_damaged(name)
    is_whole = len("".join(parse(name).family)) > 1 and not re.search(r"\d|, [a-z]+$|^[a-z]+(?:,|$)", name)
    return is_whole and not name.isupper() and not is_damaged(name)


def _has_better_year(cited: Reference, record: Record) -> bool:
    """The year of a volume can be one off from every date that its record has."""
    years = (*record.years, *record.volume_years)
    is_next_to_one = any(abs(year - (cited.year or 0)) <= 1 for year in years)
    return cited.year not in years and not (is_next_to_one and _is_at_the_cited_place(cited, record))


def _has_better_venue(cited: Reference, record: Record) -> bool:
    """With the same volume and pages it may be another name of the journal, and a series names no conference."""
    is_another_name = compare_pages(cited.pages, record.pages) == Agreement.SAME
    return not is_another_name and not is_series(record.venue)
