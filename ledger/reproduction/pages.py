"""A stored plan, as Markdown."""

from ledger.rules.markdown import literal, quoted, table
from retrieval.records import Json


def plan_page(report: Json) -> str:
    rows = [[risk[name] for name in ("topic", "level", "value", "origin", "source")] for risk in report["risks"]]
    parts = [f"# Plan: {literal(report['title'])}", table(["Topic", "Risk", "Value", "Origin", "Where"], rows)]
    if unsettled := [risk for risk in report["risks"] if risk["level"] != "low"]:
        parts.append("## To settle")
    for risk in sorted(unsettled, key=lambda risk: risk["level"]):
        parts.append(f"**{risk['topic'].capitalize()}.** {risk['question']}")
        parts += [quoted(f"{lead['text']} ({lead['locator']})") for lead in risk["leads"]]
    return "\n\n".join(parts) + "\n"


def delta_page(report: Json) -> str:
    columns = ("metric", "paper", "locator", "measured", "difference", "status", "run_id", "note")
    rows = [["" if row[name] is None else str(row[name]) for name in columns] for row in report["delta"]]
    header = ["Metric", "Paper", "Where", "Run", "Difference", "Status", "Run id", "Note"]
    parts = [
        f"# Delta: {literal(report['title'])}",
        f"Tolerance: {report['tolerance']}, or its rounding if that is wider. Runs are self-reported.",
        table(header, rows) if rows else "The plan names no figure yet.",
    ]
    return "\n\n".join(parts) + "\n"
