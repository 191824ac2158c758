"""What has been found against a sentence stays with it, whatever becomes of the claim that it was found on."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from ledger.rules.edits import is_edit_of
from ledger.rules.statements import is_same_figure
from ledger.text.figures import numbers_in, parse_number
from registry_common.messages import message as _


@dataclass(frozen=True, slots=True)
class Ruling:
    """A claim was contradicted, or a person judged that its evidence does not support it."""

    claim_id: str
    text: str  # its sentence, or else its statement
    paper_id: str  # empty for a claim on a run
    message: str
    at: datetime
    by_reviewer: bool  # only an owner or an auditor can set it aside
    figure: str = ""  # that a run refuted; correcting it answers the ruling

    def bears_on(self, text: str) -> bool:
        if not is_edit_of(self.text, text):
            return False
        return not self.figure or any(is_same_figure(parse_number(self.figure), number) for number in numbers_in(text))


def rulings_against(claim_id: str, text: str, paper_id: str, rulings: Sequence[Ruling]) -> list[Ruling]:
    """Those on other claims that said much the same, on the same paper or likewise on a run."""
    return [
        ruling
        for ruling in rulings
        if ruling.claim_id != claim_id and ruling.paper_id == paper_id and ruling.bears_on(text)
    ]


def ruling_message(claim_id: str, *, contradicted: bool, by: str, note: str) -> str:
    if not by:
        return _("{claim} was contradicted: {reason}", claim=claim_id, reason=note)
    if contradicted:
        return _("{by} ruled that the evidence contradicts {claim}: {reason}", by=by, claim=claim_id, reason=note)
    if note:
        return _("{by} judged that the evidence does not support {claim}: {reason}", by=by, claim=claim_id, reason=note)
    return _("{by} judged that the evidence does not support {claim}.", by=by, claim=claim_id)
