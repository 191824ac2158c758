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
    **dict.fromkeys(("verified", "traced", "derived", "found_word_for_word"), "checked"),
    **dict.fromkeys(("no_doubt", "repeated", "cited"), "read"),
    **dict.fromkeys(("unrelated", "conflicts"), "doubt"),
    **dict.fromkeys(("conflict", "error"), "error"),
}
REFERENCE_MARKS = {None: "checked", "warning": "doubt", "error": "error"}  # by severity
RULED_WRONG = ("claim_contradicted", "citation_rejected", "ruling_stands")


@dataclass(slots=True)
class Card:
    id: str
    kind: str  # reference, citation, number, problem, claim, or blocker for one that is about none of those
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
        if self.kind in ("citation", "blocker") and self.row["sentence"]:
            return str(self.row["sentence"])
        return translated(self.row["message"])

    @property
    def is_doubt(self) -> bool:
        return self.mark in ("doubt", "error")


class Cards:
    """All the cards of one audit, and ways to find those of a place."""

    def __init__(self, audit: Json, prefix: str = "") -> None:
        self.prefix = prefix
        self.all: list[Card] = []
        self.references: dict[str, Card] = {}
        self.citations: defaultdict[Place, dict[str, Card]] = defaultdict(dict)
        self.numbers: defaultdict[Place, list[Card]] = defaultdict(list)
        self.flags: defaultdict[Place, list[Card]] = defaultdict(list)  # about a whole sentence, table or row
        self.problems = [self._add("problem", row, row["severity"]) for row in audit["problems"]]
        for row in audit["references"]:
            card = self.references[row["key"]] = self._add("reference", row, reference_state(row))
            card.mark = REFERENCE_MARKS[row["severity"]]
        for row in audit["citations"]:
            self._add_citation(row)
        self.numbers_in_order = [self._add("number", row, row["status"]) for row in audit["numbers"]]
        for card in self.numbers_in_order:
            self._place_number(card)

    def _add(self, kind: str, row: Json, state: str) -> Card:
        card = Card(f"{self.prefix}e{len(self.all)}", kind, row, state, MARKS.get(state, "unchecked"))
        self.all.append(card)
        return card

    def _place_number(self, card: Card) -> None:
        row = card.row
        if row["sentence"] is None:
            self.numbers["cell", row["table"], row["row"], row["column"]].append(card)
            readings = self.citations["row", row["table"], row["row"]]
        else:
            self.numbers["sentence", row["sentence"]].append(card)
            readings = self.citations["sentence", row["sentence"]]
        # A cited figure is left to its citation's reading, so with none nobody has looked at it.
        if card.state == "cited" and all(reading.state == "unread" for reading in readings.values()):
            card.mark = "unchecked"

    def _add_citation(self, row: Json) -> None:
        # A figure that the source also gives may still be misread, so only a quotation counts as checked.
        is_found = row["quotation_found"] and row["reading"] == "no_doubt"
        card = self._add("citation", row, "found_word_for_word" if is_found else row["reading"])
        card.reference, card.instead = self.references.get(row["key"]), self.references.get(row["instead"])
        self.citations[_place_of(row)][row["key"]] = card

    def for_citation(self, place: Place, key: str) -> Card | None:
        """The reading, unless the reference itself is the greater worry."""
        reading, reference = self.citations[place].get(key), self.references.get(key)
        if reading is None or (reference and reference.is_doubt and not reading.is_doubt):
            return reference
        return reading

    def add_claims(self, claims: Sequence[Json]) -> None:
        """Verified claims, each with the `sentence_index`, or the `table` and `row`, that it covers."""
        for claim in claims:
            card = self._add("claim", claim, "verified")
            self.flags[_place_of(claim)].append(card)

    def add_gate(self, blockers: Sequence[Json], settled: Sequence[Json]) -> None:
        """From here on a card is in doubt exactly when something about it blocks."""
        errors = {card.id for card in self.all if card.mark == "error"}
        for card in self.all:
            if card.is_doubt:
                card.mark = "unchecked"
        for row in settled:
            for card in (self._card_about(row["blocker"]), *self._vouched_for(row["blocker"])):
                card.settled.append(row)
                card.mark = "settled"
        for blocker in blockers:
            card = self._card_about(blocker)
            card.blockers.append(blocker)
            card.mark = "error" if card.id in errors or blocker["code"] in RULED_WRONG else "doubt"
        for card in self.all:
            if card.blockers:
                card.id = self.prefix + blocker_anchor(card.blockers[0])

    def _card_about(self, blocker: Json) -> Card:
        if card := self._existing_card(blocker):
            return card
        card = self._add("blocker", blocker, blocker["code"])
        self.flags[_place_of(blocker)].append(card)
        return card

    def _existing_card(self, blocker: Json) -> Card | None:
        if blocker["code"].startswith("reference_"):
            return self.references.get(blocker["key"])
        if blocker["code"] in ("citation_doubt", "citation_rejected"):
            return self.citations[_place_of(blocker)].get(blocker["key"])
        if blocker.get("number_index") is not None:
            return self.numbers_in_order[int(blocker["number_index"])]
        alike = (card for card in self.problems if all(card.row[name] == blocker[name] for name in ("line", "message")))
        return next(alike, None)

    def _vouched_for(self, blocker: Json) -> list[Card]:
        if blocker["code"] != "number_untraced":
            return []
        place = (blocker["sentence_index"], blocker["table"])
        untraced = (card for card in self.numbers_in_order if card.state == "untraced")
        return [card for card in untraced if (card.row["sentence"], card.row["table"]) == place]


def blocker_anchor(blocker: Json) -> str:
    """The id of a blocker's card. It stays the same while others are settled, so that a link to it holds."""
    identity = ("code", "file", "line", "key", "subject", "number_index", "sentence_index")
    return "b" + digest([blocker.get(name) for name in identity])[:12]


def _place_of(row: Json) -> Place:
    """Of a citation's reading, a claim or a blocker. A blocker may have none."""
    if row.get("sentence_index") is not None:
        return ("sentence", row["sentence_index"])
    if row.get("table") is None:
        return ()
    return ("table", row["table"]) if row["row"] is None else ("row", row["table"], row["row"])
