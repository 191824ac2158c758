"""The two sides of a comparison: what an author cites, and what a source holds."""

import json
from dataclasses import dataclass, fields
from typing import Any, Literal, Self

Json = dict[str, Any]
NoticeKind = Literal["retraction", "withdrawal", "concern", "correction", "reinstatement", "since_published"]
# These gather records by machine or from the crowd. They can confirm a reference, but one alone cannot accuse it.
WEAK_SOURCES = ("semanticscholar", "openalex", "openlibrary")
OLD_DEPOSITS_UNTIL = 2004  # older records at Crossref were keyed in later, often with only the first authors


def origin_of(source: str) -> str:
    """The service behind a source's name, which may be a dump's ("dblp dump 2026-12-01")."""
    return source.partition(" ")[0]


def is_dump(source: str) -> bool:
    return " dump" in source


def with_tuples(stored: Json) -> Json:
    """JSON has only lists, and the frozen types hold tuples."""
    return {name: tuple(value) if isinstance(value, list) else value for name, value in stored.items()}


def stated_fields(item: Any) -> Json:
    """A record or a notice, without the fields that it leaves empty."""
    values = {field.name: (getattr(item, field.name), field.default) for field in fields(item)}
    return {name: value for name, (value, default) in values.items() if value != default}


@dataclass(frozen=True, slots=True)
class Reference:
    """One entry of a bibliography, as plain Unicode text. Identifiers are as typed, and may sit in any field."""

    key: str = ""
    kind: str = ""  # BibTeX's entry type in lower case; other formats are mapped to it
    title: str = ""  # with its subtitle after ": "
    authors: tuple[str, ...] = ()  # "Family, Given" where the format tells them apart, else as typed
    et_al: bool = False  # the entry says that its list of authors is shortened
    year: int | None = None
    venue: str = ""
    volume: str = ""
    pages: str = ""
    publisher: str = ""
    doi: str = ""
    arxiv: str = ""
    pmid: str = ""  # or, for want of one, a PMCID
    isbn: str = ""
    url: str = ""
    note: str = ""  # note and howpublished
    raw: str = ""  # the whole entry when it was typed as running text; the fields above are then only guesses
    file: str = ""
    line: int | None = None

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**with_tuples(stored))


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that happened to a work after it appeared. It stands beside a verdict and never changes it."""

    kind: NoticeKind
    source: str
    date: str = ""  # ISO 8601, as exact as the source gives it
    doi: str = ""  # of the notice, or of the published version
    detail: str = ""


@dataclass(frozen=True, slots=True)
class Record:
    """One version of a work, as one source describes it. Identifiers are in their canonical form."""

    source: str
    title: str
    source_id: str = ""  # the source's own name for it
    kind: str = ""  # BibTeX's entry type, or "preprint"
    authors: tuple[str, ...] = ()
    years: tuple[int, ...] = ()  # each year that may be cited, such as online and print; the usual one first
    date: str = ""  # ISO 8601, as exact as the source gives it
    venues: tuple[str, ...] = ()  # each name that the source gives the venue; the best one first
    volume: str = ""
    pages: str = ""
    publisher: str = ""
    doi: str = ""
    arxiv: str = ""
    arxiv_version: int | None = None
    pmid: str = ""
    isbn: str = ""
    url: str = ""
    abstract: str = ""
    updated: str = ""  # the date of this version
    pdf_url: str = ""
    citation_count: int | None = None
    categories: tuple[str, ...] = ()
    notices: tuple[Notice, ...] = ()
    other_titles: tuple[str, ...] = ()  # in other languages, or as alternatives
    translated: bool = False  # the title is the source's translation, and it does not give the original
    comment: str = ""  # the authors' own note on an arXiv version
    pmcid: str = ""
    volume_years: tuple[int, ...] = ()  # years that its volume or meeting may bear, though none of its dates does

    @property
    def origin(self) -> str:
        return origin_of(self.source)

    @property
    def is_dumped(self) -> bool:
        return is_dump(self.source)

    @property
    def is_weak(self) -> bool:
        return self.origin in WEAK_SOURCES

    @property
    def is_a_release(self) -> bool:
        """The DOI of software or of a data set describes its latest upload, and not what it asks to be cited as."""
        return self.kind in ("software", "dataset")

    @property
    def is_old_deposit(self) -> bool:
        return self.origin == "crossref" and (self.year or 0) <= OLD_DEPOSITS_UNTIL

    @property
    def year(self) -> int | None:
        return self.years[0] if self.years else None

    @property
    def venue(self) -> str:
        return self.venues[0] if self.venues else ""

    def as_compact_json(self) -> str:
        return json.dumps(self, default=stated_fields, separators=(",", ":"))

    @classmethod
    def from_json(cls, stored: Json) -> Self:
        return cls(**with_tuples(stored | {"notices": [Notice(**notice) for notice in stored.get("notices", ())]}))


@dataclass(frozen=True, slots=True)
class Problem:
    """Something wrong with an input file. Whatever else the file holds is still read."""

    code: str
    message: str
    remedy: str = ""
    file: str = ""
    line: int | None = None
    severity: Literal["error", "warning"] = "error"  # an error fails `check` and blocks the gate
