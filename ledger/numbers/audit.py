"""One status for each number, from what the results and the paper itself say of it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from ledger.manuscripts.parts import Cell, Sentence
from ledger.numbers import arithmetic, formulas, inference, repeats
from ledger.numbers.bold import bold_marks
from ledger.numbers.calculations import RuleFinding
from ledger.numbers.cell_store import CellStore
from ledger.numbers.echoes import against_prose
from ledger.numbers.explanations import agreement, disagreement, in_style_of
from ledger.numbers.findings import NumberEvidence, NumberFinding, NumberStatus, Trace, Tracing
from ledger.numbers.labels import wordings_of
from ledger.numbers.mentions import ManuscriptText, Mention, by_sentence, by_table, mentions_in
from ledger.numbers.sources import agrees
from ledger.readings.attribution import cited_figures
from registry_common.messages import message as _

TEXT_RULES = (
    arithmetic.shares,
    arithmetic.shares_of_the_whole,
    arithmetic.changes,
    arithmetic.breakdowns,
    arithmetic.equations,
)
TABLE_RULES = (
    formulas.totals_and_averages,
    formulas.comparisons,
    formulas.counts_with_shares,
    formulas.interval_columns,
)
TAKEN_FROM = re.compile(
    r"\b(?:reported|published|quoted|(?:taken|copied|results?|numbers|values) (?:are )?from)\b", re.I
)
ARITHMETIC = frozenset({"share", "change", "total", "equation", "p_value", "interval", "formula", "bold"})
# These infer what a number was meant to be, so they give way to anything that accounts for it as it stands.
INFERRED = frozenset({"placed", "transposed", "table_change", "formula", "change", "misnamed"})


def audit_numbers(manuscript: ManuscriptText, tracings: Sequence[Tracing] = ()) -> list[NumberFinding]:
    """A tracing may be of an earlier version of the manuscript."""
    mentions = mentions_in(manuscript)
    opinions: dict[Mention, list[NumberFinding]] = {mention: [] for mention in mentions}
    for mention, trace in _traces(mentions, tracings):
        opinions[mention].append(_finding(mention, trace.status, trace.rule, trace.message, trace.evidence))
    grounds: dict[NumberFinding, tuple[Mention, ...]] = {}
    for found in _rule_findings(manuscript, mentions):
        evidence = tuple(other.evidence for other in found.others)
        finding = _finding(found.mention, found.status, found.rule, found.message, evidence)
        opinions[found.mention].append(finding)
        grounds[finding] = found.others
    cited = {mention: _cited(mention, opinions[mention], manuscript) for mention in mentions}
    chosen = {mention: _weigh(mention, opinions[mention], cited[mention]) for mention in mentions}
    for mention in reversed(mentions):
        others = grounds.get(chosen[mention], ())
        if chosen[mention].status == "conflict" and any(chosen[other].status == "conflict" for other in others):
            agreeing = [opinion for opinion in opinions[mention] if opinion.status != "conflict"]
            chosen[mention] = _weigh(mention, agreeing, cited[mention])  # one fault is reported once
    return list(chosen.values())


def _weigh(mention: Mention, opinions: list[NumberFinding], keys: Sequence[str]) -> NumberFinding:
    """No result and no table vouches for a figure that is taken from a cited work. Its own sums must still be right."""
    if keys:
        slips = [opinion for opinion in opinions if opinion.status == "conflict" and opinion.rule in ARITHMETIC]
        message = _("It is attributed to {keys}.", keys=", ".join(keys))
        return slips[0] if slips else _finding(mention, "cited", "citation", message)
    return min(opinions, key=_rank, default=_finding(mention, "untraced"))


def _rank(opinion: NumberFinding) -> int:
    if opinion.status == "conflict" and opinion.rule not in INFERRED:
        return 0
    return 1 + ("traced", "derived", "repeated", "conflict", "untraced").index(opinion.status)


def _traces(mentions: Sequence[Mention], tracings: Sequence[Tracing]) -> Iterator[tuple[Mention, Trace]]:
    for tracing in tracings:
        by_id = {trace.number_id: trace for trace in tracing.traces}
        by_slot = {trace.slot_id: trace for trace in tracing.traces}
        for mention in mentions:
            if trace := by_id.get(mention.id) or _after_an_edit(mention, by_slot.get(mention.slot_id)):
                yield mention, trace


def _after_an_edit(mention: Mention, earlier: Trace | None) -> Trace | None:
    """A number that was changed where it stood is held against the value that was found for it before."""
    if not earlier or earlier.status == "untraced" or earlier.expected is None or not earlier.evidence:
        return None
    if agrees(mention, earlier.expected):
        return replace(earlier, status="traced", message=agreement(earlier.evidence[0]))
    expected = in_style_of(mention.number, earlier.expected)
    message = disagreement("edited", mention.number.text, expected, earlier.evidence[0])
    return replace(earlier, status="conflict", message=message, rule="edited")


def _rule_findings(manuscript: ManuscriptText, mentions: Sequence[Mention]) -> Iterator[RuleFinding]:
    one_sided = any(inference.ONE_SIDED.search(sentence.text) for sentence in manuscript.sentences)
    for _place, group in groupby(mentions, key=lambda mention: id(mention.within)):
        together = list(group)
        within = together[0].within
        for rule in TEXT_RULES:
            yield from rule(together)
        yield from inference.p_values(together, one_sided=one_sided)
        yield from inference.intervals(
            together, heading=" ".join(within.column_labels) if isinstance(within, Cell) else ""
        )
    for cells in by_table(mentions):
        table = manuscript.tables[cells[0].index]
        for table_rule in TABLE_RULES:
            yield from table_rule(cells)
        notes = [sentence.text for sentence in manuscript.sentences if sentence.paragraph == table.paragraph]
        yield from bold_marks(cells, " ".join([table.caption, *notes]))
    wordings = wordings_of(manuscript, mentions)
    store = CellStore(mentions, manuscript.tables, wordings)
    printed = Counter(mention.value for mention in mentions)
    for sentence in by_sentence(mentions):
        yield from repeats.against_tables(sentence, wordings, store, printed)
        yield from repeats.changes_between_cells(sentence, wordings, store)
    yield from against_prose(mentions, wordings)


def _cited(mention: Mention, opinions: Sequence[NumberFinding], manuscript: ManuscriptText) -> Sequence[str]:
    """The works that a number is taken from. A row may cite only its method, and a caption only its data."""
    within = mention.within
    if isinstance(within, Sentence):
        figures = cited_figures(within) if within.keys else []
        return next((figure.keys for figure in figures if figure.number == mention.number), ())
    table = manuscript.tables[mention.index]
    labels = " ".join([table.caption, *within.row_labels, *within.column_labels])
    is_taken = within.citations or (TAKEN_FROM.search(labels) and within.keys != table.keys)
    is_own = any(opinion.status in ("traced", "conflict") for opinion in opinions)
    return () if is_own and not is_taken else within.keys


def _finding(
    mention: Mention, status: NumberStatus, rule: str = "", message: str = "", evidence: tuple[NumberEvidence, ...] = ()
) -> NumberFinding:
    within, number = mention.within, mention.number
    cell = within if isinstance(within, Cell) else None
    return NumberFinding(
        file=within.file,
        line=mention.line,
        text=number.text,
        status=status,
        message=message,
        evidence=evidence,
        rule=rule,
        number_id=mention.id,
        sentence=None if cell else mention.index,
        table=mention.index if cell else None,
        row=cell.row if cell else None,
        column=cell.column if cell else None,
        start=number.start,
        end=number.end,
    )
