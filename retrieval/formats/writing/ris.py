"""RIS, as reference managers import it."""

from collections.abc import Iterable

from retrieval.formats.edits import family_and_given
from retrieval.formats.writing.citing import keyed, page_range
from retrieval.records import Record, Reference

TYPES = {
    "article": "JOUR",
    "inproceedings": "CPAPER",
    "incollection": "CHAP",
    "book": "BOOK",
    "proceedings": "CONF",
    "phdthesis": "THES",
    "techreport": "RPRT",
    "software": "COMP",
    "dataset": "DATA",
}


def write_ris(records: Iterable[Record]) -> str:
    return "\r\n".join(_entry(reference, record) for reference, record in keyed(records))


def _entry(cited: Reference, record: Record) -> str:
    tags = [
        ("TY", TYPES.get(cited.kind, "GEN")),
        ("ID", cited.key),
        ("TI", cited.title),
        *(("AU", ", ".join(filter(None, family_and_given(name)))) for name in cited.authors),
        ("PY", str(cited.year or "")),
        ("T2", cited.venue),
        ("VL", cited.volume),
        *zip(("SP", "EP"), page_range(cited.pages), strict=False),
        ("PB", cited.publisher),
        ("SN", cited.isbn),
        ("DO", cited.doi),
        ("UR", cited.url),
        ("AB", record.abstract),
        ("N1", cited.note),
    ]
    return "".join(f"{tag}  - {' '.join(value.split())}\r\n" for tag, value in tags if value) + "ER  - \r\n"
