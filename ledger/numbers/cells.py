"""A table's numbers against the results."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from heapq import nsmallest
from math import inf
from statistics import median
from typing import NamedTuple

from ledger.numbers.index import ValueIndex
from ledger.numbers.labels import Wording
from ledger.numbers.matching import SourceLink, Wordings, choose, matches_of, nearest_match
from ledger.numbers.mentions import Mention
from ledger.numbers.slips import is_a_near_miss, is_off_by_tens
from ledger.numbers.sources import Source, SourceMatch, essential, fit_of, names_column, names_row

LIST = re.compile(r"^[^(\[]*\d%?\s*(?:to|[–—↔→,;]\s|[–↔→])\s*[-+−]?\d|\{")
NEIGHBOURS = 6
Spot = tuple[int, tuple[int, int]]  # a row, and a column with a position in its cell


def spot_of(mention: Mention) -> Spot:
    return mention.cell.row, (mention.cell.column, mention.position)


class Vote(NamedTuple):
    link: SourceLink
    besides: list[Mention]  # the cells of its row that point to the source
    aboves: list[Mention]  # and those of its column

    @property
    def weight(self) -> float:
        return len(self.besides) * len(self.aboves) * (2.1 if self.link.agrees else 1)


class TableTracer:
    def __init__(self, mentions: Sequence[Mention], wordings: Wordings, index: ValueIndex) -> None:
        self.mentions, self.wordings, self.index = mentions, wordings, index
        self.at = {spot_of(mention): mention for mention in mentions}
        self.rows = defaultdict[int, list[Mention]](list)
        self.columns = defaultdict[tuple[int, int], list[Mention]](list)
        for (row, column), mention in self.at.items():
            self.rows[row].append(mention)
            self.columns[column].append(mention)
        self.options = {mention: matches_of(mention, wordings[mention], index) for mention in mentions}
        for mention in mentions:
            if mention.position and wordings[mention].role:  # a spread or an end is not the value itself
                itself = {match.source.position for match in self.options[self._first_in_cell(mention)]}
                self.options[mention] = [one for one in self.options[mention] if one.source.position not in itself]
        self.matched = choose(self.options, lambda one: self._row_mates(one) + self._column_mates(one), wordings, index)

    def links(self) -> list[SourceLink]:
        """Cells that the first pass places help to place others in the second."""
        exchanged = {link.mention: link for link in self._exchanged()}
        self.matched = {mention: match for mention, match in self.matched.items() if mention not in exchanged}
        others = [mention for mention in self.mentions if mention not in exchanged]
        votes = {mention: self._by_neighbours(mention) for mention in others}
        placed = {mention: vote.link.match for mention, vote in votes.items() if vote and vote.link.agrees}
        self.matched |= placed
        doubts: dict[Mention, SourceLink] = {}
        differing = set[Mention]()
        for mention in (one for one in others if one not in placed):
            vote = self._by_neighbours(mention)
            link = vote.link if vote and (vote.link.agrees or self._is_sound(vote)) else self._by_labels(mention)
            if link and link.agrees:
                self.matched.setdefault(mention, link.match)
            elif link and self._is_displaced(link) and self._resembles(link, vote):
                doubts[mention] = link
            elif vote and mention not in self.matched:
                differing.add(mention)
        links = {mention: SourceLink(mention, match, "labels") for mention, match in self.matched.items()}
        near = [link for link in doubts.values() if is_a_near_miss(link, doubts.values())]
        if len(near) > 1:  # they are more likely from a rerun that was not kept
            doubts |= {link.mention: links.get(link.mention) or replace(link, rule="near") for link in near}
        differing |= {mention for mention, link in doubts.items() if not link.agrees}
        links |= {mention: link for mention, link in doubts.items() if self._stands_out(link, differing)}
        return [*links.values(), *exchanged.values()]

    def _exchanged(self) -> Iterator[SourceLink]:
        """Two cells of a row or a column, each of whose labels fit the other's source better than its own."""
        for mention, own in self.matched.items():
            wording, source = self.wordings[mention], own.source
            if essential(source.name) | source.labels.key_words <= wording.near or LIST.search(mention.cell.text):
                continue
            for mate in self._row_mates(mention, self.matched) + self._column_mates(mention, self.matched):
                other = self.matched[mate]
                if not _are_in_line(source, other.source) or min(mention.digits, mate.digits) < 2:
                    continue
                if _fits_better(other.source, source, wording) and _fits_better(
                    source, other.source, self.wordings[mate]
                ):
                    expected = SourceMatch(other.source, other.scale, fit_of(other.source, wording))
                    yield SourceLink(mention, expected, "exchanged")

    def _by_neighbours(self, mention: Mention) -> Vote | None:
        """The value that most rectangles of traced cells point to."""
        rectangles = defaultdict[tuple[int, float], list[tuple[Mention, Mention]]](list)
        aboves = self._column_mates(mention, self.matched)
        for beside in self._row_mates(mention, self.matched):
            for above in aboves:
                corner = self.at.get((above.cell.row, spot_of(beside)[1]))
                if corner in self.matched and _are_telling(beside, above, corner):
                    first, second, third = (self.matched[one] for one in (beside, above, corner))
                    if third.source.address not in (first.source.address, second.source.address):
                        address = first.source.address + second.source.address - third.source.address
                        rectangles[address, first.scale * second.scale / third.scale].append((beside, above))
        votes = []
        for (address, scale), sides in rectangles.items():
            source = self.index.at(address)
            if source and not (fit := fit_of(source, self.wordings[mention])).is_misnamed:
                besides, aboves = (list(dict.fromkeys(side)) for side in zip(*sides, strict=True))
                votes.append(Vote(SourceLink(mention, SourceMatch(source, scale, fit), "neighbours"), besides, aboves))
        return max(votes, key=lambda vote: vote.weight, default=None)

    def _is_sound(self, vote: Vote) -> bool:
        """Whether the cells beside it fix its row beyond chance, and the source is labelled as well as those above."""
        labels = [self.matched[above].fit.score for above in vote.aboves]
        is_labelled = vote.link.match.fit.score >= median(labels) - 0.5
        digits = sum({beside.value: beside.digits for beside in vote.besides if beside.digits >= 2}.values())
        return digits >= 6 or (is_labelled and (digits >= 3 or vote.link.match.fit.row > 0))

    def _by_labels(self, mention: Mention) -> SourceLink | None:
        """The one value that the cell's labels name in full, in a column or a row where other cells were found."""
        wording = self.wordings[mention]
        sources: list[Source] = []
        above = self._shared(self._column_mates(mention), lambda source: source.column)
        if above and names_row(self.matched[above].source, self.wordings[above]):
            in_column = self.index.column_of(self.matched[above].source, wording)
            unnamed = len(self.wordings[above].subject - self.matched[above].source.labels.words)
            sources += [
                source
                for source in in_column
                if names_row(source, wording) and len(wording.subject - source.labels.words) <= unnamed
            ]
        if beside := self._shared(self._row_mates(mention), lambda source: source.row):
            in_row = self.index.row_of(self.matched[beside].source)
            sources += [source for source in in_row if _is_the_column(source, wording)]
        named = [nearest_match(mention, wording, source) for source in dict.fromkeys(sources)]
        named = sorted((match for match in named if not match.fit.is_misnamed), key=lambda match: -match.fit.score)
        best = [match for match in named if match.fit.score > named[0].fit.score - 0.3]
        return SourceLink(mention, best[0], "named") if len({match.expected for match in best}) == 1 else None

    def _shared(self, mates: list[Mention], line_of: Callable[[Source], Hashable]) -> Mention | None:
        """One of the mates, if half of them or more are in one line of one source."""
        lines = defaultdict[Hashable, list[Mention]](list)
        for mate in mates:
            if mate in self.matched:
                lines[line_of(self.matched[mate].source)].append(mate)
        most = max(lines.values(), key=len, default=[])
        is_most = 2 * len(most) >= (sum(map(len, lines.values())) if len(most) > 1 else len(mates))
        digits = sum(mate.digits for mate in most if mate.digits >= (3 if mate.is_count else 2))
        return most[0] if is_most and digits else None

    def _is_displaced(self, link: SourceLink) -> bool:
        """Whether the number should have been this source's value, though it may match another."""
        mention, expected, own = link.mention, link.match, self.matched.get(link.mention)
        if not self._has_a_fixed_place(mention, expected.source):
            return False
        if any(_is_another_choice(match, expected) for match in self.options[mention]):
            return False
        lead = expected.fit.score - own.fit.score if own else inf
        is_beside = any(_are_in_line(match.source, expected.source) for match in self.options[mention])
        if own and _are_reruns(own.source, expected.source):
            return link.rule == "neighbours" and lead > 0.5
        if own and not is_beside:
            return link.rule == "neighbours" and lead > 1.5
        position = expected.source.position
        if takers := [other.cell for other, match in self.matched.items() if match.source.position == position]:
            is_in_line = all(mention.cell.row == cell.row or mention.cell.column == cell.column for cell in takers)
            return is_beside and is_in_line and lead >= 0 and mention.digits >= 2
        is_under_no_name = is_beside and mention.digits >= 3 and expected.fit.name < 0.25
        return lead > 0 and not is_under_no_name

    def _has_a_fixed_place(self, mention: Mention, source: Source) -> bool:
        """The numbers of a range or a set have none. A spread goes with its cell's first number."""
        if LIST.search(mention.cell.text):
            return False
        if not mention.position:
            return True
        first = self.matched.get(self._first_in_cell(mention))
        if first and first.source.statistic:
            return first.source.row == source.row
        return first is not None and first.source.labels.keys == source.labels.keys

    def _first_in_cell(self, mention: Mention) -> Mention:
        return self.at[mention.cell.row, (mention.cell.column, 0)]

    def _resembles(self, link: SourceLink, vote: Vote | None) -> bool:
        """A number far from its source's size may be another quantity, unless all else says that it is not."""
        mention, fit = link.mention, link.match.fit
        if mention.digits < 3 and mention.number.precision <= 0 and (fit.name < 0.5 or link.rule == "named"):
            return False
        in_line = (match for match in self.options[mention] if _are_in_line(match.source, link.match.source))
        if mention.digits >= 2.5 and any(in_line) and (link.rule == "neighbours" or link.is_within(3)):
            return True
        if vote and link is vote.link and fit.name >= 0.5 and len(vote.besides) > 1 and len(vote.aboves) > 1:
            return True
        if mention.value * link.match.expected < 0 and fit.name < 0.25:
            return False
        return link.is_within(3 if link.rule == "neighbours" else 1.5) or is_off_by_tens(link)

    def _stands_out(self, link: SourceLink, differing: set[Mention]) -> bool:
        """Where much of a column or a row disagrees, its source is more likely another run than this one."""
        mention = link.mention
        column, row = self.columns[spot_of(mention)[1]], self.rows[mention.cell.row]

        def balance(line: list[Mention]) -> int:
            return sum(-1 if other in differing else other in self.matched for other in line if other is not mention)

        def has_its_name(line: list[Mention]) -> bool:
            names = [self.matched[other].source.name for other in line if other in self.matched]
            alike = names.count(link.match.source.name)
            return 2 * alike >= len(names) and (alike >= 2 or 2 * alike >= len(line))

        is_its_measure = link.match.fit.name >= 0.25 or has_its_name(column) or has_its_name(row)
        is_found = any(3 * sum(other in self.matched for other in line) >= len(line) - 1 for line in (row, column))
        return balance(column) >= 0 and balance(row) >= -2 and is_its_measure and is_found

    def _row_mates(self, mention: Mention, among: Mapping[Mention, object] | None = None) -> list[Mention]:
        return _nearest(self.rows[mention.cell.row], mention, among)

    def _column_mates(self, mention: Mention, among: Mapping[Mention, object] | None = None) -> list[Mention]:
        return _nearest(self.columns[spot_of(mention)[1]], mention, among)


def _are_telling(*corners: Mention) -> bool:
    return sum(corner.digits for corner in corners) >= 5


def _fits_better(first: Source, second: Source, wording: Wording) -> bool:
    """Whether the cell's labels have words that only the first has, and none that only the second has."""
    ours, theirs = ((source.name | source.labels.identity) & wording.near for source in (first, second))
    return ours > theirs


def _are_reruns(first: Source, second: Source) -> bool:
    return (first.name, first.labels.keys) == (second.name, second.labels.keys)


def _is_another_choice(match: SourceMatch, expected: SourceMatch) -> bool:
    """Of a setting that lists its choices, as in a grid search. The labels then favour none of them."""
    source = expected.source
    is_a_setting = source.name in source.labels.settings
    return is_a_setting and match.source.column == source.column and match.fit.score >= expected.fit.score


def _are_in_line(first: Source, second: Source) -> bool:
    return first.row == second.row or first.column == second.column


def _is_the_column(source: Source, wording: Wording) -> bool:
    return names_column(source, wording) and essential(source.name) <= wording.own and not source.statistic


def _nearest(line: list[Mention], mention: Mention, among: Mapping[Mention, object] | None) -> list[Mention]:
    position = line.index(mention)
    window = range(max(0, position - 3 * NEIGHBOURS), min(len(line), position + 3 * NEIGHBOURS + 1))
    others = (other for other in window if other != position and (among is None or line[other] in among))
    return [line[other] for other in nsmallest(NEIGHBOURS, others, key=lambda other: abs(other - position))]
