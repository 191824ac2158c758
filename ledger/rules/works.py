"""When two references, each with what the sources said of it, are the same paper of a project."""

from dataclasses import dataclass

from ledger.rules.chain import digest
from retrieval.findings import Finding, Verdict
from retrieval.matching.identifiers import identify
from retrieval.matching.names import family_name
from retrieval.matching.titles import title_key
from retrieval.records import Record, Reference

ID_KINDS = ("doi", "arxiv", "pmid", "isbn")


def records_of(finding: Finding) -> tuple[Record, ...]:
    """The records of the cited work. An identifier that names another work brings none."""
    if finding.record is None or finding.different_work or finding.verdict not in (Verdict.VERIFIED, Verdict.MISMATCH):
        return ()
    return (finding.record, *finding.other_records)


def work_fingerprint(reference: Reference, finding: Finding) -> str:
    """Names the cited work whatever its key. An entry with a slip is taken as it would be once corrected."""
    if reference.raw or not reference.title:
        return digest([title_key(reference.raw), reference.url, sorted(_ids(reference))])
    title, authors, year = reference.title, reference.authors, reference.year
    if records := records_of(finding):
        differing = {field.name for field in finding.fields}
        title = records[0].title if "title" in differing else title
        authors = records[0].authors if "authors" in differing else authors
        year = records[0].year if "year" in differing else year
    return digest([title_key(title), title_key(family_name(authors[0])) if authors else "", year])


def _ids(item: Record | Reference) -> set[tuple[str, str]]:
    typed = [item.doi, item.arxiv and f"arXiv:{item.arxiv}", item.pmid and f"PMID:{item.pmid}"]
    if item.kind == "book":  # chapters share their book's ISBN
        typed.append(item.isbn and f"ISBN:{item.isbn}")
    found = [pair for text in typed if text for pair in (identify(text) or {"doi": text}).items()]
    return {(kind, _unversioned(value) if kind == "arxiv" else value) for kind, value in found if kind in ID_KINDS}


def _unversioned(arxiv_id: str) -> str:
    bare, mark, version = arxiv_id.rpartition("v")
    return bare if mark and version.isdecimal() else arxiv_id


def _name_parts(name: str) -> set[str]:
    return {key for part in name.replace(",", " ").split() if len(key := title_key(part)) > 1 or not key.isascii()}


@dataclass(frozen=True, slots=True)
class WorkIdentity:
    ids: frozenset[tuple[str, str]]
    titles: frozenset[str]
    first_author: frozenset[str]
    resolved: bool  # the sources described it; otherwise this is only what somebody typed

    @classmethod
    def of(cls, reference: Reference, finding: Finding) -> "WorkIdentity":
        records = records_of(finding)
        items: tuple[Record | Reference, ...] = records or (reference,)
        return cls(
            ids=frozenset(pair for item in items for pair in _ids(item)),
            titles=frozenset(title_key(item.title) for item in items if item.title),
            first_author=frozenset(part for item in items for name in item.authors[:1] for part in _name_parts(name)),
            resolved=bool(records),
        )

    @property
    def names(self) -> set[str]:
        """What to look candidates up by."""
        return {f"{kind}:{value}"[:300] for kind, value in self.ids} | {f"title:{title}"[:300] for title in self.titles}

    def same_as(self, other: "WorkIdentity") -> bool:
        same_title = bool(self.titles & other.titles)
        if self.ids & other.ids:
            # An identifier typed beside the wrong title is a different assertion, and must stay apart.
            return same_title or (self.resolved and other.resolved) or not (self.titles and other.titles)
        if any(work.ids and not work.resolved for work in (self, other)):
            return False
        rival_ids = {kind for kind, _ in self.ids} & {kind for kind, _ in other.ids}
        same_author = bool(self.first_author & other.first_author) or self.first_author == other.first_author
        return same_title and same_author and not rival_ids
