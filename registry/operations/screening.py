"""What the command asks of the registry when it screens a pile of papers."""

from math import ceil

from pydantic import Field

from registry.operations.base import Call, Input, Output, operation
from registry.operations.references import ReferenceRow
from retrieval.findings import Finding
from retrieval.formats.entries import MAX_REFERENCES
from retrieval.records import Json, Reference
from retrieval.services import SERVICES
from retrieval.throttle import source_states
from retrieval.verify import verify
from retrieval.verify.questions import LOOKUPS

# OpenAlex is the one source with a daily budget.
CREDITS_A_SEARCH = 10
SEARCHES_A_DAY, SEARCHES_A_DAY_WITH_A_KEY = 100, 1000
MISSED_IN_A_BATCH = 0.25  # the share of titles that then need a search of their own, in a pile of published papers


class ScreeningInput(Input):
    references: list[Reference] = Field(max_length=MAX_REFERENCES)
    offline: bool = False


class ScreeningFindings(Output):
    findings: list[Json] = Field(description="A check's rows, in order, without the entries and their places.")


class BudgetInput(Input):
    titles: int = Field(ge=0, le=10**9, description="The distinct works that are cited with no identifier.")


class Budget(Output):
    warning: str = Field(description="Empty if every source's budget for today should last.")


def ask_sources(call: Call, args: ScreeningInput) -> list[Finding]:
    if not args.offline:
        call.actor.require_network()
    return verify(args.references, offline=args.offline, progress=call.progress)


@operation(ask=ask_sources, listed=False)
def screening_verify(call: Call, args: ScreeningInput, findings: list[Finding]) -> ScreeningFindings:
    """Verify references that a client has read. Nothing is stored in the project."""
    rows = (ReferenceRow.of(*pair) for pair in zip(args.references, findings, strict=True))
    # A job's result is kept for some days, and the client has these already.
    return ScreeningFindings(
        findings=[row.model_dump(mode="json", exclude={"key", "file", "line", "cited"}) for row in rows]
    )


@operation(listed=False)
def screening_budget(call: Call, args: BudgetInput) -> Budget:
    """Say whether the sources' budgets for today should last for this many titles."""
    has_key = bool(SERVICES["openalex"].identity)
    reported = next(state.budget_left for state in source_states() if state.source == "openalex")
    whole = SEARCHES_A_DAY_WITH_A_KEY if has_key else SEARCHES_A_DAY
    left = whole if reported is None else reported // CREDITS_A_SEARCH
    needed = ceil(args.titles / LOOKUPS["openalex titles"].size + args.titles * MISSED_IN_A_BATCH)
    if needed <= left:
        return Budget(warning="")
    remedy = (
        "Run it again tomorrow" if has_key else "Set OPENALEX_API_KEY for ten times as many, or run it again tomorrow"
    )
    return Budget(
        warning=f"OpenAlex's daily budget may not last: {args.titles:,} works have no identifier, which may take about "
        f"{needed:,} searches, and {left:,} are left today. What cannot be asked is reported as such, never as not "
        f"found. {remedy}."
    )
