"""Picking out the cited work among the records in hand, and the version of it that comes closest."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from retrieval.matching.agreement import Agreement
from retrieval.matching.title_variants import DISTINCTIVE
from retrieval.matching.titles import is_main_title, keywords, same_title
from retrieval.matching.venues import compare_venues, is_preprint_server, is_series
from retrieval.records import WEAK_SOURCES, Record
from retrieval.verify.evidence import CitedEntry
from retrieval.verify.fields import RecordMatch
from retrieval.verify.identifiers import ResolvedIdentifier

SAME, SILENT, UNSURE, DIFFERENT = Agreement
REGISTRIES = ("crossref", "arxiv", "datacite", "doi.org", "europepmc")
RANK = {source: rank for rank, source in enumerate((*REGISTRIES, "dblp", "openreview", *WEAK_SOURCES))}
COPYCAT_PREFIXES = ("10.65215/",)  # copies of famous papers, with their true authors and a later year
# These pick candidates. Whether a candidate agrees is decided field by field.
SAME_TEAM, NEAR_TITLE, RELATED_TITLE = 0.5, 0.55, 0.3


@dataclass(frozen=True, slots=True)
class CandidateRanking:
    versions: list[RecordMatch]  # of the cited work, the closest first
    of_other_works: list[ResolvedIdentifier]  # identifiers that name something else

    @property
    def best(self) -> RecordMatch | None:
        return self.versions[0] if self.versions else None

    @property
    def agrees(self) -> bool:
        return self.best is not None and agrees(self.best)

    @property
    def is_located_in_a_dump(self) -> bool:
        """Whether a dump holds this title at this venue, so that what has appeared since the dump is of no account."""
        best = self.best
        if best is None or not best.record.is_dumped or best.record.kind == "preprint":
            return False
        return best.fields.get("title") == best.fields.get("venue") == SAME


def agrees(match: RecordMatch) -> bool:
    return all(agreement <= SILENT for agreement in match.fields.values())


def rank_candidates(
    entry: CitedEntry, identifiers: Sequence[ResolvedIdentifier], found: Sequence[Record]
) -> CandidateRanking:
    own = [record for identifier in identifiers for record in identifier.records]
    records = _checked_against_each_other([*own, *(r for r in found if not r.doi.startswith(COPYCAT_PREFIXES))])
    matches = [entry.match(record) for record in records]
    titled = [
        match
        for match in matches
        if match.of("title") == SAME and (_has_the_cited_authors(match) or match.record in own)
    ]
    if not entry.reference.title:
        titled = [match for match in titled if match.cited.title or match.record in own]
    of_other_works = [one for one in identifiers if one.records and not _names_the_work(entry, one, titled)]
    ours = [entry.match(record) for one in identifiers if one not in of_other_works for record in one.records]
    versions = list({match.record: match for match in [*ours, *titled]}.values())
    if not versions and not of_other_works:
        versions = _look_alikes(matches)
    versions = [_beside_the_others(match, versions, identifiers, is_own=match.record in own) for match in versions]
    return CandidateRanking(sorted(versions, key=_distance), of_other_works)


def _has_the_cited_authors(match: RecordMatch) -> bool:
    if "authors" not in match.fields:  # many works are called "Introduction"
        return agrees(match) or len(keywords(match.cited.title)) >= DISTINCTIVE
    return match.author_overlap >= SAME_TEAM or (match.of("authors") != DIFFERENT and _same_occasion(match))


def _same_occasion(match: RecordMatch) -> bool:
    return match.fields.get("venue") == match.fields.get("year") == SAME


def _checked_against_each_other(records: Sequence[Record]) -> list[Record]:
    """Where a better source describes the same version, a weak record keeps only its names for people and venue."""
    firm = [record for record in dict.fromkeys(records) if not record.is_weak]
    kept = []
    for record in (record for record in dict.fromkeys(records) if record.is_weak):
        twin = next((other for other in firm if _same_version(record, other)), None)
        if twin and (same_title(record.title, twin.title) or is_main_title(twin.title, record.title)):
            dated_as_its_twin = replace(record, years=twin.years or record.years, volume_years=twin.volume_years)
            kept.append(replace(dated_as_its_twin, notices=()))
        elif not twin and not (
            record.origin == "openalex" and (record.doi or (record.kind == "preprint" and record.arxiv))
        ):
            kept.append(record)  # OpenAlex's wrong titles sit on records that have an identifier to check them by
    return [*firm, *kept]


def _same_version(weak: Record, firm: Record) -> bool:
    if "preprint" in (weak.kind, firm.kind) and weak.arxiv:
        return weak.kind == firm.kind and weak.arxiv == firm.arxiv
    if weak.doi and firm.doi:
        return weak.doi == firm.doi
    same_venue = bool(weak.venue and firm.venue) and compare_venues(weak.venue, firm.venue) == SAME
    return same_venue and same_title(weak.title, firm.title)


def _names_the_work(entry: CitedEntry, identifier: ResolvedIdentifier, titled: Sequence[RecordMatch]) -> bool:
    matches = [entry.match(record) for record in identifier.records]
    is_a_release = any(record.is_a_release for record in identifier.records)
    if any(
        match.of("title") == SAME or (match.of("title") == UNSURE and (is_a_release or not titled)) for match in matches
    ):
        return True
    if not titled:
        return any(_may_be_by_the_cited_authors(match) and has_near_title(match) for match in matches)
    if any(identifier.value in _identifiers_of(match.record) for match in titled):
        return True
    # A preprint is often renamed when it is published.
    rivals = identifier.field == "arxiv" and any(match.record.arxiv for match in titled)
    kinds = {match.record.kind == "preprint" for match in (*matches, *titled)}
    renamed = any(match.author_overlap > SAME_TEAM and match.title_overlap >= RELATED_TITLE for match in matches)
    return renamed and not rivals and len(kinds) == 2


def _identifiers_of(record: Record) -> tuple[str, ...]:
    return record.doi, record.arxiv, record.pmid, record.pmcid


def _may_be_by_the_cited_authors(match: RecordMatch) -> bool:
    return match.author_overlap >= SAME_TEAM or match.of("authors") != DIFFERENT


def has_near_title(match: RecordMatch) -> bool:
    return match.title_overlap >= NEAR_TITLE or is_main_title(match.record.title, match.cited.title)


def _look_alikes(matches: Sequence[RecordMatch]) -> list[RecordMatch]:
    """With no record of this title by these authors: the title by others, or else nearly the title by them."""
    distinctive = [
        match
        for match in matches
        if "title" in match.fields
        and same_title(match.cited.title, match.record.title)
        and (len(keywords(match.record.title)) >= DISTINCTIVE or _same_occasion(match))
    ]
    near = [
        match
        for match in matches
        if "authors" in match.fields and match.author_overlap >= SAME_TEAM and has_near_title(match)
    ]
    nearest = max(
        near, key=lambda match: (match.title_overlap + match.author_overlap, -RANK[match.record.origin]), default=None
    )
    return distinctive or [match for match in near if nearest and same_title(match.record.title, nearest.record.title)]


def _beside_the_others(
    match: RecordMatch, versions: Sequence[RecordMatch], identifiers: Sequence[ResolvedIdentifier], *, is_own: bool
) -> RecordMatch:
    record, fields = match.record, dict(match.fields)
    # Titles and bylines change between versions, and some records are incomplete.
    # A preprint is often dated by the year in which it was published.
    as_preprint = record.kind == "preprint" and is_preprint_server(match.cited.venue)
    shared = {"title", "authors", "year"} if as_preprint else {"title", "authors"}
    for name in () if record.is_a_release else shared & fields.keys():  # a program is no version of a paper
        if any(other.fields.get(name) == SAME for other in versions):
            fields[name] = SAME
    fuller = [other for other in versions if len(other.record.authors) > len(record.authors)]
    if fields.get("authors") == UNSURE and any(other.of("authors") == DIFFERENT for other in fuller):
        fields["authors"] = DIFFERENT  # a byline that may have been cut short is no excuse beside a whole one
    if fields.get("year") == DIFFERENT and _is_dated_by_its_preprint(record) and match.cited.year:
        fields["year"] = UNSURE if 0 < match.cited.year - record.years[0] <= 2 else DIFFERENT
    for name, agreement in fields.items():
        if agreement == SILENT:
            fields[name] = _silence(name, match, versions, is_own=is_own)
    published = [one for one in identifiers if one.field == "doi" and one.records and one.records[0].kind != "preprint"]
    if published and not is_own and record.kind != "preprint" and not _is_that_version(record, published[0]):
        fields["doi"] = DIFFERENT
    return replace(match, fields=fields)


def _is_dated_by_its_preprint(record: Record) -> bool:
    return record.origin == "semanticscholar" and bool(record.arxiv) and record.kind != "preprint"


def _silence(name: str, match: RecordMatch, versions: Sequence[RecordMatch], *, is_own: bool) -> Agreement:
    """A field that the record lacks is let pass only where the rest leaves no doubt which work it is."""
    record = match.record
    told = [other.of(name) for other in versions if record.doi and other.record.doi == record.doi]
    if told := [agreement for agreement in told if agreement != SILENT]:
        return min(told)
    if name == "venue" and (is_series(record.venue) or is_series(match.cited.venue)) and record.venue:
        return SILENT
    stands_in = name == "authors" and bool(record.authors)  # a group, for its many members
    is_own |= match.volume == match.pages == SAME
    return SILENT if is_own or stands_in or (record.kind == "book" and name == "venue") else UNSURE


def _is_that_version(record: Record, identifier: ResolvedIdentifier) -> bool:
    own = identifier.records[0]
    if record.doi:
        return record.doi in (own.doi, identifier.value)
    return (
        not (record.venue and own.venue) or min(compare_venues(record.venue, name) for name in own.venues) < DIFFERENT
    )


def _distance(match: RecordMatch) -> tuple[object, ...]:
    record, venue = match.record, match.of("venue")
    wants_preprint = is_preprint_server(match.cited.venue)
    return (
        not agrees(match),
        "doi" in match.fields,
        venue > SILENT,
        (record.kind == "preprint") != wants_preprint and not agrees(match),
        record.is_weak,
        sum(match.fields.values()) if not agrees(match) else 0,
        RANK[record.origin],
        -(record.arxiv_version or 0),
        record.is_dumped,
        record.source_id,
    )
