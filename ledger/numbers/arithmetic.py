"""Sums that a sentence or a cell does in front of its reader. Each rule is given the numbers of one of them."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, pairwise

from ledger.numbers.calculations import (
    CHANGE,
    DIFFERENCE,
    POINTS,
    PRODUCT,
    RATIO,
    SHARE,
    Calculation,
    Formula,
    RuleFinding,
    calculations,
)
from ledger.numbers.mentions import Mention

WORDS = r"(?:\s+[^\W\d][\w'’-]*)"
OUT_OF = re.compile(rf"\s*/\s*|{WORDS}{{0,2}}?\s+(?:out )?of (?:the |all |these )?")
THEN_SHARE = re.compile(rf"{WORDS}{{0,4}}\s*(?:[(\[]|,? (?:or|i\.e\.,?)|[,;=])\s*[~≈]?\s*")
SHARE_THEN = re.compile(rf"{WORDS}{{0,3}}\s*[(\[]\s*(?:n\s*=\s*)?")
AMONG = re.compile(r"(?:Of|Among|Out of) (?:the |all |these )?")
CHANGE_WORD = (
    r"(?:improvement|gain|increase|rise|decrease|reduction|drop|decline|difference|gap|margin|change|saving"
    r"|degradation)"
)
CHANGE_BEFORE = re.compile(rf"(?:\bby|\b{CHANGE_WORD}s? (?:of|was|is)|Δ\w* ?=|\bdifference,?)\s*(?:[a-z]+\s+|[~≈])?\Z")
CHANGE_AFTER = re.compile(
    rf"[\s-]*(?:percentage[- ])?(?:points?|pp)\b|{WORDS}{{0,2}}\s+{CHANGE_WORD}\b"
    r"|\s+(?:higher|lower|more|less|fewer|better|worse|faster|slower|larger|smaller)\b"
)
TIMES_AFTER = re.compile(r" times (?:as|\w+er|more|less|the|that)\b")
FROM = re.compile(r"\bfrom\b[^\d,;]{0,30}\Z")
RANGING = re.compile(r"\b(?:rang|var[yi]|span)\w*[^\d,;]{0,30}\Z")
TO = re.compile(r"[^\d,;]{0,30}\bto\b[^\d,;]{0,12}|\s*(?:→|->)\s*")
VERSUS = re.compile(r"[^\d;]{0,40}\b(?:vs|versus|compared (?:to|with)|against)\b[^\d,;]{0,30}")
ANOTHER_SUBJECT = re.compile(r"\b(?:with|while|and|but|at|using|despite|whereas|when|for|on)\b|;")
NOT_PLAIN = re.compile(r"\b(?:adjust\w+|estimated|weighted|paired|on average|geometric|up to|respectively|CI)\b")
WEIGHTED = re.compile(
    r"weight(?:ed|s)|adjusted|standardi[sz]ed", re.IGNORECASE
)  # a survey's shares are not its counts'
ITEM = re.compile(rf"{WORDS}{{1,4}}(?:,? and|[,;])\s+")
OPERATORS = {"−": DIFFERENCE, "-": DIFFERENCE, "/": RATIO, "÷": RATIO, "×": PRODUCT}
MOST_NUMBERS = 12  # among more, some pair gives any result


def between(first: Mention, second: Mention) -> str:
    return first.within.text[first.number.end : second.number.start]


def before(mention: Mention) -> str:
    return mention.within.text[max(0, mention.number.start - 60) : mention.number.start]


def after(mention: Mention) -> str:
    return mention.within.text[mention.number.end : mention.number.end + 60]


def shares(numbers: Sequence[Mention]) -> Iterator[RuleFinding]:
    """26 of 40 (65%), and 65% (26/40)."""
    for position, (part, whole) in enumerate(pairwise(numbers)):
        is_fraction = part.is_count and whole.is_count and OUT_OF.fullmatch(between(part, whole))
        if not is_fraction or part.value > whole.value or "/" in before(part)[-1:] + after(whole)[:1]:
            continue
        beside = [one for one in numbers[position + 2 : position + 3] if THEN_SHARE.fullmatch(between(whole, one))]
        beside += [one for one in numbers[max(0, position - 1) : position] if SHARE_THEN.fullmatch(between(one, part))]
        stated = [one for one in beside if one.number.percent and not re.match(r"\s*(?:CI|conf)", after(one))]
        if stated and (share := Calculation.of(SHARE, part, whole, exact=True)):
            given = next((one for one in stated if share.gives(one)), stated[0])
            is_whole_aside = re.match(r"\s*[)\];,.]|\s*\Z", after(given if given.position > position else whole))
            if share.gives(given) or (is_whole_aside and not WEIGHTED.search(part.within.text)):
                yield share.judge(given, "share")


def shares_of_the_whole(numbers: Sequence[Mention]) -> Iterator[RuleFinding]:
    """Of the 276 pairs, 98 (35.5%) are close. A share may be of a part, so the whole must be beyond doubt."""
    counts = [one for one in numbers[:MOST_NUMBERS] if one.is_count]
    has_whole = counts and AMONG.fullmatch(counts[0].within.text[: counts[0].number.start])
    held_to_whole, doubted = 0, []
    for share in (one for one in numbers if one.number.percent and one.digits >= 2):
        pairs = (sorted(pair, key=lambda one: one.value) for pair in combinations(counts, 2))
        options = [found for pair in pairs if (found := Calculation.of(SHARE, *pair, exact=True))]
        if fitting := [option for option in options if option.gives(share) and not share.number.relation]:
            held_to_whole += fitting[0].operands[1] is counts[0]
            yield fitting[0].judge(share, "share")
        elif has_whole and (parts := [one for one in counts[1:] if one.position < share.position]):
            doubted.append((share, parts[-1]))
    for share, part in doubted if not WEIGHTED.search(numbers[0].within.text) else ():
        is_beside = re.fullmatch(rf"{WORDS}{{0,2}}\s*\(", between(part, share)) and after(share).startswith(")")
        is_of_all = after(share).startswith((" of all", " of the total"))
        found = Calculation.of(SHARE, part, counts[0], exact=True)
        is_alone = len(numbers) == 3
        if found and (is_of_all or (is_beside and (held_to_whole or is_alone))) and found.distance(share) < 0.3:
            yield found.judge(share, "share")


def changes(numbers: Sequence[Mention]) -> Iterator[RuleFinding]:
    """From 3,830 to 430, or 88.77%. 256 kb against 37 kb, a 6.9-fold difference."""
    if len(numbers) > MOST_NUMBERS:
        return
    stated = [one for one in numbers if is_a_change(one) or _follows_or(one, numbers)]
    pairs = [pair for pair in combinations([one for one in numbers if one not in stated], 2) if _are_alike(*pair)]
    compared = [pair for pair in pairs if _are_compared(*pair)]
    for change in stated:
        is_telling = change.digits >= 2 and not change.number.relation
        options = [found for pair in (pairs if is_telling else compared) for found in change_options(change, *pair)]
        if fitting := [option for option in options if option.gives(change, signed=False)]:
            yield fitting[0].judge(change, "change", signed=False)
        elif pair := _pair_meant(change, stated, pairs, compared):
            nearest = min(change_options(change, *pair), key=lambda option: option.distance(change), default=None)
            is_adjacent = _is_adjacent(change, *pair)
            if nearest and nearest.distance(change) < (0.7 if is_adjacent else 0.3):
                yield nearest.judge(change, "change", signed=False)


def is_a_ratio(mention: Mention) -> bool:
    return mention.number.unit == "×" or bool(TIMES_AFTER.match(after(mention)))


def is_a_change(mention: Mention) -> bool:
    return is_a_ratio(mention) or bool(CHANGE_BEFORE.search(before(mention)) or CHANGE_AFTER.match(after(mention)))


def change_options(change: Mention, first: Mention, second: Mention) -> list[Calculation]:
    """Papers write "5% better" for five points as well as for a twentieth."""
    are_fractions = not first.number.percent and max(abs(first.value), abs(second.value)) <= 1
    differences: list[Formula] = [DIFFERENCE, POINTS] if are_fractions else [DIFFERENCE]
    if is_a_ratio(change):
        return calculations([RATIO], first, second)
    if not change.number.percent:
        return calculations(differences, first, second)
    is_in_points = are_fractions or max(abs(first.value), abs(second.value)) <= 100 or first.number.percent
    return calculations([CHANGE, *differences] if is_in_points else [CHANGE], first, second)


def _follows_or(mention: Mention, numbers: Sequence[Mention]) -> bool:
    if mention.position < 2 or not mention.number.percent:
        return False
    first, second = numbers[mention.position - 2 : mention.position]
    gap = between(second, mention)
    is_aside = re.fullmatch(r"[^\d,;(]{0,15}, (?:or|i\.e\.,?) ", gap) or (gap.endswith("(") and mention.number.sign)
    return bool(is_aside) and _are_compared(first, second)


def _are_alike(first: Mention, second: Mention) -> bool:
    units = {first.number.unit, second.number.unit}
    is_shared = not first.number.unit and second.position == first.position + 1  # from 30 to 12 ms
    is_a_range = RANGING.search(before(first)) and second.position == first.position + 1
    return (len(units) == 1 or is_shared) and not is_a_range and not (first.number.is_bound or second.number.is_bound)


def _are_compared(first: Mention, second: Mention) -> bool:
    gap = between(first, second)
    is_from = FROM.search(before(first))
    return bool(VERSUS.fullmatch(gap) or (TO.fullmatch(gap) and (is_from or "to" not in gap)))


def _pair_meant(
    change: Mention,
    stated: list[Mention],
    pairs: list[tuple[Mention, Mention]],
    compared: list[tuple[Mention, Mention]],
) -> tuple[Mention, Mention] | None:
    """The two numbers that a change is between, if the sentence leaves no doubt."""
    if NOT_PLAIN.search(change.within.text) or change.number.is_bound:
        return None
    if len(adjacent := [pair for pair in compared if _is_adjacent(change, *pair)]) == 1 and len(stated) <= len(
        compared
    ):
        return adjacent[0]
    measured = [pair for pair in pairs if pair in compared or not any(one.is_count for one in pair)]
    if len(stated) == 1 and len(measured) == 1:
        first, second = measured[0]
        gap = between(change, first) if change.position < first.position else between(second, change)
        if not re.search(r"\b(?:with|while|and|but|using|despite|whereas)\b", gap):
            return measured[0]
    return None


def _is_adjacent(change: Mention, first: Mention, second: Mention) -> bool:
    if change.position not in (first.position - 1, second.position + 1):
        return False
    gap = between(change, first) if change.position < first.position else between(second, change)
    return len(gap.split()) <= 6 and not ANOTHER_SUBJECT.search(gap)


def breakdowns(numbers: Sequence[Mention]) -> Iterator[RuleFinding]:
    """120 patients (58 men and 62 women). Parts that come to much less are only some of the parts."""
    for position, whole in enumerate(numbers[:-2]):
        parts = [numbers[position + 1]]
        if not re.fullmatch(rf"{WORDS}{{1,3}}\s*[(:]\s*", between(whole, parts[0])):
            continue
        for part in numbers[position + 2 :]:
            if not ITEM.fullmatch(between(parts[-1], part)):
                break
            parts.append(part)
        if len(parts) > 1 and all(one.is_count for one in [whole, *parts]):
            total = Calculation.total(parts)
            is_complete = " and " in between(*parts[-2:]) and re.match(rf"{WORDS}{{1,4}}[).]", after(parts[-1]))
            if total.gives(whole) or (is_complete and total.distance(whole) < 0.15 and _are_parts(whole, parts)):
                yield total.judge(whole, "total")


def _are_parts(whole: Mention, parts: list[Mention]) -> bool:
    return all(whole.value / 20 < part.value < whole.value for part in parts)


def equations(numbers: Sequence[Mention]) -> Iterator[RuleFinding]:
    """48.2 / 10.3 = 4.7, standing by itself."""
    for first, second, result in zip(numbers, numbers[1:], numbers[2:], strict=False):
        operator = ("×" if first.number.unit == "×" else "") + between(first, second).strip()
        is_alone = not re.search(r"[-−+/×·*^_(√]\s*\Z", before(first)) and re.match(
            r"[,.;)]| [a-z]{2}|\Z", after(result)
        )
        if not is_alone or between(second, result).strip() != "=" or result.digits < 2:
            continue
        if operator == "+":
            yield Calculation.total([first, second]).judge(result, "equation")
        elif formula := OPERATORS.get(operator):
            formula = SHARE if formula is RATIO and result.number.percent else formula
            found = Calculation.of(formula, first, second, exact=first.is_count and second.is_count)
            if found and found.distance(result) < 0.5:
                yield found.judge(result, "equation")
