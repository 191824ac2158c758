"""Rounds of our own review."""

from ledger.models import Project


def review_files(project: Project) -> dict[str, str]:
    return {f"review/round-{row.number}.md": row.report["text"] for row in project.reviewrounds.order_by("number")}
