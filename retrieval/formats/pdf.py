"""The text of a PDF, and pictures of its pages. PDFium is not thread-safe: go through `retrieval.extraction`."""

import struct
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from registry_common.errors import Missing, Refusal, TooLarge
from registry_common.messages import message as _
from retrieval.formats.layout import PrintedLine
from retrieval.formats.marking import mark

if TYPE_CHECKING:
    from retrieval.formats.layout.lines import Line

MAX_PDF_BYTES = 50_000_000
MAX_PAGES = 2000
MAX_CHARACTERS = 20_000_000
STAMP_LENGTH = 250  # a library's stamp or a running head on a scanned page is no longer than this
PICTURE_SIDE = 1600  # pixels


@dataclass(frozen=True, slots=True)
class PdfText:
    pages: list[str]
    labels: list[str]  # each page's number as printed, or else as declared; empty if there are neither


def check_pdf(data: bytes) -> None:
    """What can be refused without opening the file."""
    if len(data) > MAX_PDF_BYTES:
        raise TooLarge("pdf_too_large", _("The PDF is over the limit of {most} MB.", most=MAX_PDF_BYTES // 10**6))
    if b"%PDF-" not in data[:1024]:
        hint = _("A publisher's sign-in page is often saved in its place.")
        raise Refusal("not_a_pdf", _("The file is not a PDF."), hint)
    # PDFium would read what is left of a file that was cut short, and the rest would then seem not to exist.
    if data.rfind(b"%%EOF") <= data.rfind(b"endobj"):
        raise damaged(_("The PDF is damaged: it ends too early."))


def damaged(message: str) -> Refusal:
    return Refusal("pdf_damaged", message, _("Download it again."))


@contextmanager
def _opened(data: bytes) -> Iterator[Any]:
    import pypdfium2  # only the child process loads the library

    check_pdf(data)
    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                pages, most = f"{len(document):,}", f"{MAX_PAGES:,}"
                raise TooLarge(
                    "pdf_too_long", _("The PDF has {pages} pages; the limit is {most}.", pages=pages, most=most)
                )
            yield document
    except pypdfium2.PdfiumError as error:
        if error.err_code in (pypdfium2.raw.FPDF_ERR_PASSWORD, pypdfium2.raw.FPDF_ERR_SECURITY):
            hint = _("Save a copy that needs no password.")
            raise Refusal("pdf_encrypted", _("The PDF is encrypted."), hint) from None
        raise damaged(_("The PDF is damaged: its pages cannot be read.")) from None


def read_pdf(data: bytes) -> PdfText:
    from retrieval.formats.layout.blocks import paginated

    with _opened(data) as document:
        pages, printed = paginated(_lines_by_page(document))
        declared = [document.get_page_label(index)[:40] for index in range(len(pages))]
    return PdfText(pages, printed or (declared if any(declared) else []))


def read_lines(data: bytes) -> list[PrintedLine]:
    from retrieval.formats.layout.blocks import printed_lines

    with _opened(data) as document:
        return printed_lines(_lines_by_page(document))


def _lines_by_page(document: Any) -> list[list["Line"]]:
    from retrieval.formats.layout.glyphs import runs_of
    from retrieval.formats.layout.lines import lines_of

    pages, scans, size = [], 0, 0
    for page in document:
        with closing(page):
            textpage = page.get_textpage()
            if (size := size + textpage.count_chars()) > MAX_CHARACTERS:
                message = _("The PDF has over {most} characters, the limit.", most=f"{MAX_CHARACTERS:,}")
                raise TooLarge("pdf_too_long", message)
            pages.append(lines_of(runs_of(textpage.raw)))
            scans += sum(len(line.text) for line in pages[-1]) < STAMP_LENGTH and _is_a_picture(page)
    hint = _("Run it through OCR and use the result. For a claim, a member can also read the page and judge it.")
    if scans and scans >= 0.75 * len(pages):  # the rest is a cover sheet
        raise Refusal("pdf_scanned", _("The PDF is scanned: its pages are pictures, with no text to read."), hint)
    if not any(character.isalpha() for lines in pages for line in lines for character in line.text):
        message = _("The PDF has no text: it is blank or scanned, or its letters are drawn as shapes.")
        raise Refusal("pdf_no_text", message, hint)
    return pages


def _is_a_picture(page: Any) -> bool:
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE

    boxes = (image.get_bounds() for image in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in boxes)
    return bool(covered > page.get_width() * page.get_height() / 2)


def draw_page(data: bytes, number: int, marked: str = "") -> bytes:
    """A page, counted from 1, as a PNG, with a passage marked if it stands there."""
    with _opened(data) as document:
        if not 1 <= number <= len(document):
            message = _("The PDF has no page {number}: its last is {last}.", number=number, last=len(document))
            raise Missing("page_not_found", message)
        page = document[number - 1]
        if marked:
            mark(page, marked)
        bitmap = page.render(scale=PICTURE_SIDE / max(page.get_size()), rev_byteorder=True, prefer_bgrx=False)
        pixels, row_size = bytes(bitmap.buffer), bitmap.width * bitmap.n_channels
        rows = b"".join(b"\0" + pixels[at : at + row_size] for at in range(0, len(pixels), bitmap.stride))
        header = struct.pack(">IIBBBBB", bitmap.width, bitmap.height, 8, 2, 0, 0, 0)  # 8 bits each of R, G and B
    chunks = (b"IHDR" + header, b"IDAT" + zlib.compress(rows, 3), b"IEND")
    framed = (struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk)) for chunk in chunks)
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)
