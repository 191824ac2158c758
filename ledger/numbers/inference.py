"""Statistics that must agree with each other: a p-value with its test, and an estimate with its interval."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from math import inf, isnan, sqrt

from ledger.numbers.arithmetic import after, before, between
from ledger.numbers.calculations import RuleFinding
from ledger.numbers.labels import opens_interval
from ledger.numbers.mentions import Mention
from registry_common.messages import message as _

DF = r"\d[\d,]*(?:\.\d+)?"
TEST_BEFORE = re.compile(
    r"(?<![\w′'])(?:(?P<z>[zZ])"
    rf"|(?P<kind>t|r|χ[²2]?|χ\^2|X²|[Cc]hi-?squared?|chi2)"
    rf"\s?[_ ]?[(\[{{](?:df ?= ?)?(?P<df>{DF})(?:, ?[Nn] ?= ?[\d,]+)?[)\]}}]"
    r"|F\s?_?[(\[{](?P<df1>\d+(?:\.\d+)?), ?"
    rf"(?P<df2>{DF})[)\]}}]"
    r"|(?P<bare>t|r|χ[²2]))\s*=\s*\Z"
)
SIZE_BESIDE = re.compile(rf"[,;]\s*(?P<name>df|d\.f\.|[nN])\s*=\s*(?P<size>{DF})\b")
P_BEFORE = re.compile(r"(?<![\w-])[pP](?:[- ]?value)?\s*[=<>≤≥]\s*\Z")
BETWEEN_TEST_AND_P = re.compile(r"(?:\s*[,;]\s*[^,;=()]{1,12}=\s*[-−]?[\d.,]*\d)*\s*[,;(]\s*[pP][^,;]*")
CORRECTED = re.compile(
    r"correct|adjust|Bonferroni|Holm|Tukey|FDR|Greenhouse|Huynh|permut|bootstrap|exact|Dunn|Scheff", re.IGNORECASE
)
ONE_SIDED = re.compile(r"one[- ](?:sided|tailed)|directional", re.IGNORECASE)
NAMES_AN_INTERVAL = re.compile(r"\b(?:CI|CrI|HDI|HPD|IQR|[Ii]nterval|[Rr]ange)\b")
UP_TO_INTERVAL = re.compile(
    r"[^\d=;]{0,20}?[\s,;(\[]*(?:\d\d(?:\.\d)?\s?%\s*)?"
    r"(?:CI|confidence interval|IQR|range)[\s:=,(\[]*(?:\[?CI\]?[\s,]*)?"
    r"|\s*[(\[]"
)


def p_values(numbers: Sequence[Mention], *, one_sided: bool = False) -> Iterator[RuleFinding]:
    """t(28) = 2.20, p = .036. `one_sided` if the paper anywhere speaks of such tests."""
    for position, statistic in enumerate(numbers):
        test = TEST_BEFORE.search(before(statistic))
        p = next((one for one in numbers[position + 1 : position + 6] if P_BEFORE.search(before(one))), None)
        if not test or not p or not BETWEEN_TEST_AND_P.fullmatch(between(statistic, p)):
            continue
        if not (described := _described(test, between(statistic, p))):
            continue
        distribution, degrees = described
        size, margin = abs(statistic.value), statistic.margin
        middle = tail(distribution, degrees, size)
        ends = product(product(*map(_unrounded, degrees)), (size + margin, max(0.0, size - margin)))
        tails = [tail(distribution, *end) for end in ends]
        low, high = min(tails), max(tails)
        shown = test[0] + statistic.number.text
        if _allows(p, low, high) or (one_sided and _allows(p, low / 2, high / 2)):
            yield RuleFinding(p, "derived", "p_value", _("It follows from {sum}.", sum=shown), (statistic,))
        elif not isnan(middle) and not CORRECTED.search(p.within.text):
            message = _(
                "This p-value is {number}, but {test} gives {expected}.",
                number=f"{p.number.relation} {p.number.text}".strip(),
                test=shown,
                expected=f"{middle:.2g}",
            )
            yield RuleFinding(p, "conflict", "p_value", message, (statistic,))


def _described(test: re.Match[str], following: str) -> tuple[str, tuple[float, ...]] | None:
    """The test's distribution and its degrees of freedom."""
    if test["z"]:
        return "t", (inf,)
    if test["df1"]:
        return "F", (float(test["df1"]), _degrees(test["df2"]))
    if test["kind"]:
        return test["kind"], (_degrees(test["df"]),)
    size = SIZE_BESIDE.search(following)
    if size and size["name"].startswith("d"):
        return test["bare"], (_degrees(size["size"]),)
    return ("r", (_degrees(size["size"]) - 2,)) if size and test["bare"] == "r" else None


def _degrees(text: str) -> float:
    return float(text.replace(",", ""))


def _unrounded(degrees: float) -> tuple[float, ...]:
    """Corrected degrees of freedom, such as Welch's, are rounded too."""
    return (degrees,) if degrees == inf or degrees.is_integer() else (degrees - 0.05, degrees + 0.05)


def tail(distribution: str, degrees: tuple[float, ...], statistic: float) -> float:
    """The two-sided p-value."""
    from scipy import special  # slow to import

    if distribution == "r":
        is_possible = statistic < 1 and degrees[0] > 0
        return tail("t", degrees, statistic * sqrt(degrees[0] / (1 - statistic**2))) if is_possible else 0.0
    if distribution == "t":
        return float(2 * special.stdtr(degrees[0], -statistic))
    return float(special.fdtrc(*degrees, statistic) if distribution == "F" else special.chdtrc(*degrees, statistic))


def _allows(p: Mention, low: float, high: float) -> bool:
    margin = p.margin
    if p.number.relation in ("<", "≤"):
        return low <= p.value + (margin if p.number.relation == "≤" else 0)
    if p.number.relation in (">", "≥"):
        return high >= p.value
    return low <= p.value + margin and p.value - margin <= high


def intervals(numbers: Sequence[Mention], *, heading: str = "") -> Iterator[RuleFinding]:
    """11.55 [10.05, 13.40], and 1.8 (95% CI 1.2 to 2.7). `heading` is that of a cell's column."""
    text, printed = numbers[0].within.text, [one.number for one in numbers]
    for position in range(1, len(numbers) - 1):
        low, high = numbers[position : position + 2]
        has_level = (
            position > 1 and numbers[position - 1].number.percent and "CI" in between(numbers[position - 1], low)
        )
        has_level = has_level and numbers[position - 1].value in (68, 80, 89, 90, 95, 99)
        estimate = numbers[position - (2 if has_level else 1)]
        gap = between(estimate, low)
        if not opens_interval(text, printed, position) or not UP_TO_INTERVAL.fullmatch(gap):
            continue
        is_named = NAMES_AN_INTERVAL.search(gap + heading)
        looks_like_one = low.number.precision == high.number.precision > 0 and low.value < high.value and "[" in gap
        if (is_named or looks_like_one) and not _has_another_estimate(
            numbers[: estimate.position], estimate, low, high
        ):
            yield from outside(estimate, low, high)


def _has_another_estimate(earlier: Sequence[Mention], estimate: Mention, low: Mention, high: Mention) -> bool:
    """The interval may be that of an earlier number, or of a difference."""
    if P_BEFORE.search(before(estimate)) or re.search(
        r"(?:±|/|\d (?:out )?of|\b(?:SE|SD|[nNtzF]|df)\W*=?)\s*\Z", before(estimate)
    ):
        return True
    last = [one for one in earlier[-1:] if not re.search(r"[)\]]", between(one, estimate)[:2])]
    return any(
        low.value <= value <= high.value
        for first, second in combinations([*last, estimate], 2)
        for value in (first.value - second.value, second.value - first.value)
    )


def outside(estimate: Mention, low: Mention, high: Mention) -> Iterator[RuleFinding]:
    """An interval far from the estimate is on another scale."""
    slack = float(estimate.number.margin + max(low.number.margin, high.number.margin))
    first, last = sorted([low.value, high.value])
    has_its_sign_in_words = re.match(r"\s*(?:\w+ )?(?:lower|less|fewer|shorter|smaller)", after(high))
    if estimate.value < 0 <= first <= -estimate.value <= last and has_its_sign_in_words:
        return
    gap = max(first - estimate.value, estimate.value - last)
    if slack < gap <= 5 * (last - first) + slack:
        message = _(
            "This is {number}, which is outside its own interval, from {low} to {high}.",
            number=estimate.number.text,
            low=low.number.text,
            high=high.number.text,
        )
        yield RuleFinding(estimate, "conflict", "interval", message, (low, high))
