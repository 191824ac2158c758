"""What a rule concludes from a manuscript alone, and arithmetic that allows for rounding."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Self

from ledger.numbers.explanations import in_style_of
from ledger.numbers.findings import NumberStatus
from ledger.numbers.mentions import Mention
from registry_common.messages import message as _


@dataclass(frozen=True, slots=True)
class RuleFinding:
    mention: Mention
    status: NumberStatus
    rule: str
    message: str
    others: tuple[Mention, ...] = ()  # what it was held against


@dataclass(frozen=True, slots=True)
class Formula:
    """One way to get a number from others. `compute` must rise or fall steadily with each."""

    pattern: str  # with a {} for each operand
    compute: Callable[..., float]


@dataclass(frozen=True, slots=True)
class Calculation:
    text: str
    value: float
    low: float  # what it may come to, given that its operands are rounded
    high: float
    operands: tuple[Mention, ...]

    @classmethod
    def of(cls, formula: Formula, *operands: Mention, exact: bool = False) -> Self | None:
        """Nothing if it would divide by what may be zero. Counts are `exact`."""
        ranges = [(_size(one), _size(one)) if exact else _range(one) for one in operands]
        if "/" in formula.pattern and any(low <= 0 <= high for low, high in ranges[1:]):
            return None
        corners = [formula.compute(*corner) for corner in product(*ranges)]
        text = formula.pattern.format(*(one.number.text for one in operands))
        return cls(text, formula.compute(*map(_size, operands)), min(corners), max(corners), operands)

    @classmethod
    def total(cls, parts: Sequence[Mention], *, mean: bool = False) -> Self:
        count = len(parts) if mean else 1
        is_exact = not mean and all(part.is_count for part in parts)
        slack = 0.0 if is_exact else sum(_range(part)[1] - _size(part) for part in parts) / count
        value = sum(map(_size, parts)) / count
        texts = [part.number.text for part in parts]
        text = " + ".join(texts if len(texts) <= 12 else [*texts[:3], "…", texts[-1]])
        return cls(f"({text}) / {count}" if mean else text, value, value - slack, value + slack, tuple(parts))

    def gives(self, mention: Mention, *, signed: bool = True) -> bool:
        """Prose says "fell by 3", and leaves out the sign."""
        low, high = _range(mention)
        if mention.number.relation in ("<", "≤"):
            return min(abs(self.low), abs(self.high)) <= high
        if mention.number.relation in (">", "≥"):
            return max(abs(self.low), abs(self.high)) >= low
        return (self.low <= high and low <= self.high) or (not signed and -self.high <= high and low <= -self.low)

    def distance(self, mention: Mention) -> float:
        """From 0, for a number of the same size, to 1."""
        sizes = abs(self.value), abs(_size(mention))
        return 1 - min(sizes) / max(sizes) if max(sizes) else 0.0

    def judge(self, mention: Mention, rule: str, *, signed: bool = True) -> RuleFinding:
        if self.gives(mention, signed=signed):
            return RuleFinding(mention, "derived", rule, _("It follows from {sum}.", sum=self.text), self.operands)
        value = self.value if signed or mention.number.sign else abs(self.value)
        expected = in_style_of(mention.number, value / 10**mention.number.scale)
        message = _(
            "This is {number}, but {sum} comes to {expected}.",
            number=mention.number.text,
            sum=self.text,
            expected=expected,
        )
        return RuleFinding(mention, "conflict", rule, message, self.operands)


DIFFERENCE = Formula("{} − {}", lambda new, old: new - old)
POINTS = Formula("100 × ({} − {})", lambda new, old: 100 * (new - old))
CHANGE = Formula("100 × ({0} − {1}) / {1}", lambda new, old: 100 * (new - old) / abs(old))
SAVING = Formula("100 × (1 − {1} / {0})", lambda old, new: 100 * (1 - new / old) if old else 0.0)
RELATIVE = Formula("({0} − {1}) / {1}", lambda new, old: (new - old) / abs(old))
RATIO = Formula("{} / {}", lambda above, below: above / below)
SHARE = Formula("100 × {} / {}", lambda part, whole: 100 * part / whole)
PRODUCT = Formula("{} × {}", lambda first, second: first * second)


def calculations(formulas: Iterable[Formula], first: Mention, second: Mention) -> list[Calculation]:
    """Each formula, either way round."""
    found = (Calculation.of(formula, *pair) for formula in formulas for pair in ((second, first), (first, second)))
    return [calculation for calculation in found if calculation]


def _size(mention: Mention) -> float:
    return float(mention.value * 10**mention.number.scale)


def _range(mention: Mention) -> tuple[float, float]:
    margin = mention.margin * 10**mention.number.scale * (1 + 1e-9)
    return _size(mention) - margin, _size(mention) + margin
