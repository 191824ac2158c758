"""When records describe one work. A preprint and its published version are one; when in doubt, they are two."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import combinations

from rapidfuzz.distance import OSA

from retrieval.matching.agreement import Agreement
from retrieval.matching.names import family_name, same_person
from retrieval.matching.titles import is_main_title, keywords, overlap, same_title, spellings, words
from retrieval.matching.venues import compare_venues, is_preprint_server
from retrieval.records import Record

LOADED = "local"  # the source of an entry from somebody's bibliography
NAMES_COMPARED = 30
CROWD = 60  # a key that more records share, such as "Preface" or a book's DOI on its chapters, tells nothing
YEARS_TO_PUBLICATION = range(-2, 6)  # from a preprint to its published version; some are posted afterwards
BRACKETED = re.compile(r"\([^()]*\)")
UNTELLING = {"a", "an", "and", "of", "on", "the"}
# Words by which one title in a series, or a remark on a paper, differs from the next.
TELLING = re.compile(
    r"\b(?:\d+|[ivx]+|[b-z]|part|not?|reply|response|comments?|errat\w+|corr[ie]\w+|retract\w+|addend\w+|supplement\w*"
    r"|appendix|extended|revisited|update|protocol)\b"
)


def merge(records: Sequence[Record]) -> list[list[int]]:
    """The positions of each work's records. Of two links that cannot both hold, the earlier records' wins."""
    groups = [[n] for n in range(len(records))]

    def join(one: int, other: int) -> None:
        first, second = groups[one], groups[other]
        if not any(_are_rivals(records[m], records[n]) for m in first for n in second):
            first += second
            for n in second:
                groups[n] = first

    for keys, same in ((identifiers, _identifier_holds), (descriptions, _described_alike)):
        for one, other in _pairs_sharing(map(keys, records)):
            if groups[one] is not groups[other] and same(records[one], records[other]):
                join(one, other)
    return [sorted(group) for n, group in enumerate(groups) if group[0] == n]


def identifiers(record: Record) -> set[str]:
    """Its own, and those of the published version to which it points."""
    dois = [record.doi, *(notice.doi for notice in record.notices if notice.kind == "since_published")]
    named = [*(("doi", doi) for doi in dois), ("arxiv", record.arxiv), ("pmid", record.pmid)]
    return {f"{kind}:{value}" for kind, value in named if value}


def descriptions(record: Record) -> set[str]:
    """Records of one work that have no identifier in common share one of these."""
    titles = {f"title:{key}" for key in spellings(record.title) if record.authors or _is_long(record.title)}
    return titles | ({f"by:{' '.join(_families(record))} {record.year}"} if record.authors else set())


def is_preprint(record: Record) -> bool:
    return record.kind == "preprint" or is_preprint_server(record.venue)


def _pairs_sharing(keys: Iterable[set[str]]) -> Iterator[tuple[int, int]]:
    holders: dict[str, list[int]] = {}
    for n, own in enumerate(keys):
        for key in own:
            holders.setdefault(key, []).append(n)
    telling = (places for places in holders.values() if len(places) <= CROWD)
    yield from sorted({pair for places in telling for pair in combinations(places, 2)})


def _are_rivals(one: Record, other: Record) -> bool:
    """Whether no chain of links may put the two in one work, as with a conference paper and its journal version."""
    if one.arxiv and other.arxiv and one.arxiv != other.arxiv:
        return True
    if is_preprint(one) or is_preprint(other):
        return False
    if one.doi and other.doi:
        return one.doi != other.doi
    return bool(one.pmid and other.pmid) and one.pmid != other.pmid


def _identifier_holds(one: Record, other: Record) -> bool:
    """A version may be renamed, and OpenAlex misplaces titles. A typed identifier may simply be the wrong one."""
    if same_title(one.title, other.title):
        return True
    akin, shared = overlap(one.title, other.title) >= 0.5, _shared_authors(one, other)
    if LOADED in (one.source, other.source):
        return akin and (shared > 0 or not (one.authors and other.authors))
    if one.doi and one.doi == other.doi:
        return akin or shared > 0 or not (one.authors and other.authors)
    return shared >= 0.5 or (akin and shared > 0)


def _described_alike(one: Record, other: Record) -> bool:
    if is_preprint(one) != is_preprint(other):
        early, late = (one, other) if is_preprint(one) else (other, one)
        in_time = not (early.years and late.years) or late.years[0] - early.years[0] in YEARS_TO_PUBLICATION
        distinctive = len(keywords(one.title)) > 1
        return in_time and distinctive and same_title(one.title, other.title) and _shared_authors(one, other) > 0.5
    dated = one.year is not None and other.year is not None
    if same_title(one.title, other.title):
        # "Editorial" recurs under one name, so a short title needs its pages to be known.
        placed = len(keywords(one.title)) > 1 or bool(one.pages and other.pages)
        by_family_names = dated and _is_long(one.title) and _families(one) == _families(other)
        alike = placed and (by_family_names or _shared_authors(one, other) > 0.5)
    else:
        alike = dated and _differ_by_a_slip(one.title, other.title) and _shared_authors(one, other) > 0.5
    return alike and _appeared_together(one, other)


def _is_long(title: str) -> bool:
    return len(keywords(title)) >= 5


def _families(record: Record) -> list[str]:
    return sorted(map(family_name, record.authors[:NAMES_COMPARED]))


def _appeared_together(one: Record, other: Record) -> bool:
    if one.years and other.years and set(one.years).isdisjoint(other.years):
        return False
    if one.volume and other.volume and one.volume != other.volume:
        return False
    first_pages = {found[0] for record in (one, other) if (found := re.match(r"\d+", record.pages))}
    if len(first_pages) > 1:
        return False
    venues = [compare_venues(ours, theirs) for ours in one.venues for theirs in other.venues]
    return min(venues, default=Agreement.SILENT) != Agreement.DIFFERENT


def _shared_authors(one: Record, other: Record) -> float:
    """As a share of the longer list, in any order."""
    ours, theirs = one.authors[:NAMES_COMPARED], other.authors[:NAMES_COMPARED]
    shared = sum(name in theirs or any(same_person(name, their) for their in theirs) for name in ours)
    return shared / max(len(ours), len(theirs), 1)


def _differ_by_a_slip(one: str, other: str) -> bool:
    """A label in brackets, a dropped subtitle, a small word or one mistyped letter, in titles long enough to tell."""
    if min(len(keywords(one)), len(keywords(other))) < 3:
        return False
    if TELLING.findall(" ".join(words(one))) != TELLING.findall(" ".join(words(other))):
        return False
    if is_main_title(one, other) or is_main_title(other, one):
        return True
    shorter, longer = sorted((set(words(" ".join(BRACKETED.findall(title)))) for title in (one, other)), key=len)
    if not shorter <= longer:
        return False
    ours, theirs = (
        [word for word in words(BRACKETED.sub(" ", title)) if word not in UNTELLING] for title in (one, other)
    )
    if len(ours) != len(theirs):
        return False
    changed = [(mine, their) for mine, their in zip(ours, theirs, strict=True) if mine != their]
    return len(changed) <= 1 and all(_is_typo(*pair) for pair in changed)


def _is_typo(one: str, other: str) -> bool:
    """A word's first letters carry its opposite: symmetric and asymmetric, micro and macro."""
    if one.removesuffix("s") == other.removesuffix("s"):
        return True
    is_replaced = len(one) == len(other) and sorted(one) != sorted(other)
    same_start = one[: 1 + is_replaced] == other[: 1 + is_replaced]
    return len(one) > 4 and (one + other).isalpha() and same_start and OSA.distance(one, other) == 1
