"""One reference under examination, and what the sources have said so far."""

from dataclasses import dataclass, field, replace
from datetime import date

from retrieval.cache import Question
from retrieval.failures import SourceFailure
from retrieval.matching.identifiers import identifiers_of
from retrieval.records import Record, Reference
from retrieval.sources.text import plain
from retrieval.verify.dumps import DumpRecords
from retrieval.verify.fields import RecordMatch, compare


@dataclass(slots=True)
class SourceAnswers:
    """Shared by the references of one inquiry, so that a question is asked once."""

    answers: dict[Question, list[Record]] = field(default_factory=dict)
    failures: dict[Question, SourceFailure] = field(default_factory=dict)
    dumps: DumpRecords = field(default_factory=DumpRecords)

    def has(self, question: Question) -> bool:
        return question in self.answers or question in self.failures


class CitedEntry:
    def __init__(self, reference: Reference, evidence: SourceAnswers, today: date) -> None:
        # An entry copied from a source's reply keeps that source's markup and entities.
        title, venue, authors = plain(reference.title), plain(reference.venue), tuple(map(plain, reference.authors))
        self.reference = replace(reference, title=title, venue=venue, authors=authors)
        self.evidence, self.today = evidence, today
        self.ids = identifiers_of(reference)
        self._matches: dict[Record, RecordMatch] = {}

    def match(self, record: Record) -> RecordMatch:
        if record not in self._matches:
            self._matches[record] = compare(self.reference, record)
        return self._matches[record]


class AnswerReader:
    """Reads answers from the evidence, and notes those that are still to come and those that will not."""

    def __init__(self, evidence: SourceAnswers) -> None:
        self.evidence = evidence
        self.open: list[Question] = []
        self.failed: list[SourceFailure] = []
        self.answered: list[str] = []  # the names of the look-ups

    def __call__(self, name: str, about: str) -> list[Record] | None:
        """None when there is no answer. An empty list is an answer."""
        question = (name, about)
        if question in self.evidence.answers:
            self.answered.append(name)
            return self.evidence.answers[question]
        if question in self.evidence.failures:
            self.failed.append(self.evidence.failures[question])
        else:
            self.open.append(question)
        return None
