"""What it means that no source has a work as it is cited."""

from dataclasses import replace

from registry_common.messages import message as _
from retrieval.findings import VENUE_UNKNOWN, Finding, Verdict
from retrieval.services import label
from retrieval.verify import coverage
from retrieval.verify.explaining import ID_NAMES, could_not_ask, doi_not_described, inconclusive
from retrieval.verify.journals import VenueCoverage
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.questions import LOOKUPS


def why_a_miss_proves_nothing(gathered: ReferenceEvidence) -> str:
    """A sentence, or nothing if the sources should have had the work as it is cited."""
    reference = gathered.entry.reference
    if why := coverage.why_not_indexed(reference, gathered.entry.today):
        return why
    if gathered.entry.ids.isbn and not reference.venue:
        return _("The indexes are incomplete for books.")
    if coverage.has_unread_address(reference):
        return _("It gives an address, which was not opened.")
    if any(identifier.field == "pmcid" and not identifier.records for identifier in gathered.identifiers):
        return _("Its PMCID may be one of those that Europe PMC lacks.")
    if gathered.venue_coverage == VenueCoverage.NOT_COVERED:
        return _("The journal exists, but Crossref has none of its papers of that year.")
    return "" if gathered.venue_coverage == VenueCoverage.COVERED else coverage.why_venue_may_be_missing(reference)


def conclude_absence(gathered: ReferenceEvidence) -> Finding:
    entry, reference = gathered.entry, gathered.entry.reference
    never_issued = [identifier for identifier in gathered.identifiers if identifier.unregistered]
    is_searchable = reference.title or (reference.raw and reference.venue)
    if not is_searchable and not gathered.identifiers and not entry.ids.isbn:
        if reference.raw:
            return inconclusive("unreadable", _("This entry could not be read with confidence."))
        return inconclusive("nothing_to_look_up", _("The entry has neither a title nor an identifier."))
    if gathered.failures and not coverage.is_on_the_web(reference):
        return could_not_ask(gathered.failures)
    if any(identifier.field == "doi" and not identifier.unregistered for identifier in gathered.identifiers):
        return doi_not_described()
    searched = tuple(dict.fromkeys(LOOKUPS[name].source for name in gathered.searched))
    if not never_issued and (why := why_a_miss_proves_nothing(gathered)):
        return replace(inconclusive("not_indexed", f"{_('No source has it.')} {why}"), searched=searched)
    if searched:
        said = [_("Such a work was not found in these sources: {sources}.", sources=", ".join(map(label, searched)))]
    else:
        said = [_("No source has it.")]
    said += [_("Its {identifier} was never issued.", identifier=ID_NAMES[one.field]) for one in never_issued]
    is_covered = gathered.venue_coverage == VenueCoverage.COVERED or coverage.claims_a_formal_venue(reference)
    reason = "no_such_work" if never_issued or is_covered else VENUE_UNKNOWN
    if reason == VENUE_UNKNOWN:
        said.append(_("Whether they cover its venue is not known."))
    remedy = _("Find the work and take its entry from the publisher. If there is none, remove the citation.")
    return Finding(Verdict.NOT_FOUND, reason, " ".join(said), remedy, searched=searched)
