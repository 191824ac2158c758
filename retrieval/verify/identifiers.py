"""Following an identifier to the registry that issued it."""

import dataclasses

from retrieval.failures import SourceFailure
from retrieval.matching.agreement import Agreement
from retrieval.matching.identifiers import is_possible_arxiv
from retrieval.matching.venues import compare_venues
from retrieval.records import Record
from retrieval.verify.evidence import AnswerReader, CitedEntry
from retrieval.verify.notices import retracted_by

BY_AGENCY = {"Crossref": "aliased doi", "DataCite": "datacite doi"}
MOST_VERSIONS = 20


@dataclasses.dataclass(slots=True)
class ResolvedIdentifier:
    """What an identifier names."""

    field: str
    value: str
    reader: AnswerReader
    records: list[Record] = dataclasses.field(default_factory=list)
    unregistered: bool = False  # its own registry says that it was never issued

    @property
    def failed(self) -> list[SourceFailure]:
        return self.reader.failed


def resolve_identifiers(entry: CitedEntry) -> list[ResolvedIdentifier]:
    ids, reference = entry.ids, entry.reference
    identifiers = []
    if ids.doi:
        identifiers.append(follow_doi(entry, ids.doi))
        if any(_is_the_container(entry, record) for record in identifiers[0].records):
            identifiers.pop()
    elif "10." in reference.doi and not ids.arxiv:
        identifiers.append(ResolvedIdentifier("doi", reference.doi, AnswerReader(entry.evidence), unregistered=True))
    if ids.arxiv:
        identifiers.append(_follow_arxiv(entry))
    if ids.pmid:
        # Europe PMC only copies PubMed, so its miss does not show that the number was never issued.
        ask = AnswerReader(entry.evidence)
        identifiers.append(ResolvedIdentifier("pmid", ids.pmid, ask, ask("pmid", ids.pmid) or []))
    if ids.pmcid:
        ask = AnswerReader(entry.evidence)
        identifiers.append(ResolvedIdentifier("pmcid", ids.pmcid, ask, ask("pmcid", ids.pmcid) or []))
    return identifiers


def follow_doi(entry: CitedEntry, doi: str) -> ResolvedIdentifier:
    ask = AnswerReader(entry.evidence)
    identifier = ResolvedIdentifier("doi", doi, ask, _vouched_by_a_dump(entry, "doi", doi))
    if identifier.records:
        return identifier
    at_crossref = ask("doi", doi)
    if at_crossref or ask.open:
        identifier.records = at_crossref or []
        return identifier
    agency = ask("agency", doi)
    if agency is not None and not (ask.failed and agency and agency[0].publisher == "Crossref"):
        ask.failed.clear()  # it is not Crossref's, so Crossref's outage is of no account
        identifier.unregistered = not agency
        identifier.records = (ask(BY_AGENCY.get(agency[0].publisher, "other doi"), doi) or []) if agency else []
    return identifier


def follow_arxiv_copy(entry: CitedEntry, arxiv: str) -> ResolvedIdentifier:
    """For an id that a search turned up. DataCite's copy answers sooner than arXiv, which takes a call every 3 s."""
    ask = AnswerReader(entry.evidence)
    known = entry.evidence.answers.get(("arxiv", arxiv)) or _vouched_by_a_dump(entry, "arxiv", arxiv)
    records = known or ask("arxiv copy", arxiv)
    if not records and not ask.open:
        ask.failed.clear()
        records = ask("arxiv", arxiv)
    return ResolvedIdentifier("arxiv", arxiv, ask, records or [])


def _follow_arxiv(entry: CitedEntry) -> ResolvedIdentifier:
    arxiv, version, ask = entry.ids.arxiv, entry.ids.arxiv_version, AnswerReader(entry.evidence)
    identifier = ResolvedIdentifier("arxiv", arxiv, ask)
    vouched = _vouched_by_a_dump(entry, "arxiv", arxiv)
    dumped = [record for record in vouched if (version or 0) <= (record.arxiv_version or 0)]
    latest = dumped or (ask("arxiv", arxiv) if is_possible_arxiv(arxiv) else [])
    if ask.failed and (latest := ask("arxiv copy", arxiv) or None):
        ask.failed.clear()
    if not latest:
        identifier.unregistered = latest is not None
        return identifier
    newest, match = latest[0].arxiv_version or 1, entry.match(latest[0])
    identifier.records = list(latest)
    if version and version > newest:
        pinned = ask("arxiv", f"{arxiv}v{version}")
        identifier.value, identifier.unregistered = f"{arxiv}v{version}", pinned == []
        identifier.records += pinned or []
    if max(match.of("title"), match.of("authors")) > Agreement.SAME:  # both change between versions
        for earlier in range(1, min(newest, MOST_VERSIONS)):
            identifier.records += ask("arxiv", f"{arxiv}v{earlier}") or []
    return identifier


def _vouched_by_a_dump(entry: CitedEntry, field: str, value: str) -> list[Record]:
    """A dump may be out of date, so it only confirms. A difference or a withdrawal is put to the registry."""
    if (field, value) in entry.evidence.answers:
        return []
    # A preprint's venue and year are not those of the publication that its id is cited beside.
    compared = ("title", "authors") if field == "arxiv" else ("title", "authors", "year", "venue")
    return [
        record
        for record in entry.evidence.dumps.in_place_of_registry(field, value)
        if all(entry.match(record).of(name) == Agreement.SAME for name in compared) and not retracted_by(record.notices)
    ]


def _is_the_container(entry: CitedEntry, record: Record) -> bool:
    """A chapter is often cited with the DOI of its book."""
    is_whole = record.kind in ("book", "proceedings") and entry.match(record).of("title") != Agreement.SAME
    venue = entry.reference.venue
    return is_whole and bool(venue) and compare_venues(venue, record.title) <= Agreement.UNSURE
