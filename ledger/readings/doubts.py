"""A reason to have a person look at a citation."""

from dataclasses import dataclass

from ledger.readings.reading import Outcome, Reason
from ledger.readings.works import Excerpt


@dataclass(frozen=True, slots=True)
class Doubt:
    outcome: Outcome
    reason: Reason
    message: str
    weight: float  # from 0 to 1. A rule's doubts weigh more than a model's
    excerpt: Excerpt | None = None
    instead: str = ""
