"""The sentences of a text that bear on a statement."""

from ledger.quotations.locators import Locator
from ledger.quotations.passages import Passage, best_passages
from ledger.quotations.texts import Text


def passages_for(text: Text, statement: str, limit: int, within: Locator | None = None) -> list[Passage]:
    return best_passages(text, statement, limit, within)
