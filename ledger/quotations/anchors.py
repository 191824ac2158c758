"""Where a quotation stands among the texts held for a paper. Claims and reading notes are anchored alike."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger.quotations.locators import parse_locator
from ledger.quotations.quotes import Anchor, find_quote
from ledger.quotations.texts import Text
from registry_common.messages import message as _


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
    document: DocumentText | None = None


NO_LOCATOR = Gap(
    "no_locator",
    _("It does not say where in the paper the evidence is."),
    _("Give it again with a locator, such as `p. 7` or `abstract`."),
)
NO_QUOTE = Gap(
    "no_quote",
    _("It quotes nothing from the paper."),
    _("Give it again with a quotation, or have a person read the page and judge it."),
)
NO_TEXT = Gap(
    "no_text",
    _("The project holds no text of the paper in which to look for the quotation."),
    _("Fetch the paper, upload its PDF, or have a person read the page and judge it."),
)
UNCONFIRMED = Gap(
    "document_unconfirmed",
    _("The quotation stands in an uploaded PDF, and no person has confirmed that the PDF is this paper."),
    _("Ask a member to confirm the document in the admin."),
)


def anchoring(quote: str, locator: str, texts: Sequence[DocumentText], *, require_locator: bool) -> Anchoring:
    """Looks in every text, and reports on the one that comes closest to bearing the quotation out."""
    if not quote:
        return Anchoring(NO_LOCATOR if require_locator and not locator else NO_QUOTE)
    if not texts:
        return Anchoring(NO_TEXT)
    place = parse_locator(locator) if locator else None
    tried = []
    for source in texts:
        anchor = find_quote(source.text, quote, place)
        stands = anchor.found and (place is None or anchor.at_locator)
        tried.append(((stands, anchor.found, source.trusted, not source.text.is_abstract), anchor, source))
        if stands and source.trusted:
            break
    merits, anchor, source = max(tried, key=lambda attempt: attempt[0])
    if not merits[0]:
        return Anchoring(_not_there(anchor, locator, source), anchor, source)
    if require_locator and not locator:
        return Anchoring(NO_LOCATOR, anchor, source)
    return Anchoring(None if source.trusted else UNCONFIRMED, anchor, source)


def _not_there(anchor: Anchor, locator: str, source: DocumentText) -> Gap:
    if anchor.found:
        return Gap(
            "quote_elsewhere",
            _("The quotation is at {found}, not at {given}.", found=anchor.locator, given=locator),
            _("Give it again with the locator `{locator}`.", locator=anchor.locator),
        )
    if source.text.is_abstract:
        message = _("The quotation is not in the abstract, which is the only text held.")
        next_step = _("Quote the abstract word for word, or fetch or upload the full text.")
    else:
        message = _("The quotation is not in the paper's text.")
        next_step = _("Give it again with the source's own words.")
    if anchor.difference:
        message += " " + _("The nearest passage, as [-quoted-]{{+source+}}: {difference}", difference=anchor.difference)
    return Gap("quote_not_found", message, next_step)
