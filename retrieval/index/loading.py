"""Loading a bibliography into the index. Its entries can then be found, and they vouch for nothing."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from registry_common.errors import Refusal
from registry_common.progress import Progress, unwatched
from retrieval.formats import csl, ris
from retrieval.formats.bibliography import format_of
from retrieval.formats.bibtex.database import Database
from retrieval.formats.bibtex.syntax import blocks, parse
from retrieval.formats.decoding import read_text
from retrieval.formats.entries import Entry, broken_entry, check_count, check_size
from retrieval.formats.tex import to_text
from retrieval.index import store
from retrieval.matching.identifiers import identifiers_of
from retrieval.matching.merge import LOADED
from retrieval.matching.venues import is_preprint_server
from retrieval.records import Problem, Record, Reference
from retrieval.sources.text import plain

BATCH = 1000  # entries in one transaction, so that a load never keeps other writers waiting for long
# An entry, and a way to read its abstract, which a Reference leaves out.
Found = tuple[Entry, Callable[[], str]] | Problem


@dataclass
class Loaded:
    records: int = 0
    new: int = 0
    problems: list[Problem] = field(default_factory=list)


def load_bibliography(path: Path, progress: Progress = unwatched) -> Loaded:
    check_size(str(path), path.stat().st_size)
    text = read_text(str(path), path.read_bytes())
    found = list(SCANNERS.get(format_of(path.name, text), lambda *_: iter(()))(str(path), text))
    check_count(str(path), len(found))
    if not found:
        raise Refusal(
            "no_entries",
            f"{path} holds no entry that can be loaded.",
            "Give BibTeX, CSL-JSON, RIS, or a source's own dump.",
        )
    loaded = Loaded()
    records = _records(found, loaded.problems)
    while batch := list(islice(records, BATCH)):
        loaded.new += store.add(batch)
        loaded.records += len(batch)
        progress(loaded.records, len(found), f"loading {path.name}")
    return loaded


def _records(found: list[Found], problems: list[Problem]) -> Iterator[Record]:
    for each in found:
        if isinstance(each, Problem):
            problems.append(each)
            continue
        entry, abstract = each
        reference, faults = entry.read()
        if reference and reference.title:
            yield _record(reference, abstract())
        else:
            problems += [broken_entry(entry.key, "it has no title", entry.file, entry.line)] if reference else faults


def _record(cited: Reference, abstract: str) -> Record:
    ids = identifiers_of(cited)
    preprint = is_preprint_server(cited.venue) or (bool(ids.arxiv) and not cited.venue and not ids.doi)
    return Record(
        source=LOADED,
        title=cited.title,
        kind="preprint" if preprint else cited.kind,
        authors=cited.authors,
        years=(cited.year,) if cited.year else (),
        venues=("arXiv",) if preprint and ids.arxiv else (cited.venue,) if cited.venue else (),
        volume="" if preprint else cited.volume,
        pages="" if preprint else cited.pages,
        publisher=cited.publisher,
        doi=ids.doi,
        arxiv=ids.arxiv,
        pmid=ids.pmid,
        isbn=ids.isbn,
        url=cited.url,
        abstract=plain(abstract),
    )


def _bibtex(name: str, text: str) -> Iterator[Found]:
    database, placed = Database(), {(block.key or f"line-{block.line}", block.line): block for block in blocks(text)}

    def abstract_of(entry: Entry) -> Callable[[], str]:
        def read() -> str:
            tex = database.values(parse(text, placed[entry.key, entry.line or 0])[0]).get("abstract", "")
            return to_text(tex)

        return read

    return (found if isinstance(found, Problem) else (found, abstract_of(found)) for found in database.scan(name, text))


def _csl(name: str, text: str) -> Iterator[Found]:
    for item, found in zip(csl.items(text), csl.scan_csl(name, text), strict=True):
        abstract = csl.plain(item.fields.get("abstract")) if isinstance(item.fields, dict) else ""
        yield found if isinstance(found, Problem) else (found, abstract.strip)


def _ris(name: str, text: str) -> Iterator[Found]:
    for span, found in zip(ris.ris_records(text), ris.scan_ris(name, text), strict=True):
        abstract = next((field.value for field in ris.tagged(text, span) if field.tag in ("AB", "N2")), "")
        yield found if isinstance(found, Problem) else (found, abstract.strip)


SCANNERS: dict[str, Callable[[str, str], Iterator[Found]]] = {"bibtex": _bibtex, "csl": _csl, "ris": _ris}
