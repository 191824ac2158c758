"""BibTeX, in UTF-8, with only the entry types that its standard styles know."""

from collections.abc import Iterable
from urllib.parse import quote

from retrieval.formats.bibtex.escaping import escaped, escaped_name, escaped_title
from retrieval.formats.writing.citing import keyed, page_range
from retrieval.records import Record, Reference

VENUE_FIELDS = {"article": "journal", "inproceedings": "booktitle", "incollection": "booktitle", "misc": "howpublished"}
PUBLISHER_FIELDS = {"phdthesis": "school", "mastersthesis": "school", "techreport": "institution"}
KINDS = {*VENUE_FIELDS, *PUBLISHER_FIELDS, "book", "proceedings"}


def write_bibtex(records: Iterable[Record]) -> str:
    return "\n".join(_entry(reference, record) for reference, record in keyed(records))


def _entry(cited: Reference, record: Record) -> str:
    kind = cited.kind if cited.kind in KINDS else "misc"
    fields = {
        "title": escaped_title(cited.title),
        "editor" if kind == "proceedings" else "author": " and ".join(map(escaped_name, cited.authors)),
        VENUE_FIELDS.get(kind, "series"): escaped(cited.venue),
        "year": str(cited.year or ""),
        "volume": escaped(cited.volume),
        "pages": escaped("--".join(page_range(cited.pages))),
        PUBLISHER_FIELDS.get(kind, "publisher"): escaped(cited.publisher),
        "isbn": escaped(cited.isbn),
        "doi": _verbatim(cited.doi),
        "eprint": cited.arxiv,
        "archiveprefix": "arXiv" if cited.arxiv else "",
        "primaryclass": escaped(record.categories[0]) if cited.arxiv and record.categories else "",
        "url": "" if cited.doi else _verbatim(cited.url),
        "note": cited.note,
    }
    lines = [f"  {name} = {{{value}}}," for name, value in fields.items() if value]
    return "\n".join([f"@{kind}{{{cited.key},", *lines, "}\n"])


def _verbatim(link: str) -> str:
    """Styles print these fields as they stand, so an escape would break the link. A brace would break the file."""
    return quote(link, safe="!#$%&'()*+,/:;<=>?@[]")
