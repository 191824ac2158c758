"""No sequence of operations revives a contradicted claim, or passes a gate that has a live blocker."""

import random
from contextlib import suppress

import pytest
from django.db import IntegrityError, transaction

from ledger.models import Claim, Manuscript
from ledger.services.claims import claim_judge, claim_retire
from ledger.services.gates import gate_sign
from ledger.services.policy import policy_change
from ledger.services.waivers import waivers_grant
from registry_common.errors import Refusal
from tests.fixtures.exports import faults_in
from tests.fixtures.ledger import VERBATIM, WORK
from tests.fixtures.manuscripts import CITING
from tests.ledger.services.test_claims import age_the_answers

STATEMENTS = [VERBATIM, "We prune decoders in waves.", "Encoders gain nothing."]
EXTRAS = ["", "", "", r"See~\cite{invented}.", r"See~\cite{nowhere}.", "Encoders gain nothing."]


class Machine:
    """Does random things, and keeps its own account of what ought to block."""

    def __init__(self, seed, sources, call, hand_in, paper_id, owner):
        self.random, self.sources, self.call, self.hand_in = random.Random(seed), sources, call, hand_in
        self.paper_id, self.owner, self.project = paper_id, owner, owner.project
        self.contradicted, self.retired_by_person, self.waived = set(), set(), set()
        self.text, self.passes = None, 0

    def any_claim(self):
        claims = list(self.project.claims.order_by("pk"))
        return self.random.choice(claims[-4:]) if claims else self.add()

    def add(self):
        statement, earlier = self.random.choice(STATEMENTS), self.project.claims.last()
        supersedes = earlier.public_id if earlier and self.random.random() < 0.3 else ""
        quote = statement if statement in WORK["abstract"] else "It does not help encoders."
        evidence = {"paper_id": self.paper_id, "locator": "abstract", "quote": quote, "supersedes": supersedes}
        return Claim.named(self.project, self.call("claim_add", statement=statement, **evidence)["claim_id"])

    def check(self):
        self.call("claim_check")

    def judge(self):
        claim_judge(
            self.owner,
            self.any_claim(),
            self.random.choice(["supports", "supports", "unsupported", "refutes"]),
            "Read.",
        )

    def judge_as_agent(self):
        self.call("claim_check", claim_id=self.any_claim().public_id, judgement="supports")

    def retire_as_agent(self):
        self.call("claim_retire", claim_id=self.any_claim().public_id, reason="In the way.")

    def retire(self):
        for claim in self.project.claims.filter(retirement=None).exclude(status="verified"):
            claim_retire(self.owner, claim, "Removed.")
            self.retired_by_person.add(claim.pk)

    def edit(self):
        self.text = f"{CITING} {self.random.choice(EXTRAS)}"
        self.hand_in(self.text)

    def waive(self):
        blockers = [blocker for blocker in self.call("gate_check")["blockers"] if blocker["waivable"]]
        if blockers:
            waivers_grant(self.owner, Manuscript.objects.first(), [blockers[0]["waivable"]], "Seen.")
            self.waived.add(blockers[0]["key"])

    def change_policy(self):
        policy_change(self.owner, support_judges=self.random.choice(["person", "agent", "none"]))

    def retract(self):
        if self.random.random() < 0.15:
            self.sources.retract(WORK["doi"])
            age_the_answers()

    def submit(self):
        self.call("gate_check")
        gate_sign(self.owner, self.project.gates.last())
        self.call("gate_check", stage="submitted")

    def tamper(self):
        with suppress(IntegrityError), transaction.atomic():
            Claim.objects.filter(status="contradicted").update(status="unverified")

    def step(self):
        moves = [self.add, self.check, self.check, self.judge, self.judge_as_agent, self.retire_as_agent, self.retire]
        moves += [self.edit, self.waive, self.change_policy, self.retract, self.submit, self.tamper]
        with suppress(Refusal):
            self.random.choice(moves)()
        now = set(self.project.claims.filter(status="contradicted").values_list("pk", flat=True))
        assert self.contradicted <= now
        self.contradicted = now
        self.judge_the_gate()

    def judge_the_gate(self):
        if self.call("gate_check")["status"] == "passed":
            self.passes += 1
            self.assert_nothing_blocks()

    def assert_nothing_blocks(self):
        assert self.contradicted <= self.retired_by_person
        live = self.project.claims.filter(retirement=None, successors=None)
        if self.text:
            live = live.exclude(sentence="")  # those that cover no sentence count for nothing
        else:
            assert live
        assert set(live.values_list("status", flat=True)) <= {"verified"}
        if self.text:
            assert live.filter(statement=VERBATIM) or self.waived
            assert "nowhere" not in self.text
            assert "invented" not in self.text or "invented" in self.waived
            assert all(claim.sentence.replace("%", r"\%").rstrip(".") in self.text for claim in live)


@pytest.mark.parametrize("seed", [0, 1, 2, 4, 5])
def test_any_sequence(seed, sources, call, hand_in, paper_id, owner):
    machine = Machine(seed, sources, call, hand_in, paper_id, owner)
    call("claim_add", statement=VERBATIM, paper_id=paper_id, locator="abstract", quote=VERBATIM)
    machine.judge_the_gate()
    for _ in range(25):
        machine.step()
    assert machine.passes > 1, "this seed never reached a pass, so it tested half of the rule"
    assert faults_in(call("evidence_export")["files"]) == []
