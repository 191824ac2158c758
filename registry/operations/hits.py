"""How the search tools show the works that they found."""

from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field

from ledger.models import Paper, Project, Search
from ledger.services.searches import FILES, citations_of, papers_holding
from registry.links import search_address
from registry.operations.base import Output
from retrieval.records import Json, Notice
from retrieval.search.ranking import Relevance

MOST_CHARACTERS = 7_800  # of text. An agent's host may later cut the middle out of anything longer
Ids = dict[str, str | int]


class SourceRecord(Output):
    source: str
    query: str
    rank: int
    fetched_at: str
    ids: Ids
    url: str | None
    published_at: str | None


class PaperSummary(Output):
    work_id: str = Field(description="The same in every search. paper_ingest takes it.")
    title: str
    ids: Ids = Field(description="Any of doi, arxiv, arxiv_version, pmid, openalex and semanticscholar.")
    url: str | None
    published_at: str | None
    sources: list[str]
    score: float
    relevance: Relevance | None
    missing_fields: list[str]
    retracted: bool | None = Field(
        description="Or withdrawn. Null if no source that reports it has described the work."
    )
    held: bool = Field(description="Whether the project holds it.")
    paper_id: str | None

    def line(self, *facts: str) -> str:
        ids = [f"{label}:{self.ids[label.lower()]}" for label in ("doi", "arXiv") if label.lower() in self.ids]
        flags = ["RETRACTED"] if self.retracted else []
        if self.held:
            flags.append(f"held as {self.paper_id}")
        lacks = self.relevance.missing_required if self.relevance else []
        details = [*facts, (self.published_at or "")[:4], *ids, *flags, f"lacks {', '.join(lacks)}" if lacks else ""]
        return f"[{self.work_id}] {_cut(self.title, 250)} ({'; '.join(filter(None, details))})"

    def as_text(self) -> str:
        return self.line()


class PaperFull(PaperSummary):
    authors: list[str]
    abstract: str | None
    abstract_truncated: bool
    year: int | None
    updated_at: str | None
    venue: str | None
    publication_status: Literal["published", "preprint", "unknown"]
    pdf_url: str | None
    citation_count: int | None
    categories: list[str]
    source: str = Field(description="Whose record of it is the one to cite.")
    rrf_score: float
    source_records: list[SourceRecord]
    notices: list[Notice]
    field_sources: dict[str, str]

    @classmethod
    def of(cls, saved: Json, paper: Paper | None, abstract_chars: int) -> Self:
        abstract = saved["abstract"] or ""
        shown: Json = {"abstract": saved["abstract"] and abstract[:abstract_chars]}
        return cls(**saved | shown, abstract_truncated=len(abstract) > abstract_chars, **_holding(paper))

    def as_text(self) -> str:
        authors = ", ".join(_cut(name, 60) for name in self.authors[:3])
        if len(self.authors) > 3:
            authors += ", et al."
        abstract = f"\n   {self.abstract}{'…' if self.abstract_truncated else ''}" if self.abstract else ""
        return self.line(authors, _cut(self.venue or "", 100)) + abstract


class PaperPage(Output):
    run_id: str = Field(description="academic_read pages through all that was found, and academic_export exports it.")
    run_path: str = Field(description="Where a member's token downloads the whole search as JSON.")
    status: Literal["ok", "partial"]
    papers: list[PaperFull | PaperSummary]
    unique_candidates: int
    offset: int
    returned: int
    truncated: bool
    next_offset: int | None

    def listing(self, heading: Sequence[str]) -> str:
        """As many whole hits as fit, and how to get the next."""
        lines = list(heading)
        room, end = MOST_CHARACTERS - sum(len(line) + 1 for line in lines) - 300, self.offset
        for number, paper in enumerate(self.papers, self.offset + 1):
            entry = f"{number}. {paper.as_text()}"
            if len(entry) >= room and end > self.offset:
                break
            lines.append(_cut(entry, room))
            room, end = room - len(entry) - 1, number
        if end < self.unique_candidates:
            more = f'{{"run_id": "{self.run_id}", "offset": {end}}}'
            lines.append(f"{self.unique_candidates - end} more: academic_read {more}.")
        if self.papers:
            lines.append('paper_ingest takes the work_id in brackets. detail: "full" adds authors and abstracts.')
        return "\n".join(lines)


def page_of(project: Project, search: Search, offset: int, limit: int, abstract_chars: int | None) -> Json:
    """The fields of a PaperPage but its status. With no `abstract_chars` the papers are summaries."""
    page, count = slice(offset, offset + limit), len(search.result["papers"])
    saved = zip(search.result["papers"][page], papers_holding(project, citations_of(search, page)), strict=True)
    papers = [
        PaperSummary(**paper, **_holding(own_paper))
        if abstract_chars is None
        else PaperFull.of(paper, own_paper, abstract_chars)
        for paper, own_paper in saved
    ]
    more = offset + limit < count
    return {
        "run_id": str(search.uid),
        "run_path": search_address(search, FILES["json"][0]),
        "papers": papers,
        "unique_candidates": count,
        "offset": offset,
        "returned": len(papers),
        "truncated": more,
        "next_offset": offset + limit if more else None,
    }


def _holding(paper: Paper | None) -> Json:
    return {"held": paper is not None, "paper_id": paper and paper.public_id}


def _cut(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"
