"""Follows the fields of a Word document, and turns those of reference managers into citations and entries."""

import re
from collections import Counter
from dataclasses import dataclass

from ledger.manuscripts.builder import ManuscriptBuilder, Place
from ledger.manuscripts.word.fields import cited_items, source_item
from ledger.manuscripts.word.package import Package
from registry_common.messages import message as _
from retrieval.formats.csl import csl_entry
from retrieval.formats.free_text.items import unique_key
from retrieval.records import Json, Problem, Reference

CITATION = re.compile(r"\s*(?:ADDIN +(?:ZOTERO_(?:ITEM|TEMP)|\w*CSL_CITATION|EN\.CITE)|MENDELEY_CITATION)")
GENERATED_LIST = re.compile(
    r"\s*(?:ADDIN +(?:ZOTERO_BIBL|Mendeley Bibliography|EN\.REFLIST)|MENDELEY_BIBLIOGRAPHY|BIBLIOGRAPHY\b)"
)
OTHER_MANAGER = re.compile(r"\s*(?:ADDIN +(?!ZOTERO_PREF|EN\.)|CITATION |CitaviPlaceholder)")
CONTENTS = re.compile(r"\s*(?:TOC|INDEX)\b")
MOST_NESTED = 8


@dataclass(eq=False)
class Field:
    pieces: list[str]  # of its instruction
    data: str = ""
    showing: bool = False  # past the instruction, in what the page shows
    generated: bool = False  # what it shows is a citation or a list, made from records that we have
    is_list: bool = False

    @property
    def instruction(self) -> str:
        return "".join(self.pieces)


class Fields:
    def __init__(self, draft: ManuscriptBuilder, package: Package) -> None:
        self.draft, self.package = draft, package
        self.open: list[Field] = []
        self.keys: dict[Reference, str] = {}
        self.key_uses = Counter[str]()
        self.listed = 0  # entries in the reference manager's own list
        self.without_records: list[Place] = []  # the fields of managers whose records are not read

    @property
    def hides_text(self) -> bool:
        return any(field.generated or not field.showing for field in self.open[-MOST_NESTED:])

    @property
    def in_generated_list(self) -> bool:
        return any(field.is_list for field in self.open[-MOST_NESTED:])

    def begin(self, instruction: str = "") -> Field:
        self.open.append(Field([instruction]))
        return self.open[-1]

    def end(self, field: Field, place: Place) -> None:
        if field not in self.open[-MOST_NESTED:]:
            return
        del self.open[len(self.open) - 1 - self.open[: -MOST_NESTED - 1 : -1].index(field)]
        if "EN.CITE.DATA" in field.instruction[:30] and self.open:
            self.open[-1].data = field.data or self.open[-1].data
        else:
            self.show(field, place)

    def show(self, field: Field, place: Place) -> None:
        if field.showing:
            return
        field.showing, instruction = True, field.instruction
        if GENERATED_LIST.match(instruction):
            field.generated = field.is_list = bool(self.keys) and not self.without_records
            if field.is_list and instruction.lstrip().startswith("BIBLIOGRAPHY"):  # Word lists uncited sources too
                self._keys([source_item(source) for source in self.package.sources.values()], place)
        elif CONTENTS.match(instruction):
            field.generated = True
        elif CITATION.match(instruction) and "EN.CITE.DATA" not in instruction[:30]:
            field.generated = self._cite(field, place)
        elif OTHER_MANAGER.match(instruction):
            field.generated = self._cite_sources(instruction, place)
            if not field.generated:
                self.without_records.append(place)

    def _cite(self, field: Field, place: Place) -> bool:
        instruction = field.instruction
        if instruction.startswith("MENDELEY_CITATION") and "_v3_" not in instruction:
            instruction = self.package.mendeley_citations.get(instruction, "")
        try:
            keys = self._keys(cited_items(instruction, field.data), place)
        except ValueError:
            keys = []
        if not keys or not all(keys):
            message = _("A citation field has lost its record of the work that it cites.")
            remedy = _("Refresh the citations in your reference manager, and save again.")
            self.draft.report("unresolved_citation", message, remedy, place)
        if any(keys):
            self.draft.cite([key for key in keys if key], place)
        return any(keys)

    def _cite_sources(self, instruction: str, place: Place) -> bool:
        tags = re.findall(r"(?:^\s*CITATION|\\m) +(\S+)", instruction)
        if not tags or not all(tag in self.package.sources for tag in tags):
            return False
        keys = self._keys([source_item(self.package.sources[tag]) for tag in tags], place)
        if all(keys):
            self.draft.cite(keys, place)
        return all(keys)

    def _keys(self, items: list[Json], place: Place) -> list[str]:
        """Every field carries its own copy of a work. Equal copies are one entry, and one that differs is another.

        A record with no title, author or identifier has an empty key.
        """
        keys = []
        for item in items:
            self.draft.budget.count_parts(place.file)
            reference = csl_entry(item, place.file, None, "?").read()[0]
            if reference and reference not in self.keys:
                self.keys[reference] = key = unique_key("", reference, self.key_uses)
                self.draft.add_printed_entries([csl_entry(item, place.file, place.line, key)])
            keys.append(self.keys[reference] if reference else "")
        return keys

    def finish(self) -> None:
        draft = self.draft
        if self.keys:  # otherwise the list is read as typed, and these are its typed citations
            for place in self.without_records:
                message = _("A citation field comes from a reference manager whose records are not read.")
                remedy = _("Check a copy with the fields converted to plain text.")
                draft.warn("possible_citation", message, remedy, place)
        if self.listed > len(self.keys):
            message = _(
                "The reference list shows {listed} entries, and the citation fields hold {cited}.",
                listed=self.listed,
                cited=len(self.keys),
            )
            remedy = _("Refresh the list, or check a copy with the fields converted to plain text.")
            draft.problems.append(Problem("unchecked_entries", message, remedy, draft.main, severity="warning"))
