"""Prose against the paper's own tables, and against the same figure elsewhere in the prose."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from heapq import nlargest
from itertools import combinations, permutations

from ledger.manuscripts.parts import Cell, Sentence, Table
from ledger.numbers.arithmetic import NOT_PLAIN, change_options, is_a_change
from ledger.numbers.explanations import explain
from ledger.numbers.findings import NumberEvidence
from ledger.numbers.judgements import Judgement
from ledger.numbers.labels import Wording, row_names
from ledger.numbers.matching import Link, Match, Wordings
from ledger.numbers.mentions import Mention
from ledger.numbers.prose import SentenceTracer, transpositions
from ledger.numbers.sources import Source, essential, fit_of, names_row
from ledger.numbers.words import METRICS, Words, clash, is_numeral, label_words
from registry_common.messages import message as _

SHORTLIST = 24


class CellStore:
    """The numbers of a manuscript's tables, as a store that its prose can be traced to."""

    def __init__(self, mentions: Sequence[Mention], tables: Sequence[Table], wordings: Wordings) -> None:
        self.cells = [one for one in mentions if isinstance(one.within, Cell) and not one.number.is_bound]
        keys = [tuple(map(label_words, row_names(one.cell, tables[one.index]))) for one in self.cells]
        rows = Counter((one.index, one.cell.row) for one in self.cells)
        columns, counts = Counter[Hashable](), defaultdict[Hashable, Counter[str]](Counter)
        for one, names in zip(self.cells, keys, strict=True):
            columns[_column(one)] += 1
            counts[_column(one)].update(frozenset().union(*names))
        shares = {key: {word: n / columns[key] for word, n in words.items()} for key, words in counts.items()}
        self.sources = [
            Source(
                value=float(one.number.amount * (100 if one.number.percent else 1)),
                name=_name(one, wordings[one]),
                keys=names,
                file_words=frozenset(),
                around=label_words(tables[one.index].caption),
                row=(one.index, one.cell.row),
                column=_column(one),
                row_length=rows[one.index, one.cell.row],
                column_length=columns[_column(one)],
                shares=shares[_column(one)],
                position=position,
                margin=one.margin * 10**one.number.scale,
            )
            for position, (one, names) in enumerate(zip(self.cells, keys, strict=True))
        ]
        self.by_value = sorted(self.sources, key=lambda source: source.value)
        self.rows, self.columns = defaultdict[Hashable, list[Source]](list), defaultdict[Hashable, list[Source]](list)
        self.rows_with = defaultdict[str, set[Hashable]](set)
        for source in self.sources:
            self.rows[source.row].append(source)
            self.columns[source.column].append(source)
            for word in source.key_words:
                self.rows_with[word].add(source.row)

    def between(self, low: float, high: float, wording: Wording, most: int = SHORTLIST) -> list[Source]:
        first = bisect_left(self.by_value, low, key=lambda source: source.value)
        last = bisect_right(self.by_value, high, key=lambda source: source.value)
        return _best(self.by_value[first:last], wording, most)

    def named_by(self, wording: Wording) -> list[Source]:
        rows = sorted({row for word in wording.near for row in self.rows_with.get(word, ())}, key=repr)
        return _best([one for row in rows if names_row(self.rows[row][0], wording) for one in self.rows[row]], wording)

    def row_of(self, source: Source) -> list[Source]:
        return self.rows[source.row]

    def column_of(self, source: Source, wording: Wording) -> list[Source]:
        return _best(self.columns[source.column], wording)

    def evidence(self, source: Source) -> NumberEvidence:
        return self.cells[source.position].evidence


def _column(mention: Mention) -> Hashable:
    return mention.index, mention.cell.column, mention.position


def _name(mention: Mention, wording: Wording) -> Words:
    words = label_words(" ".join(mention.cell.column_labels))
    words = frozenset(word for word in words if not clash(frozenset([word]), wording.kind))
    return words | wording.role | wording.kind.intersection(METRICS) | ({"%"} if mention.number.percent else set())


def _best(sources: list[Source], wording: Wording, most: int = SHORTLIST) -> list[Source]:
    def overlap(source: Source) -> int:
        return len(wording.near & source.name) + len(wording.near & source.key_words)

    return sources if len(sources) <= most else nlargest(most, sources, key=overlap)


def against_tables(
    sentence: Sequence[Mention], wordings: Wordings, store: CellStore, printed: Counter[float]
) -> Iterator[Judgement]:
    links = {link.mention: link for link in SentenceTracer(sentence, wordings, store, printed).links()}
    for mention in sentence:
        link = links.get(mention)
        if not (link and link.agrees):
            link = (
                link
                if link and link.rule in ("exchanged", "misnamed")
                else _lone_equal(mention, wordings, store) or link
            )
        if link:
            cell = store.cells[link.match.source.position]
            yield Judgement(mention, link.status("repeated"), link.rule, explain(link, cell.evidence), (cell,))


def _lone_equal(mention: Mention, wordings: Wordings, store: CellStore) -> Link | None:
    """A paper's tables hold few numbers, so three digits and a few words of the caption are enough."""
    if mention.digits < 3 or mention.number.relation:
        return None
    wording, margin = wordings[mention], mention.margin
    for source in store.between(mention.value - margin, mention.value + margin, wording):
        fit = fit_of(source, wording)
        if not fit.is_misnamed and sum(not is_numeral(word) for word in fit.row_words) >= 2:
            return Link(mention, Match(source, 1.0, fit), "labels")
    return None


def changes_between_cells(sentence: Sequence[Mention], wordings: Wordings, store: CellStore) -> Iterator[Judgement]:
    """ "Ours beats BERT by 2.1 points of F1", where a table has both."""
    stated = [one for one in sentence if is_a_change(one) and not one.number.is_bound]
    for change in stated:
        wording = wordings[change]
        named = [
            one for one in store.named_by(wording) if not clash(wording.kind, one.name) and "spread" not in one.name
        ]
        pairs = [
            pair for pair in combinations(named, 2) if pair[0].column == pair[1].column or pair[0].row == pair[1].row
        ]
        pairs = [
            pair for pair in pairs if pair[0].column == pair[1].column or all(_is_named(one, wording) for one in pair)
        ]
        options = {pair: change_options(change, *(store.cells[one.position] for one in pair)) for pair in pairs}
        fitting = [option for found in options.values() for option in found if option.gives(change, signed=False)]
        if fitting and (change.digits >= 2 or len(pairs) <= 2):
            yield fitting[0].judge(change, "table_change", signed=False)
        meant = [pair for pair in pairs if all(_is_named(one, wording) for one in pair)] or pairs
        if not fitting and len(meant) == 1 == len(stated) and not NOT_PLAIN.search(change.within.text):
            nearest = min(options[meant[0]], key=lambda option: option.distance(change), default=None)
            if nearest and nearest.distance(change) < 0.5 and (_is_named(meant[0][0], wording) or len(named) == 2):
                yield nearest.judge(change, "table_change", signed=False)


def _is_named(source: Source, wording: Wording) -> bool:
    return bool(source.name) and essential(source.name) <= wording.near


def against_prose(mentions: Sequence[Mention], wordings: Wordings) -> Iterator[Judgement]:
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
            if len(by_value[mention.value]) == 1:
                yield from _transposed(mention, in_prose, wordings)
        for twin in sorted(twins):
            yield from _exchanged(own[:12], in_sentence[twin], wordings)
            yield from _restated(own, in_sentence[twin], by_value, wordings)


def _transposed(mention: Mention, in_prose: dict[float, list[Mention]], wordings: Wordings) -> Iterator[Judgement]:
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
                message = _(
                    "This is {number}, but {source} has {expected}. Two digits have changed places.",
                    **_fields(mention, other),
                )
                yield Judgement(mention, "conflict", "transposed", message, (other,))
                return


def _exchanged(own: list[Mention], twin: list[Mention], wordings: Wordings) -> Iterator[Judgement]:
    by_value = {other.value: other for other in twin}
    for first, second in permutations([one for one in own if one.value in by_value], 2):
        kinds = [wordings[one].kind for one in (first, second, by_value[first.value], by_value[second.value])]
        if clash(kinds[0], kinds[1]) and (kinds[0], kinds[1]) == (kinds[3], kinds[2]):
            other = by_value[second.value]
            message = _(
                "This is {number}, but {source} has {expected}. Two numbers have changed places.",
                **_fields(first, other),
            )
            yield Judgement(first, "conflict", "exchanged", message, (other,))


def _restated(
    own: list[Mention], twin: list[Mention], by_value: dict[float, list[Mention]], wordings: Wordings
) -> Iterator[Judgement]:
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
            message = _(
                "This is {number}, but {source} has {expected}. Its labels fit the words here.",
                **_fields(mention, alike[0]),
            )
            yield Judgement(mention, "conflict", "placed", message, (alike[0],))


def _is_comparable(first: Mention, second: Mention, wordings: Wordings) -> bool:
    return first.number.unit == second.number.unit and not clash(wordings[first].kind, wordings[second].kind)


def _other_figures(mention: Mention) -> set[str]:
    return {number.value for number in mention.within.numbers if number.precision > 0 and number != mention.number}


def _plain(text: str) -> Words:
    return frozenset(word for word in label_words(text) if not is_numeral(word))


def _likeness(first: str, second: str) -> float:
    ours, theirs = _plain(first), _plain(second)
    return len(ours & theirs) / max(1, min(len(ours), len(theirs)))


def _fields(mention: Mention, other: Mention) -> dict[str, str]:
    return {"number": mention.number.text, "expected": other.number.text, "source": f"{other.within.file}:{other.line}"}
