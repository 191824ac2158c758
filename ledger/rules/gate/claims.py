"""Blockers on claims, and on the sentences that claims cover or once covered."""

from collections.abc import Iterator

from ledger.readings.figures import missing_figures
from ledger.rules.chain import digest
from ledger.rules.gate.blocker import Blocker, Deed
from ledger.rules.gate.state import ClaimState, GateState
from ledger.rules.units import TextUnit
from registry_common.messages import message as _


def _on_claim(claim: ClaimState, code: str, message: str, remedy: str, *deeds: Deed) -> Blocker:
    file, line = claim.last_seen
    subject = digest([code, claim.id])
    return Blocker(code, message, remedy, file, line, claim.id, sentence=claim.text, subject=subject, settled_by=deeds)


def contradicted_claims(state: GateState) -> Iterator[Blocker]:
    """One that covers no sentence still blocks a manuscript that seems to say the same, or that cites its paper."""
    for claim in [*state.live, *state.loose]:
        if claim.status != "contradicted":
            continue
        unit = state.edited_form(claim)
        if unit or state.is_about_this(claim) or state.keys_of(claim, list(state.works)):
            message = _("{claim} is contradicted. {reason}", claim=claim.id, reason=claim.message)
            yield _on_claim(claim, "claim_contradicted", message, claim.next_step, "retire").at(
                unit, needs_reviewer=True
            )


def unverified_claims(state: GateState) -> Iterator[Blocker]:
    for claim in state.live if "unverified" in state.policy.block_on else ():
        unit = state.unit_of(claim)
        if claim.status == "unverified" and (unit or not state.manuscript):
            message = _("{claim} is unverified. {reason}", claim=claim.id, reason=claim.message)
            blocker = _on_claim(claim, "claim_unverified", message, claim.next_step, "judge_claim", "retire")
            yield blocker.at(unit, needs_reviewer=claim.reason == "needs_auditor")


def changed_sentences(state: GateState) -> Iterator[Blocker]:
    for claim in state.live if state.manuscript else ():
        if claim.status != "contradicted" and not state.unit_of(claim):
            yield _changed(claim, state.edited_form(claim), state)
    for claim in state.loose:
        if claim.status != "contradicted" and (unit := _at_odds_with(claim, state)):
            yield _changed(claim, unit, state)


def _at_odds_with(claim: ClaimState, state: GateState) -> TextUnit | None:
    """The sentence that a claim which covers none was meant for, if that says something else."""
    nearest = state.edits.nearest(claim.text)
    for unit in [*state.edits.containing(claim.text), *filter(None, [nearest])]:
        has_other_figures = missing_figures(claim.text, unit.text) and missing_figures(unit.text, claim.text)
        if (has_other_figures or claim.sentence) and not state.verified_on(unit):
            return unit
    return None


def _changed(claim: ClaimState, unit: TextUnit | None, state: GateState) -> Blocker:
    if unit is None:
        message = _("The sentence that {claim} covers is no longer in the manuscript.", claim=claim.id)
        return _on_claim(claim, "sentence_changed", message, _("Restore the sentence, or retire the claim."), "retire")
    if claim.work and claim.covers and unit.keys and not state.keys_of(claim, unit.keys):
        message = _("{claim} rests on a work that this sentence no longer cites.", claim=claim.id)
        remedy = _("Restore the citation, or retire the claim.")
        return _on_claim(claim, "sentence_changed", message, remedy, "retire").at(unit)
    if unit.text == claim.text:
        message = _("The works that this sentence cites have changed since {claim} was made.", claim=claim.id)
    else:
        message = _("This sentence differs from the one in {claim}, which is: {was}", claim=claim.id, was=claim.text)
    remedy = _("Restore the sentence, judge the claim's evidence against the new one, or retire the claim.")
    return _on_claim(claim, "sentence_changed", message, remedy, "carry_over", "retire").at(unit)


def changed_results(state: GateState) -> Iterator[Blocker]:
    for claim in state.live:
        unit = state.unit_of(claim)
        if claim.status == "verified" and claim.other_results and (unit or not state.manuscript):
            run, result = claim.other_results[-1]
            message = _(
                "{claim} gives {value}, and a later run of the same command, {run}, has {metric} = {result}.",
                claim=claim.id,
                value=claim.value,
                run=run,
                metric=claim.metric,
                result=result,
            )
            remedy = _("State the later result, or have an owner or an auditor say why the earlier one stands.")
            subject = digest([claim.id, sorted({result for _run, result in claim.other_results})])
            yield _on_claim(claim, "result_changed", message, remedy, "waive").at(unit, subject=subject)


def standing_rulings(state: GateState) -> Iterator[Blocker]:
    """Neither ending a claim nor giving the manuscript a new name undoes what was found against a sentence."""
    claims = {claim.id: claim for claim in state.claims}
    for ruling in state.rulings:
        claim = claims[ruling.claim_id]
        unit = state.edited_form(claim)
        if unit is None or not ruling.bears_on(unit.text):
            continue
        cites_another_work = claim.work and unit.keys and not state.keys_of(claim, unit.keys)
        is_answered = any(later.paper_id == claim.paper_id for later in state.verified_on(unit))
        if not cites_another_work and not is_answered:
            message = _("This sentence still stands. {ruling}", ruling=ruling.message)
            remedy = _("Correct or remove the sentence, or have an owner or an auditor look at it again.")
            subject = digest(["ruling", claim.id, unit.identity])
            yield _on_claim(claim, "ruling_stands", message, remedy, "waive").at(unit, subject=subject)


def abandoned_sentences(state: GateState) -> Iterator[Blocker]:
    """An agent cannot clear a claim by ending it while its sentence stands, even with other words or numbers in it."""
    ended = [(claim, claim.ending) for claim in state.claims if claim.ending]
    cleared = {identity for claim, ending in ended if ending.by_person for identity in claim.covers}
    for claim, ending in ended:
        if ending.by_person or (claim.covers and not state.is_about_this(claim)):
            continue
        unit = state.edited_form(claim)
        if unit and unit.identity not in state.claims_on and unit.identity not in cleared:
            message = _("This sentence still stands, and no person ended its claim {claim}.", claim=claim.id)
            remedy = _("Remove the sentence, or add a claim that covers it.")
            blocker = Blocker("sentence_abandoned", message, remedy, subject=unit.identity, settled_by=("waive",))
            yield blocker.at(unit, key=", ".join(unit.keys))


def nothing_to_judge(state: GateState) -> Iterator[Blocker]:
    if not state.manuscript and not state.live:
        message = _("There is no manuscript and no claim to judge.")
        yield Blocker("no_claims", message, _("Hand a manuscript in."), subject=digest("no_claims"))
