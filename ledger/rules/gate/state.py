"""What a gate is given: one consistent view of a manuscript, its audit and its project's ledger."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from ledger.manuscripts.parts import Sentence, Table
from ledger.numbers.audit import TAKEN_FROM
from ledger.numbers.findings import NumberFinding
from ledger.quotations.quotes import wording
from ledger.readings.reading import CitationReading
from ledger.rules.chain import digest
from ledger.rules.edits import EditFinder
from ledger.rules.policy import Policy
from ledger.rules.rulings import Ruling
from ledger.rules.units import Place, TextUnit, text_units
from ledger.rules.works import WorkIdentity, work_fingerprint
from retrieval.findings import Finding
from retrieval.records import Problem, Reference, stated_fields


@dataclass(frozen=True, slots=True)
class Cited:
    reference: Reference
    finding: Finding

    @property
    def title(self) -> str:
        record = self.finding.record
        return self.reference.title or self.reference.raw or (record.title if record else "")

    @property
    def standing(self) -> tuple[str, bool]:
        return self.finding.verdict, bool(self.finding.retracted_by)

    @property
    def subject(self) -> str:
        """A hash of the entry and its verdict, whatever its key and wherever in the file it is."""
        entry = replace(self.reference, key="", file="", line=None)
        stated = wording(entry.raw) or stated_fields(entry)
        return digest([stated, *self.standing])


@dataclass(frozen=True, slots=True)
class ClaimEnding:
    """Who retired a claim, and why. It is empty for one that was superseded."""

    by_person: bool = False
    by: str = ""
    reason: str = ""


@dataclass(frozen=True, slots=True)
class ClaimState:
    id: str
    statement: str
    sentence: str
    status: str
    reason: str = ""
    message: str = ""
    next_step: str = ""
    basis: str = ""
    paper_id: str = ""
    work: WorkIdentity | None = None
    run_id: str = ""
    metric: str = ""
    value: str = ""
    ending: ClaimEnding | None = None
    covers: tuple[str, ...] = ()  # the identity of its sentence; none until that is found in a manuscript
    is_tied_here: bool = False  # to the manuscript that is being judged
    last_seen: tuple[str, int | None] = ("", None)  # the file and line of a sentence that is gone
    other_results: tuple[tuple[str, float], ...] = ()  # later runs of its command that do not bear its figure out

    @property
    def text(self) -> str:
        return self.sentence or self.statement


@dataclass(frozen=True, slots=True)
class WaiverState:
    id: int
    reason: str
    by: str


@dataclass(frozen=True, slots=True)
class DecisionState:
    id: int
    accepted: bool
    by: str
    note: str = ""
    by_reviewer: bool = False
    sentence: str = ""
    work: str = ""  # the cited work's fingerprint


def place_of(reading: CitationReading) -> Place:
    return reading.sentence_index, reading.table, reading.row


@dataclass(frozen=True)
class GateState:
    claims: Sequence[ClaimState]  # of the whole project, and those that have ended too
    policy: Policy = field(default_factory=Policy)
    manuscript: str = ""  # the hash of its files; empty when the claims are judged alone
    name: str = ""
    main: str = ""
    sentences: Sequence[Sentence] = ()
    tables: Sequence[Table] = ()
    cited: Sequence[Cited] = ()
    problems: Sequence[Problem] = ()
    readings: Sequence[CitationReading] = ()
    numbers: Sequence[NumberFinding] = ()
    rulings: Sequence[Ruling] = ()
    waivers: Mapping[str, WaiverState] = field(default_factory=dict)  # by subject
    decisions: Mapping[str, DecisionState] = field(default_factory=dict)  # the latest on each subject
    elsewhere: frozenset[str] = frozenset()  # the identities of sentences in the project's other manuscripts

    @cached_property
    def references(self) -> dict[str, Cited]:
        return {cited.reference.key: cited for cited in self.cited}

    @cached_property
    def works(self) -> dict[str, WorkIdentity]:
        return {key: WorkIdentity.of(cited.reference, cited.finding) for key, cited in self.references.items()}

    @cached_property
    def fingerprints(self) -> dict[str, str]:
        return {key: work_fingerprint(cited.reference, cited.finding) for key, cited in self.references.items()}

    @cached_property
    def units(self) -> list[TextUnit]:
        return text_units(self.sentences, self.tables, self.fingerprints)

    @cached_property
    def unit_at(self) -> dict[Place, TextUnit]:
        return {unit.place: unit for unit in self.units}

    @cached_property
    def quoted_rightly(self) -> set[Place]:
        """The sentences whose quotations stand word for word in a work that they cite."""
        found = {place_of(reading) for reading in self.readings if reading.quotation_found}
        return found - {place_of(reading) for reading in self.readings if reading.reason == "quotation_missing"}

    @cached_property
    def measured_in_row(self) -> dict[Place, set[str]]:
        """The numbers of each table row that are the authors' own, whatever the row or the caption cites."""
        measured: dict[Place, set[str]] = {}
        for number in self.numbers:
            if number.table is None:
                continue
            place, table = (None, number.table, number.row), self.tables[number.table]
            origins = {evidence.origin for evidence in number.evidence}
            # A run speaks for no cited work, but a caption often cites only the data that the run used.
            cites_only_data = set(self.unit_at[place].keys) <= set(table.keys) and not TAKEN_FROM.search(table.caption)
            if "imported" in origins or ("run" in origins and cites_only_data) or number.status == "derived":
                measured.setdefault(place, set()).add(number.text)
        return measured

    @cached_property
    def _by_identity(self) -> dict[str, TextUnit]:
        return {unit.identity: unit for unit in reversed(self.units)}

    def unit_of(self, claim: ClaimState) -> TextUnit | None:
        """The sentence or row that it covers, if that stands in this manuscript."""
        return next((self._by_identity[identity] for identity in claim.covers if identity in self._by_identity), None)

    def is_about_this(self, claim: ClaimState) -> bool:
        """Its sentence is here, or was here and has not simply moved to another manuscript."""
        if not self.manuscript or self.unit_of(claim):
            return True
        if not claim.is_tied_here:
            return False
        return self.elsewhere.isdisjoint(claim.covers) or self.edited_form(claim) is not None

    @cached_property
    def live(self) -> list[ClaimState]:
        """The live claims about this manuscript."""
        return [claim for claim in self.claims if claim.ending is None and self.is_about_this(claim)]

    @cached_property
    def loose(self) -> list[ClaimState]:
        """The live claims that cover no sentence of any manuscript. They count for nothing."""
        return [claim for claim in self.claims if claim.ending is None and not claim.covers and self.units]

    @cached_property
    def claims_on(self) -> dict[str, list[ClaimState]]:
        """The live claims that cover a sentence or a row, by its identity."""
        found: dict[str, list[ClaimState]] = {}
        for claim in self.live:
            for identity in claim.covers:
                found.setdefault(identity, []).append(claim)
        return found

    def verified_on(self, unit: TextUnit) -> list[ClaimState]:
        return [claim for claim in self.claims_on.get(unit.identity, ()) if claim.status == "verified"]

    @cached_property
    def edits(self) -> EditFinder:
        return EditFinder(self.units)

    def edited_form(self, claim: ClaimState) -> TextUnit | None:
        """What its sentence seems to have become, or that sentence itself if it stands."""
        return self.unit_of(claim) or self.edits.nearest(claim.text)

    def keys_of(self, claim: ClaimState, keys: Sequence[str]) -> list[str]:
        """Those of `keys` that name the paper which the claim rests on."""
        return [key for key in keys if claim.work and key in self.works and claim.work.same_as(self.works[key])]
