"""Runs as plain text."""

from retrieval.records import Json


def run_summary(record: Json, most_metrics: int = 12) -> str:
    outcome = record["status"] + ("" if record["exit_code"] is None else f", exit code {record['exit_code']}")
    parts = [f"Run {record['run_id']} {outcome}."]
    if record.get("commit"):
        parts.append(f"Commit {record['commit'][:12]}{', with uncommitted changes' if record['dirty'] else ''}.")
    metrics = [f"{name} = {value}" for name, value in record["metrics"].items()]
    if len(metrics) > most_metrics:
        metrics[most_metrics:] = [f"and {len(metrics) - most_metrics} more"]
    return " ".join([*parts, f"Metrics: {', '.join(metrics) or 'none'}."])
