"""Why a number was held against a source, in words."""

from ledger.numbers.findings import NumberEvidence
from ledger.numbers.matching import SourceLink
from ledger.text.figures import Number
from registry_common.messages import message as _


def explain(link: SourceLink, evidence: NumberEvidence) -> str:
    if link.agrees:
        return agreement(evidence)
    if link.is_cut_short or link.rule == "near":
        return _(
            "{source} gives the value {value}, which is close and does not round to it.",
            source=where(evidence),
            value=evidence.value,
        )
    number = link.mention.number
    return disagreement(link.rule, number.text, in_style_of(number, link.match.expected), evidence)


def agreement(evidence: NumberEvidence) -> str:
    return _("{source} gives the value {value}.", source=where(evidence), value=evidence.value)


def disagreement(rule: str, number: str, expected: str, evidence: NumberEvidence) -> str:
    fields = {"number": number, "expected": expected, "source": where(evidence)}
    match rule:
        case "neighbours":
            return _("This is {number}, but {source} has {expected}. The cells around it lead there.", **fields)
        case "exchanged":
            return _("This is {number}, but {source} has {expected}. Two numbers have changed places.", **fields)
        case "misnamed":
            return _("This is {number}, but {source} has {expected}. The number belongs to another name.", **fields)
        case "transposed":
            return _("This is {number}, but {source} has {expected}. Two digits have changed places.", **fields)
        case "pin":
            return _("This is {number}, but {source} has {expected}. A person pointed to it as the source.", **fields)
        case "edited":
            return _("This is {number}, but {source} had {expected} when the results were last read.", **fields)
        case _:
            return _("This is {number}, but {source} has {expected}. Its labels fit the words here.", **fields)


def where(evidence: NumberEvidence) -> str:
    if evidence.place:
        return f"{evidence.file} ({evidence.place})"
    return f"{evidence.file}:{evidence.line}"


def in_style_of(number: Number, value: float) -> str:
    """With the number's own precision and unit, so that the two can be compared at a glance."""
    if value and (abs(value) < 10.0**-number.precision or not 0 <= number.precision <= 8):
        digits = f"{value:.3g}"
    else:
        digits = f"{value:{',' if ',' in number.text else ''}.{max(0, number.precision)}f}"
    if number.scale:
        return digits + number.text.lstrip("+-−0123456789.,")
    return digits + (number.unit if number.unit in ("%", "×") else "")
