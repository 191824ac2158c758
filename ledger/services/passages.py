"""The sentences of a text that bear on a statement: found by their words, and put in order by their meaning too."""

from dataclasses import replace

from ledger.quotations.locators import Locator
from ledger.quotations.passages import Passage, best_passages
from ledger.quotations.texts import Text
from retrieval.inference.nearness import RERANKED, meaning_bonuses


def passages_for(text: Text, statement: str, limit: int, within: Locator | None = None) -> list[Passage]:
    found = best_passages(text, statement, max(limit, RERANKED), within)
    bonuses = meaning_bonuses(statement, [passage.text for passage in found])
    scored = [replace(each, score=round(each.score + bonus, 3)) for each, bonus in zip(found, bonuses, strict=True)]
    return sorted(scored, key=lambda passage: -passage.score)[:limit]
