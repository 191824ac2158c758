"""Corrects bibliography files from the records that their entries were judged against."""

import re
from codecs import BOM_UTF16_BE
from collections import defaultdict
from collections.abc import Sequence

from ledger.manuscripts.parts import Submission
from retrieval.findings import Finding, Verdict
from retrieval.formats.bibliography import DATABASE_SUFFIXES, format_of, suffix_of
from retrieval.formats.bibtex.correcting import correct_bibtex
from retrieval.formats.csl import correct_csl
from retrieval.formats.decoding import decode
from retrieval.formats.edits import Correction, apply_edits
from retrieval.formats.ris import correct_ris
from retrieval.matching.identifiers import identifiers_of
from retrieval.records import Reference

CORRECTORS = {"bibtex": correct_bibtex, "ris": correct_ris, "csl": correct_csl}
KINDS = {"article": "article", "preprint": "article", "inproceedings": "inproceedings"}
IDENTIFIERS = ("doi", "arxiv", "pmid", "isbn")
NOT_TRUSTED_ALONE = "openalex"  # it is known to hold wrong titles


def fixed_files(
    submission: Submission, findings: Sequence[tuple[Reference, Finding]], *, change_work: bool = False
) -> dict[str, bytes]:
    """The new content of each file that changes. Only BibTeX, RIS and CSL-JSON are corrected."""
    by_file: dict[str, dict[str, Correction]] = defaultdict(dict)
    for reference, finding in findings:
        is_database = suffix_of(reference.file) in (*DATABASE_SUFFIXES, ".json", ".txt") and not reference.raw
        if is_database and reference.file in submission.files and (change_work or not changes_work(finding)):
            by_file[reference.file][reference.key] = _correction(reference, finding)
    fixed = {path: _corrected(path, submission.files[path], corrections) for path, corrections in by_file.items()}
    return {path: data for path, data in fixed.items() if data != submission.files[path]}


def changes_work(finding: Finding) -> bool:
    """Whether the entry may mean another work than the record, so that to follow the record is to cite anew.

    It is the same work when two of title, authors and identifier agree. A title alone is too often shared, unless
    the year and the venue agree as well.
    """
    differing, agreed = ({field.name for field in fields} for fields in (finding.fields, finding.agreed))
    anchors = ("title" in agreed) + ("authors" in agreed) + bool(agreed.intersection(IDENTIFIERS))
    same_work = anchors >= 2 or (differing == {"authors"} and agreed >= {"title", "year", "venue"})
    return finding.different_work or not same_work


def _correction(reference: Reference, finding: Finding) -> Correction:
    correction, cited = Correction(), identifiers_of(reference)._asdict()
    record = finding.record
    if record is None or record.source == NOT_TRUSTED_ALONE or finding.verdict != Verdict.MISMATCH:
        return correction
    differing = {field.name for field in finding.fields}
    if wrong := differing.intersection(IDENTIFIERS):
        # The record is then only the nearest in hand. The other fields are judged once the identifier is right.
        for kind in wrong:
            if cited[kind] and re.fullmatch(r'[^\s{}\\"%#]*', right := getattr(record, kind)):
                correction.identifiers[kind] = cited[kind], right
        return correction
    if finding.different_work:  # nothing of the other work may stay
        differing |= {"title", "authors", "year"} | ({"venue"} if reference.venue else set())
    if "title" in differing and not record.translated:
        correction.title = record.title
    if "authors" in differing:
        shown = max(1, len(reference.authors)) if reference.et_al else len(record.authors)
        correction.authors, correction.et_al = record.authors[:shown], shown < len(record.authors)
    if "year" in differing and record.year:
        correction.year = str(record.year)
    if "venue" in differing:
        is_on_arxiv = record.kind == "preprint" and record.arxiv
        correction.venue = f"arXiv preprint arXiv:{record.arxiv}" if is_on_arxiv else record.venue
        correction.kind = KINDS.get(record.kind, "") if correction.venue else ""
    return correction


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
