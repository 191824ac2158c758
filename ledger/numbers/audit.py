"""One status for each number."""

from collections.abc import Sequence

from ledger.manuscripts.parts import Cell
from ledger.numbers.findings import NumberFinding, Tracing
from ledger.numbers.mentions import ManuscriptText, Mention, mentions_in


def audit_numbers(manuscript: ManuscriptText, tracings: Sequence[Tracing] = ()) -> list[NumberFinding]:
    return [_finding(mention) for mention in mentions_in(manuscript)]


def _finding(mention: Mention) -> NumberFinding:
    within, number = mention.within, mention.number
    cell = within if isinstance(within, Cell) else None
    return NumberFinding(
        file=within.file,
        line=mention.line,
        text=number.text,
        status="untraced",
        number_id=mention.id,
        sentence=None if cell else mention.index,
        table=mention.index if cell else None,
        row=cell.row if cell else None,
        column=cell.column if cell else None,
        start=number.start,
        end=number.end,
    )
