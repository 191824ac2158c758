"""An audit as plain text. Each function takes the JSON of `manuscript_audit`."""

from collections import Counter, defaultdict
from typing import get_args

from ledger.numbers.findings import NumberStatus
from ledger.readings.reading import DOUBTS, Outcome
from registry.reports.text import check_blocks, counted, file_and_line, heading_line, shortened, tally
from retrieval.records import Json

MOST_LISTED = 10  # of files or lines; the JSON has them all


def doubted_citations(result: Json) -> list[Json]:
    """The most doubtful first."""
    return sorted((row for row in result["citations"] if row["reading"] in DOUBTS), key=lambda row: -row["doubt"])


def conflicting_numbers(result: Json) -> list[Json]:
    return [row for row in result["numbers"] if row["status"] == "conflict"]


def citation_details(row: Json) -> list[str]:
    lines = [row["message"], f"you wrote: {shortened(row['sentence'])}"]
    if row["passage"]["text"]:
        lines.append(f"the work:  {shortened(row['passage']['text'])}  [{row['passage']['locator']}]")
    if row["instead"]:
        lines.append(f"→ Did you mean {row['instead']}?")
    return lines


def number_details(row: Json) -> list[str]:
    lines = [row["message"]]
    for evidence in row["evidence"][:MOST_LISTED]:
        lines.append(heading_line(f"{evidence['value']} in {file_and_line(evidence)}", shortened(evidence["place"])))
    return lines


def _block(row: Json, label: str, subject: str, details: list[str]) -> str:
    return "\n  ".join([heading_line(file_and_line(row), label, subject), *details])


def audit_blocks(result: Json) -> list[str]:
    """What needs attention: references, then numbers that conflict, then citations in doubt."""
    *references, _summary = check_blocks(result)
    numbers = [_block(row, "CONFLICT", row["text"], number_details(row)) for row in conflicting_numbers(result)]
    citations = [
        _block(row, f"DOUBT ({row['reading']})", row["key"], citation_details(row)) for row in doubted_citations(result)
    ]
    return [*references, *numbers, *citations]


def audit_summary(result: Json) -> str:
    """What was accounted for, and what was not."""
    lines = []
    if result["only"] != "numbers":
        lines.append(check_blocks(result)[-1])
    if result["only"] in (None, "citations"):
        lines += _citations_summary(result["citations"])
    if result["only"] in (None, "numbers"):
        lines += _numbers_summary(result["numbers"]) + _results_summary(result["results"])
    return "\n".join(lines)


def _totals(noun: str, values: list[str], order: tuple[str, ...]) -> str:
    counts = Counter(values)
    parts = tally({value.replace("_", " "): counts[value] for value in order})
    return f"{counted(len(values), noun)}: {parts}." if values else f"No {noun}s."


def _some_of(names: list[str]) -> str:
    more = f" and {len(names) - MOST_LISTED} more" if len(names) > MOST_LISTED else ""
    return ", ".join(names[:MOST_LISTED]) + more


def _citations_summary(rows: list[Json]) -> list[str]:
    lines = [_totals("citation", [row["reading"] for row in rows], get_args(Outcome))]
    unread = defaultdict[str, list[str]](list)
    for row in rows:
        if row["reading"] == "unread":
            unread[row["message"]].append(row["key"])
    lines += [f"  Not read: {_some_of(list(dict.fromkeys(keys)))}. {why}" for why, keys in unread.items()]
    if any(row["reading"] == "no_doubt" for row in rows):
        lines.append("  “No doubt” means that nothing stood out, not that the work supports the sentence.")
    return lines


def _numbers_summary(rows: list[Json]) -> list[str]:
    lines = [_totals("number", [row["status"] for row in rows], get_args(NumberStatus))]
    if untraced := [file_and_line(row) for row in rows if row["status"] == "untraced"]:
        lines.append(f"  Untraced at {_some_of(list(dict.fromkeys(untraced)))}.")
    return lines


def _results_summary(files: Json) -> list[str]:
    if files["used"]:
        lines = [f"  Results used: {_some_of(list(files['used']))}."]
    elif files["read"]:
        lines = [f"  No number was traced to the {counted(files['read'], 'result file')} read."]
    else:
        lines = ["  No result file was found. Name yours with --results."]
    unread = list(files["unread"].items())
    lines += [f"  Not read: {path}. {why}" for path, why in unread[:MOST_LISTED]]
    if len(unread) > MOST_LISTED:
        lines.append(f"  Not read: {len(unread) - MOST_LISTED} more, which --format json lists.")
    return lines
