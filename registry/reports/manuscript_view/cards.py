"""A card for each thing that was checked: its state, and the evidence that is shown when its mark is chosen."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field

from ledger.rules.chain import digest
from registry.reports.template_tags import reference_state
from registry.reports.translation import translated
from retrieval.records import Json

# Where something stands: ("sentence", index), ("table", index), ("row", table, row) or ("cell", table, row, column).
Place = tuple[str | int | None, ...]

# How each state is marked in the text. Any other is "unchecked".
MARKS = {
    **dict.fromkeys(("VERIFIED", "traced", "derived", "found_word_for_word"), "checked"),
    **dict.fromkeys(("no_doubt", "repeated", "cited"), "read"),
    **dict.fromkeys(("unrelated", "conflicts", "INCONCLUSIVE", "MISMATCH"), "doubt"),
    **dict.fromkeys(("conflict", "NOT_FOUND", "retracted", "error"), "error"),
}


@dataclass(slots=True)
class Card:
    id: str
    kind: str  # reference, citation, number, problem, or blocker for one that is about none of those
    row: Json  # of the audit, or the blocker
    state: str
    mark: str  # checked, read, unchecked, doubt, error or settled
    reference: "Card | None" = None  # of a citation: the work that it cites
    instead: "Card | None" = None  # and one that fits better
    blockers: list[Json] = field(default_factory=list)
    settled: list[Json] = field(default_factory=list)
    actions: str = ""

    @property
    def subject(self) -> str:
        """A few words by which to know it in a list."""
        if self.kind == "reference":
            return str(self.row["cited"]["title"] or self.row["cited"]["raw"] or self.row["key"])
        if self.kind == "number":
            return str(self.row["text"])
        return str(self.row.get("sentence") or translated(self.row["message"]))

    @property
    def is_doubt(self) -> bool:
        return self.mark in ("doubt", "error")


class Cards:
    """All the cards of one audit, and ways to find those of a place."""

    def __init__(self, audit: Json, prefix: str = "") -> None:
        self.audit, self.prefix = audit, prefix
        self.all: list[Card] = []
        self.references: dict[str, Card] = {}
        self.citations: defaultdict[Place, dict[str, Card]] = defaultdict(dict)
        self.numbers: defaultdict[Place, list[Card]] = defaultdict(list)
        self.flags: defaultdict[Place, list[Card]] = defaultdict(list)  # about a whole sentence, table or row
        self.problems = [self._add("problem", row, row["severity"]) for row in audit["problems"]]
        for row in audit["references"]:
            card = self.references[row["key"]] = self._add("reference", row, reference_state(row))
            if row["severity"] == "error":
                card.mark = "error"
        for row in audit["citations"]:
            self._add_citation(row)
        for row in audit["numbers"]:
            in_cell: Place = ("cell", row["table"], row["row"], row["column"])
            place = in_cell if row["sentence"] is None else ("sentence", row["sentence"])
            self.numbers[place].append(self._add("number", row, row["status"]))

    def _add(self, kind: str, row: Json, state: str) -> Card:
        card = Card(f"{self.prefix}e{len(self.all)}", kind, row, state, MARKS.get(state, "unchecked"))
        self.all.append(card)
        return card

    def _add_citation(self, row: Json) -> None:
        is_found = row["reason"] == "found_word_for_word"
        card = self._add("citation", row, "found_word_for_word" if is_found else row["reading"])
        card.reference, card.instead = self.references.get(row["key"]), self.references.get(row["instead"])
        in_row: Place = ("row", row["table"], row["row"])
        place = in_row if row["sentence_index"] is None else ("sentence", row["sentence_index"])
        self.citations[place][row["key"]] = card

    def for_citation(self, place: Place, key: str) -> Card | None:
        """The reading, unless the reference itself is the greater worry."""
        reading, reference = self.citations[place].get(key), self.references.get(key)
        if reading is None or (reference and reference.is_doubt and not reading.is_doubt):
            return reference
        return reading

    def add_gate(self, blockers: Sequence[Json], settled: Sequence[Json]) -> None:
        """From here on a card is in doubt exactly when something about it blocks."""
        for card in self.all:
            if card.is_doubt:
                card.mark = "unchecked"
        for row in settled:
            card = self._card_about(row["blocker"])
            card.settled.append(row)
            card.mark = "settled"
        for blocker in blockers:
            card = self._card_about(blocker)
            card.blockers.append(blocker)
            card.mark = "error" if blocker.get("severity") == "error" or card.mark == "error" else "doubt"

    def _card_about(self, blocker: Json) -> Card:
        if cards := self._cards_for(blocker):
            return cards[0]
        card = self._add("blocker", blocker, blocker["code"])
        card.id = f"{self.prefix}b{digest(blocker)[:12]}"  # the same while others are settled, so that links hold
        self.flags[self._place_of(blocker)].append(card)
        return card

    def _cards_for(self, blocker: Json) -> list[Card]:
        code, key, place = blocker["code"], blocker["key"], self._place_of(blocker)
        if code.startswith("reference_") and key in self.references:
            return [self.references[key]]
        if code in ("citation_doubt", "citation_rejected") and key in self.citations[place]:
            return [self.citations[place][key]]
        if code == "number_conflict":
            in_cell = ("cell", blocker["table"], blocker["row"], blocker["column"])
            numbers = self.numbers[place if blocker["table"] is None else in_cell]
            return [card for card in numbers if card.row["start"] == blocker["start"]]
        alike = ("file", "line", "message")
        return [card for card in self.problems if all(card.row[name] == blocker[name] for name in alike)]

    def _place_of(self, blocker: Json) -> Place:
        if blocker.get("table") is not None:
            return ("table", blocker["table"]) if blocker["row"] is None else ("row", blocker["table"], blocker["row"])
        if blocker.get("sentence_index") is not None:
            return ("sentence", blocker["sentence_index"])
        # A report in stored format 1 has no indexes.
        texts = [sentence["text"] for sentence in self.audit.get("sentences") or ()]
        return ("sentence", texts.index(blocker["sentence"])) if blocker["sentence"] in texts else ()
