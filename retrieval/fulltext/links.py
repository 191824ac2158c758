"""Open copies on hosts that we do not fetch from. They are anybody's, so a person downloads them."""

from collections.abc import Sequence
from contextlib import suppress

from retrieval import cache
from retrieval.fulltext.abstracts import Versions, first
from retrieval.http import Reply, Request, SourceFailure, ask
from retrieval.matching.identifiers import clean_doi
from retrieval.sources import openalex

KIND, KEPT_FOR = "open locations of", 7 * 24 * 3600
LONGEST_WAIT = 10  # seconds
MOST_LINKS = 3


def open_links(works: Sequence[Versions], *, offline: bool = False) -> list[tuple[str, ...]]:
    """For each of up to 100 works, in one request."""
    dois = [first(versions, "doi") for versions in works]
    known = cache.recall(KIND, dois)
    unknown = [doi for doi in dois if doi and doi not in known and "," not in doi and "|" not in doi]
    if unknown and not offline:
        asked = {"filter": f"doi:{'|'.join(unknown)}", "select": "doi,locations", "per_page": str(openalex.PAGE)}
        with suppress(SourceFailure):
            found = ask(Request(openalex.NAME, "/works", asked), _open_locations, deadline=LONGEST_WAIT)
            known |= (new := {doi: found.get(doi, []) for doi in unknown})
            cache.keep(KIND, new, KEPT_FOR)
    return [
        _web_addresses([*(record.pdf_url for record in versions), *known.get(doi, ())])
        for versions, doi in zip(works, dois, strict=True)
    ]


def _open_locations(reply: Reply) -> dict[str, list[str]]:
    """All of them, since the one that OpenAlex calls the best may have no PDF."""
    found = {}
    for work in reply.json()["results"]:
        places = [place for place in work.get("locations") or () if place.get("is_oa")]
        addresses = [place.get(kind) for kind in ("pdf_url", "landing_page_url") for place in places]
        found[clean_doi(work["doi"])] = list(filter(None, addresses))
    return found


def _web_addresses(addresses: Sequence[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(each for each in addresses if each.startswith(("https://", "http://"))))[:MOST_LINKS]
