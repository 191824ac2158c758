"""Blockers on the manuscript's own numbers."""

from collections.abc import Iterator
from dataclasses import replace

from ledger.numbers.findings import NumberFinding
from ledger.rules.chain import digest
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import GateState
from ledger.rules.statements import is_same_figure
from ledger.rules.units import TextUnit, table_identity
from ledger.text.figures import all_numbers_in
from registry_common.messages import message as _

MOST_LISTED = 8


def _unit(number: NumberFinding, state: GateState) -> TextUnit:
    return state.unit_at[number.sentence, number.table, number.row]


def is_claimed(number: NumberFinding, state: GateState) -> bool:
    """A claim on a run binds one number, unless the run bore all of them out."""
    bound = [
        claim.value if claim.run_id and claim.basis != "run" else claim.statement
        for claim in state.verified_on(_unit(number, state))
    ]
    printed = all_numbers_in(number.text) if bound else []
    return any(is_same_figure(one, other) for one in printed for text in bound for other in all_numbers_in(text))


def conflicting_numbers(state: GateState) -> Iterator[Blocker]:
    for index, number in enumerate(state.numbers):
        if number.status == "conflict":
            against = [evidence.value for evidence in number.evidence]
            blocker = Blocker(
                "number_conflict",
                number.message,
                _("Correct the number. If it was held against the wrong source, point it at the right one."),
                subject=digest(["conflict", number.number_id, against]),
                settled_by=("pin", "waive"),
            )
            yield blocker.at(_unit(number, state), number_index=index)


def untraced_groups(state: GateState) -> dict[str, list[NumberFinding]]:
    """The untraced numbers of each table and of each sentence of the abstract, by the subject that is vouched for."""
    tables = [table_identity(table) for table in state.tables]
    groups: dict[str, list[NumberFinding]] = {}
    for number in state.numbers:
        if number.status != "untraced" or is_claimed(number, state):
            continue
        unit = _unit(number, state)
        if any(figure.number.text == number.text for figure in unit.cited_figures):
            continue  # it needs a claim on the cited work, and vouching is no substitute for that
        if number.table is not None:
            groups.setdefault(digest(["numbers", tables[number.table]]), []).append(number)
        elif unit.section == "abstract":
            groups.setdefault(digest(["numbers", unit.identity]), []).append(number)
    return groups


def untraced_numbers(state: GateState) -> Iterator[Blocker]:
    remedy = _("Run the gate with the results that they come from, or vouch for them.")
    for subject, numbers in untraced_groups(state).items():
        listed = ", ".join(number.text for number in numbers[:MOST_LISTED])
        if len(numbers) > MOST_LISTED:
            listed += f", … ({len(numbers)})"
        blocker = Blocker("number_untraced", "", remedy, subject=subject, settled_by=("vouch", "pin"))
        if (index := numbers[0].table) is None:
            message = _("No result accounts for these numbers of the abstract: {numbers}.", numbers=listed)
            yield blocker.at(_unit(numbers[0], state), message=message)
        else:
            table = state.tables[index]
            message = _("No result accounts for these numbers of the table: {numbers}.", numbers=listed)
            yield replace(
                blocker, message=message, file=table.file, line=table.line, sentence=table.caption, table=index
            )
