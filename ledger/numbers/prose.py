"""A sentence's numbers against a store of values: the results, or the paper's own tables."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import permutations, product
from math import ceil, log10

from ledger.numbers.labels import CHANGED_BY, Wording
from ledger.numbers.matching import CHANGES, SourceLink, Wordings, choose, matches_of, nearest_match
from ledger.numbers.mentions import Mention
from ledger.numbers.slips import transpositions
from ledger.numbers.sources import Source, SourceMatch, ValueStore, agrees, essential, names_column, names_row
from ledger.numbers.words import FAMILIES, METRICS, clash, is_numeral
from ledger.text.figures import Number

KINDS = frozenset().union(*FAMILIES)
A_CHANGE_BEFORE = re.compile(r"\b(?:by|another|further|additional|extra)\s+(?:\w+\s+)?[+−-]?\Z")
A_CHANGE_AFTER = re.compile(
    r"\s*(?:\w+\s+)?(?:higher|lower|more|less|fewer|better|worse|faster|slower|above|below|improvement|gain|drop"
    r"|increase|decrease|reduction|points?|relative|absolute|CI|confidence|credible|level|of)\b"
)
SUPPOSED = re.compile(
    r"\b(?:if|would|could|expect\w*|assum\w+|threshold|target|chance|previous\w*|prior|reported)\b", re.I
)
COMPARING = re.compile(
    r"\b(?:than|over|outperform\w*|beat\w*|surpass\w*|exceed\w*|compar\w+|vs|versus|unlike|from|improv\w+)\b", re.I
)


class SentenceTracer:
    def __init__(
        self, mentions: Sequence[Mention], wordings: Wordings, store: ValueStore, printed: Counter[float]
    ) -> None:
        """`printed` counts how often the manuscript has each value."""
        self.mentions, self.wordings, self.store, self.printed = mentions, wordings, store, printed
        self.options = {mention: matches_of(mention, wordings[mention], store) for mention in mentions}
        self.matched = choose(self.options, self._neighbours, wordings, store)
        self.matched = {
            mention: match for mention, match in self.matched.items() if not self._is_anothers(mention, match)
        }
        self.mates = {
            mention: match.source
            for mention, match in self.matched.items()
            if mention.digits >= 1.5 and not (mention.is_count and mention.digits < 2) and not mention.number.relation
        }

    def _neighbours(self, mention: Mention) -> Sequence[Mention]:
        return self.mentions[max(0, mention.position - 8) : mention.position + 9]

    def _is_anothers(self, mention: Mention, match: SourceMatch) -> bool:
        """Whether the value is a level where the sentence gives a change, or is not in the row that it names."""
        source, wording = match.source, self.wordings[mention]
        if CHANGED_BY.search(mention.within.text[: mention.number.start][-30:]) and not CHANGES & source.name:
            return not source.name.isdisjoint(METRICS) and "%" not in source.name
        if _is_compared(mention) or names_row(source, wording) or source.column_length == 1:
            return False
        own = source.labels.identity
        for rival in self.store.column_of(source, wording):
            telling = {word for word in rival.labels.identity - own if not is_numeral(word)} - {"ours"}
            is_named = telling and telling <= wording.subject and names_row(rival, wording)
            if is_named and wording.far.isdisjoint(own - rival.labels.identity):
                return not agrees(mention, rival.value * match.scale, rival.margin)
        return False

    def links(self) -> list[SourceLink]:
        links = {mention: SourceLink(mention, match, "labels") for mention, match in self.matched.items()}
        links |= {link.mention: link for link in self.exchanged()}
        for mention in self.mentions:
            if mention not in links:
                found = self.misnamed(mention) or self.transposed(mention) or self.placed(mention)
                links |= {mention: found} if found else {}
        return list(links.values())

    def exchanged(self) -> Iterator[SourceLink]:
        """Two numbers, each under the name of the other's source."""
        telling = [mention for mention in self.mentions if mention.digits >= 2 and not mention.is_count][:12]
        for first, second in permutations(telling, 2):
            for own, other in product(self.options[first], self.options[second]):
                if own.source.row != other.source.row and own.source.column != other.source.column:
                    continue
                if self._is_called(first, other.source, own.source) and self._is_called(
                    second, own.source, other.source
                ):
                    yield SourceLink(first, nearest_match(first, self.wordings[first], other.source), "exchanged")

    def _is_called(self, mention: Mention, right: Source, wrong: Source) -> bool:
        wording, matched = self.wordings[mention], self.matched.get(mention)
        if right.row == wrong.row:
            is_called = clash(wording.kind, wrong.name) and not clash(wording.kind, right.name)
            return is_called and bool(wording.kind & right.name) and not matched
        if matched and matched.source.position != wrong.position:
            return False
        right_words, wrong_words = right.labels.identity, wrong.labels.identity
        telling = {word for word in right_words - wrong_words if not is_numeral(word)}
        return bool(telling) and telling <= wording.own and wording.own.isdisjoint(wrong_words - right_words)

    def misnamed(self, mention: Mention) -> SourceLink | None:
        """The number is a row's precision, and the sentence calls it the recall and speaks of no precision."""
        wording = self.wordings[mention]
        for match in self.options[mention] if mention.digits >= 3 else ():
            wrong = match.source
            if wrong.statistic or not clash(wording.kind, wrong.name) or match.fit.rivals > 0.5:
                continue
            for source in self.store.row_of(wrong):
                is_twin = source.name - KINDS == wrong.name - KINDS and names_column(source, wording)
                if is_twin and wording.near.isdisjoint(wrong.name - source.name) and source.name & wording.kind:
                    return SourceLink(mention, nearest_match(mention, wording, source), "misnamed")
        return None

    def transposed(self, mention: Mention) -> SourceLink | None:
        """No value rounds to the number, and one that its words or its neighbours lead to has two digits exchanged."""
        wording = self.wordings[mention]
        if mention.digits < 2.5 or _is_supposed(mention):
            return None
        variants = transpositions(mention.number)
        matches = [match for value in variants for match in matches_of(mention, wording, self.store, value)]
        against = 2 * self._lacks_a_source(mention) + (self.printed[mention.value] > 1)
        for match in sorted(matches, key=lambda match: -match.fit.score):
            source, fit = match.source, match.fit
            if fit.is_misnamed or source.statistic or not _has_unit_of(mention, match):
                continue
            is_called = fit.name >= 0.6 and any(not is_numeral(word) for word in essential(source.name) & wording.own)
            leads = self._mates_in_row(source) + self._mates_in_column(source, mention) + is_called
            if leads and not self._is_stated(match, mention):
                rarity = 1 + 2 * (ceil(mention.digits) - 3 - self._close_rivals(match, wording))
                if leads + names_row(source, wording) + rarity - against >= 2:
                    return SourceLink(mention, match, "transposed")
        return None

    def _close_rivals(self, match: SourceMatch, wording: Wording) -> float:
        """As a power of ten. Values that are far from this one could not be mistaken for it."""
        column = list(self.store.column_of(match.source, wording)) or [match.source]
        close = sum(abs(other.value - match.source.value) <= 0.3 * abs(match.source.value) for other in column)
        return max(0.0, match.fit.rivals - log10(len(column) / max(1, close)))

    def placed(self, mention: Mention) -> SourceLink | None:
        """The sentence's words and its other numbers lead to one row and one column."""
        wording, is_bound = self.wordings[mention], mention.number.is_bound
        if mention.digits < (2 if mention.number.precision <= 0 else 0 if is_bound else 1.5):
            return None
        sources = [*self.store.named_by(wording)] if self.printed[mention.value] == 1 else []
        for mate in list(self.mates.values())[:6]:
            sources += [*self.store.row_of(mate), *self.store.column_of(mate, wording)]
        placed = [source for source in dict.fromkeys(sources) if self._is_placed(mention, source)]
        matches = [nearest_match(mention, wording, source) for source in placed]
        matches = [match for match in matches if not match.fit.is_misnamed and not self._is_stated(match, mention)]
        links = [SourceLink(mention, match, "placed") for match in sorted(matches, key=lambda match: -match.fit.score)]
        best = [link for link in links if link.match.fit.score > links[0].match.fit.score - 0.5]
        if is_bound:
            return best[0] if best and all(link.agrees and link.match.fit.is_called for link in best) else None
        if agreeing := [link for link in links if link.agrees]:
            return agreeing[0]
        is_clear = best and all(_is_same(link.match.expected, best[0].match.expected) for link in best)
        if not is_clear or _is_supposed(mention):
            return None
        has_source = self._mates_in_column(best[0].match.source, mention) or not self._lacks_a_source(mention)
        return best[0] if has_source and self._resembles(best[0]) else None

    def _is_placed(self, mention: Mention, source: Source) -> bool:
        wording = self.wordings[mention]
        in_row, in_column = self._mates_in_row(source), self._mates_in_column(source, mention)
        is_called = names_column(source, wording) and bool(essential(source.name) & wording.own)
        is_sure = sum(mate.row == source.row for mate in self.mates.values()) > 1 or names_row(source, wording)
        is_the_share = in_row and mention.number.percent and "%" in source.name and is_sure
        is_hinted = in_row and is_sure and not essential(source.name).isdisjoint(wording.near - {"ours"})
        is_hinted = is_hinted and SourceLink(mention, nearest_match(mention, wording, source), "placed").is_within(1.1)
        if not (is_called or in_column or is_the_share or is_hinted) or bool(wording.role) != bool(
            wording.role & source.name
        ):
            return False
        if _is_a_change(mention) and not CHANGES & source.name:
            return False
        if in_row:
            return True
        telling_words = {word for word in source.labels.identity if source.shares.get(word, 1) < 1}
        is_its_subject = names_row(source, wording) and (not telling_words or bool(telling_words & wording.subject))
        if in_column:
            is_about_it = bool(essential(source.name) & wording.near)
            return is_its_subject and (
                is_about_it or (bool(source.margin) and bool(essential(source.name) & wording.far))
            )
        # With no neighbour to go by, a name such as p or n may be that of any test in the paper.
        is_telling = any(len(word) > 1 and not is_numeral(word) for word in essential(source.name))
        is_the_only_run = source.column_length == 1 and not any(source.labels.keys) and "ours" in wording.near
        is_telling = is_telling and (mention.digits >= 3 or not source.name.isdisjoint(METRICS))
        is_its_subject = is_its_subject and not _is_compared(mention)
        return is_telling and source.statistic in ("", "mean") and (is_the_only_run or is_its_subject)

    def _resembles(self, link: SourceLink) -> bool:
        mention, source = link.mention, link.match.source
        if not _has_unit_of(mention, link.match) or link.units_off <= 1.5:
            return False
        if link.match.scale < 0 and self.wordings[mention].role:  # with the sign, an interval's ends change places
            return False
        if "p" in source.name and self._mates_in_row(source):
            return 0 < mention.value < 1
        is_fraction = mention.within.text[mention.number.end : mention.number.end + 1] == "/"
        if mention.number.precision <= 0 and not (is_fraction or (mention.digits >= 3 and self._mates_in_row(source))):
            return False  # a whole number is more often a setting
        return link.is_within(1.5 if self._mates_in_row(source) else 1.25) and (mention.value < 0) == (
            link.match.expected < 0
        )

    def _lacks_a_source(self, mention: Mention) -> bool:
        """Where a sentence's other figures are not found either, it is their source that is missing."""
        others = [
            other
            for other in self.mentions
            if other.digits >= 2 and other.number.precision > 0 and other is not mention
        ]
        return 2 * sum(other not in self.matched for other in others) > len(others)

    def _mates_in_row(self, source: Source) -> bool:
        in_row = [other for other, mate in self.mates.items() if mate.row == source.row]
        return sum(other.digits for other in in_row if other.digits >= 3 or not other.is_count) >= 2.5

    def _mates_in_column(self, source: Source, mention: Mention) -> bool:
        return any(
            mate.column == source.column and _is_alike(other.number, mention.number)
            for other, mate in self.mates.items()
        )

    def _is_stated(self, match: SourceMatch, mention: Mention) -> bool:
        """By another number of the sentence, which is no rougher."""
        others = (other for other in self.mates if other.digits >= mention.digits - 1)
        return any(agrees(other, match.expected, match.source.margin) for other in others)


def _is_compared(mention: Mention) -> bool:
    """In "it beats BERT, reaching 91.3", the name is not that of the number's row."""
    return bool(COMPARING.search(mention.within.text[: mention.number.start]))


def _is_supposed(mention: Mention) -> bool:
    return bool(mention.number.relation or SUPPOSED.search(mention.within.text[: mention.number.start]))


def _has_unit_of(mention: Mention, match: SourceMatch) -> bool:
    """Only a unit that both sides show is ground for doubt. A table must print the value as finely, too."""
    source, number = match.source, mention.number
    if number.unit == "×" and not match.fit.is_called:
        return False
    if source.margin:
        return abs(match.scale) * source.margin <= mention.margin * 1.01 and (
            abs(match.scale) == 100 or "%" in source.name or match.fit.is_called or not number.percent
        )
    if number.percent:
        return "%" in source.name or abs(match.scale) == 100 or match.fit.is_called
    return abs(match.scale) in (1, 10.0**-number.scale) or (abs(match.scale) == 100 and match.fit.is_called)


def _is_a_change(mention: Mention) -> bool:
    text, number = mention.within.text, mention.number
    return number.sign == "+" or bool(
        A_CHANGE_BEFORE.search(text[: number.start][-30:]) or A_CHANGE_AFTER.match(text, number.end)
    )


def _is_same(first: float, second: float) -> bool:
    return abs(first - second) <= 0.002 * abs(first)


def _is_alike(first: Number, second: Number) -> bool:
    return (first.unit, first.precision) == (second.unit, second.precision)
