"""Prose against the paper's own tables."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations

from ledger.numbers.arithmetic import NOT_PLAIN, change_options, is_a_change
from ledger.numbers.calculations import RuleFinding
from ledger.numbers.cell_store import CellStore
from ledger.numbers.explanations import explain
from ledger.numbers.labels import Wording
from ledger.numbers.matching import SourceLink, Wordings
from ledger.numbers.mentions import Mention
from ledger.numbers.prose import SentenceTracer
from ledger.numbers.sources import Source, SourceMatch, essential, fit_of
from ledger.numbers.words import clash, is_numeral


def against_tables(
    sentence: Sequence[Mention], wordings: Wordings, store: CellStore, printed: Counter[float]
) -> Iterator[RuleFinding]:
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
            yield RuleFinding(mention, link.status("repeated"), link.rule, explain(link, cell.evidence), (cell,))


def _lone_equal(mention: Mention, wordings: Wordings, store: CellStore) -> SourceLink | None:
    """A paper's tables hold few numbers, so three digits and a few words of the caption are enough."""
    if mention.digits < 3 or mention.number.relation:
        return None
    wording, margin = wordings[mention], mention.margin
    for source in store.between(mention.value - margin, mention.value + margin, wording):
        fit = fit_of(source, wording)
        if not fit.is_misnamed and sum(not is_numeral(word) for word in fit.row_words) >= 2:
            return SourceLink(mention, SourceMatch(source, 1.0, fit), "labels")
    return None


def changes_between_cells(sentence: Sequence[Mention], wordings: Wordings, store: CellStore) -> Iterator[RuleFinding]:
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
