"""What a gate is given, and what it finds."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from rapidfuzz import fuzz, process

from ledger.manuscripts.parts import Sentence
from ledger.quotations.quotes import wording
from ledger.rules.chain import digest
from ledger.rules.policy import Policy
from ledger.rules.works import WorkIdentity
from retrieval.findings import Finding
from retrieval.records import Problem, Reference

LOOKS_EDITED = 80  # only ever adds a blocker or points at a line; no score lets anything pass


def without_figures(key: str) -> str:
    return re.sub(r"[\d.,]+", "", key)


@dataclass(frozen=True, slots=True)
class Cited:
    reference: Reference
    finding: Finding

    @property
    def standing(self) -> str:
        """A hash of the entry and its verdict, wherever in the file the entry is."""
        entry = replace(self.reference, file="", line=None)
        stated = {name: value for name in entry.__slots__ if (value := getattr(entry, name))}
        return digest([stated, self.finding.verdict, bool(self.finding.retracted_by)])


@dataclass(frozen=True, slots=True)
class Ending:
    """How a claim stopped being live."""

    how: str  # retired or superseded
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
    value: str = ""
    ending: Ending | None = None


@dataclass(frozen=True, slots=True)
class WaiverState:
    reason: str
    by: str


@dataclass(frozen=True)
class GateState:
    """One consistent view of a manuscript and its project's ledger."""

    claims: Sequence[ClaimState]  # those that have ended too
    policy: Policy = field(default_factory=Policy)
    manuscript: str = ""  # the hash of its files; empty when the claims are judged alone
    sentences: Sequence[Sentence] = ()
    cited: Sequence[Cited] = ()
    problems: Sequence[Problem] = ()
    waivers: Mapping[str, WaiverState] = field(default_factory=dict)  # by the hash of what each covers
    elsewhere: frozenset[str] = frozenset()  # the wording of sentences in the project's other manuscripts

    @cached_property
    def live(self) -> list[ClaimState]:
        return [claim for claim in self.claims if claim.ending is None]

    @cached_property
    def worded(self) -> list[tuple[str, Sentence]]:
        return [(wording(sentence.text), sentence) for sentence in self.sentences]

    @cached_property
    def by_wording(self) -> dict[str, Sentence]:
        return dict(reversed(self.worded))

    @cached_property
    def covers(self) -> dict[str, str]:
        """The wording of the sentence that each claim covers, by the claim's id."""
        return {claim.id: wording(claim.sentence or claim.statement) for claim in self.claims}

    @cached_property
    def claims_on(self) -> dict[str, list[ClaimState]]:
        """The live claims that cover a sentence, by its wording."""
        found: dict[str, list[ClaimState]] = {}
        for claim in self.live:
            found.setdefault(self.covers[claim.id], []).append(claim)
        return found

    @cached_property
    def edited_forms(self) -> dict[str, Sentence | None]:
        """For each live claim whose sentence is gone, the one that it seems to have become, by the claim's id."""
        gone = {claim.id: key for claim in self.live if (key := self.covers[claim.id]) not in self.by_wording}
        unclaimed = [key for key in self.by_wording if key not in self.claims_on] if gone else []
        alike: dict[str, list[str]] = {}
        for key in unclaimed:
            alike.setdefault(without_figures(key), []).append(key)

        def nearest(key: str) -> Sentence | None:
            renumbered = alike.get(without_figures(key))  # a short row of a table is mostly its figures
            cutoff = 0 if renumbered else LOOKS_EDITED
            found = process.extractOne(key, renumbered or unclaimed, scorer=fuzz.ratio, score_cutoff=cutoff)
            return self.by_wording[found[0]] if found else None

        return {claim_id: nearest(key) for claim_id, key in gone.items()}

    @cached_property
    def works(self) -> dict[str, WorkIdentity]:
        return {cited.reference.key: WorkIdentity.of(cited.reference, cited.finding) for cited in self.cited}


@dataclass(frozen=True, slots=True)
class Blocker:
    code: str
    message: str
    remedy: str
    file: str = ""
    line: int | None = None
    claim_id: str = ""
    key: str = ""  # of the reference, or of the works that the sentence cites
    sentence: str = ""
    waivable: str = ""  # the hash that a waiver must name; empty when nothing can waive it
