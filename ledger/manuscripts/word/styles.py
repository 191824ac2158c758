"""What the formatting of a Word paragraph or run says about its part in the document."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from xml.etree.ElementTree import Element

from ledger.manuscripts.parts import Emphasis
from ledger.manuscripts.word.xml import attribute, name_of

RUN_EMPHASIS: dict[str, Emphasis] = {"b": "bold", "u": "underline", "i": "italic"}
STYLE_EMPHASIS: dict[str, Emphasis] = {"strong": "bold", "emphasis": "italic"}


class ParagraphFormat(NamedTuple):
    style: str = ""  # its name, in lower case
    heading_level: int = 0
    list_id: str = ""

    @property
    def is_quotation(self) -> bool:
        return "quot" in self.style or self.style == "block text"


class RunFormat(NamedTuple):
    position: str = ""  # "superscript" or "subscript"
    emphasis: tuple[Emphasis, ...] = ()


def paragraph_format(paragraph: Element, styles: Mapping[str, Element]) -> ParagraphFormat:
    own = _properties(paragraph, "pPr")
    identifier = attribute(own.get("pStyle"))
    style = styles.get(identifier)
    name = (identifier if style is None else attribute(style.find("{*}name"))).lower()
    properties = own if style is None else _properties(style, "pPr") | own
    outline, named = attribute(properties.get("outlineLvl")), re.match(r"heading ?([1-9])?", name)
    if named:
        return ParagraphFormat(name, int(named[1] or 1))
    if re.fullmatch("[0-8]", outline):
        return ParagraphFormat(name, int(outline) + 1)
    list_id = attribute(properties["numPr"].find("{*}numId")) if "numPr" in properties else ""
    return ParagraphFormat(name, 0, "" if list_id == "0" else list_id)


def run_format(run: Element) -> RunFormat:
    properties = _properties(run, "rPr")
    emphasis = [RUN_EMPHASIS[name] for name in RUN_EMPHASIS if name in properties and is_on(properties[name])]
    if styled := STYLE_EMPHASIS.get(attribute(properties.get("rStyle")).lower()):
        emphasis.append(styled)
    return RunFormat(attribute(properties.get("vertAlign")), tuple(emphasis))


def is_on(switch: Element) -> bool:
    return attribute(switch) not in ("0", "false", "off", "none")


def _properties(element: Element, name: str) -> dict[str, Element]:
    return {name_of(each): each for child in element[:12] if name_of(child) == name for each in child}
