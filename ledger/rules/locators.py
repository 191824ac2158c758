"""Places in a paper, as people name them."""

import re
from dataclasses import dataclass
from typing import Literal

from ledger.rules.texts import Text
from retrieval.refusals import Refusal

PAGES = re.compile(r"(?:pp?|pages?)\.?\s*(\d{1,7})(?:\s*[-–]+\s*(\d{1,7}))?", re.IGNORECASE)
SECTION = re.compile(r"(?:§|section|sec\.?|appendix)\s*(\w+(?:\.\d+)*)\.?", re.IGNORECASE)
FLOAT = re.compile(r"(table|figure)\s*(\w+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Locator:
    kind: Literal["pages", "section", "float", "abstract"]
    name: str = ""
    last: str = ""


def parse_locator(typed: str) -> Locator:
    typed = typed.strip()
    if typed.lower() == "abstract":
        return Locator("abstract")
    if found := PAGES.fullmatch(typed):
        return Locator("pages", found[1], found[2] or found[1])
    if found := SECTION.fullmatch(typed):
        return Locator("section", found[1])
    if found := FLOAT.fullmatch(typed):
        return Locator("float", f"{found[1]} {found[2]}")
    hint = "Write it as `p. 7`, `pp. 7-8`, `§3.2`, `Table 2` or `abstract`."
    raise Refusal("bad_locator", f"The locator {typed[:80]!r} cannot be read.", hint)


def spans_of(text: Text, locator: Locator) -> list[tuple[int, int]]:
    """Each stretch of the running text that the locator may mean."""
    flow = text.flow
    if locator.kind == "abstract":
        return [flow.page_span(1, 1)]
    if text.is_abstract:
        return []
    if locator.kind == "pages":
        numberings = ([str(page) for page in range(1, len(text.pages) + 1)], list(text.labels))
        known = [names for names in numberings if locator.name in names and locator.last in names]
        return [flow.page_span(names.index(locator.name) + 1, names.index(locator.last) + 1) for names in known]
    opening = re.compile(rf"^{re.escape(locator.name)}[.:\s]", re.IGNORECASE | re.MULTILINE)
    pages = [flow.page_at(found.start()) for found in opening.finditer(flow.string)]
    return [flow.page_span(page, page) for page in pages]


def locator_of(text: Text, start: int, end: int) -> str:
    if text.is_abstract:
        return "abstract"
    first, last = text.flow.page_at(start), text.flow.page_at(end - 1)
    return f"p. {first}" if first == last else f"pp. {first}-{last}"
