"""Guesses at the fields of a typed reference. They find candidates, which are then held against the whole string."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from retrieval.formats.free_text.appearance import read_appearance
from retrieval.formats.free_text.authors import ET_AL, leading_authors
from retrieval.formats.free_text.parts import CLOSING_YEAR, LONGEST_GUESSED, REPEATED_NAME, split_parts, wording_of
from retrieval.formats.free_text.recognition import is_citation, is_venue
from retrieval.matching.identifiers import identifiers_of, identify
from retrieval.records import Reference

ADDRESS = re.compile(r"https?://[^\s<>]+")
# PubMed adds these to a citation. Their years and identifiers are another work's.
LATER_NOTICE = re.compile(
    r" \[?(?:(?:Retraction|Retracted|Erratum|Corrigendum|Correction|Comment|Update|Expression of [Cc]oncern)"
    r" (?:in|of|on|for):|[Pp]ublished (?:correction|erratum) appears in).*"
)


def guess_reference(raw: str, *, key: str, file: str, line: int | None) -> Reference:
    """Text that is not surely a citation gets no title and no venue, and is then never searched for."""
    raw = re.sub(r"^\. |(?<=\() | (?=[,)])|,? ?\(\)", "", " ".join(raw.split()))
    if identifier := identify(raw):  # a line with nothing else asserts nothing else
        return Reference.from_json({"key": key, "file": file, "line": line, **identifier})
    raw = LATER_NOTICE.sub("", raw)
    text = raw[:LONGEST_GUESSED]
    found, address = identifiers_of(Reference(raw=text)), ADDRESS.search(text)
    reference = Reference(
        key=key,
        doi=found.doi,
        arxiv=f"{found.arxiv}v{found.arxiv_version}" if found.arxiv_version else found.arxiv,
        pmid=found.pmid,
        isbn=found.isbn,
        url=address[0].rstrip(".,;。") if address else "",
        raw=raw,
        file=file,
        line=line,
    )
    parts = split_parts(wording_of(raw))
    appearance = read_appearance(parts.rest, has_address=bool(address) and not (found.doi or found.arxiv))
    if not is_citation(parts, appearance):
        return replace(reference, authors=leading_authors(parts.byline).names, year=parts.year)
    return replace(
        reference,
        kind=appearance.kind,
        title=CLOSING_YEAR.sub("", parts.title.strip(" ,.;:")),
        authors=parts.authors,
        et_al=bool(ET_AL.search(parts.byline)),
        year=parts.year,
        venue=appearance.venue if is_venue(appearance) else "",
        volume=appearance.volume,
        pages=appearance.pages,
    )


def with_repeated_names(references: Iterable[Reference]) -> Iterator[Reference]:
    """Some styles print one dash for all the authors of the entry before, and others a dash for each."""
    before = Reference()
    for reference in references:
        dashes = sum(bool(REPEATED_NAME.match(name)) for name in reference.authors)
        if dashes == len(reference.authors) == 1:
            before = replace(reference, authors=before.authors, et_al=before.et_al)
        else:
            before = replace(reference, authors=before.authors[:dashes] + reference.authors[dashes:])
        yield before
