"""The parts of a .docx around its text: notes, styles, and the records that reference managers keep there."""

import json
import re
from collections import defaultdict
from contextlib import suppress
from functools import cached_property
from xml.etree.ElementTree import Element

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.builder import ManuscriptBuilder
from ledger.manuscripts.word.xml import attribute, name_of, parse
from registry_common.errors import Refusal, TooLarge
from registry_common.messages import message as _

MAX_XML_BYTES = 60_000_000  # of all the parts that are read; citation fields make them many times the text


class Package:
    def __init__(self, draft: ManuscriptBuilder) -> None:
        self.name, self.budget = draft.main, draft.budget
        data = draft.folder.data(draft.main)
        if data.startswith(b"\xd0\xcf\x11\xe0"):
            message = _("{file} is in Word's old format, or has a password.", file=self.name)
            raise Refusal("unreadable_word", message, _("Save it as .docx, with no password."))
        self.archive = Archive(draft.main, data)
        self.bytes_read = 0
        self.notes = {
            (name_of(note), attribute(note, "id")): note
            for name in ("footnotes", "endnotes")
            for note in self._children(name)
        }
        self.styles = {attribute(style, "styleId"): style for style in self._children("styles")}

    def part(self, name: str) -> Element | None:
        path = next((path for path in (f"word/{name}.xml", f"word/{name}2.xml") if path in self.archive), None)
        return None if path is None else self._parse(path)

    def _children(self, name: str) -> list[Element]:
        root = self.part(name)
        return [] if root is None else list(root)

    def _parse(self, path: str) -> Element:
        self.bytes_read += self.archive.size(path)
        if self.bytes_read > MAX_XML_BYTES:
            message = _(
                "{file} is over the limit of {limit} MB of text and markup.",
                file=self.name,
                limit=MAX_XML_BYTES // 10**6,
            )
            raise TooLarge("manuscript_too_long", message, _("Check it in parts."))
        xml = self.archive[path]
        self.budget.count_markup(self.name, xml.count(b"<") - xml.count(b"</") + xml.count(b'="') // 4)
        try:
            return parse(xml)
        except ValueError as error:
            message = _("{file} is damaged: {cause}.", file=self.name, cause=error)
            raise Refusal("unreadable_word", message, _("Save it again.")) from error

    def _elements(self, pattern: str, name: str) -> list[Element]:
        roots = [self._parse(path) for path in self.archive if re.fullmatch(pattern, path)]
        return [element for root in roots for element in root.iterfind(f".//{{*}}{name}")]

    @cached_property
    def bookmarked_fields(self) -> dict[str, str]:
        """For LibreOffice, a field's instruction is cut into numbered properties that are named after a bookmark."""
        pieces: dict[str, dict[int, str]] = defaultdict(dict)
        for element in self._elements(r"docProps/custom\.xml", "property"):
            if found := re.fullmatch(r"(.+)_(\d{1,5})", attribute(element, "name")):
                pieces[found[1]][int(found[2])] = "".join(element.itertext())
        return {name: "".join(parts[number] for number in sorted(parts)) for name, parts in pieces.items()}

    @cached_property
    def mendeley_citations(self) -> dict[str, str]:
        """Mendeley Cite used to keep the records in its add-in's settings, by the tag of each citation."""
        citations: dict[str, str] = {}
        for element in self._elements(r"word/webextensions/webextension\d*\.xml", "property"):
            if attribute(element, "name") == "MENDELEY_CITATIONS":
                with suppress(ValueError, LookupError, TypeError, RecursionError):  # each field is then reported
                    citations |= {
                        each["citationID"]: json.dumps(each) for each in json.loads(attribute(element, "value"))
                    }
        return citations

    @cached_property
    def sources(self) -> dict[str, Element]:
        """The records of Word's own reference manager, by tag."""
        return {source.findtext("{*}Tag", ""): source for source in self._elements(r"customXml/item\d+\.xml", "Source")}
