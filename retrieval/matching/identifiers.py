"""DOIs, arXiv ids, PMIDs, PMCIDs and ISBNs: from the ways people type them to one canonical form each."""

import re
from typing import NamedTuple
from urllib.parse import unquote

from retrieval.records import Reference

DOI = re.compile(r"(?<![\d.])10\.\d{4,9}(?:\.\d+)*/[^\s\"“”\x00-\x1f]+")
DOI_LEAD = re.compile(r"(?:doi[:\s]\s*|(?:https?://)?(?:dx\.|www\.)?doi\.org/)*", re.I)
ARXIV_ID = r"(\d{4}\.\d{4,5}|[a-z]+(?:-[a-z]+)?(?:\.[a-z-]{2,})?/\d{7})(?:v([1-9]\d{0,2}))?(?!\d)"
ARXIV_LEAD = r"(?:arxiv\.org/(?:abs|pdf|html)/(?:arxiv:)?|arxiv(?:\s+(?:preprint|e-prints?))?[\s:.,/]*|(?<![\w/])abs/)"
ARXIV_ALONE = re.compile(
    rf"(?:https?://)?(?:www\.|export\.)?{ARXIV_LEAD}*{ARXIV_ID}(?:\.pdf)?/?(?:\s*\[.*\]|[?#].*)?", re.I
)
ARXIV_WITHIN = re.compile(ARXIV_LEAD + ARXIV_ID, re.I)
ARXIV_DOI_PREFIX = "10.48550/arxiv."
PMID = re.compile(r"(?:pmid:?\s*|pubmed\.ncbi\.nlm\.nih\.gov/|ncbi\.nlm\.nih\.gov/pubmed/)([1-9]\d{0,8})(?!\d)", re.I)
PMCID = re.compile(r"(?<![a-z\d])PMC ?([1-9]\d{3,8})(?!\d)", re.I)
ISBN = re.compile(r"(?<!\d)(?:97[89][- ]?)?(?:\d[- ]?){9}[\dX](?!\d)", re.I)
DASHES = str.maketrans(dict.fromkeys("‐‑‒–—−", "-") | dict.fromkeys("\\{}\u200b\u00ad"))
BRACKETS = {")": "(", "]": "[", ">": "<"}


class Identifiers(NamedTuple):
    doi: str = ""
    arxiv: str = ""
    arxiv_version: int | None = None
    pmid: str = ""
    isbn: str = ""
    pmcid: str = ""


def identify(text: str) -> dict[str, str]:
    """The Reference field that this text belongs in, with its canonical value. Empty if it is no identifier.

    An arXiv DOI counts as an arXiv id, and an arXiv id keeps the version that it names.
    A PMCID goes where a PMID would.
    """
    text = text.strip()
    if found := ARXIV_ALONE.fullmatch(text):
        return {"arxiv": _versioned(*_arxiv(found))}
    is_link = re.fullmatch(r"https?://\S+", text)
    if (is_link or DOI.fullmatch(DOI_LEAD.sub("", text, count=1))) and (doi := clean_doi(text)):
        arxiv, version = split_arxiv(doi)
        return {"arxiv": _versioned(arxiv, version)} if arxiv else {"doi": doi}
    if found := (PMID.search if is_link else PMID.fullmatch)(text):
        return {"pmid": found[1]}
    if found := (PMCID.search if is_link else PMCID.fullmatch)(re.sub(r"(?i)^pmc?id:?\s*", "", text)):
        return {"pmid": f"PMC{found[1]}"}
    if re.fullmatch(r"isbn(?:-1[03])?[:\s]*[\dX -]+|97[89][\d-]+", text, re.I) and (isbn := clean_isbn(text)):
        return {"isbn": isbn}
    return {}


def identifiers_of(reference: Reference) -> Identifiers:
    """Every identifier that an entry gives, in whichever field it sits."""
    loose = " ".join([reference.url, reference.note, reference.venue, reference.volume, reference.pages, reference.raw])
    doi = clean_doi(reference.doi) or clean_doi(" ".join(word for word in loose.split() if not _is_deep_link(word)))
    arxiv, version = split_arxiv(reference.arxiv)
    if not arxiv:
        arxiv, version = split_arxiv(f"{reference.doi} {loose}")
    if not arxiv and re.match(r"arxiv|corr\b", reference.venue, re.I):
        arxiv, version = split_arxiv(reference.volume or reference.pages)
    pmid = PMID.search(f"pmid:{reference.pmid} {loose}")
    isbn = clean_isbn(reference.isbn) or clean_isbn(loose.upper().partition("ISBN")[2][:24])
    pmcid = PMCID.search(f"{reference.pmid} {loose}")
    return Identifiers(
        doi="" if split_arxiv(doi)[0] else doi,
        arxiv=arxiv,
        arxiv_version=version,
        pmid=pmid[1] if pmid else "",
        isbn=isbn,
        pmcid=f"PMC{pmcid[1]}" if pmcid else "",
    )


def clean_doi(text: str) -> str:
    """The first DOI in the text, in lower case, without the punctuation or the link around it."""
    found = DOI.search((unquote(text) if "%" in text else text).translate(DASHES))
    if not found:
        return ""
    doi = found[0].lower()
    if "://" in text:
        doi = re.sub(r"(?:\?.*|#[a-z].*|/(?:abstract|full|pdf|epdf|meta)|\.pdf|/)$", "", doi)
    while doi[-1] in ".,;:'" or (doi[-1] in BRACKETS and doi.count(doi[-1]) > doi.count(BRACKETS[doi[-1]])):
        doi = doi[:-1]
    # bioRxiv's links add a version that is no part of the DOI.
    doi = re.sub(r"^(10\.(?:1101|64898)/[\d.]+)v\d+(?:\.[a-z.+-]+)?$", r"\1", doi)
    return "" if doi.endswith("/") else doi


def split_arxiv(text: str) -> tuple[str, int | None]:
    """The first arXiv id in the text, and the version that it names."""
    found = ARXIV_ALONE.fullmatch(text.strip()) or ARXIV_WITHIN.search(text)
    return _arxiv(found) if found else ("", None)


def is_possible_arxiv(arxiv: str) -> bool:
    """Whether arXiv could have issued this id. One that it could not fails a whole batch there."""
    archive, _, digits = arxiv.rpartition("/")
    if not 1 <= int(digits[2:4]) <= 12:
        return False
    if archive:
        return not "0703" < digits[:4] < "9107"
    return digits[:4] >= "0704" and len(digits) == (9 if digits[:4] < "1501" else 10)


def clean_isbn(text: str) -> str:
    """The first ISBN in the text whose check digit is right, as 13 digits."""
    for found in ISBN.finditer(text.translate(DASHES)):
        digits = re.sub(r"[- ]", "", found[0]).upper()
        values = [10 if digit == "X" else int(digit) for digit in digits]
        if len(digits) == 10 and sum(value * (10 - n) for n, value in enumerate(values)) % 11 == 0:
            return _with_check_digit(f"978{digits[:9]}")
        if len(digits) == 13 and _with_check_digit(digits[:12]) == digits:
            return digits
    return ""


def _with_check_digit(twelve: str) -> str:
    return twelve + str(-sum(int(digit) * (3 if n % 2 else 1) for n, digit in enumerate(twelve)) % 10)


def _arxiv(found: re.Match[str]) -> tuple[str, int | None]:
    # The subject class in "math.GT/0309136" is no part of the id.
    return re.sub(r"\.[a-z-]+/", "/", found[1].lower()), int(found[2]) if found[2] else None


def _versioned(arxiv: str, version: int | None) -> str:
    return f"{arxiv}v{version}" if version else arxiv


def _is_deep_link(word: str) -> bool:
    """A publisher's link may run on past the DOI in it, and a guess at where it ends could accuse the author."""
    return "://" in word and "doi.org/" not in word
