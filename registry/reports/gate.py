"""A gate's result as plain text, for a terminal or a model."""

from collections.abc import Iterator, Sequence

from registry.reports.text import counted, file_and_line, heading_line, shortened, tally
from retrieval.records import Json

UNUSUAL_BASES = {"agent": "judged by an agent", "unjudged": "with no judgement"}
READINGS = {"no_doubt": "read with no doubt", "unrelated": "seemingly unrelated", "conflicts": "in conflict"}
NUMBERS = {
    "traced": "traced to results",
    "derived": "derived from others",
    "repeated": "repeated from a table",
    "cited": "from cited works",
    "claimed": "bound by a claim",
    "vouched": "vouched for",
    "conflict": "in conflict",
}
DEEDS = {
    "waive": "waive it",
    "judge_doubt": "judge it",
    "judge_claim": "judge it",
    "carry_over": "carry the claim over",
    "accept_draft": "accept the draft",
    "vouch": "vouch for it",
    "pin": "pin it to its source",
    "retire": "retire the claim",
}


def _blocker(blocker: Json, drafts: Sequence[Json]) -> str:
    lines = [heading_line(file_and_line(blocker), blocker["code"]), f"  {blocker['message']}"]
    if blocker["title"]:
        lines.append(f"  work: {shortened(blocker['title'])}")
    if blocker["sentence"]:
        lines.append(f"  {'sentence' if blocker['table'] is None else 'table'}: {blocker['sentence']}")
    for draft in drafts:
        if blocker["code"] == "claim_needed" and draft["sentence"] == blocker["sentence"]:
            source = draft["paper_id"] or f"{draft['identifier'] or draft['key']} (not ingested)"
            lines += [f"  try {source}, {best['locator']}: {shortened(best['text'])}" for best in draft["passages"][:1]]
    lines.append(f"  → {blocker['remedy']}")
    if blocker["settled_by"]:
        lines.append(f"    In the admin, a person can {' or '.join(DEEDS[deed] for deed in blocker['settled_by'])}.")
    return "\n".join(lines)


def _accounted(counts: Json, names: dict[str, str]) -> str:
    return tally({words: counts.get(name, 0) for name, words in names.items()}) or "none"


def _accounts(result: Json) -> Iterator[str]:
    """What the result covers, and what it does not."""
    references = f"References: {tally(result['references']) or 'none'}."
    if result["scope"] == "references":
        yield f"{references} This is a bibliography, so no citation and no number was judged."
        return
    yield f"{references} Claims: {tally(result['claims']) or 'none'}. Waived: {len(result['waived'])}."
    if result["scope"] == "claims":
        return
    citations, numbers, coverage = result["citations"], result["numbers"], result["coverage"]
    yield f"Citations: {_accounted(citations, READINGS)}. Not read: {citations.get('unread', 0)}."
    yield f"Numbers: {_accounted(numbers, NUMBERS)}. Not accounted for: {numbers.get('untraced', 0)}."
    yield (
        f"Coverage: {coverage['with_claim']} of {counted(coverage['citing_sentences'], 'citing sentence')} with a "
        f"claim, {coverage['with_verified_claim']} with a verified one."
    )
    if loose := result["loose_claims"]:
        yield f"Claims that cover no sentence, and count for nothing: {shortened(', '.join(loose))}"


def _exceptions(result: Json) -> Iterator[str]:
    for basis, how in UNUSUAL_BASES.items():
        if basis in result["bases"]:
            yield f"Verified {how}: {result['bases'][basis]}."
    if "unverified" not in result["policy"]["block_on"]:
        yield "By this project's policy, unverified claims do not block."
    if not result["policy"]["require_anchors"]:
        yield "By this project's policy, claims need no anchors."


def _next_step(result: Json) -> Iterator[str]:
    if not result["gate_id"]:
        return
    if result["signed_by"]:
        yield f"Signed by {result['signed_by']}."
    elif any(blocker["settled_by"] for blocker in result["blockers"]):
        yield f"To settle them: {result['link']}"
    elif result["status"] == "passed" and result["scope"] != "references":
        yield f"To sign it: {result['link']}"


def gate_summary(result: Json) -> str:
    what = result["manuscript"] or "the claims alone"
    if result["version"]:
        what += f", version {result['version']}"
    if result["scope"] == "references":
        what += ", references only"
    blockers = f" by {counted(len(result['blockers']), 'blocker')}" if result["blockers"] else ""
    chain = result["receipt"]["chain"]
    recorded = f"Receipt {result['gate_id']}" if result["gate_id"] else "Not recorded"
    lines = [
        f"Gate {result['status'].upper()}{blockers}: {what}. Stage: {result['stage']}.",
        *_accounts(result),
        *_exceptions(result),
        *_next_step(result),
        f"{recorded}: chain at event {chain['seq']}, {chain['head']}",
    ]
    return "\n".join(lines)


def _settled(how: str, row: Json) -> str:
    lines = [f"{how} by {row['by']}: {row['blocker']['message']}", row["reason"]]
    return "\n  ".join(filter(None, lines))


def gate_blocks(result: Json) -> list[str]:
    """The summary first, then each blocker, then what people have set aside."""
    return [
        gate_summary(result),
        *(_blocker(blocker, result["drafts"]) for blocker in result["blockers"]),
        *(
            f"Contradicted, and retired by {row['by']}: {row['claim_id']} {row['statement']}\n  {row['reason']}"
            for row in result["retired"]
        ),
        *(_settled("Waived", row) for row in result["waived"]),
        *(_settled("Accepted", row) for row in result["decided"]),
        *(heading_line(file_and_line(row), "warning", row["message"]) for row in result["warnings"]),
        *(heading_line(name, "not used", why) for name, why in result["unmatched_pdfs"].items()),
    ]
