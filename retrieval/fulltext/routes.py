"""The three archives that let programs fetch their PDFs: arXiv, PubMed Central and the ACL Anthology."""

import hashlib
import re
from collections.abc import Callable
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from retrieval.formats.pdf import MAX_PDF_BYTES
from retrieval.fulltext.abstracts import Versions, at_europepmc, first, is_same_work
from retrieval.http import Reply, Request, ask
from retrieval.records import Record
from retrieval.sources import arxiv

PDF_TIMEOUT = 90  # seconds
ACL_ID = re.compile(
    r"(?:10\.18653/v1/|10\.3115/v1/|aclanthology\.org/|aclweb\.org/anthology/(?:\w/\w\d\d/)?)"
    r"(?:(?P<old>[a-z]\d\d-\d{4})|(?P<new>\d{4}\.[a-z\d]+-[a-z\d]+\.\d+))",
    re.IGNORECASE,
)
ACL_OPEN_SINCE = 2016
MINING_ONLY = "TDM"  # PubMed Central's code for an article that programs may read and nobody may pass on


@dataclass(frozen=True, slots=True)
class OpenPdf:
    data: bytes
    source: str
    source_id: str  # with its version, where the archive has versions
    url: str
    licence: str  # empty where the archive does not tell programs


Route = Callable[[Versions], OpenPdf | None]


def from_arxiv(versions: Versions) -> OpenPdf | None:
    arxiv_id = first(versions, "arxiv")
    record = arxiv.record_of(arxiv_id) if arxiv_id else None
    if record is None:
        return None
    return arxiv_pdf(record, arxiv.download_pdf(record))


def arxiv_pdf(record: Record, data: bytes) -> OpenPdf:
    """arXiv's API does not say which licence the authors chose."""
    return OpenPdf(data, arxiv.NAME, record.source_id, record.pdf_url, licence="")


def from_acl(versions: Versions) -> OpenPdf | None:
    addresses = (address for record in versions for address in (record.doi, record.url, record.pdf_url))
    found = next(filter(None, map(ACL_ID.search, addresses)), None)
    if found is None:
        return None
    paper_id = found["old"].upper() if found["old"] else found["new"].lower()
    year = int(paper_id[:4]) if found["new"] else versions[0].year or 0
    licence = "CC BY 4.0" if year >= ACL_OPEN_SINCE else "CC BY-NC-SA 3.0"
    request = _pdf_request("acl", f"/{paper_id}.pdf")
    return OpenPdf(ask(request, _pdf), "acl", paper_id, f"https://aclanthology.org/{paper_id}", licence)


def from_pmc(versions: Versions) -> OpenPdf | None:
    """Through its cloud service, since programs may not use its article pages."""
    pmcid = _pmcid(versions)
    listing = Request("pmc", "/", {"list-type": 2, "prefix": f"{pmcid}.", "delimiter": "/"}, accept="application/xml")
    numbers = ask(listing, _version_numbers) if pmcid else []
    if not numbers:
        return None
    name = f"{pmcid}.{max(numbers)}"
    about = ask(Request("pmc", f"/metadata/{name}.json"), lambda reply: dict(reply.json()))
    if not about.get("pdf_url"):
        return None
    address = urlsplit(about["pdf_url"])

    def checked(reply: Reply) -> bytes:
        digest = hashlib.md5(reply.body, usedforsecurity=False).hexdigest()
        if parse_qs(address.query).get("md5", [digest]) != [digest]:
            raise ValueError("it is not the file that was listed")
        return _pdf(reply)

    data = ask(_pdf_request("pmc", address.path), checked)
    return OpenPdf(
        data, "pmc", name, f"https://pmc.ncbi.nlm.nih.gov/articles/{pmcid}/", about.get("license_code") or ""
    )


def _pmcid(versions: Versions) -> str:
    if known := first(versions, "pmcid"):
        return known
    doi = first(versions, "doi")
    records = at_europepmc([doi]) if doi and not ACL_ID.search(doi) else []
    return first([record for record in records if is_same_work(record, versions)], "pmcid")


def _version_numbers(reply: Reply) -> list[int]:
    if b"<ListBucketResult" not in reply.body:
        raise ValueError("not a listing")
    return [int(number) for number in re.findall(rb"<Prefix>PMC\d+\.(\d+)/</Prefix>", reply.body)]


def _pdf_request(source: str, path: str) -> Request:
    return Request(source, path, accept="application/pdf", max_bytes=MAX_PDF_BYTES, timeout=PDF_TIMEOUT)


def _pdf(reply: Reply) -> bytes:
    if not reply.body.startswith(b"%PDF-"):
        raise ValueError("not a PDF")
    return reply.body


# The published version comes before the preprint, whose words may differ.
ROUTES: tuple[Route, ...] = (from_acl, from_pmc, from_arxiv)
