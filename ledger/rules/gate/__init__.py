"""The gate: may this manuscript be submitted? A pure function of one state."""

from collections import Counter
from dataclasses import dataclass

from ledger.rules.chain import digest
from ledger.rules.gate.blockers import RULES, is_about_this
from ledger.rules.gate.state import Blocker, GateState
from ledger.rules.policy import Policy


@dataclass(frozen=True, slots=True)
class Coverage:
    citing_sentences: int
    with_claim: int
    with_verified_claim: int


@dataclass(frozen=True, slots=True)
class Waived:
    blocker: Blocker
    reason: str
    by: str


@dataclass(frozen=True, slots=True)
class RetiredContradiction:
    claim_id: str
    statement: str
    reason: str
    by: str


@dataclass(frozen=True, slots=True)
class Report:
    status: str
    blockers: list[Blocker]
    coverage: Coverage
    waived: list[Waived]
    retired: list[RetiredContradiction]
    references: dict[str, int]  # by verdict
    claims: dict[str, int]  # by status
    bases: dict[str, int]  # the verified claims, by what established their support
    policy: Policy


def judge(state: GateState) -> Report:
    blockers, waived = [], []
    for blocker in (blocker for rule in RULES for blocker in rule(state)):
        if waiver := state.waivers.get(blocker.waivable):
            waived.append(Waived(blocker, waiver.reason, waiver.by))
        else:
            blockers.append(blocker)
    claims = [claim for claim in state.live if is_about_this(claim, state)]
    return Report(
        status="blocked" if blockers else "passed",
        blockers=blockers,
        coverage=_coverage(state),
        waived=waived,
        retired=[
            RetiredContradiction(claim.id, claim.statement, claim.ending.reason, claim.ending.by)
            for claim in state.claims
            if claim.ending and claim.status == "contradicted"
        ],
        references=dict(Counter(str(cited.finding.verdict) for cited in state.cited)),
        claims=dict(Counter(claim.status for claim in claims)),
        bases=dict(Counter(claim.basis for claim in claims if claim.status == "verified")),
        policy=state.policy,
    )


def _coverage(state: GateState) -> Coverage:
    claims = [state.claims_on.get(key, []) for key, sentence in state.worded if sentence.keys]
    verified = sum(any(claim.status == "verified" for claim in covering) for covering in claims)
    return Coverage(len(claims), sum(map(bool, claims)), verified)


def hashes(state: GateState) -> dict[str, str]:
    """What a receipt says was judged."""
    return {
        "manuscript": state.manuscript,
        "references": digest([cited.standing for cited in state.cited]),
        "claims": digest(
            [
                [c.id, c.statement, c.sentence, c.status, c.basis, c.paper_id, c.run_id, c.value, bool(c.ending)]
                for c in state.claims
            ]
        ),
        "waivers": digest(sorted(state.waivers)),
        "policy": digest(state.policy),
    }
