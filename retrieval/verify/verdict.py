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
from retrieval.verify.notices import notices_on, retracted_by
from retrieval.verify.plan import ReferenceEvidence
from retrieval.verify.registries import Named
from retrieval.verify.versions import KIN, RELATED_TITLE, is_weak

SAME, SILENT, UNSURE, DIFFERENT = Agreement
ID_NAMES = {"doi": "DOI", "arxiv": "arXiv id", "pmid": "PMID", "isbn": "ISBN"}
CHECK_BY_HAND = "Check it by hand. If it has a DOI or an arXiv id, add that."
MOST_OTHER_RECORDS = 6
FULL_BYLINES_SINCE = 2005  # older deposits at Crossref often name the first author alone


def conclude(gathered: ReferenceEvidence) -> Finding:
    reference = gathered.case.reference
    finding = _about_identifiers(gathered) or (_about_fields(gathered) if gathered.ranking.best else _absence(gathered))
    if finding.verdict in (Verdict.MISMATCH, Verdict.NOT_FOUND) and not free_text.is_confident(reference):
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
    followed = (*gathered.named, *gathered.confirmations.values())
    return [*(failure for named in followed for failure in named.failed), *gathered.failed_searches]


def _about_identifiers(gathered: ReferenceEvidence) -> Finding | None:
    """What an identifier's own registry says holds whatever the other sources may add."""
    best = gathered.ranking.best
    for named in gathered.ranking.foreign:
        if named.failed:  # an earlier version may bear the cited title
            return _could_not_ask(named.failed)
        return _names_another_work(gathered, named)
    for named in gathered.named:
        if named.unregistered and best and best.of("title") == SAME:
            message = f"The work exists, but its {ID_NAMES[named.field]} as cited was never issued."
            finding = Finding(Verdict.MISMATCH, f"{named.field}_unregistered", message, _identifier_remedy(named, best))
            return _with_wrong_identifier(_beside(gathered, best, finding), named, best)
    return None


def _names_another_work(gathered: ReferenceEvidence, named: Named) -> Finding:
    best, other = gathered.ranking.best, gathered.case.match(named.records[0])
    message = f"The {ID_NAMES[named.field]} belongs to another work: “{other.record.title}”."
    matches = [gathered.case.match(record) for record in named.records]
    unrelated = all(match.likeness < RELATED_TITLE for match in matches)
    if best:
        finding = Finding(Verdict.MISMATCH, "identifier_of_another_work", message, _identifier_remedy(named, best))
        certain = unrelated or all(match.kinship < KIN for match in matches)
        finding = _with_wrong_identifier(_beside(gathered, best, finding), named, best)
        return replace(finding, different_work=certain and free_text.is_confident(other.cited))
    # With the same authors it may be a translation or a garbled title, and a contradiction cannot be undone.
    by_others = all("authors" not in match.fields or match.kinship < KIN for match in matches)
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


def _identifier_remedy(named: Named, best: Match) -> str:
    right = not is_weak(best.record) and getattr(best.record, named.field)
    return f"Replace it with {right}." if right and right != named.value else "Remove it, or copy it again."


def _with_wrong_identifier(finding: Finding, named: Named, best: Match) -> Finding:
    wrong = Comparison(named.field, named.value, getattr(best.record, named.field), best.record.source)
    return replace(finding, fields=(wrong, *(field for field in finding.fields if field.name != named.field)))


def _about_fields(gathered: ReferenceEvidence) -> Finding:
    best = gathered.ranking.versions[0]
    if gathered.ranking.agrees:
        return _beside(gathered, best, _agreement(gathered, best))
    differing = [name for name, agreement in best.fields.items() if agreement == DIFFERENT]
    failures = _failures(gathered)
    if failures and not _is_beyond_doubt(gathered, best):
        return replace(_could_not_ask(failures), record=best.record)
    is_another = {"title", "year", "venue"} <= {*differing} and not gathered.named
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
    for named in gathered.named:
        if named.records or any(getattr(version, named.field) == named.value for version in records):
            continue
        if named.failed:
            return _could_not_ask(named.failed)
        if named.field == "doi":
            return _inconclusive("doi_not_described", "The DOI exists, but its agency does not say what it names.")
    if list(best.fields) == ["title"] and len(keywords(cited.title)) < 3 and not gathered.named:
        return _inconclusive("ambiguous", "Many works may have this title, and the entry gives nothing else.")
    # Without the registry's answer, a retraction could not have been seen.
    own = [named for named in (*gathered.named, *gathered.confirmations.values()) if not named.records]
    is_cited = (record.doi, record.arxiv if record.kind == "preprint" else "")
    unasked = {failure.source: None for named in own if named.value in is_cited for failure in named.failed}
    return Finding(Verdict.VERIFIED, "agrees", f"It agrees with {label(record.source)}.", unasked=tuple(unasked))


def _is_beyond_doubt(gathered: ReferenceEvidence, best: Match) -> bool:
    """Whether its own identifier or a dump rules out that some version, held by a source that is down, agrees."""
    own = [named for named in gathered.named if best.record in named.records and not named.failed]
    if not own and not gathered.ranking.is_located_in_a_dump:
        return False
    if best.of("authors") == DIFFERENT and best.kinship == 0:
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
    is_own = any(record in named.records for named in gathered.named)
    if record.kind == "book" and differing == ["year"]:
        return _inconclusive("other_edition", "The book was found, but not an edition of that year.")
    if is_own and (
        record.kind != "preprint" or coverage.may_be_a_preprint(cited) or {"title", "authors"} & {*differing}
    ):
        return None
    what = coverage.why_not_indexed(cited, gathered.case.today)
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
    return is_old_deposit and len(record.authors) == 1 and best.kinship == 1


def _absence(gathered: ReferenceEvidence) -> Finding:
    reference = gathered.case.reference
    never_issued = [named for named in gathered.named if named.unregistered]
    what = "" if never_issued else coverage.why_not_indexed(reference, gathered.case.today)
    if not reference.title and not gathered.named and not gathered.case.ids.isbn and not reference.raw:
        return _inconclusive("nothing_to_look_up", "The entry has neither a title nor an identifier.")
    if (failures := _failures(gathered)) and not (what and coverage.is_on_the_web(reference)):
        return _could_not_ask(failures)
    if any(named.field == "doi" and not named.unregistered for named in gathered.named):
        return _inconclusive("doi_not_described", "The DOI exists, but its agency does not say what it names.")
    if what or (gathered.case.ids.isbn and not never_issued and not reference.venue):
        what = what or "books"
        return _inconclusive("not_indexed", f"No source has it, but the indexes are incomplete for {what}.")
    message = "No source has a work of this title by these authors." if reference.title else "No source has it."
    message += "".join(f" Its {ID_NAMES[named.field]} was never issued." for named in never_issued)
    remedy = "Find the work and take its entry from the publisher. If there is none, remove the citation."
    return Finding(Verdict.NOT_FOUND, "no_such_work", message, remedy)


def _beside(gathered: ReferenceEvidence, best: Match, finding: Finding) -> Finding:
    """Adds the record that the entry was judged against, the fields side by side, and the notices."""
    others = [match.record for match in gathered.ranking.versions if match is not best]
    # The notices of a work that only looks like the cited one would accuse the wrong paper.
    is_the_work = best.kinship >= KIN or any(best.record in named.records for named in gathered.named)
    watched = gathered.case.evidence.dumped.notices(best.record)
    notices = notices_on(best.record, others, gathered.published, watched) if is_the_work else ()
    identifiers = [
        Comparison(named.field, named.value, named.value, named.records[0].source)
        for named in gathered.named
        if named.records and not named.unregistered and named not in gathered.ranking.foreign
    ]
    return replace(
        finding,
        fields=_comparisons(best, UNSURE, DIFFERENT),
        agreed=(*_comparisons(best, SAME), *(field for field in identifiers if field.name not in best.fields)),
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
