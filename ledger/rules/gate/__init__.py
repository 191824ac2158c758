"""The gate: may this manuscript be submitted? A pure function of one state."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Literal

from ledger.rules.chain import digest
from ledger.rules.gate import citations, claims, numbers, references
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.echoes import without_echoes
from ledger.rules.gate.state import GateState
from ledger.rules.policy import Policy
from retrieval.records import Problem

# Every reason for which a gate blocks, in the order of the report.
RULES: tuple[Callable[[GateState], Iterator[Blocker]], ...] = (
    claims.contradicted_claims,
    claims.unverified_claims,
    claims.changed_sentences,
    claims.changed_results,
    claims.standing_rulings,
    references.unsound_references,
    references.unreadable_input,
    numbers.conflicting_numbers,
    citations.rejected_citations,
    citations.doubted_citations,
    citations.unclaimed_citations,
    claims.abandoned_sentences,
    numbers.untraced_numbers,
    citations.unread_citations,
    claims.nothing_to_judge,
)
Scope = Literal["manuscript", "references", "claims"]


@dataclass(frozen=True, slots=True)
class Coverage:
    citing_sentences: int
    with_claim: int
    with_verified_claim: int


@dataclass(frozen=True, slots=True)
class Settled:
    """A blocker that a person has set aside."""

    blocker: Blocker
    reason: str
    by: str
    id: int = 0  # of the waiver or the decision


@dataclass(frozen=True, slots=True)
class RetiredContradiction:
    claim_id: str
    statement: str
    reason: str
    by: str


@dataclass(frozen=True, slots=True)
class Report:
    status: str
    scope: Scope  # a bare bibliography is judged for its references only
    blockers: list[Blocker]
    coverage: Coverage
    waived: list[Settled]
    decided: list[Settled]  # doubts that a member has judged, and numbers that one has vouched for
    retired: list[RetiredContradiction]
    references: dict[str, int]  # by verdict
    citations: dict[str, int]  # by reading
    numbers: dict[str, int]  # by status; the untraced that a claim binds or a person vouches for are counted apart
    claims: dict[str, int]  # by status
    bases: dict[str, int]  # the verified claims, by what established their support
    loose_claims: list[str]  # they cover no sentence, and count for nothing
    warnings: list[Problem]
    policy: Policy


def judge(state: GateState) -> Report:
    standing: list[Blocker] = []
    waived: dict[str, Settled] = {}
    decided: dict[str, Settled] = {}
    for found in (blocker for rule in RULES for blocker in rule(state)):
        blocker = _completed(found, state)
        decision = state.decisions.get(blocker.subject)
        if waiver := state.waivers.get(blocker.waivable):
            waived.setdefault(blocker.subject, Settled(blocker, waiver.reason, waiver.by, waiver.id))
        elif decision and decision.accepted:
            decided.setdefault(blocker.subject, Settled(blocker, decision.note, decision.by, decision.id))
        else:
            standing.append(blocker)
    return Report(
        status="blocked" if standing else "passed",
        scope="manuscript" if state.units else "references" if state.manuscript else "claims",
        blockers=without_echoes(standing, state),
        coverage=_coverage(state),
        waived=list(waived.values()),
        decided=list(decided.values()),
        retired=_retired_contradictions(state),
        references=dict(Counter(str(cited.finding.verdict) for cited in state.cited)),
        citations=dict(Counter(reading.reading for reading in state.readings)),
        numbers=_number_counts(state, set(decided)),
        claims=dict(Counter(claim.status for claim in state.live)),
        bases=dict(Counter(claim.basis for claim in state.live if claim.status == "verified")),
        loose_claims=[claim.id for claim in state.loose],
        warnings=[row for row in state.problems if not references.blocks(row)],
        policy=state.policy,
    )


def _completed(blocker: Blocker, state: GateState) -> Blocker:
    return replace(
        blocker,
        manuscript=state.name,
        file=blocker.file or state.main,
        waivable=blocker.subject if "waive" in blocker.settled_by else "",
    )


def _coverage(state: GateState) -> Coverage:
    citing = [unit for unit in state.units if unit.keys]
    with_claim = [unit for unit in citing if unit.identity in state.claims_on]
    return Coverage(len(citing), len(with_claim), len([unit for unit in with_claim if state.verified_on(unit)]))


def _retired_contradictions(state: GateState) -> list[RetiredContradiction]:
    own = [claim for claim in state.claims if claim.is_tied_here or not claim.covers or state.is_about_this(claim)]
    return [
        RetiredContradiction(claim.id, claim.statement, claim.ending.reason, claim.ending.by)
        for claim in own
        if claim.ending and claim.status == "contradicted"
    ]


def _number_counts(state: GateState, decided: set[str]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for number in state.numbers:
        is_claimed = number.status == "untraced" and numbers.is_claimed(number, state)
        counts["claimed" if is_claimed else number.status] += 1
    for subject, group in numbers.untraced_groups(state).items():
        if subject in decided:
            counts["untraced"] -= len(group)
            counts["vouched"] += len(group)
    return dict(+counts)


def hashes(state: GateState, report: Report) -> dict[str, str]:
    """What a receipt says was judged, and so what a signature covers.

    Waivers and decisions count by their ids: one that is given again after a signature is not the one that was signed.
    """
    return {
        "manuscript": state.manuscript,
        "references": digest([cited.subject for cited in state.cited]),
        "citations": digest([[row.key, row.reading, row.quotation_found] for row in state.readings]),
        "numbers": digest([[row.number_id, row.status] for row in state.numbers]),
        "claims": digest([[[claim.id, claim.status, claim.basis] for claim in state.live], report.retired]),
        "waivers": digest([[row.id for row in report.waived], [row.id for row in report.decided]]),
        "policy": digest(state.policy),
    }
