"""Every reason for which a gate blocks. A new rule is a function here, and a line in RULES."""

from collections.abc import Callable, Iterator, Sequence

from ledger.manuscripts.parts import Sentence
from ledger.rules.chain import digest
from ledger.rules.gate.state import Blocker, ClaimState, GateState, without_figures
from ledger.text.figures import has_direct_quotation, measured_figures, missing_figures
from retrieval.findings import Verdict

OR_WAIVE = "A person can waive it in the admin, with a reason."


def unreadable_input(state: GateState) -> Iterator[Blocker]:
    for problem in state.problems:
        if problem.severity == "error":
            remedy = problem.remedy or "Mend the file, and hand the manuscript in again."
            yield Blocker(problem.code, problem.message, remedy, problem.file, problem.line)


def unsound_references(state: GateState) -> Iterator[Blocker]:
    for cited in state.cited:
        entry, finding = cited.reference, cited.finding
        if finding.retracted_by:
            code, remedy = "reference_retracted", "Remove the citation, unless the retraction is its point."
            message = f"is retracted or withdrawn, according to {' and '.join(finding.retracted_by)}."
        elif finding.verdict != Verdict.VERIFIED:
            code, remedy = f"reference_{finding.verdict.lower()}", finding.remedy
            message = f"is {finding.verdict}. {finding.message}"
        elif finding.unasked:
            code, remedy = "reference_notices_unknown", "Run the gate again later."
            message = f"may or may not still stand: {' and '.join(finding.unasked)} could not be asked."
        else:
            continue
        remedy = f"{remedy} {OR_WAIVE}".strip()
        yield Blocker(
            code, f"{entry.key} {message}", remedy, entry.file, entry.line, key=entry.key, waivable=cited.standing
        )


def _about(claim: ClaimState, place: Sentence | None, code: str, message: str, remedy: str) -> Blocker:
    file, line = (place.file, place.line) if place else ("", None)
    return Blocker(code, message, remedy, file, line, claim.id, sentence=claim.sentence or claim.statement)


def unsettled_claims(state: GateState) -> Iterator[Blocker]:
    for claim in state.live:
        if claim.status in state.policy.block_on:
            place = state.by_wording.get(state.covers[claim.id])
            message = f"{claim.id} is {claim.status}. {claim.message}"
            yield _about(claim, place, f"claim_{claim.status}", message, claim.next_step)


def changed_sentences(state: GateState) -> Iterator[Blocker]:
    if not state.manuscript:
        return
    for claim in state.live:
        covered = state.covers[claim.id]
        if not claim.sentence or covered in state.by_wording:
            continue
        place = state.edited_forms[claim.id]
        if place is None and covered in state.elsewhere:
            continue  # it belongs to another manuscript of the project
        message = f"The sentence that {claim.id} covers is not in the manuscript."
        message += f" The nearest one reads: {place.text}" if place else ""
        remedy = "Restore the sentence, supersede the claim with one on the new sentence, or retire it."
        yield _about(claim, place, "sentence_changed", message, remedy)


def nothing_to_judge(state: GateState) -> Iterator[Blocker]:
    if not any(is_about_this(claim, state) for claim in state.live):
        yield Blocker(
            "no_claims",
            "There is no claim to judge.",
            "Take in a cited paper with `paper_ingest`, then record what it shows with `claim_add`.",
        )


def is_about_this(claim: ClaimState, state: GateState) -> bool:
    covered = state.covers[claim.id]
    return covered in state.by_wording or covered not in state.elsewhere


def _on_sentence(key: str, sentence: Sentence, code: str, message: str, remedy: str) -> Blocker:
    return Blocker(
        code,
        message,
        f"{remedy} {OR_WAIVE}",
        sentence.file,
        sentence.line,
        key=", ".join(sentence.keys),
        sentence=sentence.text,
        waivable=digest([key, sorted(sentence.keys)]),
    )


def unclaimed_citations(state: GateState) -> Iterator[Blocker]:
    for key, sentence in state.worded:
        if not sentence.keys:
            continue
        figures = [figure.text for figure in measured_figures(sentence.text)]
        quotes = has_direct_quotation(sentence.text)
        verified = [claim for claim in state.claims_on.get(key, ()) if claim.status == "verified"]
        if (figures or quotes) and not _is_borne_out(sentence, quotes, verified, state):
            what = "a direct quotation" if quotes else ", ".join(figures)
            message = f"This sentence cites {', '.join(sentence.keys)} for {what}, with no verified claim on that work."
            remedy = "Add a claim with this `sentence` and the passage that bears it out, and have it verified."
            yield _on_sentence(key, sentence, "claim_needed", message, remedy)


def _is_borne_out(sentence: Sentence, quotes: bool, verified: Sequence[ClaimState], state: GateState) -> bool:
    works = [state.works.get(key) for key in sentence.keys]
    on_cited = [claim for claim in verified if claim.work and any(work and claim.work.same_as(work) for work in works)]
    claimed = [bool(work and any(claim.work and claim.work.same_as(work) for claim in on_cited)) for work in works]
    if all(claimed):
        return True
    # A sentence may cite a method or a data set beside the source of its figures, which may be the authors' own run.
    vouched = " ; ".join([*(claim.statement for claim in on_cited), *(claim.value for claim in verified)])
    return (any(claimed) or not quotes) and not missing_figures(sentence.text, vouched) and bool(verified)


def abandoned_sentences(state: GateState) -> Iterator[Blocker]:
    """An agent cannot clear a claim by ending it while its sentence stands, even with another number in it."""
    ended = {
        without_figures(state.covers[claim.id]): claim
        for claim in state.claims
        if claim.ending and not claim.ending.by_person
    }
    cleared = {state.covers[claim.id] for claim in state.claims if claim.ending and claim.ending.by_person}
    for key, sentence in state.worded if ended else ():
        claim = ended.get(without_figures(key))
        if claim and claim.ending and key not in state.claims_on and key not in cleared:
            message = f"This sentence still stands, and its claim {claim.id} was {claim.ending.how} by an agent."
            remedy = "Remove the sentence, or add a claim that covers it."
            yield _on_sentence(key, sentence, "sentence_abandoned", message, remedy)


RULES: tuple[Callable[[GateState], Iterator[Blocker]], ...] = (
    unsettled_claims,
    changed_sentences,
    abandoned_sentences,
    unsound_references,
    unreadable_input,
    unclaimed_citations,
    nothing_to_judge,
)
