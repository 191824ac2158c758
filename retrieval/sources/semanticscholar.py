"""Semantic Scholar: nearly everything, by title. It merges a paper with its preprint, under the preprint's year."""

from collections.abc import Sequence

from retrieval.http import Reply, Request, ask
from retrieval.matching.identifiers import split_arxiv
from retrieval.records import Json, Record
from retrieval.sources.text import distinct, doi_and_arxiv, plain, printed, search_words, years

NAME = "semanticscholar"
PAPERS = "/graph/v1/paper"
BRIEF = "title,authors,year,venue,journal,externalIds,url"
FIELDS = f"{BRIEF},abstract,publicationDate,citationCount,openAccessPdf"


def by_phrases(phrases: Sequence[str]) -> list[Record]:
    """One unranked page of the papers whose title or abstract holds one of these. A miss proves nothing."""
    query = " | ".join(f'"{" ".join(search_words(phrase))}"' for phrase in phrases)
    return ask(Request(NAME, f"{PAPERS}/search/bulk", {"query": query, "fields": BRIEF}), parse_list)


def by_arxiv_ids(ids: Sequence[str]) -> dict[str, list[Record]]:
    """The best link that there is from a preprint to its published version."""

    def parse(reply: Reply) -> list[list[Record]]:
        if reply.status == 400 and "No valid paper ids" in reply.json()["error"]:
            return [[] for _ in ids]
        return [[parse_paper(paper)] if paper else [] for _, paper in zip(ids, reply.json(), strict=True)]

    body = {"ids": [f"ARXIV:{arxiv}" for arxiv in ids]}
    request = Request(NAME, f"{PAPERS}/batch", {"fields": BRIEF}, json=body, answers=(400,))
    return dict(zip(ids, ask(request, parse), strict=True))


def by_title(title: str) -> list[Record]:
    """The paper with the nearest title, if any is near."""
    params = {"query": " ".join(search_words(title)), "fields": BRIEF}
    return ask(Request(NAME, f"{PAPERS}/search/match", params, answers=(404,)), parse_list)


def parse_list(reply: Reply) -> list[Record]:
    page = reply.json()
    if reply.status == 404 and "not found" in page["error"]:
        return []
    papers = page.get("data") or [] if "total" in page else page["data"]  # an empty search has no "data"
    return [parse_paper(paper) for paper in papers]


def parse_paper(paper: Json) -> Record:
    ids, journal = paper.get("externalIds") or {}, paper.get("journal") or {}
    doi, arxiv = doi_and_arxiv(ids.get("DOI"))
    names = distinct([paper.get("venue"), journal.get("name")])
    venues = tuple(name for name in names if not name.lower().startswith("arxiv"))
    arxiv = split_arxiv(ids.get("ArXiv") or "")[0] or arxiv
    preprint = bool(arxiv) and not venues and not doi
    volume = plain(journal.get("volume"))
    return Record(
        source=NAME,
        source_id=paper.get("paperId") or "",
        title=printed(paper.get("title")),
        kind="preprint" if preprint else "",  # its own types are unreliable
        authors=tuple(filter(None, (plain(author.get("name")) for author in paper.get("authors") or []))),
        years=years([paper.get("year")]),
        date=paper.get("publicationDate") or "",
        venues=("arXiv",) if preprint else venues,
        volume="" if volume.startswith("abs/") else volume,
        pages=plain(journal.get("pages")).replace(" ", ""),
        doi=doi,
        arxiv=arxiv,
        pmid=str(ids.get("PubMed") or ""),
        url=paper.get("url") or "",
        abstract=plain(paper.get("abstract")),
        pdf_url=(paper.get("openAccessPdf") or {}).get("url") or "",
        citation_count=paper.get("citationCount"),
    )
