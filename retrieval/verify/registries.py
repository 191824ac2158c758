"""Following an identifier to the registry that issued it."""

import dataclasses

from retrieval.failures import SourceFailure
from retrieval.matching.agreement import Agreement
from retrieval.matching.identifiers import is_possible_arxiv
from retrieval.matching.venues import compare_venues
from retrieval.records import Record
from retrieval.verify.case import AnswerReader, Case
from retrieval.verify.notices import retracted_by

BY_AGENCY = {"Crossref": "aliased doi", "DataCite": "datacite doi"}
MOST_VERSIONS = 20


@dataclasses.dataclass(slots=True)
class Named:
    """What an identifier names."""

    field: str
    value: str
    asking: AnswerReader
    records: list[Record] = dataclasses.field(default_factory=list)
    unregistered: bool = False  # its own registry says that it was never issued

    @property
    def failed(self) -> list[SourceFailure]:
        return self.asking.failed


def named_by(case: Case) -> list[Named]:
    ids, reference = case.ids, case.reference
    named = []
    if ids.doi:
        named.append(follow_doi(case, ids.doi))
        if any(_is_the_container(case, record) for record in named[0].records):
            named.pop()
    elif "10." in reference.doi and not ids.arxiv:
        named.append(Named("doi", reference.doi, AnswerReader(case.evidence), unregistered=True))
    if ids.arxiv:
        named.append(_follow_arxiv(case))
    if ids.pmid:
        # Europe PMC only copies PubMed, so its miss does not show that the number was never issued.
        ask = AnswerReader(case.evidence)
        named.append(Named("pmid", ids.pmid, ask, ask("pmid", ids.pmid) or []))
    return named


def follow_doi(case: Case, doi: str) -> Named:
    ask = AnswerReader(case.evidence)
    named = Named("doi", doi, ask, _vouched_by_a_dump(case, "doi", doi))
    if named.records:
        return named
    at_crossref = ask("doi", doi)
    if at_crossref or ask.open:
        named.records = at_crossref or []
        return named
    agency = ask("agency", doi)
    if agency is not None and not (ask.failed and agency and agency[0].publisher == "Crossref"):
        ask.failed.clear()  # it is not Crossref's, so Crossref's outage is of no account
        named.unregistered = not agency
        named.records = (ask(BY_AGENCY.get(agency[0].publisher, "other doi"), doi) or []) if agency else []
    return named


def follow_arxiv_copy(case: Case, arxiv: str) -> Named:
    """For an id that a search turned up. DataCite's copy answers sooner than arXiv, which takes a call every 3 s."""
    ask = AnswerReader(case.evidence)
    held = case.evidence.answers.get(("arxiv", arxiv)) or _vouched_by_a_dump(case, "arxiv", arxiv)
    records = held or ask("arxiv copy", arxiv)
    if not records and not ask.open:
        ask.failed.clear()
        records = ask("arxiv", arxiv)
    return Named("arxiv", arxiv, ask, records or [])


def _follow_arxiv(case: Case) -> Named:
    arxiv, version, ask = case.ids.arxiv, case.ids.arxiv_version, AnswerReader(case.evidence)
    named = Named("arxiv", arxiv, ask)
    dumped = [held for held in _vouched_by_a_dump(case, "arxiv", arxiv) if (version or 0) <= (held.arxiv_version or 0)]
    latest = dumped or (ask("arxiv", arxiv) if is_possible_arxiv(arxiv) else [])
    if ask.failed and (latest := ask("arxiv copy", arxiv) or None):
        ask.failed.clear()
    if not latest:
        named.unregistered = latest is not None
        return named
    newest, match = latest[0].arxiv_version or 1, case.match(latest[0])
    named.records = list(latest)
    if version and version > newest:
        pinned = ask("arxiv", f"{arxiv}v{version}")
        named.value, named.unregistered = f"{arxiv}v{version}", pinned == []
        named.records += pinned or []
    if max(match.of("title"), match.of("authors")) > Agreement.SAME:  # both change between versions
        for earlier in range(1, min(newest, MOST_VERSIONS)):
            named.records += ask("arxiv", f"{arxiv}v{earlier}") or []
    return named


def _vouched_by_a_dump(case: Case, field: str, value: str) -> list[Record]:
    """A dump may be out of date, so it only confirms. A difference or a withdrawal is put to the registry."""
    if (field, value) in case.evidence.answers:
        return []
    # A preprint's venue and year are not those of the publication that its id is cited beside.
    compared = ("title", "authors") if field == "arxiv" else ("title", "authors", "year", "venue")
    return [
        record
        for record in case.evidence.dumped.in_place_of_registry(field, value)
        if all(case.match(record).of(name) == Agreement.SAME for name in compared) and not retracted_by(record.notices)
    ]


def _is_the_container(case: Case, record: Record) -> bool:
    """A chapter is often cited with the DOI of its book."""
    is_whole = record.kind in ("book", "proceedings") and case.match(record).of("title") != Agreement.SAME
    venue = case.reference.venue
    return is_whole and bool(venue) and compare_venues(venue, record.title) <= Agreement.UNSURE
