"""From all that is known of a reference to its one verdict."""

from collections.abc import Sequence
from dataclasses import replace

from retrieval.failures import BUDGET_SPENT, SourceFailure
from retrieval.findings import Comparison, Finding, Verdict
from retrieval.matching.agreement import Agreement
from retrieval.matching.titles import keywords
from retrieval.matching.venues import is_workshop, well_known
from retrieval.services import label
from retrieval.verify import coverage, free_text
from retrieval.verify.fields import Match
from retrieval.verify.identifiers import ResolvedIdentifier
from retrieval.verify.notices import notices_on, retracted_by
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.versions import RELATED_TITLE, SAME_TEAM, is_weak

SAME, SILENT, UNSURE, DIFFERENT = Agreement
ID_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PMID", "isbn": "ISBN"}
CHECK_BY_HAND = "Check it by hand. If it has a DOI or an arXiv id, add that."
MOST_OTHER_RECORDS = 6
FULL_BYLINES_SINCE = 2005  # older deposits at Crossref often name the first author alone


def conclude(gathered: ReferenceEvidence) -> Finding:
    as_read = gathered.ranking.best.cited if gathered.ranking.best else gathered.entry.reference
    finding = _about_identifiers(gathered) or (_about_fields(gathered) if gathered.ranking.best else _absence(gathered))
    if finding.verdict in (Verdict.MISMATCH, Verdict.NOT_FOUND) and not free_text.is_confident(as_read):
        message = f"This entry could not be read with confidence. Read as it seems: {finding.message}"
        unsure = _inconclusive("unreadable", message)
        return replace(unsure, fields=finding.fields, record=finding.record, notices=finding.notices)
    return finding


def _inconclusive(reason: str, message: str) -> Finding:
    return Finding(Verdict.INCONCLUSIVE, reason, message, CHECK_BY_HAND)


def _could_not_ask(failures: Sequence[SourceFailure]) -> Finding:
    by_source = {failure.source: failure for failure in sorted(failures, key=lambda failure: failure.source)}
    names_by_cause: dict[str, list[str]] = {}
    for source, failure in by_source.items():
        names_by_cause.setdefault(failure.detail, []).append(label(source))
    message = " ".join(f"{_listed(names)} could not be asked: {cause}." for cause, names in names_by_cause.items())
    spent = any(BUDGET_SPENT in cause for cause in names_by_cause)
    remedy = "Check again tomorrow, or set OPENALEX_API_KEY." if spent else "Check again later."
    return Finding(Verdict.INCONCLUSIVE, "could_not_ask", message, remedy, unasked=tuple(by_source))


def _listed(names: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))


def _failures(gathered: ReferenceEvidence) -> list[SourceFailure]:
    followed = (*gathered.identifiers, *gathered.confirmations.values())
    return [*(failure for identifier in followed for failure in identifier.failed), *gathered.failed_searches]


def _about_identifiers(gathered: ReferenceEvidence) -> Finding | None:
    """What an identifier's own registry says holds whatever the other sources may add."""
    best = gathered.ranking.best
    for identifier in gathered.ranking.of_other_works:
        if identifier.failed:  # an earlier version may bear the cited title
            return _could_not_ask(identifier.failed)
        return _names_another_work(gathered, identifier)
    for identifier in gathered.identifiers:
        if identifier.unregistered and best and best.of("title") == SAME:
            message = f"The work exists, but its {ID_NAMES[identifier.field]} as cited was never issued."
            finding = Finding(
                Verdict.MISMATCH, f"{identifier.field}_unregistered", message, _identifier_remedy(identifier, best)
            )
            return _with_wrong_identifier(_beside(gathered, best, finding), identifier, best)
    return None


def _names_another_work(gathered: ReferenceEvidence, identifier: ResolvedIdentifier) -> Finding:
    best, other = gathered.ranking.best, gathered.entry.match(identifier.records[0])
    message = f"The {ID_NAMES[identifier.field]} belongs to another work: “{other.record.title}”."
    matches = [gathered.entry.match(record) for record in identifier.records]
    unrelated = all(match.title_overlap < RELATED_TITLE for match in matches)
    if best:
        finding = Finding(Verdict.MISMATCH, "identifier_of_another_work", message, _identifier_remedy(identifier, best))
        certain = unrelated or all(match.author_overlap < SAME_TEAM for match in matches)
        finding = _with_wrong_identifier(_beside(gathered, best, finding), identifier, best)
        return replace(finding, different_work=certain and free_text.is_confident(other.cited))
    # With the same authors it may be a translation or a garbled title, and a contradiction cannot be undone.
    by_others = all("authors" not in match.fields or match.author_overlap < SAME_TEAM for match in matches)
    remedy = "Find the work that you mean and take its entry from the publisher. If there is none, remove it."
    return Finding(
        Verdict.MISMATCH,
        "identifier_of_another_work",
        message,
        remedy,
        fields=_comparisons(other, UNSURE, DIFFERENT),
        agreed=_comparisons(other, SAME),
        record=other.record,
        different_work=unrelated and by_others,
    )


def _identifier_remedy(identifier: ResolvedIdentifier, best: Match) -> str:
    right = not is_weak(best.record) and getattr(best.record, identifier.field)
    return f"Replace it with {right}." if right and right != identifier.value else "Remove it, or copy it again."


def _with_wrong_identifier(finding: Finding, identifier: ResolvedIdentifier, best: Match) -> Finding:
    wrong = Comparison(identifier.field, identifier.value, getattr(best.record, identifier.field), best.record.source)
    return replace(finding, fields=(wrong, *(field for field in finding.fields if field.name != identifier.field)))


def _about_fields(gathered: ReferenceEvidence) -> Finding:
    best = gathered.ranking.versions[0]
    if gathered.ranking.agrees:
        return _beside(gathered, best, _agreement(gathered, best))
    differing = [name for name, agreement in best.fields.items() if agreement == DIFFERENT]
    failures = _failures(gathered)
    if failures and not _is_beyond_doubt(gathered, best):
        return replace(_could_not_ask(failures), record=best.record)
    is_another = {"title", "year", "venue"} <= {*differing} and not gathered.identifiers
    if is_another or ("title" in differing and _stands_alone(gathered, best, differing)):
        return _absence(gathered)  # it only resembles the cited work
    if doubt := _doubt(gathered, best, differing):
        return _beside(gathered, best, doubt)
    if best.record.kind == "preprint" and "venue" in differing:
        message = f"Only a preprint was found. No source has it in {best.cited.venue}."
        finding = Finding(Verdict.MISMATCH, "only_a_preprint", message, "Cite the preprint, or add the published DOI.")
    else:
        message = f"The work was found, and differs in {_listed([ID_NAMES.get(name, name) for name in differing])}."
        what = differing[0] if len(differing) == 1 else "fields"
        reason = f"{what}_differ" if what.endswith("s") else f"{what}_differs"
        finding = Finding(
            Verdict.MISMATCH, reason, message, "Correct the entry from the record, if it is the work you mean."
        )
    return _beside(gathered, best, finding)


def _agreement(gathered: ReferenceEvidence, best: Match) -> Finding:
    record, cited = best.record, best.cited
    records = [match.record for match in gathered.ranking.versions]
    for identifier in gathered.identifiers:
        if identifier.records or any(getattr(version, identifier.field) == identifier.value for version in records):
            continue
        if identifier.failed:
            return _could_not_ask(identifier.failed)
        if identifier.field == "doi":
            return _inconclusive("doi_not_described", "The DOI exists, but its agency does not say what it names.")
    if list(best.fields) == ["title"] and len(keywords(cited.title)) < 3 and not gathered.identifiers:
        return _inconclusive("ambiguous", "Many works may have this title, and the entry gives nothing else.")
    # Without the registry's answer, a retraction could not have been seen.
    own = [
        identifier for identifier in (*gathered.identifiers, *gathered.confirmations.values()) if not identifier.records
    ]
    is_cited = (record.doi, record.arxiv if record.kind == "preprint" else "")
    unasked = {
        failure.source: None for identifier in own if identifier.value in is_cited for failure in identifier.failed
    }
    return Finding(Verdict.VERIFIED, "agrees", f"It agrees with {label(record.source)}.", unasked=tuple(unasked))


def _is_beyond_doubt(gathered: ReferenceEvidence, best: Match) -> bool:
    """Whether its own identifier or a dump rules out that some version, held by a source that is down, agrees."""
    own = [
        identifier for identifier in gathered.identifiers if best.record in identifier.records and not identifier.failed
    ]
    if not own and not gathered.ranking.is_located_in_a_dump:
        return False
    if best.of("authors") == DIFFERENT and best.author_overlap == 0:
        return True
    as_published = best.record.kind != "preprint" and not coverage.may_be_a_preprint(best.cited)
    both_known = bool(well_known(best.cited.venue) and well_known(best.record.venue))
    return as_published and (best.of("year") == DIFFERENT or (both_known and best.of("venue") == DIFFERENT))


def _doubt(gathered: ReferenceEvidence, best: Match, differing: Sequence[str]) -> Finding | None:
    """Why a difference is no ground for an accusation, if it is not."""
    record, cited = best.record, best.cited
    if not differing:
        unsure = _listed([name for name, agreement in best.fields.items() if agreement == UNSURE])
        return _inconclusive(
            "unsure", f"The work was found, but the record neither confirms nor rules out its {unsure}."
        )
    if _stands_alone(gathered, best, differing):
        return _inconclusive(
            "unconfirmed", f"Only {label(record.source)} has such a work, and its records can be wrong."
        )
    if differing == ["authors"] and _may_be_incomplete(best):
        return _inconclusive("unsure", "The record names only the first author, as old records often do.")
    is_own = any(record in identifier.records for identifier in gathered.identifiers)
    if record.kind == "book" and differing == ["year"]:
        return _inconclusive("other_edition", "The book was found, but not an edition of that year.")
    if is_own and (
        record.kind != "preprint" or coverage.may_be_a_preprint(cited) or {"title", "authors"} & {*differing}
    ):
        return None
    what = coverage.why_not_indexed(cited, gathered.entry.today)
    if not what or (best.of("venue") == SAME and "venue" in best.fields):
        return None
    # A workshop paper often precedes the full one. A workshop with no known host is a common invention.
    if is_workshop(cited.venue) and record.kind != "preprint" and not well_known(cited.venue):
        return None
    return _inconclusive("other_version", f"Another version was found, and the indexes are incomplete for {what}.")


def _stands_alone(gathered: ReferenceEvidence, best: Match, differing: Sequence[str]) -> bool:
    """Whether these differences rest on one source that is known to hold wrong records."""
    concurring = [
        match for match in gathered.ranking.versions if all(match.of(name) == DIFFERENT for name in differing)
    ]
    return is_weak(best.record) and len({match.record.origin for match in concurring}) < 2


def _may_be_incomplete(best: Match) -> bool:
    record = best.record
    is_old_deposit = record.origin == "crossref" and (record.year or 0) < FULL_BYLINES_SINCE
    return is_old_deposit and len(record.authors) == 1 and best.author_overlap == 1


def _absence(gathered: ReferenceEvidence) -> Finding:
    reference = gathered.entry.reference
    never_issued = [identifier for identifier in gathered.identifiers if identifier.unregistered]
    what = "" if never_issued else coverage.why_not_indexed(reference, gathered.entry.today)
    is_searchable = reference.title or (reference.raw and reference.venue)
    if not is_searchable and not gathered.identifiers and not gathered.entry.ids.isbn:
        if reference.raw:
            return _inconclusive("unreadable", "This entry could not be read with confidence.")
        return _inconclusive("nothing_to_look_up", "The entry has neither a title nor an identifier.")
    if (failures := _failures(gathered)) and not (what and coverage.is_on_the_web(reference)):
        return _could_not_ask(failures)
    if any(identifier.field == "doi" and not identifier.unregistered for identifier in gathered.identifiers):
        return _inconclusive("doi_not_described", "The DOI exists, but its agency does not say what it names.")
    if what or (gathered.entry.ids.isbn and not never_issued and not reference.venue):
        what = what or "books"
        return _inconclusive("not_indexed", f"No source has it, but the indexes are incomplete for {what}.")
    message = "No source has a work of this title by these authors." if reference.title else "No source has it."
    message += "".join(f" Its {ID_NAMES[identifier.field]} was never issued." for identifier in never_issued)
    remedy = "Find the work and take its entry from the publisher. If there is none, remove the citation."
    return Finding(Verdict.NOT_FOUND, "no_such_work", message, remedy)


def _beside(gathered: ReferenceEvidence, best: Match, finding: Finding) -> Finding:
    """Adds the record that the entry was judged against, the fields side by side, and the notices."""
    others = [match.record for match in gathered.ranking.versions if match is not best]
    # The notices of a work that only looks like the cited one would accuse the wrong paper.
    is_the_work = best.author_overlap >= SAME_TEAM or any(
        best.record in identifier.records for identifier in gathered.identifiers
    )
    watched = gathered.entry.evidence.dumps.notices(best.record)
    notices = notices_on(best.record, others, gathered.published, watched) if is_the_work else ()
    confirmed = [
        Comparison(identifier.field, identifier.value, identifier.value, identifier.records[0].source)
        for identifier in gathered.identifiers
        if identifier.records and not identifier.unregistered and identifier not in gathered.ranking.of_other_works
    ]
    return replace(
        finding,
        fields=_comparisons(best, UNSURE, DIFFERENT),
        agreed=(*_comparisons(best, SAME), *(field for field in confirmed if field.name not in best.fields)),
        notices=notices,
        retracted_by=retracted_by(notices),
        record=best.record,
        other_records=tuple(record for record in others if record.origin != "openalex")[:MOST_OTHER_RECORDS],
    )


def _comparisons(match: Match, *agreements: Agreement) -> tuple[Comparison, ...]:
    cited, record = match.cited, match.record
    sides = {
        "title": (cited.title, record.title),
        "authors": ("; ".join([*cited.authors, *["et al."] * cited.et_al]), "; ".join(record.authors)),
        "year": (str(cited.year), str(record.year or "")),
        "venue": (cited.venue, record.venue or ("a preprint" if record.kind == "preprint" else "")),
        "doi": (cited.doi, record.doi),
    }
    return tuple(
        Comparison(name, *sides[name], record.source) for name, how in match.fields.items() if how in agreements
    )
