"""The open full text of a work, and the text of any PDF. Both are slow to get, and so are kept."""

import hashlib
from contextlib import suppress
from dataclasses import asdict, dataclass

from registry_common.errors import Refusal
from registry_common.version import VERSION
from retrieval import cache
from retrieval.extraction import extract_text
from retrieval.failures import SourceFailure
from retrieval.formats.pdf import PdfText
from retrieval.fulltext.abstracts import Versions, first
from retrieval.fulltext.identity import Likeness, likeness
from retrieval.fulltext.routes import ROUTES, OpenPdf, Route

DAY = 24 * 3600
FOUND_FOR, MISSING_FOR = 30 * DAY, DAY
EXTRACTED, OPEN_TEXT = f"text by {VERSION} of", "open text of"
Failures = dict[Route, SourceFailure]  # the archives that one audit found unreachable, and does not wait for again


@dataclass(frozen=True, slots=True)
class ExtractedText:
    sha256: str  # of the PDF
    text: PdfText


def text_of(data: bytes) -> ExtractedText:
    sha256 = hashlib.sha256(data).hexdigest()
    if known := _recalled(sha256):
        return known
    text = extract_text(data)
    cache.keep(EXTRACTED, {sha256: asdict(text)}, FOUND_FOR)
    return ExtractedText(sha256, text)


def text_forget(sha256: str) -> None:
    cache.keep(EXTRACTED, {sha256: None}, 0)


def open_text(versions: Versions, *, offline: bool = False, failing: Failures | None = None) -> ExtractedText | None:
    """None if no archive has it, or if those that may have it could not be asked."""
    name = _name(versions)
    known = cache.recall(OPEN_TEXT, [name])
    if name in known and not known[name]:
        return None
    if name in known and (text := _recalled(known[name])):
        return text
    with suppress(SourceFailure):
        if not offline and (found := open_pdf(versions, failing)):
            return found[1]
    return None


def open_pdf(versions: Versions, failing: Failures | None = None) -> tuple[OpenPdf, ExtractedText] | None:
    """Downloads it. Raises `SourceFailure` if none was found, and an archive that may have it could not be asked."""
    failure, failing = None, {} if failing is None else failing
    for route in ROUTES:
        if route in failing:
            failure = failing[route]
            continue
        try:
            pdf = route(versions)
            extracted = text_of(pdf.data) if pdf else None
        except SourceFailure as failed:
            if failed.kind not in ("not_found", "too_large"):
                failure = failed
            if failed.kind in ("network_error", "timeout"):
                failing[route] = failed
            continue
        except Refusal:  # a scan, or a damaged file
            continue
        # A source's link from a work to its preprint is sometimes wrong.
        if pdf and extracted and likeness(extracted.text, versions) >= Likeness.SAME:
            cache.keep(OPEN_TEXT, {_name(versions): extracted.sha256}, FOUND_FOR)
            return pdf, extracted
    if failure:
        raise failure
    cache.keep(OPEN_TEXT, {_name(versions): ""}, MISSING_FOR)
    return None


def _name(versions: Versions) -> str:
    return first(versions, "doi") or first(versions, "arxiv") or first(versions, "pmcid") or first(versions, "url")


def _recalled(sha256: str) -> ExtractedText | None:
    stored = cache.recall(EXTRACTED, [sha256]).get(sha256)
    return ExtractedText(sha256, PdfText(**stored)) if stored else None
