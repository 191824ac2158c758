import struct
import zlib

import pytest

from registry_common.errors import Refusal
from retrieval import extraction
from retrieval.extraction import extract_text, render_page
from tests.fixtures.pdfs import SCAN, make_pdf

SOUND = make_pdf("First page.", "Second page.")


def refusal_of(data):
    with pytest.raises(Refusal) as raised:
        extract_text(data)
    return raised.value.code, raised.value.status


def test_text_comes_by_page_and_a_picture_among_the_pages_is_no_fault():
    assert [page.strip() for page in extract_text(make_pdf("One.", SCAN, "Three.")).pages] == ["One.", "", "Three."]


@pytest.mark.parametrize(
    ("make", "code", "status"),
    [
        (lambda: b"<html>Sign in</html>", "not_a_pdf", 400),
        (lambda: b"", "not_a_pdf", 400),
        (lambda: SOUND[:-300], "pdf_damaged", 400),
        (lambda: b"%PDF-1.4\nnoise\n%%EOF", "pdf_damaged", 400),
        (lambda: make_pdf("Secret.", password=True), "pdf_encrypted", 400),
        (lambda: make_pdf(SCAN), "pdf_scanned", 400),
        (lambda: make_pdf("A library's cover sheet.", SCAN, SCAN, SCAN), "pdf_scanned", 400),
        (lambda: make_pdf(""), "pdf_no_text", 400),
        (lambda: make_pdf(*["x"] * 2001), "pdf_too_long", 413),
        (lambda: SOUND + bytes(50_000_000), "pdf_too_large", 413),
    ],
)
def test_what_cannot_be_read_is_named(make, code, status):
    assert refusal_of(make()) == (code, status)


def test_the_reader_is_stopped_at_its_time_limit(monkeypatch):
    monkeypatch.setattr(extraction, "TEXT_SECONDS", 0)
    assert refusal_of(SOUND) == ("pdf_too_slow", 413)


def test_the_reader_is_stopped_at_its_memory_limit(monkeypatch):
    monkeypatch.setattr(extraction, "MEMORY_BYTES", 10**6)
    with pytest.raises(Refusal, match="MB of memory"):
        extract_text(SOUND + bytes(20_000_000))


def test_the_users_folder_cannot_stand_in_for_the_reader(tmp_path, monkeypatch):
    (tmp_path / "pypdfium2.py").write_text("raise SystemExit(1)")
    monkeypatch.chdir(tmp_path)
    assert len(extract_text(SOUND).pages) == 2


def test_a_page_is_drawn_as_a_png():
    png = render_page(SOUND, 2)
    width, height = struct.unpack(">II", png[16:24])
    rows = zlib.decompress(png[41:-16])
    assert png.startswith(b"\x89PNG") and height == 1600 and len(rows) == height * (3 * width + 1)
    assert rows.count(0) > height and rows.count(255) > 0.9 * len(rows)  # some ink, on white
    with pytest.raises(Refusal, match="no page 3"):
        render_page(SOUND, 3)
