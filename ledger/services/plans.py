"""Plans to reproduce a paper's results."""

from ledger.models import Project


def repro_files(project: Project) -> dict[str, str]:
    """The latest plan for each paper, for the evidence folder."""
    latest = {plan.paper_id: plan.report for plan in project.reproplans.order_by("pk")}.values()
    return {f"repro/{part}.md": "\n".join(report[part] for report in latest) for part in ("plan", "delta") if latest}
