"""Where a quotation stands among the texts held for a paper. Claims and reading notes are anchored alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger.quotations.locators import parse_locator
from ledger.quotations.quotes import Anchor, find_quote
from ledger.quotations.texts import Text


@dataclass(frozen=True, slots=True)
class DocumentText:
    document_id: int
    text: Text
    trusted: bool
    sha256: str = ""
    is_the_paper: bool = True  # as far as its opening pages show, even if no person has confirmed it


@dataclass(frozen=True, slots=True)
class Gap:
    """What is missing, and the step that would supply it."""

    reason: str
    message: str
    next_step: str


@dataclass(frozen=True, slots=True)
class Anchoring:
    gap: Gap | None
    anchor: Anchor | None = None
    held: DocumentText | None = None


NO_LOCATOR = Gap(
    "no_locator",
    "It does not say where in the paper the evidence is.",
    "Give it again with a locator, such as `p. 7` or `abstract`; `paper_passages` finds one.",
)
NO_QUOTE = Gap(
    "no_quote",
    "It quotes nothing from the paper.",
    "Give it again with a quotation, or have a person read the page and judge it.",
)
NO_TEXT = Gap(
    "no_text",
    "The project holds no text of the paper in which to look for the quotation.",
    "Fetch the paper with `academic_fetch`, upload its PDF, or have a person read the page and judge it.",
)
UNCONFIRMED = Gap(
    "document_unconfirmed",
    "The quotation stands in an uploaded PDF, and no person has confirmed that the PDF is this paper.",
    "Ask a member to confirm the document in the admin.",
)


def anchoring(quote: str, locator: str, texts: Sequence[DocumentText], *, require_locator: bool) -> Anchoring:
    """Looks in every text, and reports on the one that comes closest to bearing the quotation out."""
    if not quote:
        return Anchoring(NO_LOCATOR if require_locator and not locator else NO_QUOTE)
    if not texts:
        return Anchoring(NO_TEXT)
    place = parse_locator(locator) if locator else None
    tried = []
    for held in texts:
        anchor = find_quote(held.text, quote, place)
        stands = anchor.found and (place is None or anchor.at_locator)
        tried.append(((stands, anchor.found, held.trusted, not held.text.is_abstract), anchor, held))
        if stands and held.trusted:
            break
    (stands, *_), anchor, held = max(tried, key=lambda attempt: attempt[0])
    if not stands:
        return Anchoring(_astray(anchor, locator, held), anchor, held)
    if require_locator and not locator:
        return Anchoring(NO_LOCATOR, anchor, held)
    return Anchoring(None if held.trusted else UNCONFIRMED, anchor, held)


def _astray(anchor: Anchor, locator: str, held: DocumentText) -> Gap:
    if anchor.found:
        return Gap(
            "quote_elsewhere",
            f"The quotation is at {anchor.locator}, not at {locator}.",
            f"Give it again with the locator `{anchor.locator}`.",
        )
    nearest = f" The nearest passage, as [-quoted-]{{+source+}}: {anchor.difference}" if anchor.difference else ""
    if held.text.is_abstract:
        return Gap(
            "quote_not_found",
            f"The quotation is not in the abstract, which is the only text held.{nearest}",
            "Quote the abstract word for word, or fetch or upload the full text.",
        )
    return Gap(
        "quote_not_found",
        f"The quotation is not in the paper's text.{nearest}",
        "Give it again with the source's own words; `paper_passages` finds them.",
    )
