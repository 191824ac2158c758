"""Which of the values that round to a number is its source, if any is.

Evidence is counted in powers of ten, against the chance that an unrelated value fits as well. A number earns it by its
digits, by its labels, and by neighbours that stand in the same row or column of the same source.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import log10
from typing import Literal, TypeVar

from ledger.manuscripts.parts import Sentence
from ledger.numbers.labels import Wording
from ledger.numbers.mentions import Mention
from ledger.numbers.sources import Fit, Source, SourceMatch, ValueStore, agrees, allows_scale, fit_of, scales_of
from ledger.numbers.words import is_numeral, label_words

ENOUGH = 3.3
MOST_SUPPORT = 4.0
CHANGES = label_words("delta drop decline decrease reduction gain gap improvement degradation fell lower less")
Status = TypeVar("Status", bound=str)
Wordings = Mapping[Mention, Wording]


@dataclass(frozen=True, slots=True)
class SourceLink:
    """A number and its source, whether or not they agree, and the rule that linked them."""

    mention: Mention
    match: SourceMatch
    rule: str

    @property
    def agrees(self) -> bool:
        return agrees(self.mention, self.match.expected, self.match.source.margin * abs(self.match.scale))

    @property
    def units_off(self) -> float:
        """In the number's last place."""
        return abs(self.match.expected - self.mention.value) / (2 * self.mention.margin)

    @property
    def is_cut_short(self) -> bool:
        """0.8479 printed as 0.84."""
        return self.mention.digits >= 2 and self.units_off < 1 and abs(self.match.expected) > abs(self.mention.value)

    def status(self, if_it_agrees: Status) -> Status | Literal["conflict", "untraced"]:
        return if_it_agrees if self.agrees else "untraced" if self.is_cut_short or self.rule == "near" else "conflict"

    def is_within(self, factor: float) -> bool:
        """A stale number is of its source's size."""
        sizes = abs(self.match.expected), abs(self.mention.value)
        return max(sizes) <= factor * min(sizes)


def matches_of(mention: Mention, wording: Wording, store: ValueStore, value: float | None = None) -> list[SourceMatch]:
    """The values that round to the number, or to another `value` in its place. Misnamed ones are among them."""
    number = mention.number
    if number.is_bound or _is_a_bare_setting(mention, wording):
        return []
    value = mention.value if value is None else value
    margin = mention.margin * 1.1
    scales = scales_of(number, wording)
    most = 3 if mention.digits < 2.5 and number.precision <= 0 else 8  # only the best labelled could be the source
    if isinstance(mention.within, Sentence) and not (number.sign or mention.is_count) and CHANGES & wording.near:
        scales += [-scale for scale in scales[:2]]  # "fell by 0.02" is stored as -0.02
    matches = []
    for scale in scales:
        low, high = sorted([(value - margin) / scale, (value + margin) / scale])
        for source in store.between(low, high, wording, most):
            if allows_scale(source, abs(scale), mention, wording) and (scale > 0 or CHANGES & source.name):
                matches.append(SourceMatch(source, scale, fit_of(source, wording)))
    return matches


def _is_a_bare_setting(mention: Mention, wording: Wording) -> bool:
    """Such as the 0, 1 and 2 of a formula. Whatever has a source has a name beside it."""
    is_short = mention.is_count and mention.digits < 2 and isinstance(mention.within, Sentence)
    return is_short and (mention.value in (0, 1) or not wording.own)


def nearest_match(mention: Mention, wording: Wording, source: Source) -> SourceMatch:
    """A source that is known by its labels, in the unit that brings it closest to the number."""
    number = mention.number
    scales = [scale for scale in scales_of(number, wording) if allows_scale(source, scale, mention, wording)] or [1.0]
    if isinstance(mention.within, Sentence) and not number.sign and CHANGES & source.name:
        scales += [-scale for scale in scales]
    scale = min(scales, key=lambda scale: abs(source.value * scale - mention.value))
    return SourceMatch(source, scale, fit_of(source, wording))


def evidence_for(mention: Mention, match: SourceMatch, support: float = 0.0) -> float:
    """Nothing if no label and no neighbour speaks for the match: digits alone are never enough."""
    fit, digits = match.fit, mention.digits
    is_identified = any(not is_numeral(word) for word in fit.row_words) and fit.row > 0
    if fit.is_misnamed or not (fit.name >= 0.25 or is_identified or support >= 2):
        return 0.0
    if match.source.statistic and fit.name < 0.5 and support < 2:
        return 0.0
    if digits < 2.5 and isinstance(mention.within, Sentence) and not _is_more_than_a_setting(mention, fit, support):
        return 0.0
    if mention.number.relation:
        digits -= 0.7
    if abs(match.scale) not in (1, 100) and not mention.number.scale:
        digits -= 0.5
    named_row = min(1.0, 2 * fit.row) if match.source.column_length > 1 else 0.5
    return digits + 1.5 * fit.name + named_row - fit.rivals + min(support, MOST_SUPPORT)


def _is_more_than_a_setting(mention: Mention, fit: Fit, support: float) -> bool:
    """Prose is full of short numbers, and so are results."""
    if fit.is_called and fit.rivals < 0.5:
        return True
    return mention.number.precision > 0 and (
        fit.name >= 0.5 or support >= 1 or (fit.rivals < 0.5 and fit.row > 0.4 and fit.name > 0)
    )


def choose(
    options: Mapping[Mention, Sequence[SourceMatch]],
    neighbours: Callable[[Mention], Iterable[Mention]],
    wordings: Wordings,
    store: ValueStore,
) -> dict[Mention, SourceMatch]:
    """Each number's best match, where that has evidence enough."""
    fitting = {mention: [match for match in found if not match.fit.is_misnamed] for mention, found in options.items()}
    rows = {mention: {match.source.row for match in found} for mention, found in fitting.items()}
    columns = {mention: {match.source.column for match in found} for mention, found in fitting.items()}
    chosen = {}
    for mention, found in fitting.items():
        others = (
            {other.value: other for other in neighbours(mention) if _tells(other, mention)}.values() if found else ()
        )
        ranked = []
        for match in found:
            source = match.source
            in_row = _surprise([one for one in others if source.row in rows[one]], source.row_length)
            in_column = _surprise([one for one in others if source.column in columns[one]], source.column_length)
            if evidence_for(mention, match, in_row + in_column) >= ENOUGH:
                ranked.append((match.fit.score + min(in_row, 3) / 2 + min(in_column, 3) / 2, in_row, match))
        if ranked:
            _rank, in_row, match = max(ranked, key=lambda entry: entry[0])
            if in_row >= 1 or not _is_crowded(mention, match, wordings[mention], store):
                chosen[mention] = match
    return chosen


def _is_crowded(mention: Mention, match: SourceMatch, wording: Wording, store: ValueStore) -> bool:
    """Whether the numbers just above and below would have found as good a match, as they do along a training curve."""
    step = 2 * mention.margin / abs(match.scale)
    centre = match.source.value
    nearby = store.between(centre - 10 * step, centre + 10 * step, wording, 8)
    fits = {source: fit_of(source, wording) for source in nearby if abs(source.value - centre) > step}
    as_good = [source for source, fit in fits.items() if fit.score >= match.fit.score - 0.2 and not fit.is_misnamed]
    return len({round(source.value / step) for source in as_good}) >= 3


def _tells(neighbour: Mention, mention: Mention) -> bool:
    return neighbour.value != mention.value and neighbour.digits >= 2


def _surprise(neighbours: Iterable[Mention], length: int) -> float:
    """That these numbers are all in a line of this length."""
    return sum(max(0.0, neighbour.digits - log10(length) - 0.5) for neighbour in neighbours)
