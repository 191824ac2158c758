"""Whether a paper has the page that somebody says they have read."""

import re
from collections.abc import Sequence

from ledger.quotations.locators import Locator, parse_locator, spans_of
from ledger.quotations.texts import Text


def lacks_page(locator: str, pdfs: Sequence[Text], published_pages: str = "") -> bool:
    """Only a PDF can show that. The journal's own page numbers count too, since the PDF may be a preprint."""
    ends = [int(number) for number in re.findall(r"\d{1,7}", published_pages)]
    for part in parse_locator(locator).parts if pdfs else ():
        if part.kind != "pages" or any(spans_of(text, Locator((part,))) for text in pdfs):
            continue
        if not (len(ends) == 2 and part.name.isdecimal() and ends[0] <= int(part.name) <= ends[1]):
            return True
    return False
