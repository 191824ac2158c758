"""Where a project stands."""

from typing import Any

from django.db.models import Count, QuerySet

from ledger.models import Claim, Gate
from ledger.services.events import chain_head
from ledger.services.gates import latest_gate
from registry.operations.base import Call, Input, Output, operation


class GateSummary(Output):
    gate_id: str
    status: str
    stale: bool
    blockers: int
    signed_by: str

    @classmethod
    def of(cls, gate: Gate) -> "GateSummary":
        return cls(
            gate_id=gate.public_id,
            status=gate.status,
            stale=gate.stale,
            blockers=len(gate.report["blockers"]),
            signed_by=gate.signed_by,
        )


class ManuscriptSummary(Output):
    name: str
    version: int
    references: dict[str, int]
    gate: GateSummary | None


class ProjectStatus(Output):
    project: str
    stage: str
    policy: dict[str, Any]
    papers: dict[str, int]
    claims: dict[str, int]
    runs: dict[str, int]
    awaiting_judgement: int
    manuscripts: list[ManuscriptSummary]
    gate: GateSummary | None
    chain: dict[str, Any]


def _counts(rows: QuerySet[Any], column: str) -> dict[str, int]:
    return dict(rows.order_by(column).values_list(column).annotate(Count("pk")))


@operation()
def project_status(call: Call, args: Input) -> ProjectStatus:
    """Where the project stands: its stage and policy, its papers, live claims and runs by status, and each
    manuscript's last gate, with whether that has gone stale.
    """
    project = call.project
    live, (seq, head) = Claim.objects.filter(project=project).live(), chain_head(project)
    shown = project.manuscripts.filter(archived=False).select_related("latest").order_by("name")
    manuscripts = []
    for manuscript in shown.defer("latest__sentences", "latest__tables"):
        assert manuscript.latest
        gate = latest_gate(project, manuscript)
        manuscripts.append(
            ManuscriptSummary(
                name=manuscript.name,
                version=manuscript.latest.number,
                references=_counts(manuscript.latest.citations.all(), "verdict"),
                gate=GateSummary.of(gate) if gate else None,
            )
        )
    last = latest_gate(project, None)
    settings = ("network", "sources", "max_hits", "require_anchors", "support_judges")
    return ProjectStatus(
        project=project.slug,
        stage=project.stage,
        policy={name: getattr(project, name) for name in settings} | {"block_on": project.policy.block_on},
        papers=_counts(project.papers.all(), "evidence_level"),
        claims=_counts(live, "status"),
        runs=_counts(project.runs.all(), "status"),
        awaiting_judgement=live.filter(reason="needs_judgement").count(),
        manuscripts=manuscripts,
        gate=GateSummary.of(last) if last else None,
        chain={"seq": seq, "head": head},
    )
