"""A gate's result as plain text, for a terminal or a model."""

from collections.abc import Sequence

from registry.reports.text import counted, file_and_line, heading_line, shortened, tally
from retrieval.records import Json

UNUSUAL_BASES = {"agent": "judged by an agent", "unjudged": "with no judgement"}


def _blocker(blocker: Json, drafts: Sequence[Json]) -> str:
    lines = [heading_line(file_and_line(blocker), blocker["code"]), f"  {blocker['message']}"]
    if blocker["sentence"]:
        lines.append(f"  sentence: {blocker['sentence']}")
    for draft in drafts:
        if blocker["code"] == "claim_needed" and draft["sentence"] == blocker["sentence"]:
            source = draft["paper_id"] or f"{draft['identifier'] or draft['key']} (not ingested)"
            lines += [f"  try {source}, {best['locator']}: {shortened(best['text'])}" for best in draft["passages"][:1]]
    return "\n".join([*lines, f"  → {blocker['remedy']}"])


def gate_summary(result: Json) -> str:
    what = result["manuscript"] or "the claims alone"
    what += f", version {result['version']}" if result["version"] else ""
    blockers = f" by {counted(len(result['blockers']), 'blocker')}" if result["blockers"] else ""
    coverage, chain = result["coverage"], result["receipt"]["chain"]
    lines = [
        f"Gate {result['status'].upper()}{blockers}: {what}. Stage: {result['stage']}.",
        f"References: {tally(result['references']) or 'none'}. Claims: {tally(result['claims']) or 'none'}. "
        f"Waived: {len(result['waived'])}.",
        f"Coverage: {coverage['with_claim']} of {counted(coverage['citing_sentences'], 'citing sentence')} with a "
        f"claim, {coverage['with_verified_claim']} with a verified one.",
    ]
    lines += [
        f"Verified {how}: {result['bases'][name]}." for name, how in UNUSUAL_BASES.items() if name in result["bases"]
    ]
    if "unverified" not in result["policy"]["block_on"]:
        lines.append("By this project's policy, unverified claims do not block.")
    if not result["policy"]["require_anchors"]:
        lines.append("By this project's policy, claims need no anchors.")
    if result["status"] == "passed" and result["gate_id"]:
        lines.append(f"Signed by {result['signed_by']}." if result["signed_by"] else f"To sign it: {result['link']}")
    recorded = f"Receipt {result['gate_id']}" if result["gate_id"] else "Not recorded"
    return "\n".join([*lines, f"{recorded}: chain at event {chain['seq']}, {chain['head']}"])


def gate_blocks(result: Json) -> list[str]:
    """The summary first, then each blocker, then what people have set aside."""
    return [
        gate_summary(result),
        *(_blocker(blocker, result["drafts"]) for blocker in result["blockers"]),
        *(
            f"Contradicted, and retired by {row['by']}: {row['claim_id']} {row['statement']}\n  {row['reason']}"
            for row in result["retired"]
        ),
        *(f"Waived by {row['by']}: {row['blocker']['message']}\n  {row['reason']}" for row in result["waived"]),
    ]
