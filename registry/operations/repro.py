"""Planning a reproduction."""

from typing import Literal, Self
from uuid import UUID

from pydantic import Field, model_validator

from ledger.models import Paper
from ledger.reproduction.delta import Difference
from ledger.reproduction.risks import TOPICS, Risk
from ledger.services import plans
from registry.operations.base import Call, Input, Output, operation
from registry.reports.text import within_budget


class FactInput(Input):
    topic: Literal[tuple(TOPICS)]  # type: ignore[valid-type]
    value: str = Field(max_length=2000, description="Empty withdraws what was stated before.")
    origin: Literal["paper", "code", "authors", "default", "guess"] = Field(description="Where the value came from.")
    locator: str = Field("", max_length=300, description="Where in the paper (p. 7, §3.2) or in the code.")
    quote: str = Field("", max_length=2000, description="The paper's own words there, which are looked for.")


class FigureInput(Input):
    metric: str = Field(min_length=1, max_length=200, description="The name of the runs' metric.")
    value: str = Field(max_length=60, coerce_numbers_to_str=True, description="As the paper gives it, such as 92.4%.")
    locator: str = Field("", max_length=100, description="Where the paper gives it, such as Table 2.")
    run_id: UUID | None = Field(None, description="The one run to compare it with; by default all of the plan's.")


class PlanInput(Input):
    paper_id: str = Field("", description="The paper to reproduce. Leave it out for the project's own results.")
    facts: list[FactInput] = Field([], max_length=len(TOPICS), description="What you found out, one for each topic.")
    figures: list[FigureInput] | None = Field(None, max_length=200, description="All the figures to reproduce.")
    run_ids: list[UUID] | None = Field(None, max_length=100, description="All the runs to compare with them.")
    tolerance: float | None = Field(None, ge=0, le=1e12, description="0.01 at first, which is 1% if relative.")
    tolerance_kind: Literal["relative", "absolute"] | None = Field(
        None, description="relative at first. absolute is in the figure's own unit, such as percentage points."
    )

    @model_validator(mode="after")
    def _is_unambiguous(self) -> Self:
        if len({fact.topic for fact in self.facts}) < len(self.facts):
            raise ValueError("give one fact for each topic")
        if self.tolerance_kind and self.tolerance is None:
            raise ValueError("tolerance_kind needs a tolerance")
        if self.tolerance is not None:
            self.tolerance_kind = self.tolerance_kind or "relative"
            if self.tolerance_kind == "relative" and self.tolerance >= 1:
                raise ValueError("a relative tolerance is a fraction below 1, such as 0.02 for 2%")
        return self


class Plan(Output):
    title: str
    paper_id: str
    risks: list[Risk]
    delta: list[Difference]
    tolerance: str

    def as_text(self) -> str:
        blocks = [f"Plan for {self.title}, in repro/plan.md and repro/delta.md. Tolerance: {self.tolerance}."]
        for risk in self.risks:
            known = (
                f"{risk.value[:200]} [{risk.origin} {risk.source[:200]}]" if risk.value else f"unknown. {risk.question}"
            )
            leads = [f"  see {lead.locator}: {lead.text[:200]}" for lead in risk.leads]
            blocks.append("\n".join([f"{risk.topic} ({risk.level} risk): {known}", *leads]))
        for row in sorted(self.delta, key=lambda row: row.status):
            found = "" if row.measured is None else f", run {row.measured:g} ({row.difference:+g})"
            blocks.append(
                " ".join(filter(None, (f"{row.metric} {row.status}: paper {row.paper}{found}.", row.run_id, row.note)))
            )
        return within_budget(blocks, "repro/delta.md has them all.")


@operation(writes=True)
def repro_plan(call: Call, args: PlanInput) -> Plan:
    """Write or update the plan to reproduce a paper: eight risks, each with where its value came from or that it is
    unknown, and a delta of the paper's figures against the runs' metrics. What you leave out stays as it was.
    """
    paper = Paper.named(call.project, args.paper_id) if args.paper_id else None
    stated = args.model_dump(mode="json", exclude={"paper_id"}, exclude_none=True)
    return Plan(**plans.repro_plan(call.actor, paper, stated).report)
