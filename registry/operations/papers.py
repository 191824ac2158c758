"""Taking papers in, and writing notes on them."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field, model_validator

from ledger.models import Paper
from ledger.rules.works import records_of
from ledger.services import papers
from ledger.services.notes import Reply, note_write
from ledger.services.references import Answer
from registry.operations.base import Call, Input, Output, operation
from registry.operations.references import ReferenceInput, ReferenceRow
from retrieval.records import Reference


class IngestInput(ReferenceInput):
    key: str = Field("", max_length=200, description="Its citation key in the manuscript.")
    work_id: str = Field("", max_length=100, description="A hit of a search, in place of all that describes it.")

    @model_validator(mode="after")
    def _names_a_work(self) -> Self:
        described = self.identifier.strip() or self.title.strip()
        if self.work_id and (described or self.authors or self.year or self.venue):
            raise ValueError("a work_id takes no other argument than key")
        if not (self.work_id or described):
            raise ValueError("give an identifier, a title or a work_id")
        return self

    def reference(self) -> Reference:
        return replace(super().reference(), key=self.key)


class PaperRow(Output):
    paper_id: str
    key: str
    title: str
    authors: list[str]
    year: int | None
    venue: str
    doi: str
    arxiv: str
    verdict: str
    retracted: bool
    evidence_level: str

    @classmethod
    def of(cls, paper: Paper, **more: Any) -> Self:
        records, cited = records_of(paper.finding), paper.reference
        best = records[0] if records else cited
        return cls(
            paper_id=paper.public_id,
            key=paper.key,
            title=best.title,
            authors=list(best.authors),
            year=best.year,
            venue=best.venue,
            doi=next((record.doi for record in records if record.doi), best.doi),
            arxiv=next((record.arxiv for record in records if record.arxiv), best.arxiv),
            verdict=paper.verdict,
            retracted=paper.retracted,
            evidence_level=paper.evidence_level,
            **more,
        )


class Ingested(PaperRow):
    created: bool
    reference: ReferenceRow

    def as_text(self) -> str:
        held = "Took in" if self.created else "Already held:"
        summary = f"{held} {self.paper_id}, {self.title or 'untitled'}. Evidence level: {self.evidence_level}."
        return f"{summary}\n{self.reference.as_text()}"


def look_up(call: Call, args: IngestInput) -> tuple[Reference, Answer]:
    reference = args.reference()
    call.actor.require_network()
    if args.work_id:
        from ledger.services.searches import hit_look_up  # the search engine is slow to import

        return hit_look_up(args.work_id, args.key, call.progress)
    return reference, papers.paper_look_up(reference, call.progress)


@operation(ask=look_up, writes=True)
def paper_ingest(call: Call, args: IngestInput, found: tuple[Reference, Answer]) -> Ingested:
    """Verify a paper and take it into the project, pinning its abstract, so that claims can rest on it. An identifier,
    or a search hit's work_id, is enough. The same work twice gives the same paper_id.
    """
    reference, answer = found
    paper, created = papers.paper_ingest(call.actor, reference, answer)
    return Ingested.of(paper, created=created, reference=ReferenceRow.of(reference, answer.finding))


class AnswerInput(Input):
    answer: str = Field(min_length=1, max_length=4000)
    locator: str = Field(min_length=1, max_length=100, description="Such as p. 7, §3.2, Table 2 or abstract.")
    quote: str = Field(min_length=1, max_length=4000, description="The paper's own words at that place.")


class NoteInput(Input):
    paper_id: str
    problem: AnswerInput = Field(description="What problem does the paper address?")
    method: AnswerInput = Field(description="What is its method?")
    evidence: AnswerInput = Field(description="What is its evidence?")
    limits: AnswerInput = Field(description="What are its limits?")


class NoteAnswer(Output):
    question: str
    answer: str
    locator: str
    quote: str
    anchored: bool
    quote_found: bool
    page: int | None
    reason: str
    message: str
    next_step: str


class NoteResult(Output):
    paper_id: str
    anchored: bool
    answers: list[NoteAnswer]

    def as_text(self) -> str:
        loose = [f"{row.question}: {row.message} {row.next_step}" for row in self.answers if not row.anchored]
        return "\n".join([f"Saved the note on {self.paper_id}: {4 - len(loose)} of 4 answers are anchored.", *loose])


@operation(writes=True)
def note_read(call: Call, args: NoteInput) -> NoteResult:
    """Save a reading note on a held paper: its problem, method, evidence and limits. Each answer needs a locator and a
    quotation, which are checked as a claim's are. A new note takes the place of the last.
    """
    paper = Paper.named(call.project, args.paper_id)
    replies = {question: Reply(**reply) for question, reply in args.model_dump(exclude={"paper_id"}).items()}
    answers = [NoteAnswer(**answer) for answer in note_write(call.actor, paper, replies).answers]
    return NoteResult(paper_id=paper.public_id, anchored=all(row.anchored for row in answers), answers=answers)
