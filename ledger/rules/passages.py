"""Reading a held text: what stands at a place, and which sentences bear on a statement."""

from dataclasses import dataclass

from ledger.rules.locators import Locator, locator_of, spans_of
from ledger.rules.quotes import wording
from ledger.rules.texts import Text


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    page: int | None
    locator: str
    score: float = 0.0


def _passage(text: Text, start: int, end: int, score: float = 0.0) -> Passage:
    page = None if text.is_abstract else text.flow.page_at(start)
    return Passage(" ".join(text.flow.string[start:end].split()), page, locator_of(text, start, end), score)


def best_passages(text: Text, statement: str, limit: int = 3) -> list[Passage]:
    wanted = set(wording(statement).split())
    scored = [(len(wanted & set(wording(text.flow.string[a:b]).split())), a, b) for a, b in text.flow.sentences]
    return [_passage(text, a, b, score) for score, a, b in sorted(scored, key=lambda row: -row[0])[:limit] if score]


def read_at(text: Text, locator: Locator) -> list[Passage]:
    return [_passage(text, start, end) for start, end in spans_of(text, locator)[:1]]
