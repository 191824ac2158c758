"""doi.org: whether a DOI exists, who registered it, and the records of the smaller agencies."""

from collections.abc import Sequence

from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.records import Record
from retrieval.sources import crossref

NAME = "doi.org"
CSL = "application/vnd.citationstyles.csl+json"
UNREGISTERED = ("DOI does not exist", "Invalid DOI")


def agencies(dois: Sequence[str]) -> dict[str, list[Record]]:
    """For each DOI that exists, a record with no title whose `publisher` is its agency."""
    listed = [doi for doi in dois if "," not in doi]
    named: dict[str, str | None] = {}
    if listed:
        request = Request(NAME, f"/doiRA/{','.join(listed)}")
        named = ask(request, lambda reply: dict(zip(listed, parse_agencies(reply), strict=True)))
    for doi in set(dois) - set(listed):
        request = Request(NAME, f"/api/handles/{doi}", {"type": "URL"}, answers=(404,))
        named[doi] = ask(request, lambda reply: None if reply.json()["responseCode"] == 100 else "Unknown")
    return {doi: [Record(NAME, "", doi=doi, publisher=agency)] if agency else [] for doi, agency in named.items()}


def parse_agencies(reply: Reply) -> list[str | None]:
    """In the order asked. None is the only proof there is that a DOI was never registered."""
    return [None if row.get("status") in UNREGISTERED else row.get("RA") or row["status"] for row in reply.json()]


def by_doi(doi: str) -> list[Record]:
    try:
        return ask(Request(NAME, f"/{doi}", accept=CSL, answers=(404, 406)), parse_citation)
    except SourceFailure as failure:
        if failure.kind == "boundary_rejected":  # an agency without this service sends us to the publisher's page
            return []
        raise


def parse_citation(reply: Reply) -> list[Record]:
    return [crossref.parse_work(reply.json(), NAME)] if reply.status == 200 else []
