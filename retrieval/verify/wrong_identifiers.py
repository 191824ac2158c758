"""An identifier that names another work or none. What its own registry says holds whatever the others may add."""

from dataclasses import replace

from registry_common.messages import message as _
from retrieval.findings import Comparison, Finding, Verdict
from retrieval.matching.agreement import Agreement
from retrieval.matching.damage import are_near_spellings
from retrieval.verify import free_text
from retrieval.verify.explaining import ID_NAMES, comparisons, could_not_ask, with_record
from retrieval.verify.fields import RecordMatch
from retrieval.verify.identifiers import ResolvedIdentifier
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.versions import RELATED_TITLE, SAME_TEAM

SAME, SILENT, UNSURE, DIFFERENT = Agreement


def conclude_wrong_identifier(gathered: ReferenceEvidence) -> Finding | None:
    best = gathered.ranking.best
    for identifier in gathered.ranking.of_other_works:
        if identifier.failed:  # an earlier version may bear the cited title
            return could_not_ask(identifier.failed)
        return _names_another_work(gathered, identifier)
    for identifier in gathered.identifiers:
        if identifier.unregistered and best and best.of("title") == SAME:
            name = ID_NAMES[identifier.field]
            message = _("The work exists, but its {identifier} as cited was never issued.", identifier=name)
            return _beside_the_work(gathered, best, identifier, f"{identifier.field}_unregistered", message)
    return None


def _names_another_work(gathered: ReferenceEvidence, identifier: ResolvedIdentifier) -> Finding:
    matches = [gathered.entry.match(record) for record in identifier.records]
    best, other, name = gathered.ranking.best, matches[0], ID_NAMES[identifier.field]
    message = _("The {identifier} belongs to another work: “{title}”.", identifier=name, title=other.record.title)
    is_unrelated = all(match.title_overlap < RELATED_TITLE for match in matches)
    # A contradiction cannot be undone, and the record of a program may say anything.
    may_contradict = other.record.kind != "software"
    if best:
        finding = _beside_the_work(gathered, best, identifier, "identifier_of_another_work", message)
        is_certain = is_unrelated or all(match.author_overlap < SAME_TEAM for match in matches)
        return replace(finding, different_work=is_certain and may_contradict and free_text.is_confident(other.cited))
    # With the same authors it may be a translation or a garbled title.
    is_by_others = all("authors" not in match.fields or match.author_overlap < SAME_TEAM for match in matches)
    return Finding(
        Verdict.MISMATCH,
        "identifier_of_another_work",
        message,
        _("Find the work that you mean and take its entry from the publisher. If there is none, remove it."),
        fields=comparisons(other, UNSURE, DIFFERENT),
        agreed=comparisons(other, SAME),
        record=other.record,
        different_work=is_unrelated and is_by_others and may_contradict,
    )


def _beside_the_work(
    gathered: ReferenceEvidence, best: RecordMatch, identifier: ResolvedIdentifier, reason: str, message: str
) -> Finding:
    right = getattr(best.record, identifier.field)
    if right and right != identifier.value and not best.record.is_weak:
        remedy = _("Replace it with {identifier}.", identifier=right)
    else:
        remedy = _("Remove it, or copy it again.")
    finding = with_record(Finding(Verdict.MISMATCH, reason, message, remedy), gathered, best)
    # A character was mistyped, or something was copied along with it or cut off.
    short, long = sorted((identifier.value, right), key=len)
    is_slip = bool(right) and (long.startswith(short) or are_near_spellings(short, long))
    wrong = Comparison(identifier.field, identifier.value, right, best.record.source, slip=is_slip)
    return replace(finding, fields=(wrong, *(field for field in finding.fields if field.name != identifier.field)))
