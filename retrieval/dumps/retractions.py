"""The Retraction Watch CSV: a row for each notice."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime
from typing import BinaryIO

from retrieval.matching.identifiers import clean_doi
from retrieval.records import Notice, NoticeKind, Record
from retrieval.sources.text import plain

NAME = "retraction-watch"
KINDS: dict[str, NoticeKind] = {
    "retraction": "retraction",
    "correction": "correction",
    "expression of concern": "concern",
    "reinstatement": "reinstatement",
}


def opens(start: bytes) -> bool:
    return b"RetractionNature" in start.partition(b"\n")[0]


def read(file: BinaryIO) -> Iterator[tuple[Record, str]]:
    """Each notice, on a record that only names its paper, with the notice's day."""
    rows = csv.DictReader(io.TextIOWrapper(file, "utf-8-sig", errors="replace", newline=""), strict=True)
    for row in rows:
        if row["Notes"] is None:
            raise ValueError(f"line {rows.line_num} is cut short")
        day = _day(row["RetractionDate"])
        kind = KINDS.get(row["RetractionNature"].strip().lower(), "concern")
        reasons = ", ".join(filter(None, (reason.strip("+ ") for reason in row["Reason"].split(";"))))
        notice = Notice(kind, NAME, day, clean_doi(row["RetractionDOI"]), plain(reasons))
        doi, pmid = clean_doi(row["OriginalPaperDOI"]), row["OriginalPaperPubMedID"].strip().lstrip("0")
        yield Record(NAME, "", doi=doi, pmid=pmid, other_titles=(plain(row["Title"]),), notices=(notice,)), day


def _day(text: str) -> str:
    return datetime.strptime(text.split()[0], "%m/%d/%Y").date().isoformat() if text.strip() else ""
