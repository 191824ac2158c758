"""The works inside the citation fields of Zotero, Mendeley, EndNote and Word itself, as CSL items."""

import base64
import json
from xml.etree.ElementTree import Element

from ledger.manuscripts.word.xml import parse
from retrieval.records import Json

WORD_TYPES = {
    "JournalArticle": "article-journal",
    "ConferenceProceedings": "paper-conference",
    "Book": "book",
    "BookSection": "chapter",
    "Report": "report",
    "InternetSite": "webpage",
    "DocumentFromInternetSite": "webpage",
    "Patent": "patent",
}
ENDNOTE_TYPES = {
    "Journal Article": "article-journal",
    "Electronic Article": "article-journal",
    "Conference Paper": "paper-conference",
    "Conference Proceedings": "paper-conference",
    "Book": "book",
    "Edited Book": "book",
    "Book Section": "chapter",
    "Thesis": "thesis",
    "Report": "report",
    "Web Page": "webpage",
    "Computer Program": "software",
    "Dataset": "dataset",
}


def cited_items(instruction: str, data: str) -> list[Json]:
    """Raises ValueError unless the field holds a record of every work that it cites."""
    try:
        items = _endnote_items(instruction, data) if "EN.CITE" in instruction[:30] else _csl_items(instruction)
    except (LookupError, TypeError, RecursionError) as error:
        raise ValueError("its record is missing") from error
    if not items or not all(isinstance(item, dict) for item in items):
        raise ValueError("its record is missing")
    return items


def _csl_items(instruction: str) -> list[Json]:
    if instruction.startswith("MENDELEY_CITATION"):
        instruction = base64.b64decode(instruction.rpartition("_")[2] + "==").decode()
    citation = json.JSONDecoder(strict=False).raw_decode(instruction, instruction.index("{"))[0]
    return [cited["itemData"] for cited in citation["citationItems"]]


def _endnote_items(instruction: str, data: str) -> list[Json]:
    """EndNote moves a long record out of the instruction, into the field's data."""
    xml = instruction if "<EndNote>" in instruction else base64.b64decode(data).decode(errors="replace")
    root = parse(xml[xml.index("<EndNote>") : xml.rindex("</EndNote>")] + "</EndNote>")
    return [_endnote_item(cite.findall("record")[0]) for cite in root.iter("Cite")]


def _endnote_item(record: Element) -> Json:
    def texts(path: str) -> list[str]:
        return ["".join(element.itertext()) for element in record.findall(path)]

    kind = ENDNOTE_TYPES.get(next((element.get("name", "") for element in record.findall("ref-type")), ""), "")
    return {
        "type": kind,
        "title": texts("titles/title"),
        "author": texts("contributors/authors/author"),
        "issued": texts("dates/year"),
        "container-title": [] if kind == "book" else texts("titles/secondary-title") or texts("periodical/full-title"),
        "volume": texts("volume"),
        "page": texts("pages"),
        "publisher": texts("publisher"),
        "DOI": [number for number in texts("electronic-resource-num") if "10." in number],
        "ISBN": texts("isbn") if kind in ("book", "chapter") else [],
        "URL": texts("urls/related-urls/url"),
    }


def source_item(source: Element) -> Json:
    """From a record of Word's own reference manager."""

    def text(name: str, holder: Element = source) -> str:
        return holder.findtext(f"{{*}}{name}", "")

    people = source.findall("{*}Author/{*}Author/{*}NameList/{*}Person")
    group = source.findtext("{*}Author/{*}Author/{*}Corporate")
    authors = [
        {"family": text("Last", each), "given": f"{text('First', each)} {text('Middle', each)}"} for each in people
    ]
    return {
        "type": WORD_TYPES.get(text("SourceType"), ""),
        "title": text("Title"),
        "author": [{"literal": group}] if group else authors,
        "issued": text("Year"),
        "container-title": text("JournalName") or text("ConferenceName") or text("BookTitle"),
        "volume": text("Volume"),
        "page": text("Pages"),
        "publisher": text("Publisher"),
        "DOI": text("DOI"),
        "URL": text("URL"),
    }
