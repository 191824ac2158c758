"""Whether a source gives the figures that are cited from it, or gives others in their place."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache

from rapidfuzz.distance import DamerauLevenshtein

from ledger.text.figures import Number, all_numbers_in, numbers_in
from retrieval.formats.layout import UNKNOWN
from retrieval.matching.terms import terms

RANGE_OF_PERCENT = re.compile(r"\s?(?:[-–,±]|to|and|or|vs\.?)\s?[\d.]+\s?(?:%|per\s?cent)")
RANGE_JOINT = re.compile(r"\s?(?:[-–]|to|and|or)\s?")
SPACED_THOUSANDS = re.compile(r"(?<=\d)\s(?=\d{3}\b)")
COUNTING = "zero one two three four five six seven eight nine ten eleven twelve"
NUMERALS = {word: str(number) for number, word in enumerate(COUNTING.split())}
SPELLED = re.compile(rf"(?<!-)\b(?:{'|'.join(NUMERALS)})\b(?! hundred)", re.IGNORECASE)
NEAR_A_BOUND = Decimal("0.25")  # "over 80%" is said of 85%, and not of every larger number on the page
NEAR_WORDS = 5  # on either side of a figure, which say what it measures
LEAST_SHARED = 0.6  # of a clause's words, before a passage is taken to be about the same thing
FILLER = frozenset(terms("about up over than more less only approximately around nearly least respectively"))


def missing_figures(statement: str, passage: str) -> list[str]:
    """The statement's figures that the passage does not give, as the statement spells them."""
    missing = (figure.text for figure in numbers_in(statement) if not is_given(figure, statement, passage))
    return list(dict.fromkeys(missing))


def is_given(figure: Number, statement: str, passage: str) -> bool:
    """`figure` is one of the statement's numbers."""
    given = _given_in(passage)
    if figure.percent or figure.scale:
        amounts = {amount for _, meanings in given for amount in meanings}
    else:
        amounts = {number.amount for number, _ in given}
        qualified = {number.amount for number, _ in given if number.percent or number.scale}
        if not qualified.isdisjoint(_meanings(figure, statement)):
            return True
    if figure.amount in amounts:
        return True
    alike = (number for number, _ in given if _kind(number) == _kind(figure))
    return bool(figure.relation) and any(_is_loosely(figure, number) for number in alike)


def is_particular(figure: Number) -> bool:
    """With three digits, a text is unlikely to give it by chance."""
    return len(re.sub(r"\D", "", figure.value).strip("0")) >= 3


def is_given_for_the_same(figure: Number, statement: str, passage: str) -> bool:
    """Every paper has a 12 somewhere, so the passage must also have a word that stands by the figure."""
    if not is_given(figure, statement, passage):
        return False
    before, after = _surroundings(figure, statement)
    beside = {*before[-2:], *after[:2]}
    is_rare = is_particular(figure) or (bool(_kind(figure)) and is_given_anywhere(figure, statement, passage))
    return is_rare or not beside or not beside.isdisjoint(_words(passage))


def is_given_anywhere(figure: Number, statement: str, text: str) -> bool:
    """In a whole paper, a bare 9 says nothing for "9×" or "9%"."""
    if _kind(figure) and not is_particular(figure):
        alike = (number for number, _meanings in _given_in(text) if _kind(number) == _kind(figure))
        return any(number.amount == figure.amount or _is_loosely(figure, number) for number in alike)
    return is_given(figure, statement, text)


def rival_figure(figure: Number, sentence: str, clause: str, passage: str, title: str) -> Number | None:
    """The number that the passage gives for the same thing, where that is another."""
    stated = numbers_in(sentence)
    rivals = [
        number
        for number in numbers_in(passage)
        if _kind(number) == _kind(figure) and not any(_may_mean(own, number) for own in stated)
    ]
    asked = set(_words(clause))
    shared = len(asked & set(_words(f"{title} {passage}"))) / max(len(asked), 1)
    before, after = _surroundings(figure, sentence)

    def likeness(rival: Number) -> int:
        its_before, its_after = _surroundings(rival, passage)
        near = {*before, *after} & {*its_before, *its_after}
        adjoins = bool(after[:1] and after[:1] == its_after[:1]) or bool(before and before[-1:] == its_before[-1:])
        if _is_slip_for(figure, rival) and near and shared >= LEAST_SHARED / 2:
            return 10 + len(near)
        if _names_in(clause) - set(_words(f"{title} {passage}")):
            return 0  # it is measured on another data set, or in another group
        has_unit = bool(figure.unit or figure.scale)
        is_same_thing = (adjoins and len(near) >= 2) or (has_unit and len(near) >= 3)
        return len(near) if is_same_thing and shared >= LEAST_SHARED else 0

    best = max(rivals, key=likeness, default=None)
    return best if best and likeness(best) else None


def may_come_from(figure: Number, statement: str, passage: str) -> bool:
    """As 18M may from 18.1M. That is no conflict, though it is not the figure word for word."""
    if is_given_for_the_same(figure, statement, passage):
        return True
    return any(_kind(number) == _kind(figure) and _may_mean(figure, number) for number, _ in _given_in(passage))


@lru_cache(maxsize=512)
def _given_in(passage: str) -> Sequence[tuple[Number, set[Decimal]]]:
    in_digits = SPELLED.sub(lambda word: NUMERALS.get(word[0].lower(), ""), passage)
    return [
        (number, _meanings(number, version))
        for version in {in_digits, SPACED_THOUSANDS.sub(",", in_digits)}
        for number in all_numbers_in(version)
        if not version.endswith(UNKNOWN, 0, number.start)  # it may be a minus
    ]


def _meanings(number: Number, text: str) -> set[Decimal]:
    """The amounts that a number may stand for. In a table or a range, a percentage goes without its sign."""
    if number.percent or number.scale or number.unit == "×":
        return {number.amount}
    value, rest = Decimal(number.value), text[number.end : number.end + 20]
    counts_something = value == value.to_integral_value() and re.match(r"[\s-]?[^\W\d]", rest)
    if RANGE_OF_PERCENT.match(rest) or not counts_something:
        return {value, value.scaleb(-2)}
    if joint := RANGE_JOINT.match(rest):  # 2 to 3 million
        upper = [other for other in all_numbers_in(rest[joint.end() :]) if other.start == 0]
        return {value, *(value.scaleb(other.scale) for other in upper)}
    return {value}


def _kind(number: Number) -> str:
    return number.unit if number.unit in ("%", "×") else ""


def _in_the_unit_of(figure: Number, number: Number) -> Decimal:
    return number.amount.scaleb(2 if figure.percent else -figure.scale)


def _is_loosely(figure: Number, number: Number) -> bool:
    """As "about 8%" or "over 8%" is 8.1%."""
    value, printed = _in_the_unit_of(figure, number), Decimal(figure.value)
    return figure.admits(value) and (not figure.is_bound or abs(value - printed) <= NEAR_A_BOUND * abs(printed))


def _may_mean(figure: Number, number: Number) -> bool:
    """Whether an honest writer could get the one from the other: by rounding, as a bound, or as the rest of 100%."""
    value, printed = _in_the_unit_of(figure, number), abs(Decimal(figure.value))
    last_digit = Decimal(1).scaleb(int(printed.normalize().as_tuple().exponent))
    is_rounded = abs(abs(value) - printed) <= min(last_digit / 2, printed / 10)
    is_cut_short = figure.precision < number.precision and 0 <= abs(value) - printed < Decimal(1).scaleb(
        -figure.precision
    )
    is_rest = figure.percent and number.percent and figure.admits(100 - value)
    is_admitted = bool(number.relation) and number.admits(_in_the_unit_of(number, figure))
    is_within_its_bound = is_admitted and number.relation not in ("<", "≤")  # "up to 3×" is quoted for its 3
    return figure.admits(value) or is_rounded or is_cut_short or is_rest or is_within_its_bound


def _is_slip_for(figure: Number, rival: Number) -> bool:
    """Two digits exchanged, or the same digits at another scale: 18.1M for 81.1M, or for 18.1B."""
    ours, theirs = (re.sub(r"\D", "", number.value).lstrip("0") for number in (figure, rival))
    return len(ours) >= 3 and sorted(ours) == sorted(theirs) and DamerauLevenshtein.distance(ours, theirs) <= 1


def _words(text: str) -> Iterator[str]:
    return (term for term in terms(text) if len(term) > 1 and not term[0].isdigit() and term not in FILLER)


def _names_in(clause: str) -> set[str]:
    """Those that follow "on", "in" or "for", where a sentence says what was measured."""
    return {word for name in re.findall(r"\b(?:on|in|for) (?:the )?([A-Z][\w-]+)", clause) for word in _words(name)}


def _surroundings(number: Number, text: str) -> tuple[list[str], list[str]]:
    return list(_words(text[: number.start]))[-NEAR_WORDS:], list(_words(text[number.end :]))[:NEAR_WORDS]
