"""A paper's figures beside the metrics of the runs that set out to reproduce them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from ledger.rules.run_evidence import RunEvidence, run_gap
from ledger.text.figures import parse_number
from retrieval.records import Json


@dataclass(frozen=True, slots=True)
class Target:
    metric: str
    value: str
    locator: str = ""
    run_id: str = ""  # empty for every run of the plan


@dataclass(frozen=True, slots=True)
class Tolerance:
    amount: float
    kind: str  # relative or absolute

    def __str__(self) -> str:
        if self.kind == "relative":
            return f"{self.amount * 100:g}% of the paper's figure"
        return f"{self.amount:g} in the figure's own unit"

    def around(self, figure: Decimal) -> Decimal:
        return Decimal(str(self.amount)) * (abs(figure) if self.kind == "relative" else 1)


@dataclass(frozen=True, slots=True)
class Difference:
    metric: str
    paper: str
    locator: str
    status: Literal["matched", "differs", "not_run"]
    run_id: str = ""
    measured: float | None = None  # in the figure's own unit
    difference: float | None = None
    note: str = ""


def delta(targets: Sequence[Target], runs: Sequence[Json], tolerance: Tolerance) -> list[Difference]:
    """A row for every run that has the metric, so that a lucky seed cannot stand for the others."""
    return [row for target in targets for row in _rows(target, runs, tolerance)]


def _rows(target: Target, runs: Sequence[Json], tolerance: Tolerance) -> Iterator[Difference]:
    stated = (target.metric, target.value, target.locator)
    meant = [run for run in runs if target.run_id in ("", run["run_id"])]
    if not meant:
        yield Difference(*stated, "not_run", note="The plan names no run yet.")
    figure = parse_number(target.value)
    printed = Decimal(figure.value)
    relevant = [run for run in meant if target.metric in run["metrics"] or run["exit_code"] != 0]
    for run in relevant or meant[-1:]:
        if gap := run_gap(RunEvidence(run["status"], run["exit_code"], run["metrics"]), target.metric):
            yield Difference(*stated, "not_run", run["run_id"], note=gap.message)
            continue
        metric = Decimal(str(run["metrics"][target.metric]))
        readings = [metric, metric * 100 if figure.percent and abs(metric) <= 1 else metric.scaleb(-figure.scale)]
        measured = min(readings, key=lambda reading: abs(reading - printed))
        off = measured - printed
        agrees = abs(off) <= tolerance.around(printed) or figure.admits(measured)
        may_be_percent = not agrees and not figure.percent and abs(metric) <= 1 < abs(printed)
        note = f"If the paper's figure is a percentage, give it as {target.value}%." if may_be_percent else ""
        yield Difference(*stated, "matched" if agrees else "differs", run["run_id"], float(measured), float(off), note)
