"""Runs. They happen on the researcher's machine, and the server only hears of them."""

from datetime import datetime
from typing import Annotated, Literal, Self
from uuid import UUID

from pydantic import AwareDatetime, Field, StrictFloat, StrictInt, model_validator

from ledger.models import Run
from ledger.rules.masking import masked
from ledger.services import runs
from registry.operations.base import Call, Input, Output, operation

Name = Annotated[str, Field(min_length=1, max_length=200)]
Hashes = dict[Annotated[str, Field(max_length=4096)], Annotated[str, Field(pattern="^([0-9a-f]{64})?$")]]


class ReportInput(Input):
    run_id: UUID
    status: Literal["running", "lost", "finished", "cancelled", "dry"]
    command: str = Field(min_length=1, max_length=100_000)
    started_at: AwareDatetime
    finished_at: AwareDatetime | None = None
    exit_code: int | None = Field(None, ge=-(2**32), le=2**32)
    directory: str = Field("", max_length=4096)
    commit: str = Field("", pattern="^[0-9a-f]{0,64}$")
    dirty: bool | None = None
    diff_sha256: str = Field("", pattern="^([0-9a-f]{64})?$")
    env_keys: list[Annotated[str, Field(max_length=1000, pattern="^[^=]*$")]] = Field([], max_length=10_000)
    inputs: Hashes = Field({}, max_length=1000)
    outputs: Hashes = Field({}, max_length=1000)
    metrics: dict[Name, StrictInt | StrictFloat] = Field({}, max_length=10_000)
    platform: str = Field("", max_length=1000)
    log_tail: str = Field("", max_length=20_000)

    @model_validator(mode="after")
    def _agrees_with_its_status(self) -> Self:
        if (self.status == "finished") != (self.exit_code is not None):
            raise ValueError("a finished run has an exit_code, and no other run does")
        return self


class RunRow(Output):
    run_id: str
    status: str
    self_reported: bool
    command: str
    directory: str
    commit: str
    dirty: bool | None = Field(description="Null outside a git repository.")
    diff_sha256: str
    env_keys: list[str]
    inputs: dict[str, str]
    outputs: dict[str, str]
    metrics: dict[str, int | float]
    platform: str
    log_tail: str
    exit_code: int | None
    cancelled: bool
    started_at: datetime
    finished_at: datetime | None
    created_by: str

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**run.as_json())


@operation(writes=True, listed=False)
def run_report(call: Call, args: ReportInput) -> RunRow:
    """Report that a run has started, is still going or has ended. Reporting it again changes nothing."""
    fields = args.model_dump(exclude={"run_id"}) | {"command": masked(args.command), "log_tail": masked(args.log_tail)}
    return RunRow.of(runs.run_report(call.actor, args.run_id, fields))
