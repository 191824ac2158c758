"""arXiv's metadata snapshot: a JSON object on each line, describing a paper's latest version."""

import json
import re
from collections.abc import Iterator
from typing import BinaryIO

from retrieval.records import Json, Record
from retrieval.sources import arxiv
from retrieval.sources.text import person, plain, printed, years

LONGEST_LINE = 2**22


def opens(start: bytes) -> bool:
    return start.startswith(b"{") and b'"id"' in start and bool(re.search(rb'"(?:submitter|versions)"', start))


def read(file: BinaryIO) -> Iterator[tuple[Record, str]]:
    """Each paper, with the day on which arXiv last changed it. Abstracts are left out, being most of the file."""
    while line := file.readline(LONGEST_LINE):
        if line.strip():
            paper = json.loads(line)
            yield _record(paper), paper.get("update_date") or ""


def _record(paper: Json) -> Record:
    version, comment = len(paper["versions"]), plain(paper.get("comments"))
    return Record(
        source=arxiv.NAME,
        source_id=f"{paper['id']}v{version}",
        title=printed(paper["title"]),
        kind="preprint",
        authors=tuple(printed(person(given, family)) for family, given, *_ in paper["authors_parsed"]),
        years=years(each["created"] for each in paper["versions"]),
        venues=("arXiv",),
        arxiv=paper["id"],
        arxiv_version=version,
        comment=comment,
        notices=arxiv.withdrawal(comment) + arxiv.publication(paper.get("journal-ref"), paper.get("doi")),
    )
