"""arXiv: preprints by id and version, and their PDFs."""

import io
import re
from collections.abc import Sequence
from typing import Any

from retrieval import cache
from retrieval.formats.pdf import MAX_PDF_BYTES
from retrieval.http import Reply, Request, ask
from retrieval.matching.identifiers import clean_doi, is_possible_arxiv, split_arxiv
from retrieval.records import Notice, Record
from retrieval.sources.text import distinct, plain, printed, years

NAME = "arxiv"
ATOM = "application/atom+xml"
PDF_TIMEOUT = 90
# The comment is free text. It counts only where it opens by saying that this very paper is withdrawn.
WITHDRAWN = re.compile(
    r"(?:^|arxiv admin note: )\W*(?:"
    r"(?:(?:this|the|our) )?(?:paper|article|manuscript|submission|preprint|work|draft) "
    r"(?:has been |is |was |is being )?withdrawn(?! from (?!arxiv))"
    r"|withdrawn(?:\W*$|[.:,;]| by | due | because | for )"
    r"|(?:we|i|the authors?) (?:have |has )?(?:decided to |would like to |wish to |want to |are )?"
    r"withdraw(?:n|ing|s)? (?:this|the|our) (?:paper|article|manuscript|submission|preprint|work)(?! from (?!arxiv)))",
    re.I,
)


def query(params: dict[str, str | int]) -> Request:
    return Request(NAME, "/api/query", params, accept=ATOM)


def by_ids(ids: Sequence[str]) -> dict[str, list[Record]]:
    """An id may name a version ("1706.03762v2"). Without one it stands for the latest."""
    possible = [given for given in ids if is_possible_arxiv(split_arxiv(given)[0])]
    records = ask(query({"id_list": ",".join(possible), "max_results": len(possible)}), _whole) if possible else []
    found: dict[str, list[Record]] = {}
    for record in sorted(records, key=lambda record: record.arxiv_version or 0):
        found[record.arxiv] = found[f"{record.arxiv}v{record.arxiv_version}"] = [record]
    return {given: found.get(given, []) for given in ids}


def record_of(arxiv_id: str, version: int | None = None) -> Record | None:
    """One version of a paper, by default the latest, or None if arXiv has no such thing."""
    question = (NAME, f"{arxiv_id}v{version}" if version else arxiv_id)
    known = cache.answers([question])
    if not known:
        known = {question: by_ids([question[1]])[question[1]]}
        cache.keep_answers(known)
    return next(iter(known[question]), None)


def download_pdf(record: Record) -> bytes:
    """The PDF of exactly that version. A withdrawn one has none, which fails as `not_found`."""
    path = f"/pdf/{record.arxiv}v{record.arxiv_version}"
    return ask(Request(NAME, path, accept="application/pdf", max_bytes=MAX_PDF_BYTES, timeout=PDF_TIMEOUT), _pdf)


def parse_feed(reply: Reply) -> tuple[list[Record], int]:
    """A page's records, and how many there are on all pages."""
    import feedparser  # slow to import, and a warm run never needs it

    feed = feedparser.parse(io.BytesIO(reply.body), sanitize_html=False, resolve_relative_uris=False)
    if feed.bozo:
        raise ValueError("not a well-formed feed")
    records, total = [_record(entry) for entry in feed.entries], int(feed.feed["opensearch_totalresults"])
    if not records and int(feed.feed.get("opensearch_startindex", 0)) < total:
        raise ValueError("an empty page before the end")
    return records, total


def withdrawal(comment: str, date: str = "", source: str = NAME) -> tuple[Notice, ...]:
    return (Notice("withdrawal", source, date, detail=comment),) if WITHDRAWN.search(comment) else ()


def publication(journal: str | None, doi: str | None) -> tuple[Notice, ...]:
    notice = Notice("since_published", NAME, doi=clean_doi(doi or ""), detail=plain(journal))
    return (notice,) if notice.doi or notice.detail else ()


def _whole(reply: Reply) -> list[Record]:
    records, total = parse_feed(reply)
    if len(records) < total:
        raise ValueError("entries are missing")
    return records


def _pdf(reply: Reply) -> bytes:
    if not reply.body.startswith(b"%PDF-"):
        raise ValueError("not a PDF")
    return reply.body


def _record(entry: Any) -> Record:
    arxiv, version = split_arxiv(entry["id"])
    if not arxiv:
        raise ValueError("an error, which arXiv reports as an entry")
    comment, updated = plain(entry.get("arxiv_comment")), entry["updated"][:10]
    return Record(
        source=NAME,
        source_id=f"{arxiv}v{version}",
        title=printed(entry.get("title")),
        kind="preprint",
        authors=tuple(
            printed(author.get("name")) for author in entry.get("authors", []) if plain(author.get("name")).strip(":")
        ),
        years=years([entry["published"], updated]),
        date=entry["published"][:10],
        updated=updated,
        venues=("arXiv",),
        arxiv=arxiv,
        arxiv_version=version,
        url=f"https://arxiv.org/abs/{arxiv}v{version}",
        pdf_url=f"https://arxiv.org/pdf/{arxiv}v{version}",
        abstract=" ".join(entry.get("summary", "").split()),
        categories=distinct(tag["term"] for tag in entry.get("tags", [])),
        comment=comment,
        notices=withdrawal(comment, updated) + publication(entry.get("arxiv_journal_ref"), entry.get("arxiv_doi")),
    )
