"""The ways in which a number is mistyped."""

from collections.abc import Iterable
from decimal import Decimal
from math import log10

from ledger.numbers.matching import SourceLink
from ledger.numbers.sources import agrees
from ledger.text.figures import Number


def transpositions(number: Number) -> list[float]:
    """What it would be if two neighbouring digits changed places."""
    sign, digits, exponent = Decimal(number.value).as_tuple()
    assert isinstance(exponent, int)
    swapped = ((*digits[:n], digits[n + 1], digits[n], *digits[n + 2 :]) for n in range(len(digits) - 1))
    return [float(Decimal((sign, other, exponent))) for other in swapped if other != digits and other[0]]


def is_off_by_tens(link: SourceLink) -> bool:
    """The digits are right, and the point or the exponent is not."""
    if not link.match.expected or not link.mention.value or link.mention.digits < 2:
        return False
    shift = round(log10(abs(link.mention.value / link.match.expected)))
    return agrees(link.mention, link.match.expected * 10.0**shift)


def is_a_near_miss(link: SourceLink, doubts: Iterable[SourceLink]) -> bool:
    """Unless its digits, or it and another number, have changed places."""
    if link.units_off > 1.5 and not link.is_within(1.004):
        return False
    slips = [*transpositions(link.mention.number), *(other.mention.value for other in doubts if other is not link)]
    return all(abs(link.match.expected - value) > link.mention.margin for value in slips)
