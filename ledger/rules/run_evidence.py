"""What a recorded run says about the figures of a statement."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from ledger.numbers.labels import labels_fit
from ledger.numbers.words import SPLITS, label_words
from ledger.quotations.anchors import Gap
from ledger.rules.statements import as_read, is_same_figure
from ledger.text.figures import Number, is_printed_as, numbers_in, parse_number
from registry_common.messages import message as _

MOST_METRICS_LISTED = 20
UNFINISHED = {
    "cancelled": _("A cancelled run supports nothing."),
    "lost": _("A lost run supports nothing."),
    "dry": _("A dry run supports nothing."),
}


@dataclass(frozen=True, slots=True)
class RunEvidence:
    status: str
    exit_code: int | None
    metrics: Mapping[str, float]
    companions: Sequence[tuple[str, float]] = ()  # the metrics that other claims bind to the same sentence


def run_gap(run: RunEvidence, metric: str) -> Gap | None:
    """Why the run says nothing, for or against, about this metric."""
    again = _("Run the experiment again with `research-registry run`, and correct the claim.")
    if run.status == "running":
        return Gap("run_unfinished", _("The run has not finished."), _("Wait: the claim is checked when it reports."))
    if run.status != "finished":
        return Gap(f"run_{run.status}", UNFINISHED[run.status], again)
    if run.exit_code != 0:
        message = _("The run failed with exit code {code}, so it supports nothing.", code=run.exit_code)
        return Gap("run_failed", message, again)
    if metric not in run.metrics:
        reported = ", ".join(sorted(run.metrics)[:MOST_METRICS_LISTED]) or "—"
        message = _("The run reported no metric {metric}. Its metrics: {names}.", metric=repr(metric), names=reported)
        return Gap("metric_missing", message, _("Name one of the run's metrics."))
    return None


def claimed_number(statement: str, value: str) -> Number:
    """The claim's value, with the "<" or the "about" that the statement puts before it."""
    number = parse_number(value)
    stated = [other for other in numbers_in(as_read(statement)) if is_same_figure(other, number)]
    return replace(number, relation=stated[0].relation) if stated else number


def run_conflict(run: RunEvidence, metric: str, number: Number) -> Gap | None:
    """How a sound run's metric differs from the stated figure. Only `metric_differs` is evidence against it."""
    if run_gap(run, metric) or is_printed_as(run.metrics[metric], number, metric):
        return None
    facts = {"metric": metric, "result": run.metrics[metric], "value": f"{number.relation}{number.text}"}
    message = _("The run's {metric} is {result}, which does not round to {value}.", **facts)
    if number.percent and number.admits(Decimal(str(run.metrics[metric]))):
        step = _("A metric of 1 or less is read as a fraction. If it is a percentage, end its name with _percent.")
        return Gap("metric_scale_unclear", message, step)
    if not number.percent and is_printed_as(run.metrics[metric], replace(number, unit="%"), metric):
        step = _("If that is a percentage, give the claim's value as {value}%.", value=number.text)
        return Gap("metric_scale_unclear", message, step)
    return Gap("metric_differs", message, _("State the figure that the run produced."))


def _is_named(name: str, text: str) -> bool:
    return not (label_words(name) - set(SPLITS)).isdisjoint(label_words(text))


def unbound_figures(text: str, run: RunEvidence, metric: str, value: str) -> Gap | None:
    """Why a person must judge the statement, unless each of its figures is a metric that the words beside it name."""
    step = _("A member can judge it beside the run. Or add a claim for each figure, on the metric that it names.")
    figures, claimed = numbers_in(text), parse_number(value)
    results = [*run.metrics.items(), *run.companions]
    # A lone figure may go without its metric's name, unless the statement names another metric of the run.
    needs_names = len(figures) > 1 or any(_is_named(name, text) for name in run.metrics)

    def is_bound(place: int, name: str, result: float) -> bool:
        number = figures[place]
        start = figures[place - 1].end if place else 0
        end = figures[place + 1].start if place + 1 < len(figures) else len(text)
        if needs_names and not _is_named(name, text[start:end]):
            return False
        return _gives(result, number, name, in_percent=claimed.percent) and labels_fit(name, text, number)

    own = [place for place, number in enumerate(figures) if is_same_figure(number, claimed)]
    if not any(is_bound(place, metric, run.metrics[metric]) for place in own):
        message = _("The statement does not plainly say that {metric} is {value}.", metric=metric, value=value)
        return Gap("needs_judgement", message, step)
    unbound = [
        number.text
        for place, number in enumerate(figures)
        if not any(is_bound(place, name, result) for name, result in results)
    ]
    if unbound:
        message = _("The statement also gives {figures}, which no metric bears out.", figures=", ".join(unbound))
        return Gap("needs_judgement", message, step)
    return None


def _gives(result: float, number: Number, name: str, *, in_percent: bool) -> bool:
    """`in_percent` is for a table, which has its % in the heading."""
    if number.relation == "≤":  # "up to 85%" says that 85% was reached
        number = replace(number, relation="")
    as_percent = in_percent and not number.unit and is_printed_as(result, replace(number, unit="%"), name)
    return as_percent or is_printed_as(result, number, name)
