"""The XML inside a Word document."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

NOT_SHOWN = {"del", "moveFrom", "Fallback", "pPrChange", "rPrChange"}


class _Builder(TreeBuilder):
    def doctype(self, *declaration: str) -> None:
        raise ValueError("it declares a document type")  # the only way to define entities that multiply


def parse(xml: bytes | str) -> Element:
    """Raises ValueError when it is not well formed."""
    parser = XMLParser(target=_Builder())
    try:
        parser.feed(xml)
        root: Element = parser.close()
    except (ParseError, LookupError) as error:
        raise ValueError(str(error)) from error
    return root


def name_of(element: Element) -> str:
    """Without its namespace, which differs between Word's strict and transitional files."""
    return element.tag.rpartition("}")[2]


def attribute(element: Element | None, name: str = "val") -> str:
    pairs = element.attrib.items() if element is not None else ()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), "")


def walk(root: Element) -> Iterator[tuple[bool, Element]]:
    """Each element as it opens (True) and closes (False), with tracked changes accepted."""
    waiting = [(True, root)]
    while waiting:
        opening, element = waiting.pop()
        yield opening, element
        if opening:
            waiting.append((False, element))
            waiting += [(True, child) for child in reversed(element) if name_of(child) not in NOT_SHOWN]
