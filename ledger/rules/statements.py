"""Reading a new claim: which sentence of the manuscript it covers, and which figure it states."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from ledger.quotations.quotes import wording
from ledger.rules.units import TextUnit
from ledger.text.figures import Number, all_numbers_in, numbers_in, parse_number
from registry_common.errors import Conflict, Refusal
from registry_common.messages import message as _
from retrieval.formats.tex import to_text

CITATION_MARK = re.compile(r"~?\\\w*cite\w*\*?(?:\[[^][]*\]){0,2}\{[^{}]*\}|\[[^][@]{0,80}@[^][]*\]", re.IGNORECASE)
FEWEST_WORDS_OF_A_PART = 4


def as_read(typed: str) -> str:
    """A sentence copied from the manuscript's source, as a reader would see it."""
    bare = CITATION_MARK.sub("", typed)
    return to_text(bare) if re.search(r"[\\~]|\$.*\$", bare) else bare


def units_reading(text: str, units: Sequence[TextUnit]) -> list[TextUnit]:
    words = wording(text)
    return [unit for unit in units if words in (unit.wording, unit.full_wording)] if words else []


def _units_holding(text: str, units: Sequence[TextUnit]) -> list[TextUnit]:
    """Part of a sentence stands for the whole of it, so that a judge sees the words on either side."""
    if len(text.split()) < FEWEST_WORDS_OF_A_PART:
        return []
    part = f" {wording(text)} "
    holding = [unit for unit in units if part in f" {unit.wording} " or part in f" {unit.full_wording} "]
    return holding if len({unit.wording for unit in holding}) == 1 else []


def units_meant(text: str, units: Sequence[TextUnit]) -> list[TextUnit]:
    """Those that are, or alone contain, what was typed. Several have one wording, and may cite different works."""
    plain = as_read(text)
    return (
        units_reading(text, units)
        or units_reading(plain, units)
        or _units_holding(text, units)
        or _units_holding(plain, units)
    )


def is_same_figure(one: Number, other: Number) -> bool:
    """A table has its % in the heading, so a figure is the same with the sign and without it."""
    return one.amount == other.amount or (one.scale == other.scale and Decimal(one.value) == Decimal(other.value))


def gives_figure(text: str, number: Number) -> bool:
    """As it is, or more exactly: 8.1% gives "about 8%"."""
    rounded = replace(number, relation="") if number.is_bound else number
    return any(
        is_same_figure(given, number) or (given.scale == number.scale and rounded.admits(Decimal(given.value)))
        for given in all_numbers_in(text)
    )


def stated_figure(statement: str, value: str) -> str:
    """The figure that a run must bear out, as the statement spells it: a JSON number has lost its zeros and its %."""
    figures = numbers_in(as_read(statement))
    if not value:
        if len(figures) != 1:
            message = _("The statement does not hold exactly one figure.")
            raise Refusal("value_required", message, _("Give the figure as the claim's value."))
        return figures[0].text
    given = parse_number(value)
    for figure in figures:
        if is_same_figure(figure, given):
            return value if given.percent and not figure.percent else figure.text
    if figures and not gives_figure(statement, given):
        stated = ", ".join(figure.text for figure in figures)
        message = _("The statement gives {stated}, and the claim's value is {value}.", stated=stated, value=value)
        raise Conflict("value_not_stated", message, _("Make them agree."))
    return value
