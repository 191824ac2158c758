"""dblp's XML dump."""

from collections.abc import Iterator
from html.entities import name2codepoint
from typing import BinaryIO
from xml.etree.ElementTree import Element, TreeBuilder, XMLParser

from retrieval.matching.identifiers import split_arxiv
from retrieval.records import Record
from retrieval.sources import dblp
from retrieval.sources.text import distinct, doi_and_arxiv, printed, years

CHUNK = 2**16
NOT_PUBLICATIONS = ("www", "person")


def opens(start: bytes) -> bool:
    return b"<dblp" in start


def read(file: BinaryIO) -> Iterator[tuple[Record, str]]:
    """Each publication, with the day on which dblp last changed it."""
    for element in _elements(file):
        # A withdrawn work is left to the sources, which say what became of it.
        if element.tag not in NOT_PUBLICATIONS and "withdrawn" not in element.get("publtype", ""):
            yield _record(element), element.get("mdate", "")


def _elements(file: BinaryIO) -> Iterator[Element]:
    builder = TreeBuilder()
    holder = builder.start("file", {})  # gives us the tree while it grows, so that we can keep it empty
    parser = XMLParser(target=builder)
    # dblp.dtd declares only these, so it need not be at hand.
    parser.entity.update({name: chr(code) for name, code in name2codepoint.items()})
    while chunk := file.read(CHUNK):
        parser.feed(chunk)
        for root in holder:
            yield from root[:-1]
            del root[:-1]
    parser.close()
    yield from holder[0]


def _record(element: Element) -> Record:
    texts: dict[str, list[str]] = {}
    for child in element:
        texts.setdefault(child.tag, []).append("".join(child.itertext()) if len(child) else child.text or "")
    first = {tag: own[0] for tag, own in texts.items()}
    links = texts.get("ee", [])
    doi, arxiv = doi_and_arxiv(next((link for link in links if "doi.org/10." in link), ""))
    venues = distinct([first.get("journal"), first.get("booktitle")])
    return Record(
        source=dblp.NAME,
        source_id=element.get("key", ""),
        title=printed(first.get("title")).removesuffix("."),
        kind="preprint" if "CoRR" in venues else element.tag,
        authors=tuple(map(dblp.without_homonym_number, texts.get("author") or texts.get("editor") or ())),
        years=years([first.get("year")]),
        venues=venues,
        volume="" if "CoRR" in venues else first.get("volume", ""),
        pages=first.get("pages", ""),
        doi=doi,
        arxiv=arxiv or next((split_arxiv(link)[0] for link in links if "arxiv.org/" in link), ""),
    )
