"""The parts of a finding that say why: the fields side by side, the notices, and the sources that failed."""

from collections.abc import Sequence
from dataclasses import replace

from registry_common.messages import message as _
from retrieval.failures import BUDGET_SPENT, SourceFailure
from retrieval.findings import Comparison, Finding, Verdict
from retrieval.matching.agreement import Agreement
from retrieval.matching.bylines import is_start_of, strangers_in, unmatched_names
from retrieval.services import label
from retrieval.verify.fields import RecordMatch
from retrieval.verify.notices import notices_on, retracted_by
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.versions import SAME_TEAM, has_near_title

SAME, SILENT, UNSURE, DIFFERENT = Agreement
ID_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PMID", "pmcid": "PMCID", "isbn": "ISBN"}
FIELD_NAMES = {
    "title": _("title"),
    "authors": _("authors"),
    "year": _("year"),
    "venue": _("venue"),
    "volume": _("volume"),
    "pages": _("pages"),
    **ID_NAMES,
}
MOST_OTHER_RECORDS, MOST_NAMES_SHOWN = 6, 3
JOINED_SINCE_THE_PREPRINT = 0.25  # the share of a paper's authors that its preprint may lack


def inconclusive(reason: str, message: str) -> Finding:
    return Finding(
        Verdict.INCONCLUSIVE, reason, message, _("Check it by hand. If it has a DOI or an arXiv id, add that.")
    )


def doi_not_described() -> Finding:
    return inconclusive("doi_not_described", _("The DOI exists, but its agency does not say what it names."))


def could_not_ask(failures: Sequence[SourceFailure]) -> Finding:
    by_source = {failure.source: failure for failure in sorted(failures, key=lambda failure: failure.source)}
    names_by_cause: dict[str, list[str]] = {}
    for source, failure in by_source.items():
        names_by_cause.setdefault(failure.detail, []).append(label(source))
    message = " ".join(
        _("{sources} could not be asked: {cause}.", sources=", ".join(names), cause=cause)
        for cause, names in names_by_cause.items()
    )
    is_spent = any(BUDGET_SPENT in cause for cause in names_by_cause)
    remedy = _("Check again tomorrow, or set OPENALEX_API_KEY.") if is_spent else _("Check again later.")
    return Finding(Verdict.INCONCLUSIVE, "could_not_ask", message, remedy, unasked=tuple(by_source))


def field_names(names: Sequence[str]) -> str:
    return ", ".join(FIELD_NAMES[name] for name in names)


def who_differs(match: RecordMatch) -> list[str]:
    """Sentences that name them, since nobody can find one name in a list of forty."""
    only_cited, only_recorded = unmatched_names(match.cited.authors, match.record.authors)
    said = []
    if only_cited:
        said.append(_("The record does not name {names}.", names=_first_few(only_cited)))
    if only_recorded and not match.cited.et_al:
        said.append(_("The entry does not name {names}.", names=_first_few(only_recorded)))
    if not only_cited and not only_recorded:
        said.append(_("The authors are in another order."))
    return said


def _first_few(names: Sequence[str]) -> str:
    shown = ", ".join(f"“{name}”" for name in names[:MOST_NAMES_SHOWN])
    return f"{shown}, …" if len(names) > MOST_NAMES_SHOWN else shown


def with_record(finding: Finding, gathered: ReferenceEvidence, best: RecordMatch) -> Finding:
    """Adds the record that the entry was judged against, the fields side by side, and the notices."""
    others = [match.record for match in gathered.ranking.versions if match.record != best.record]
    # The notices of a work that only looks like the cited one would accuse the wrong paper.
    is_the_work = best.author_overlap >= SAME_TEAM or gathered.is_named_by_the_entry(best.record)
    watched = gathered.entry.evidence.dumps.notices(best.record)
    notices = notices_on(best.record, others, gathered.published, watched) if is_the_work else ()
    confirmed = [
        Comparison(identifier.field, identifier.value, identifier.value, identifier.records[0].source)
        for identifier in gathered.identifiers
        if identifier.records and not identifier.unregistered and identifier not in gathered.ranking.of_other_works
    ]
    return replace(
        finding,
        fields=comparisons(best, UNSURE, DIFFERENT),
        agreed=(*comparisons(best, SAME), *(field for field in confirmed if field.name not in best.fields)),
        notices=notices,
        retracted_by=retracted_by(notices),
        record=best.record,
        other_records=tuple(record for record in others if record.origin != "openalex")[:MOST_OTHER_RECORDS],
    )


def comparisons(match: RecordMatch, *agreements: Agreement) -> tuple[Comparison, ...]:
    cited, record = match.cited, match.record
    byline = [*cited.authors, "et al."] if cited.et_al else cited.authors
    sides = {
        "title": (cited.title, record.title),
        "authors": ("; ".join(byline), "; ".join(record.authors)),
        "year": (str(cited.year), str(record.year or "")),
        "venue": (cited.venue, record.venue or (_("a preprint") if record.kind == "preprint" else "")),
        "volume": (cited.volume, record.volume),
        "pages": (cited.pages, record.pages),
        "doi": (cited.doi, record.doi),
    }
    return tuple(
        Comparison(name, *sides[name], record.source, slip=how != SAME and _is_slip(match, name))
        for name, how in match.fields.items()
        if how in agreements
    )


def _is_slip(match: RecordMatch, name: str) -> bool:
    if match.of(name) == UNSURE:
        return True
    if name == "title":
        return has_near_title(match)
    if name == "authors":
        cited, record = match.cited, match.record
        if record.is_old_deposit and is_start_of(record.authors, cited.authors):
            return True  # it may be the record that is short
        is_since_published = record.kind == "preprint" and match.of("venue") == DIFFERENT
        allowed = JOINED_SINCE_THE_PREPRINT * len(cited.authors) if is_since_published else 0
        return len(strangers_in(cited.authors, record.authors)) <= allowed
    return True  # the year, the place, or the DOI of another version of the same work
