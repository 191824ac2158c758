"""From all that is known of a reference to its one verdict."""

from collections.abc import Sequence
from dataclasses import replace

from registry_common.messages import message as _
from retrieval.findings import Finding, Verdict
from retrieval.matching.agreement import Agreement
from retrieval.matching.titles import keywords
from retrieval.matching.venues import is_bare_workshop, is_conference, is_workshop, well_known
from retrieval.services import label
from retrieval.verify import coverage, free_text
from retrieval.verify.absence import conclude_absence, why_a_miss_proves_nothing
from retrieval.verify.explaining import (
    could_not_ask,
    doi_not_described,
    field_names,
    inconclusive,
    who_differs,
    with_record,
)
from retrieval.verify.fields import RecordMatch
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.versions import agrees
from retrieval.verify.wrong_identifiers import conclude_wrong_identifier

SAME, SILENT, UNSURE, DIFFERENT = Agreement


def conclude(gathered: ReferenceEvidence) -> Finding:
    best = gathered.ranking.best
    finding = conclude_wrong_identifier(gathered)
    if finding is None:
        finding = _about_fields(gathered, best) if best else conclude_absence(gathered)
    as_read = best.cited if best else gathered.entry.reference
    if finding.verdict in (Verdict.MISMATCH, Verdict.NOT_FOUND) and not free_text.is_confident(as_read):
        caveat = _("This entry could not be read with confidence. What follows holds if it was read rightly.")
        unsure = inconclusive("unreadable", f"{caveat} {finding.message}")
        return replace(unsure, fields=finding.fields, record=finding.record, notices=finding.notices)
    return finding


def _about_fields(gathered: ReferenceEvidence, best: RecordMatch) -> Finding:
    if gathered.ranking.agrees:
        finding = _agreement(gathered, best)
        if finding.verdict == Verdict.VERIFIED and (misplaced := _misplaced(gathered)):
            return with_record(replace(_mismatch(misplaced), unasked=finding.unasked), gathered, misplaced)
        return with_record(finding, gathered, best)
    differing = _differing(best)
    if gathered.failures and not _is_beyond_doubt(gathered, best):
        return replace(could_not_ask(gathered.failures), record=best.record)
    if _only_resembles(gathered, best, differing):
        return conclude_absence(gathered)
    if doubt := _doubt(gathered, best, differing):
        return with_record(doubt, gathered, best)
    if best.record.kind == "preprint" and "venue" in differing:
        message = _("Only a preprint was found. No source has it in {venue}.", venue=best.cited.venue)
        remedy = _("Cite the preprint, or add the published DOI.")
        return with_record(Finding(Verdict.MISMATCH, "only_a_preprint", message, remedy), gathered, best)
    best = _with_place(best)
    return with_record(_mismatch(best), gathered, best)


def _differing(match: RecordMatch) -> list[str]:
    return [name for name, agreement in match.fields.items() if agreement == DIFFERENT]


def _mismatch(match: RecordMatch) -> Finding:
    differing = _differing(match)
    what = differing[0] if len(differing) == 1 else "fields"
    reason = f"{what}_differ" if what.endswith("s") else f"{what}_differs"
    message = _("The work was found, and differs in: {fields}.", fields=field_names(differing))
    if "authors" in differing:
        message = " ".join([message, *who_differs(match)])
    return Finding(
        Verdict.MISMATCH, reason, message, _("Correct the entry from the record, if it is the work you mean.")
    )


def _misplaced(gathered: ReferenceEvidence) -> RecordMatch | None:
    """A record that agrees with the entry but for its volume or pages, unless another one bears them out."""
    versions = [match for match in gathered.ranking.versions if agrees(match)]
    if any(match.volume == match.pages == SAME for match in versions):
        return None
    firm = (_with_place(match) for match in versions if not match.record.is_weak)
    return next((match for match in firm if _differing(match)), None)


def _with_place(match: RecordMatch) -> RecordMatch:
    """Counts the volume and the pages among the fields of an article. Proceedings are paged anew by each publisher."""
    place = {"volume": match.volume, "pages": match.pages}
    wrong = {name: agreement for name, agreement in place.items() if agreement == DIFFERENT}
    is_article = match.record.kind == "article" and match.fields.get("venue") == SAME
    # In running text, one number alone is too easily misread.
    if not is_article or is_conference(match.cited.venue) or (match.cited.raw and len(wrong) < len(place)):
        return match
    return replace(match, fields=match.fields | wrong)


def _agreement(gathered: ReferenceEvidence, best: RecordMatch) -> Finding:
    record, cited = best.record, best.cited
    records = [match.record for match in gathered.ranking.versions]
    if not record.is_a_release and any(one.is_a_release and gathered.is_named_by_the_entry(one) for one in records):
        return _unsure_of_a_release()
    for identifier in gathered.identifiers:
        if identifier.records or any(getattr(version, identifier.field) == identifier.value for version in records):
            continue
        if identifier.failed:
            return could_not_ask(identifier.failed)
        if identifier.field == "doi":
            return doi_not_described()
    if list(best.fields) == ["title"] and len(keywords(cited.title)) < 3 and not gathered.identifiers:
        return inconclusive("ambiguous", _("Many works may have this title, and the entry gives nothing else."))
    # Without the registry's answer, a retraction could not have been seen.
    unanswered = [one for one in (*gathered.identifiers, *gathered.confirmations.values()) if not one.records]
    its_own = (record.doi, record.arxiv if record.kind == "preprint" else "")
    unasked = dict.fromkeys(failure.source for one in unanswered if one.value in its_own for failure in one.failed)
    message = _("It agrees with {source}.", source=label(record.source))
    return Finding(Verdict.VERIFIED, "agrees", message, unasked=tuple(unasked))


def _unsure_of_a_release() -> Finding:
    return inconclusive("unsure", _("The DOI names one release of software or data, whose record reads otherwise."))


def _is_beyond_doubt(gathered: ReferenceEvidence, best: RecordMatch) -> bool:
    """Whether its own identifier or a dump rules out that some version, at a source that is down, agrees."""
    is_named = any(best.record in one.records and not one.failed for one in gathered.identifiers)
    if not is_named and not gathered.ranking.is_located_in_a_dump:
        return False
    if best.of("authors") == DIFFERENT and best.author_overlap == 0:
        return True
    as_published = best.record.kind != "preprint" and not coverage.may_be_a_preprint(best.cited)
    both_known = bool(well_known(best.cited.venue) and well_known(best.record.venue))
    return as_published and (best.of("year") == DIFFERENT or (both_known and best.of("venue") == DIFFERENT))


def _only_resembles(gathered: ReferenceEvidence, best: RecordMatch, differing: Sequence[str]) -> bool:
    """Whether the record is of another publication, such as the next of a series or the paper that a talk became."""
    if "title" in differing and _stands_alone(gathered, best, differing):
        return True
    if gathered.identifiers:
        return False
    is_elsewhere = best.of("venue") > SILENT
    has_another_place = DIFFERENT in (best.volume, best.pages) and SAME not in (best.volume, best.pages)
    if "title" in differing and "year" in differing and is_elsewhere:
        return True
    return has_another_place and ("title" in differing or ("year" in differing and is_elsewhere))


def _doubt(gathered: ReferenceEvidence, best: RecordMatch, differing: Sequence[str]) -> Finding | None:
    """Why a difference is no ground for an accusation, if it is not."""
    record = best.record
    if not differing:
        if record.is_a_release:
            return _unsure_of_a_release()
        unsure = field_names([name for name, agreement in best.fields.items() if agreement == UNSURE])
        message = _("The work was found, but the record neither confirms nor rules out: {fields}.", fields=unsure)
        return inconclusive("unsure", message)
    if _stands_alone(gathered, best, differing):
        message = _("Only {source} has such a work, and its records can be wrong.", source=label(record.source))
        return inconclusive("unconfirmed", message)
    if record.kind == "book" and differing == ["year"]:
        return inconclusive("other_edition", _("The book was found, but not an edition of that year."))
    if not _may_have_another_version(gathered, best, differing):
        return None
    # An obscure name for the very year of a paper at a well-known venue is a wrong venue, and no second publication.
    is_well_placed = differing == ["venue"] and record.kind != "preprint" and well_known(record.venue)
    why = (
        coverage.why_not_indexed(best.cited, gathered.entry.today)
        if is_well_placed
        else why_a_miss_proves_nothing(gathered)
    )
    found = _("Another version was found.")
    return inconclusive("other_version", f"{found} {why}") if why else None


def _may_have_another_version(gathered: ReferenceEvidence, best: RecordMatch, differing: Sequence[str]) -> bool:
    record, cited = best.record, best.cited
    if best.fields.get("venue") == SAME:
        return False
    if gathered.is_named_by_the_entry(record):
        is_cited_as_published = record.kind == "preprint" and not coverage.may_be_a_preprint(cited)
        if not is_cited_as_published or "title" in differing or "authors" in differing:
            return False
    # A workshop paper often precedes the full one. A workshop with no known host is a common invention.
    if is_workshop(cited.venue) and not well_known(cited.venue):
        return record.kind == "preprint" and not is_bare_workshop(cited.venue)
    return True


def _stands_alone(gathered: ReferenceEvidence, best: RecordMatch, differing: Sequence[str]) -> bool:
    """Whether these differences rest on one source that is known to hold wrong records."""
    concurring = [
        match for match in gathered.ranking.versions if all(match.of(name) == DIFFERENT for name in differing)
    ]
    return best.record.is_weak and len({match.record.origin for match in concurring}) < 2
