"""CSL-JSON, for Pandoc and Zotero."""

import json
from collections.abc import Iterable

from retrieval.formats.csl import csl_name
from retrieval.formats.writing.citing import keyed, page_range
from retrieval.records import Json, Record, Reference

TYPES = {
    "article": "article-journal",
    "inproceedings": "paper-conference",
    "incollection": "chapter",
    "book": "book",
    "proceedings": "book",
    "phdthesis": "thesis",
    "techreport": "report",
    "software": "software",
    "dataset": "dataset",
}


def write_csl(records: Iterable[Record]) -> str:
    return json.dumps([_item(*pair) for pair in keyed(records)], ensure_ascii=False, indent=2) + "\n"


def _item(cited: Reference, record: Record) -> Json:
    item = {
        "id": cited.key,
        "type": TYPES.get(cited.kind, "article" if record.kind == "preprint" else "document"),
        "title": cited.title,
        "author": list(map(csl_name, cited.authors)),
        "issued": cited.year and {"date-parts": [[cited.year]]},
        "container-title": cited.venue,
        "volume": cited.volume,
        "page": "-".join(page_range(cited.pages)),
        "publisher": cited.publisher,
        "number": f"arXiv:{cited.arxiv}" if cited.arxiv and not cited.venue else "",
        "DOI": cited.doi,
        "ISBN": cited.isbn,
        "URL": cited.url,
        "abstract": record.abstract,
        "note": cited.note,
    }
    return {name: value for name, value in item.items() if value}
