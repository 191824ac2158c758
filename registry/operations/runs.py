"""Runs. They happen on the researcher's machine, and the server only hears of them.

`repro_run` here is always a dry run. A client whose own user allows commands does not call it. From the tool's
arguments, and never from a reply of ours, it builds

    research-registry run --relay [--input=P]... [--output=P]... [--metrics=F] [--timeout=S] -- sh -c COMMAND

which needs no database, network or token, and prints the masked record as a line of JSON at the start and at the end.
The client passes the last line to `run_report`, with the status `cancelled` if that still says `running`.
"""

import shlex
from datetime import UTC, datetime
from decimal import Decimal
from typing import Annotated, Literal, Self
from uuid import UUID, uuid4

from django.utils import timezone
from pydantic import AwareDatetime, Field, StrictFloat, StrictInt, field_validator, model_validator

from ledger.models import Run
from ledger.rules.masking import masked
from ledger.rules.metrics import LONGEST_NAME, MOST_METRICS
from ledger.services import runs
from registry.operations.base import Call, Input, Output, operation
from registry.reports.runs import run_summary

Name = Annotated[str, Field(min_length=1, max_length=LONGEST_NAME)]
Moment = Annotated[AwareDatetime, Field(ge=datetime(1970, 1, 1, tzinfo=UTC), lt=datetime(9999, 1, 1, tzinfo=UTC))]
FilePath = Annotated[str, Field(min_length=1, max_length=1000)]
Hashes = dict[Annotated[str, Field(max_length=4096)], Annotated[str, Field(pattern="^([0-9a-f]{64})?$")]]


class ReportInput(Input):
    run_id: UUID
    status: Literal["running", "lost", "finished", "cancelled", "dry"]
    command: str = Field(min_length=1, max_length=100_000)
    started_at: Moment
    finished_at: Moment | None = None
    exit_code: int | None = Field(None, ge=-(2**32), le=2**32)
    directory: str = Field("", max_length=4096)
    commit: str = Field("", pattern="^[0-9a-f]{0,64}$")
    dirty: bool | None = None
    diff_sha256: str = Field("", pattern="^([0-9a-f]{64})?$")
    env_keys: list[Annotated[str, Field(max_length=1000, pattern="^[^=]*$")]] = Field([], max_length=10_000)
    inputs: Hashes = Field({}, max_length=1000)
    outputs: Hashes = Field({}, max_length=1000)
    metrics: dict[Name, StrictInt | StrictFloat] = Field({}, max_length=MOST_METRICS)
    platform: str = Field("", max_length=1000)
    log_tail: str = Field("", max_length=20_000)

    @field_validator("metrics")
    @classmethod
    def _as_databases_return_them(cls, metrics: dict[str, float]) -> dict[str, float]:
        """PostgreSQL gives 3.14e23 back as an integer, which would then differ from the chain's copy."""
        if any(abs(value) >= 1e308 for value in metrics.values()):
            raise ValueError("a metric must be below 1e308")
        return {name: int(Decimal(str(value))) if abs(value) >= 1e16 else value for name, value in metrics.items()}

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
    log_sha256: str = ""
    exit_code: int | None
    cancelled: bool
    started_at: datetime
    finished_at: datetime | None
    created_by: str

    @classmethod
    def of(cls, run: Run) -> Self:
        return cls(**run.as_json(), log_tail=run.log_tail)

    def as_text(self) -> str:
        log = f"\nThe end of its output:\n{self.log_tail[-3000:]}" if self.log_tail else ""
        return f"{run_summary(self.model_dump(), most_metrics=60)[:4000]}{log}"


@operation(writes=True, listed=False)
def run_report(call: Call, args: ReportInput) -> RunRow:
    """Report that a run has started, is still going or has ended. Reporting it again changes nothing."""
    fields = args.model_dump(exclude={"run_id"}) | {"command": masked(args.command), "log_tail": masked(args.log_tail)}
    return RunRow.of(runs.run_report(call.actor, args.run_id, fields))


class EraseInput(Input):
    run_id: UUID


@operation(writes=True, listed=False)
def run_log_erase(call: Call, args: EraseInput) -> RunRow:
    """Erase the stored end of a run's output, which may hold data that must not be kept. An owner only."""
    run = runs.run_log_erase(call.actor, args.run_id)
    # A report's reply is kept in case the request is repeated, and holds a copy.
    for job in call.project.jobs.filter(tool="run_report", result__run_id=str(run.uid)):
        job.result = {**(job.result or {}), "log_tail": ""}
        job.save(update_fields=["result"])
    return RunRow.of(run)


class RunInput(Input):
    command: str = Field(
        pattern=r"\S",
        max_length=20_000,
        description="A shell command. It reports a metric by printing a line `REGISTRY_METRIC name=value`.",
    )
    inputs: list[FilePath] = Field([], max_length=100, description="Files or folders to hash before it starts.")
    outputs: list[FilePath] = Field([], max_length=100, description="Files or folders to hash when it ends.")
    metrics_file: str = Field("", max_length=1000, description="A JSON file of numbers that it writes.")
    timeout: int | None = Field(None, ge=1, le=10**7, description="Seconds after which it is cancelled.")

    def as_command(self) -> str:
        options = [*(f"--input={path}" for path in self.inputs), *(f"--output={path}" for path in self.outputs)]
        options += [
            f"--{name}={value}" for name, value in (("metrics", self.metrics_file), ("timeout", self.timeout)) if value
        ]
        return shlex.join(["research-registry", "run", *map(masked, options), "--", "sh", "-c", masked(self.command)])


class DryRun(RunRow):
    to_run: str = Field(description="What the user can type to run and record it, with any credential masked.")

    def as_text(self) -> str:
        return (
            f"Dry run {self.run_id}: nothing was executed, and it supports no claim. "
            f"Ask the user to run this, which prints the run's id:\n{self.to_run[:7000]}"
        )


@operation(writes=True)
def repro_run(call: Call, args: RunInput) -> DryRun:
    """Run an experiment on the user's machine and record its commit, file hashes and metrics, for claim_add to bind
    a figure to. Unless the user's own client allows commands this is a dry run, which executes nothing, supports
    nothing, and gives the command for the user to type.
    """
    fields = {"status": Run.Status.DRY, "command": masked(args.command), "started_at": timezone.now()}
    return DryRun(**runs.run_report(call.actor, uuid4(), fields).as_json(), log_tail="", to_run=args.as_command())
