"""Taking papers in, and writing notes on them."""

from dataclasses import replace
from typing import Any, Self

from pydantic import Field, model_validator

from ledger.models import Paper
from ledger.rules.works import records_of
from ledger.services import papers
from ledger.services.notes import NoteReply, note_write
from ledger.services.references import Answer
from registry.operations.base import Call, Input, Output, operation
from registry.operations.references import ReferenceInput, ReferenceRow
from registry.operations.several import MOST_AT_ONCE, Failure, OneOrSeveral
from registry_common.errors import Refusal, TooLarge
from retrieval.records import Reference

MOST_ENTRIES = 500


class WorkInput(ReferenceInput):
    key: str = Field("", max_length=200, description="Its citation key in the manuscript.")
    work_id: str = Field("", max_length=100, description="A hit of a search, in place of all that describes it.")

    @model_validator(mode="after")
    def _names_a_work(self) -> Self:
        self.require_work()
        return self

    def require_work(self) -> None:
        described = self.identifier.strip() or self.title.strip()
        if self.work_id and (described or self.authors or self.year or self.venue):
            raise ValueError("a work_id takes no other argument than key")
        if not (self.work_id or described):
            raise ValueError("give an identifier, a title or a work_id")

    def reference(self) -> Reference:
        return replace(super().reference(), key=self.key)


class IngestInput(WorkInput):
    papers: list[WorkInput] = Field([], max_length=MOST_AT_ONCE, description="Several, in place of the above.")

    @model_validator(mode="after")
    def _names_a_work(self) -> Self:
        if not self.papers:
            self.require_work()
        elif self.model_dump(exclude={"papers"}, exclude_defaults=True):
            raise ValueError("papers takes no other argument")
        return self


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


class SeveralIngested(Output):
    papers: list[Ingested | Failure]

    def as_text(self) -> str:
        return "\n".join(each.as_text() for each in self.papers)


class IngestResult(OneOrSeveral[Ingested | SeveralIngested]):
    pass


LookedUp = tuple[Reference, Answer] | Refusal


def look_up(call: Call, args: IngestInput) -> list[LookedUp]:
    """The works that are named by identifier or title are verified together, in the sources' batches."""
    works = args.papers or [args]
    found: dict[int, LookedUp] = {}
    typed: dict[int, Reference] = {}
    for place, work in enumerate(works):
        try:
            if work.work_id:
                from ledger.services.searches import hit_look_up  # the search engine is slow to import

                call.actor.require_network()
                found[place] = hit_look_up(work.work_id, work.key, call.progress)
            else:
                typed[place] = work.reference()
        except Refusal as refusal:
            if not args.papers:
                raise
            found[place] = refusal
    call.actor.require_network()
    answers = papers.papers_look_up(list(typed.values()), call.progress) if typed else []
    found |= zip(typed, zip(typed.values(), answers, strict=True), strict=True)
    return [found[place] for place in range(len(works))]


@operation(ask=look_up, writes=True)
def paper_ingest(call: Call, args: IngestInput, found: list[LookedUp]) -> IngestResult:
    """Verify a paper and take it into the project, pinning its abstract, so that claims can rest on it. An identifier,
    or a search hit's work_id, is enough. The same work twice gives the same paper_id. Take in several with papers.
    """
    rows = [
        Failure.of(number, each) if isinstance(each, Refusal) else _ingested(call, *each)
        for number, each in enumerate(found, 1)
    ]
    return IngestResult(rows[0] if isinstance(rows[0], Ingested) and not args.papers else SeveralIngested(papers=rows))


def _ingested(call: Call, reference: Reference, answer: Answer) -> Ingested:
    paper, created = papers.paper_ingest(call.actor, reference, answer)
    return Ingested.of(paper, created=created, reference=ReferenceRow.of(reference, answer.finding))


class BibtexInput(Input):
    paper_ids: list[str] = Field([], max_length=MOST_ENTRIES, description="By default, all of the project's papers.")


class Bibtex(Output):
    bibtex: str
    keys: dict[str, str] = Field(description="Each paper's citation key.")
    left_out: list[str] = Field(description="Papers that no source has described.")

    def as_text(self) -> str:
        left_out = f"% No source has described {', '.join(self.left_out)}.\n" if self.left_out else ""
        return left_out + self.bibtex or "The project holds no paper."


@operation()
def paper_bibtex(call: Call, args: BibtexInput) -> Bibtex:
    """Get BibTeX for held papers, written from the sources' records. Each keeps the key it was taken in with."""
    if args.paper_ids:
        chosen = list(dict.fromkeys(Paper.named(call.project, paper_id) for paper_id in args.paper_ids))
    elif len(chosen := list(call.project.papers.order_by("pk")[: MOST_ENTRIES + 1])) > MOST_ENTRIES:
        raise TooLarge("too_many_papers", f"The project holds over {MOST_ENTRIES} papers.", "Give paper_ids.")
    entries = papers.bibtex_entries(chosen)
    return Bibtex(
        bibtex="\n".join(entry for _key, entry in entries.values()),
        keys={paper.public_id: key for paper, (key, _entry) in entries.items()},
        left_out=[paper.public_id for paper in chosen if paper not in entries],
    )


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
    replies = {question: NoteReply(**reply) for question, reply in args.model_dump(exclude={"paper_id"}).items()}
    answers = [NoteAnswer(**answer) for answer in note_write(call.actor, paper, replies).answers]
    return NoteResult(paper_id=paper.public_id, anchored=all(row.anchored for row in answers), answers=answers)
