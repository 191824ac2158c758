"""One fault gives one blocker. A blocker that only echoes another is left out while that other one stands."""

from collections.abc import Sequence

from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import GateState

ON_A_CITATION = ("citation_rejected", "citation_doubt", "claim_needed")
ON_A_NUMBER = ("number_conflict", "number_untraced")
# What each blocker speaks for, in its own sentence or row.
SPEAKS_FOR = {
    "claim_contradicted": ("ruling_stands", "sentence_abandoned", *ON_A_CITATION, *ON_A_NUMBER),
    "claim_unverified": ("ruling_stands", "sentence_abandoned", *ON_A_CITATION, *ON_A_NUMBER),
    "sentence_changed": ("ruling_stands", "sentence_abandoned", *ON_A_CITATION, *ON_A_NUMBER),
    "result_changed": ON_A_NUMBER,
    "ruling_stands": ("sentence_abandoned", *ON_A_CITATION, *ON_A_NUMBER),
    "citation_rejected": ("claim_needed",),
    "citation_doubt": ("claim_needed",),
    "claim_needed": ("sentence_abandoned",),
    "number_conflict": ("sentence_abandoned",),
}
NOT_FOUND = "reference_not_found"
WAITS_FOR_A_REFERENCE = ("reference_", "source_in_doubt", "notices_unknown")


def without_echoes(blockers: Sequence[Blocker], state: GateState) -> list[Blocker]:
    """Never empties the list: each blocker that is left out yields to one that stays, or that yields in its turn."""
    spoken_for = {
        (blocker.place, code)
        for blocker in blockers
        if blocker.place in state.unit_at
        for code in SPEAKS_FOR.get(blocker.code, ())
    }
    references = [blocker for blocker in blockers if blocker.code.startswith("reference_")]
    unsettled = [blocker.key for blocker in references]
    unsound = {blocker.key for blocker in references if blocker.severity == "error" or blocker.code == NOT_FOUND}
    has_undefined_keys = any(blocker.code == "undefined_key" for blocker in blockers)
    claims = {claim.id: claim for claim in state.live}

    def is_unsound(key: str) -> bool:
        return key in unsound or (has_undefined_keys and key not in state.references)

    def echoes_a_reference(blocker: Blocker) -> bool:
        if blocker.code == "claim_unverified":
            claim = claims[blocker.claim_id]
            return claim.reason.startswith(WAITS_FOR_A_REFERENCE) and bool(state.keys_of(claim, unsettled))
        return blocker.code in ON_A_CITATION and all(map(is_unsound, blocker.key.split(", ")))

    kept: dict[str, Blocker] = {}
    for blocker in blockers:
        if (blocker.place, blocker.code) not in spoken_for and not echoes_a_reference(blocker):
            kept.setdefault(blocker.subject, blocker)
    return list(kept.values())
