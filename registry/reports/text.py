"""Results as plain text, for a terminal or a model. Each function takes an operation's JSON."""

from collections.abc import Iterator, Sequence

from retrieval.records import Json

MODEL_BUDGET = 7800  # characters; DSH cuts the middle out of a longer result when it compacts a conversation
LONGEST_VALUE = 300
SEVERITY = {"NOT_FOUND": 1, "MISMATCH": 2, "INCONCLUSIVE": 3, "VERIFIED": 4}


def within_budget(blocks: Sequence[str], how_to_get_more: str) -> str:
    """As many whole blocks as fit, in order, and a last line that counts the rest."""
    room = MODEL_BUDGET - 200
    for shown, block in enumerate(blocks):
        room -= len(block) + 1
        if room < 0 and shown:
            return "\n".join([*blocks[:shown], f"… and {len(blocks) - shown} more. {how_to_get_more}"])
    return "\n".join(blocks)[:MODEL_BUDGET]


def shortened(text: str) -> str:
    return text if len(text) <= LONGEST_VALUE else f"{text[: LONGEST_VALUE - 1]}…"


def file_and_line(item: Json) -> str:
    return ":".join(str(part) for part in (item["file"], item["line"]) if part)


def heading_line(*parts: str) -> str:
    return "  ".join(filter(None, parts))


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def tally(counts: Json) -> str:
    return ", ".join(f"{count} {name}" for name, count in counts.items() if count)


def _work(work: Json, year: int | None, venue: str) -> str:
    authors = f"{work['authors'][0]} et al." if len(work["authors"]) > 1 else "".join(work["authors"])
    return shortened(" · ".join(str(part) for part in (work["title"], authors, venue, year, work["doi"]) if part))


def worst_first(row: Json) -> tuple[int, int]:
    """The order of references in a report: errors, then warnings, then the entries that are right."""
    return ("error", "warning", None).index(row["severity"]), 0 if row["retracted_by"] else SEVERITY[row["verdict"]]


def reference_lines(row: Json) -> Iterator[str]:
    verdict = row["verdict"] + (", RETRACTED" if row["retracted_by"] else "")
    yield heading_line(file_and_line(row), verdict, row["key"], f"({row['reason']})", row["severity"])
    yield f"  {row['message']}"
    cited, record = row["cited"], row["record"]
    if row["fields"] and not any(field["name"] == "title" for field in row["fields"]):
        yield f"  work:    {shortened(cited['title'] or record['title'])}"
    for field in row["fields"]:
        yield f"  {field['name']:8} cited:  {shortened(field['cited'])}"
        yield f"  {'':8} record: {shortened(field['record'])}  [{field['source']}]"
    if not row["fields"] and row["verdict"] != "VERIFIED":
        yield f"  cited:  {shortened(cited['raw']) or _work(cited, cited['year'], cited['venue'])}"
    if record and not row["fields"]:
        year, venue = next(iter(record["years"]), None), next(iter(record["venues"]), "")
        yield f"  record: {_work(record, year, venue)}  [{record['source']}]"
    for notice in row["notices"]:
        details = " ".join(filter(None, (notice["date"], notice["doi"], shortened(notice["detail"]))))
        yield f"  notice: {notice['kind'].replace('_', ' ')} {details}  [{notice['source']}]"
    if row["remedy"]:
        yield f"  → {row['remedy']}"


def problem_block(problem: Json) -> str:
    heading = heading_line(file_and_line(problem), problem["severity"].upper(), f"({problem['code']})")
    return f"{heading}\n  {problem['message']}" + (f"\n  → {problem['remedy']}" if problem["remedy"] else "")


def check_blocks(result: Json) -> list[str]:
    """Errors, then warnings, then notices, and a summary last. A right entry with nothing to note is only counted."""
    rows = sorted(result["references"], key=worst_first)
    blocks = []
    for severity in ("error", "warning"):
        blocks += ["\n".join(reference_lines(row)) for row in rows if row["severity"] == severity]
        blocks += [problem_block(problem) for problem in result["problems"] if problem["severity"] == severity]
    blocks += ["\n".join(reference_lines(row)) for row in rows if row["notices"] and not row["severity"]]
    counts = result["counts"] | {"retracted": sum(bool(row["retracted_by"]) for row in rows)}
    summary = counted(len(rows), "reference") + (f": {tally(counts)}." if rows else ".")
    severities = [row["severity"] for row in rows]
    if any(severities):
        summary += f" {counted(severities.count('error'), 'error')}, {counted(severities.count('warning'), 'warning')}."
    if result["problems"]:
        summary += f" {counted(len(result['problems']), 'problem')} in the files."
    if result["index"]:
        summary += f" Local index: {', '.join(result['index'])}."
    if unasked := sorted({source for row in rows for source in row["unasked"]}):
        summary += f" Could not ask: {', '.join(unasked)}."
    return [*blocks, summary]
