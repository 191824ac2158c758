"""Blockers on what the manuscript attributes to the works that it cites."""

from collections.abc import Iterator

from ledger.readings.attribution import CitedFigure
from ledger.rules.chain import digest
from ledger.rules.edits import is_edit_of
from ledger.rules.gate.blocker import Blocker
from ledger.rules.gate.state import ClaimState, GateState, place_of
from ledger.rules.statements import gives_figure
from ledger.rules.units import TextUnit
from registry_common.messages import message as _

JUDGED_BY_A_PERSON = ("person", "person_read")


def citation_subject(unit: TextUnit, key: str, state: GateState) -> str:
    return digest(["citation", unit.identity, state.fingerprints.get(key, key)])


def _claims_on_work(unit: TextUnit, keys: tuple[str, ...], state: GateState) -> list[ClaimState]:
    """A run never vouches for what a sentence attributes to a cited work."""
    return [claim for claim in state.verified_on(unit) if state.keys_of(claim, keys)]


def _on_citation(unit: TextUnit, key: str, state: GateState, code: str, message: str, remedy: str) -> Blocker:
    subject, title = citation_subject(unit, key, state), state.references[key].title
    return Blocker(code, message, remedy, key=key, title=title, subject=subject, settled_by=("judge_doubt",)).at(unit)


def rejected_citations(state: GateState) -> Iterator[Blocker]:
    """A person's word against a citation outlasts the model's doubt, and a light rewording."""
    for decision in reversed(list(state.decisions.values())):
        keys = [key for key, work in state.fingerprints.items() if work == decision.work and not decision.accepted]
        for unit, key in ((unit, key) for key in keys for unit in state.units if key in unit.keys):
            if is_edit_of(decision.sentence, unit.text):
                message = _(
                    "{by} judged that {key} does not support: {was}", by=decision.by, key=key, was=decision.sentence
                )
                remedy = _("Correct the sentence or its citation. If that is done, have it judged again.")
                blocker = _on_citation(unit, key, state, "citation_rejected", message, remedy)
                yield blocker.at(unit, needs_reviewer=decision.by_reviewer)


def doubted_citations(state: GateState) -> Iterator[Blocker]:
    """The most doubtful first. A person who has judged a claim on the work has answered the doubt as well."""
    doubts = [(index, reading) for index, reading in enumerate(state.readings) if reading.is_doubt]
    for index, reading in sorted(doubts, key=lambda pair: -pair[1].doubt):
        unit = state.unit_at[place_of(reading)]
        if any(claim.basis in JUDGED_BY_A_PERSON for claim in _claims_on_work(unit, (reading.key,), state)):
            continue
        if reading.instead:
            remedy = _("Cite {key} if that was meant, or judge the citation beside the passage.", key=reading.instead)
        else:
            remedy = _("Correct the sentence or its citation, or judge the citation beside the passage.")
        blocker = _on_citation(unit, reading.key, state, "citation_doubt", reading.message, remedy)
        yield blocker.at(unit, citation_index=index, doubt=reading.doubt)


def unread_citations(state: GateState) -> Iterator[Blocker]:
    unread = [(state.unit_at[place_of(row)], row.key) for row in state.readings if row.reason == "no_model"]
    if unread:
        yield Blocker(
            "citations_unread",
            _("The models could not be had, so some citations were not read: {count} in all.", count=len(unread)),
            _("Fetch the models with `research-registry models fetch`, and run the gate again."),
            unread[0][0].file,
            unread[0][0].line,
            subject=digest(sorted({citation_subject(unit, key, state) for unit, key in unread})),
            settled_by=("waive",),
        )


def unclaimed_figures(unit: TextUnit, state: GateState) -> tuple[CitedFigure, ...]:
    """The cited figures that no verified claim on one of their works states."""
    return tuple(
        figure
        for figure in unit.cited_figures
        if not _needs_no_claim(figure, unit, state)
        and not any(gives_figure(claim.statement, figure.number) for claim in _claims_on_work(unit, figure.keys, state))
    )


def _needs_no_claim(figure: CitedFigure, unit: TextUnit, state: GateState) -> bool:
    """It is part of a quotation that was found, or of a row that cites a method which the authors ran themselves."""
    if unit.place in state.quoted_rightly:
        spans = [(start := unit.text.find(words), start + len(words)) for words in unit.quotations]
        return any(start <= figure.number.start < end for start, end in spans)
    return figure.number.text in state.measured_in_row.get(unit.place, ())


def unclaimed_citations(state: GateState) -> Iterator[Blocker]:
    for unit in state.units:
        figures = unclaimed_figures(unit, state)
        if figures:
            keys = ", ".join(dict.fromkeys(key for figure in figures for key in figure.keys))
            listed = ", ".join(dict.fromkeys(figure.number.text for figure in figures))
            message = _("This cites {keys} for {figures}, with no verified claim on that.", keys=keys, figures=listed)
        elif unit.quotes and unit.place not in state.quoted_rightly and not _claims_on_work(unit, unit.keys, state):
            keys = ", ".join(unit.keys)
            message = _("This quotes {keys}, and the quotation was not found in a text of the work.", keys=keys)
        else:
            continue
        remedy = _("Accept the drafted claim if its passage bears this out, or add the work's PDF to look in.")
        blocker = Blocker("claim_needed", message, remedy, subject=unit.identity, settled_by=("accept_draft", "waive"))
        yield blocker.at(unit, key=keys)
