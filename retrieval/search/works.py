"""One work, put together from every record of it that the team holds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from registry_common.errors import Missing
from retrieval.index import store
from retrieval.index.store import Row
from retrieval.matching.merge import LOADED, is_preprint, merge
from retrieval.matching.terms import RecordTerms
from retrieval.matching.titles import same_title
from retrieval.records import Notice, Record
from retrieval.verify.notices import notices_on, retracted_by

# Whose word counts first. Registries hold what authors and publishers deposited; the rest copy them, with slips.
TRUST = ("crossref", "arxiv", "datacite", "doi.org", "europepmc", "dblp", "semanticscholar", "openalex")
REGISTRIES = TRUST[:5]
REPORT_RETRACTIONS = ("crossref", "arxiv", "datacite", "europepmc", "openalex")


def _trust(record: Record) -> int:
    return TRUST.index(record.origin) if record.origin in TRUST else len(TRUST) + (record.source == LOADED)


@dataclass(frozen=True)
class Work:
    work_id: str
    rows: tuple[Row, ...]  # the most trusted first

    @cached_property
    def records(self) -> list[Record]:
        """The version to cite comes first. What somebody typed counts only when no source has spoken."""
        vouched = [row.record for row in self.rows if row.record.source != LOADED]
        ordered = vouched or [row.record for row in self.rows]
        # Semantic Scholar dates a paper by its preprint, so its record of a work that has one cannot be cited.
        citable = [record for record in ordered if self._is_published(record) and not _is_misdated(record)]
        # Other preprint servers hold late copies of arXiv's papers.
        return citable + sorted((record for record in ordered if record not in citable), key=lambda r: not r.arxiv)

    def _is_published(self, record: Record) -> bool:
        """An aggregator may take a preprint with a DOI for an article. Its registry knows better."""
        same_doi = [row.record for row in self.rows if record.doi and row.record.doi == record.doi]
        return not is_preprint([*same_doi, record][0]) and bool(record.venues or record.doi)

    def field(self, name: str) -> tuple[Any, str]:
        """The first value that a record gives, and that record's source."""
        records = self.records
        if name in ("title", "authors"):
            records = sorted(records, key=lambda record: record.source not in REGISTRIES)
        elif name == "abstract":
            records = [*records, *(row.record for row in self.rows)]
        given = ((getattr(record, name), record.source) for record in records)
        return next((pair for pair in given if pair[0] not in (None, "", ())), (getattr(records[0], name), ""))

    def value(self, name: str) -> Any:
        return self.field(name)[0]

    def id_at(self, source: str) -> str:
        return next((record.source_id for record in self.records if record.source == source), "")

    @cached_property
    def citation(self) -> Record:
        """One version, whole: a year from one version beside a venue from another would describe neither."""
        cited = self.records[0]
        shared = {name: self.value(name) for name in ("title", "authors", "abstract", "arxiv")}
        if cited.source in REGISTRIES:
            shared |= {"title": cited.title, "authors": cited.authors or shared["authors"]}
        if is_preprint(cited):
            shared |= {"kind": "preprint", "doi": "" if shared["arxiv"] else cited.doi}
        return replace(cited, notices=self.notices if self.retracted else (), **shared)

    @property
    def with_abstract(self) -> Record | None:
        """A source's own record, under the title that is cited, and so fit to be quoted."""
        vouched = (record for record in self.records if record.abstract and record.source != LOADED)
        return next((record for record in vouched if same_title(record.title, self.citation.title)), None)

    @property
    def venue(self) -> tuple[str, str]:
        """Where it was published and who says so, even if only its preprint is known well enough to cite."""
        record = next(
            (record for record in self.records if self._is_published(record) and record.venue), self.records[0]
        )
        return record.venue, record.source

    @property
    def published(self) -> bool:
        return any(map(self._is_published, self.records))

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        """A preprint is sometimes withdrawn because it has been published, which says nothing against the paper."""
        cited = [record for record in self.records if not (self.published and is_preprint(record))]
        notices = (notice for record in cited for notice in notices_on(record, [], []))
        return tuple(dict.fromkeys(notice for notice in notices if notice.kind != "since_published"))

    @property
    def retracted(self) -> bool | None:
        """None when no source that reports retractions has described it."""
        if retracted_by(self.notices):
            return True
        cited = (record for record in self.records if not (self.value("doi") and not record.doi))
        return False if any(record.source in REPORT_RETRACTIONS for record in cited) else None

    @cached_property
    def text(self) -> RecordTerms:
        title = next(row.text.title for row in self.rows if row.record.title == self.citation.title)
        return RecordTerms(title, max((row.text.body for row in self.rows), key=len))


def _is_misdated(record: Record) -> bool:
    return record.source == "semanticscholar" and bool(record.arxiv)


def works_of(names: Iterable[str]) -> dict[str, Work]:
    """The work that each of these records belongs to, by the record's name in the index."""
    rows = sorted(store.rows_around(names), key=lambda row: (_trust(row.record), row.number))
    groups = [tuple(rows[n] for n in group) for group in merge([row.record for row in rows])]
    works = [Work(min(group, key=lambda row: row.number).name, group) for group in groups]
    return {row.name: work for work in works for row in work.rows}


def work_named(work_id: str) -> Work:
    """When two works prove to be one, the ids of both still lead to it."""
    name = work_id.strip().lower()
    if work := works_of([name]).get(name):
        return work
    raise Missing(
        "work_not_found", f"No search has found a work {work_id!r}.", "Take a work_id from a search's result."
    )
