"""What the fields of a BibTeX or biblatex entry mean."""

import re
from collections.abc import Mapping

from retrieval.formats.bibtex.journals import JOURNAL_MACROS
from retrieval.formats.entries import year_in
from retrieval.formats.free_text.authors import leading_authors
from retrieval.formats.tex import to_text
from retrieval.matching.names import is_group
from retrieval.records import Reference

AND = re.compile(r"[{}]|(?<=[\s}])and(?=[\s{])", re.I)
COMMA = re.compile(r"[{}]|(?<!\\),")
ET_AL = re.compile(r"(?:^|[\s,])(?:others|et\.? ?al\.?|^al\.?, et|等)$", re.I)
SEVERAL_NAMES = re.compile(r",[^,]*+,|[;&，、]| and ")
VENUE_FIELDS = ("journal", "journaltitle", "booktitle", "eventtitle", "shortjournal")
PROCEEDINGS = ("inproceedings", "conference", "incollection", "book_section")
KINDS = {"book_section": "incollection", "web_page": "online", "generic": "misc"}  # Mendeley's own names


def to_reference(fields: Mapping[str, str], *, key: str, kind: str, file: str, line: int) -> Reference:
    def text(*names: str) -> str:
        return next((printed for name in names if (printed := to_text(fields.get(name, "")))), "")

    def verbatim(name: str) -> str:
        return re.sub(r"\\(?:url|doi|href)\b|[\\{}]", "", fields.get(name, "").replace(r"\textunderscore", "_")).strip()

    authors, et_al = split_names(fields.get("author") or ("" if kind in PROCEEDINGS else fields.get("editor", "")))
    archive, eprint = text("eprinttype", "archiveprefix").lower(), verbatim("eprint")
    is_arxiv = archive == "arxiv" or (not archive and re.match(r"(?i:arxiv:)?(\d{4}\.\d{4}|[a-zA-Z.-]+/\d{7})", eprint))
    pmcid = verbatim("pmcid") or verbatim("pmc") or (eprint if archive in ("pmc", "pmcid") else "")
    pmcid = f"PMC{pmcid}" if pmcid.isdecimal() else pmcid
    return Reference(
        key=key,
        kind=KINDS.get(kind, kind),
        title=": ".join(filter(None, [text("title"), text("subtitle")])),
        authors=authors,
        et_al=et_al,
        year=year_in(text("year")) or year_in(text("date")),
        venue=_venue(fields.get(venue_field(fields, kind), "")),
        volume=text("volume"),
        pages=text("pages"),
        publisher=text("publisher", "school", "institution", "organization"),
        doi=verbatim("doi") or (eprint if archive == "doi" else ""),
        arxiv=eprint if is_arxiv else verbatim("arxiv") or verbatim("arxivid"),
        pmid=verbatim("pmid") or (eprint if archive in ("pubmed", "pmid") else "") or pmcid,
        isbn=verbatim("isbn"),
        url=verbatim("url") or (eprint if eprint.startswith("http") else "") or verbatim("adsurl"),
        note=" ".join(filter(None, [text("howpublished"), text("note")])),
        file=file,
        line=line,
    )


def venue_field(fields: Mapping[str, str], kind: str) -> str:
    names: tuple[str, ...] = ("booktitle", *VENUE_FIELDS) if kind in PROCEEDINGS else VENUE_FIELDS
    if kind in ("book", "proceedings", "collection"):  # their booktitle is their own title, kept for crossref
        names = ("journal", "journaltitle")
    return next((name for name in names if fields.get(name, "").strip()), "")


def _venue(tex: str) -> str:
    if macro := re.fullmatch(r"\\([a-zA-Z]+)", tex.strip("{} \n")):
        return JOURNAL_MACROS.get(macro[1], macro[1])
    return to_text(tex)


def split_names(tex: str) -> tuple[tuple[str, ...], bool]:
    """The names in a list, and whether it says that there are more."""
    names = [_name(name) for name in _split(tex, AND)]
    shortened = any(ET_AL.search(name) for name in names)
    kept = (name for typed in names if (name := ET_AL.sub("", typed).strip(" ,")))
    return tuple(person for name in kept for person in _people(name)), shortened


def _people(name: str) -> tuple[str, ...]:
    """Authors often paste a list as a paper prints it, with commas where BibTeX wants "and"."""
    if not SEVERAL_NAMES.search(name) or is_group(name):
        return (name,)
    listed = re.sub(r"(?<=[一-鿿]), ", ",", name)
    people, end = leading_authors(listed)
    return people if len(people) > 1 and end >= len(listed.rstrip(".")) else (name,)


def _name(tex: str) -> str:
    parts = [to_text(part) for part in _split(tex, COMMA)]
    if any(part.startswith("family=") for part in parts):  # biblatex's extended form
        named = {part.partition("=")[0]: part.partition("=")[2] for part in parts}
        parts = [f"{named.get('prefix', '')} {named['family']}".strip(), named.get("given", "")]
    elif len(parts) == 3 and re.fullmatch(r"[JS]r\.?|[IV]+", parts[1]):
        parts = [f"{parts[0]} {parts[1]}", parts[2]]
    return ", ".join(filter(None, parts))


def _split(tex: str, separator: re.Pattern[str]) -> list[str]:
    """Splits outside braces. The pattern matches the braces too."""
    pieces, start, depth = [], 0, 0
    for found in separator.finditer(tex):
        if found[0] in "{}":
            depth += 1 if found[0] == "{" else -1
        elif depth == 0:
            pieces.append(tex[start : found.start()])
            start = found.end()
    return [*pieces, tex[start:]]
