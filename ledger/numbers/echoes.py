"""A figure that the prose gives twice, and not the same."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations

from ledger.manuscripts.parts import Sentence
from ledger.numbers.calculations import RuleFinding
from ledger.numbers.explanations import disagreement
from ledger.numbers.matching import Wordings
from ledger.numbers.mentions import Mention
from ledger.numbers.slips import transpositions
from ledger.numbers.words import Words, clash, is_numeral, label_words


def against_prose(mentions: Sequence[Mention], wordings: Wordings) -> Iterator[RuleFinding]:
    """A figure that a paper gives twice, in much the same words, and not the same."""
    by_value = defaultdict[float, list[Mention]](list)
    for mention in mentions:
        if mention.digits >= 2.5 and not mention.number.relation:
            by_value[mention.value].append(mention)
    in_prose = {
        value: [one for one in same if isinstance(one.within, Sentence)][:8] for value, same in by_value.items()
    }
    in_sentence = defaultdict[int, list[Mention]](list)
    for mention in (one for same in in_prose.values() for one in same):
        in_sentence[mention.index].append(mention)
    for own in in_sentence.values():
        twins = {other.index for one in own for other in in_prose[one.value] if other.index != one.index}
        for mention in own:
            if len(by_value[mention.value]) == 1 and not wordings[mention].role:
                yield from _transposed(mention, in_prose, wordings)
        for twin in sorted(twins):
            yield from _exchanged(own[:12], in_sentence[twin], wordings)
            yield from _restated(own, in_sentence[twin], by_value, wordings)


def _transposed(mention: Mention, in_prose: dict[float, list[Mention]], wordings: Wordings) -> Iterator[RuleFinding]:
    for value in transpositions(mention.number):
        others = in_prose.get(value, [])
        if any(other.index == mention.index for other in others):
            continue
        for other in others:
            shared = _plain(wordings[mention].phrase) & _plain(wordings[other].phrase)
            in_common = _likeness(mention.within.text, other.within.text)
            is_about_the_same = shared and mention.digits + min(len(shared), 3) / 2 + 4 * in_common >= 5
            ours, theirs = _other_figures(mention), _other_figures(other)
            is_another_result = ours and theirs and ours.isdisjoint(theirs) and mention.digits < 4
            if is_about_the_same and not is_another_result and _is_comparable(mention, other, wordings):
                yield _conflict(mention, other, "transposed")
                return


def _exchanged(own: list[Mention], twin: list[Mention], wordings: Wordings) -> Iterator[RuleFinding]:
    by_value = {other.value: other for other in twin}
    for first, second in permutations([one for one in own if one.value in by_value], 2):
        kinds = [wordings[one].kind for one in (first, second, by_value[first.value], by_value[second.value])]
        if clash(kinds[0], kinds[1]) and (kinds[0], kinds[1]) == (kinds[3], kinds[2]):
            other = by_value[second.value]
            yield _conflict(first, other, "exchanged")


def _restated(
    own: list[Mention], twin: list[Mention], by_value: dict[float, list[Mention]], wordings: Wordings
) -> Iterator[RuleFinding]:
    """The abstract shares a figure with a sentence of the body, and has beside it one that stands nowhere else."""
    values = {one.value for one in own}
    for mention in own:
        if getattr(mention.within, "section", "") != "abstract" or len(by_value[mention.value]) > 1:
            continue
        alike = [
            other
            for other in twin
            if other.value not in values
            and other.number.precision == mention.number.precision
            and _is_comparable(mention, other, wordings)
            and abs(other.value - mention.value) < 0.2 * abs(other.value)
            and _likeness(wordings[mention].phrase, wordings[other].phrase) >= 0.5
        ]
        if len(alike) == 1:
            yield _conflict(mention, alike[0], "placed")


def _is_comparable(first: Mention, second: Mention, wordings: Wordings) -> bool:
    return first.number.unit == second.number.unit and not clash(wordings[first].kind, wordings[second].kind)


def _other_figures(mention: Mention) -> set[str]:
    return {number.value for number in mention.within.numbers if number.precision > 0 and number != mention.number}


def _plain(text: str) -> Words:
    return frozenset(word for word in label_words(text) if not is_numeral(word))


def _likeness(first: str, second: str) -> float:
    ours, theirs = _plain(first), _plain(second)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _conflict(mention: Mention, other: Mention, rule: str) -> RuleFinding:
    message = disagreement(rule, mention.number.text, other.number.text, other.evidence)
    return RuleFinding(mention, "conflict", rule, message, (other,))
