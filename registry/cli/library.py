"""Picks from disk the PDFs that `--library` names. Only those that may be cited leave this machine."""

import re
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.parts import ParsedManuscript
from registry.cli.console import warn
from registry_common.errors import Refusal
from retrieval.formats.attachments import attached_pdfs
from retrieval.formats.decoding import decode
from retrieval.formats.pdf import MAX_PDF_BYTES
from retrieval.fulltext.identity import OPENING_PAGES, may_be
from retrieval.records import Reference

EXPORTS = (".bib", ".ris")


def gather_library(paths: Sequence[Path], manuscript: ParsedManuscript) -> dict[str, bytes]:
    """The PDFs that may be works which the manuscript cites, by name. The registry decides which are."""
    chosen: dict[str, bytes] = {}
    for path in paths:
        before = len(chosen)
        for name, data in _pdfs_at(path):
            if _may_be_cited(data, manuscript.references):
                name = re.sub(r"(?i)\.pdf$", "", name.encode(errors="replace").decode())
                chosen[f"{len(chosen) + 1}/{name}.pdf"] = data  # a library has many files of one name
        if len(chosen) == before:
            warn(f"No PDF in {path} shows the title or identifier of a cited work.")
    return chosen


def _pdfs_at(path: Path) -> Iterator[tuple[str, bytes]]:
    if not path.exists():
        raise Refusal("unreadable_path", f"Cannot read {path}: no such file or directory.")
    if path.is_dir():
        files = sorted(file for file in path.rglob("*") if file.suffix.lower() == ".pdf" and file.is_file())
    elif path.suffix.lower() in EXPORTS:
        files = _attached_to(path)
    elif path.suffix.lower() == ".pdf":
        files = [path]
    elif path.suffix.lower() == ".zip":
        archive = Archive(path.name, path.read_bytes())
        yield from ((Path(name).name, archive[name]) for name in archive if name.lower().endswith(".pdf"))
        return
    else:
        hint = "Give a PDF, a folder or zip of them, or a .bib or .ris export with its files."
        raise Refusal("unsupported_format", f"{path} is not a library.", hint)
    for file in files:
        if file.stat().st_size > MAX_PDF_BYTES:
            warn(f"{file} is over the limit of {MAX_PDF_BYTES // 10**6} MB, and is left out.")
        else:
            yield file.name, file.read_bytes()


def _attached_to(export: Path) -> list[Path]:
    names, folders = attached_pdfs(decode(export.name, export.read_bytes()).text)
    bases = [export.parent, *(export.parent / Path(folder).expanduser() for folder in folders)]
    found = [next((base / name for base in bases if (base / name).is_file()), None) for name in names]
    if missing := [name for name, file in zip(names, found, strict=True) if file is None]:
        warn(f"{len(missing)} of the PDFs that {export.name} names are not there, such as {missing[0]}.")
    return [file for file in found if file]


def _may_be_cited(data: bytes, references: Sequence[Reference]) -> bool:
    """A glance at the opening pages takes a hundredth of the time that reading the whole PDF would."""
    import pypdfium2

    try:
        with closing(pypdfium2.PdfDocument(data)) as document:
            pages = [document[n].get_textpage().get_text_bounded() for n in range(min(OPENING_PAGES, len(document)))]
    except pypdfium2.PdfiumError:
        return False
    return may_be(pages, references)
