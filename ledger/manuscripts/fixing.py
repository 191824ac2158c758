"""Corrects bibliography files from the records that their entries were judged against."""

from codecs import BOM_UTF16_BE
from collections import defaultdict
from collections.abc import Sequence

from ledger.manuscripts.parts import Submission
from retrieval.findings import Finding
from retrieval.formats.bibliography import DATABASE_SUFFIXES, format_of, suffix_of
from retrieval.formats.bibtex.correcting import correct_bibtex
from retrieval.formats.corrections import changes_work, correction_of
from retrieval.formats.csl import correct_csl
from retrieval.formats.decoding import decode
from retrieval.formats.edits import Correction, apply_edits
from retrieval.formats.ris import correct_ris
from retrieval.records import Reference

CORRECTORS = {"bibtex": correct_bibtex, "ris": correct_ris, "csl": correct_csl}


def fixed_files(
    submission: Submission, findings: Sequence[tuple[Reference, Finding]], *, change_work: bool = False
) -> dict[str, bytes]:
    """The new content of each file that changes. Only BibTeX, RIS and CSL-JSON are corrected."""
    by_file: dict[str, dict[str, Correction]] = defaultdict(dict)
    for reference, finding in findings:
        is_database = suffix_of(reference.file) in (*DATABASE_SUFFIXES, ".json", ".txt") and not reference.raw
        if is_database and reference.file in submission.files and (change_work or not changes_work(finding)):
            by_file[reference.file][reference.key] = correction_of(reference, finding)
    fixed = {path: _corrected(path, submission.files[path], corrections) for path, corrections in by_file.items()}
    return {path: data for path, data in fixed.items() if data != submission.files[path]}


def _corrected(path: str, data: bytes, corrections: dict[str, Correction]) -> bytes:
    decoded = decode(path, data)
    correct = CORRECTORS.get(format_of(path, decoded.text))
    wanted = {key: correction for key, correction in corrections.items() if correction != Correction()}
    if correct is None or not wanted:
        return data
    edits = correct(decoded.text, wanted, "ascii" if data.isascii() else decoded.encoding)
    text = apply_edits(decoded.text, [edit for edit in edits if _can_hold(decoded.encoding, edit.text)])
    if data.startswith(BOM_UTF16_BE):  # Python would write the machine's byte order
        return BOM_UTF16_BE + text.encode("utf-16-be")
    return text.encode(decoded.encoding)


def _can_hold(encoding: str, text: str) -> bool:
    return text.encode(encoding, "ignore").decode(encoding) == text
