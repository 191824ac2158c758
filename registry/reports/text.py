"""Results as plain text, for a terminal or a model. Each function takes an operation's JSON."""

from collections.abc import Iterator, Sequence

from retrieval.records import Json

MODEL_BUDGET = 7800  # characters; DSH cuts the middle out of a longer result when it compacts a conversation
LONGEST_VALUE = 300
SEVERITY = {"NOT_FOUND": 1, "MISMATCH": 2, "INCONCLUSIVE": 3, "VERIFIED": 4}
UNUSUAL_BASES = {"agent": "judged by an agent", "unjudged": "with no judgement"}


def within_budget(blocks: Sequence[str], how_to_get_more: str) -> str:
    """As many whole blocks as fit, in order, and a last line that counts the rest."""
    room = MODEL_BUDGET - 200
    for shown, block in enumerate(blocks):
        room -= len(block) + 1
        if room < 0 and shown:
            return "\n".join([*blocks[:shown], f"… and {len(blocks) - shown} more. {how_to_get_more}"])
    return "\n".join(blocks)[:MODEL_BUDGET]


def _short(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"


def _place(item: Json) -> str:
    return ":".join(str(part) for part in (item["file"], item["line"]) if part)


def _heading(*parts: str) -> str:
    return "  ".join(filter(None, parts))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def _tally(counts: Json) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _work(work: Json, year: int | None, venue: str) -> str:
    authors = work["authors"][0] + " et al." * (len(work["authors"]) > 1) if work["authors"] else ""
    return _short(" · ".join(str(part) for part in (work["title"], authors, venue, year, work["doi"]) if part))


def reference_lines(row: Json) -> Iterator[str]:
    verdict = row["verdict"] + (", RETRACTED" if row["retracted_by"] else "")
    yield _heading(_place(row), verdict, row["key"], f"({row['reason']})")
    yield f"  {row['message']}"
    cited, record = row["cited"], row["record"]
    for field in row["fields"]:
        yield f"  {field['name']:8} cited:  {_short(field['cited'])}"
        yield f"  {'':8} record: {_short(field['record'])}  [{field['source']}]"
    if not row["fields"] and row["verdict"] != "VERIFIED":
        yield f"  cited:  {_short(cited['raw']) or _work(cited, cited['year'], cited['venue'])}"
    if record and not row["fields"]:
        year, venue = next(iter(record["years"]), None), next(iter(record["venues"]), "")
        yield f"  record: {_work(record, year, venue)}  [{record['source']}]"
    for notice in row["notices"]:
        details = " ".join(filter(None, (notice["date"], notice["doi"], _short(notice["detail"]))))
        yield f"  notice: {notice['kind'].replace('_', ' ')} {details}  [{notice['source']}]"
    if row["remedy"]:
        yield f"  → {row['remedy']}"


def _problem(problem: Json) -> str:
    heading = _heading(_place(problem), problem["severity"].upper(), f"({problem['code']})")
    return f"{heading}\n  {problem['message']}" + (f"\n  → {problem['remedy']}" if problem["remedy"] else "")


def check_blocks(result: Json) -> list[str]:
    """The findings, worst first, and a summary last. A verified entry with nothing to note is only counted."""
    ranked: list[tuple[float, str]] = [
        (0 if row["retracted_by"] else SEVERITY[row["verdict"]], "\n".join(reference_lines(row)))
        for row in result["references"]
        if row["verdict"] != "VERIFIED" or row["notices"] or row["retracted_by"]
    ]
    ranked += [(2.5 if problem["severity"] == "error" else 5, _problem(problem)) for problem in result["problems"]]
    rows = result["references"]
    counts = result["counts"] | {"retracted": sum(bool(row["retracted_by"]) for row in rows)}
    summary = counted(len(rows), "reference") + (f": {_tally(counts)}." if rows else ".")
    if result["problems"]:
        summary += f" {counted(len(result['problems']), 'problem')} in the files."
    if result["index"]:
        summary += f" Local index: {', '.join(result['index'])}."
    if unasked := sorted({source for row in rows for source in row["unasked"]}):
        summary += f" Could not ask: {', '.join(unasked)}."
    return [*(block for _, block in sorted(ranked, key=lambda pair: pair[0])), summary]


def _blocker(blocker: Json, drafts: Sequence[Json]) -> str:
    lines = [_heading(_place(blocker), blocker["code"]), f"  {blocker['message']}"]
    if blocker["sentence"]:
        lines.append(f"  sentence: {blocker['sentence']}")
    for draft in drafts:
        if blocker["code"] == "claim_needed" and draft["sentence"] == blocker["sentence"]:
            source = draft["paper_id"] or f"{draft['identifier'] or draft['key']} (not ingested)"
            lines += [f"  try {source}, {best['locator']}: {_short(best['text'])}" for best in draft["passages"][:1]]
    return "\n".join([*lines, f"  → {blocker['remedy']}"])


def gate_summary(result: Json) -> str:
    what = result["manuscript"] or "the claims alone"
    what += f", version {result['version']}" if result["version"] else ""
    blockers = f" by {counted(len(result['blockers']), 'blocker')}" if result["blockers"] else ""
    coverage, chain = result["coverage"], result["receipt"]["chain"]
    lines = [
        f"Gate {result['status'].upper()}{blockers}: {what}. Stage: {result['stage']}.",
        f"References: {_tally(result['references']) or 'none'}. Claims: {_tally(result['claims']) or 'none'}. "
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
