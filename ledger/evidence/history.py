"""A project as its events leave it."""

from dataclasses import asdict, dataclass, field

from ledger.rules.chain import GENESIS
from ledger.rules.policy import STAGES, Policy
from retrieval.records import Json


@dataclass(eq=False)
class ManuscriptHistory:
    name: str
    latest: Json = field(default_factory=dict)  # its last `manuscript.recorded`
    archived: bool = False
    findings: dict[str, Json] = field(default_factory=dict)  # by key: each `reference.checked` on the latest version
    changed_seq: int = 0
    perhaps_changed_seq: int = 0  # format 1 did not say whether a reference's news outdated the gates


@dataclass(eq=False)
class GateHistory:
    gate_id: str
    receipt: Json
    manuscript: ManuscriptHistory | None
    version: int | None
    manuscript_is_sure: bool = True
    signer: str = ""  # who signed this very gate


@dataclass
class History:
    project: str = ""
    seq: int = 0
    head: str = GENESIS
    stage: str = STAGES[0]
    policy: Json = field(default_factory=lambda: asdict(Policy()))
    changed_seq: int = 0
    is_format_1: bool = True  # no event shows that a later release has written to it
    claims: dict[str, Json] = field(default_factory=dict)
    runs: dict[str, Json] = field(default_factory=dict)
    papers: dict[str, Json] = field(default_factory=dict)
    documents: dict[str, Json] = field(default_factory=dict)
    manuscripts: dict[str, ManuscriptHistory] = field(default_factory=dict)
    gates: dict[str, GateHistory] = field(default_factory=dict)
    signatures: list[GateHistory] = field(default_factory=list)  # the signed gates, in order of signing
    submissions: list[Json] = field(default_factory=list)
    waivers: list[Json] = field(default_factory=list)
    # Hashes of attachments: a paper's latest note and plan, and each round of the panel.
    notes: dict[str, str] = field(default_factory=dict)
    plans: dict[str, str] = field(default_factory=dict)
    rounds: dict[str, str] = field(default_factory=dict)

    def is_stale(self, gate: GateHistory) -> bool | None:
        """None where a chain of format 1 does not say."""
        judged_at, manuscript = gate.receipt["chain"]["seq"], gate.manuscript
        if self.changed_seq > judged_at:
            return True
        if not gate.manuscript_is_sure:
            return None
        if manuscript and manuscript.changed_seq > judged_at:
            return True
        return None if manuscript and manuscript.perhaps_changed_seq > judged_at else False

    def signed_by(self, gate: GateHistory) -> str:
        """A signature covers what was judged, and so every pass of the same evidence."""
        covering = [signed for signed in self.signatures if signed.receipt["judged"] == gate.receipt["judged"]]
        return covering[-1].signer if covering and gate.receipt["status"] == "passed" else ""

    def claim_rows(self) -> list[Json]:
        superseded = {claim["supersedes"] for claim in self.claims.values()}

        def is_live(claim: Json) -> bool:
            is_replaced = claim["claim_id"] in superseded and claim["status"] != "contradicted"
            return claim["retired"] is None and not is_replaced

        return [claim | {"live": is_live(claim)} for claim in self.claims.values()]

    def latest_gates(self) -> dict[ManuscriptHistory | None, GateHistory]:
        """Each manuscript's. With no manuscript, the last gate on the claims alone."""
        latest = {gate.manuscript: gate for gate in self.gates.values()}
        if self.manuscripts:
            latest.pop(None, None)
        return latest
