"""Which papers a path stands for: one manuscript, or a folder or zip of PDFs."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from ledger.manuscripts.archives import Archive
from ledger.manuscripts.folder import MAX_LISTED, NOT_SEARCHED
from ledger.manuscripts.mains import BESIDE_THE_POINT, MANUSCRIPT_READERS, WORD_PROCESSOR_SUFFIXES
from ledger.manuscripts.parts import Submission
from ledger.manuscripts.reading import SELF_CONTAINED_SUFFIXES, read_submission
from registry.cli.files import gather
from registry_common.errors import Refusal, TooLarge
from retrieval.formats.bibliography import DATABASE_SUFFIXES, suffix_of

MAX_PILE_BYTES = 50 * 10**9  # in one zip, which is read a paper at a time
PAPER_SUFFIXES = {*SELF_CONTAINED_SUFFIXES, *WORD_PROCESSOR_SUFFIXES, ".zip"}  # one that is not read gets its row
SOURCE_SUFFIXES = {*MANUSCRIPT_READERS, *DATABASE_SUFFIXES, ".bbl"}
MOST_TRIED = 20  # PDFs, to tell papers from figures


class PaperToScreen(NamedTuple):
    path: str  # as it is shown
    load: Callable[[], Submission]


def papers_in(paths: Sequence[Path], open_files: ExitStack) -> list[PaperToScreen]:
    """A path that cannot be read is still a paper, so that it gets a row."""
    papers: dict[str, PaperToScreen] = {}
    for path in paths:
        try:
            found = pile_or_manuscript(path, open_files) if is_folder_or_zip(path) else None
        except (Refusal, OSError):
            found = None
        for paper in found if isinstance(found, list) else [PaperToScreen(shown_path(path), partial(gather, path))]:
            papers.setdefault(paper.path, paper)
    return list(papers.values())


def is_folder_or_zip(path: Path) -> bool:
    return path.is_dir() or (suffix_of(path.name) == ".zip" and path.is_file())


def pile_or_manuscript(path: Path, open_files: ExitStack) -> list[PaperToScreen] | Submission:
    """A manuscript's folder has PDFs too: its figures, its typeset form and the works that it cites."""
    if path.is_dir():
        names = list(islice(_names_under(path), MAX_LISTED + 1))
        if len(names) > MAX_LISTED:
            raise TooLarge("folder_too_large", f"{path} holds over {MAX_LISTED:,} files.", "Name a part of it.")
        load: Callable[[str], Submission] = partial(_from_folder, path)
    else:
        archive = Archive(path.name, open_files.enter_context(path.open("rb")), most_bytes=MAX_PILE_BYTES)
        names, load = list(archive), partial(_from_zip, archive)
        if len(names) == 1:
            return gather(path)
    names = sorted(name for name in names if not BESIDE_THE_POINT.search(name))
    pile = [
        PaperToScreen(shown_path(path / name), partial(load, name))
        for name in names
        if suffix_of(name) in PAPER_SUFFIXES
    ]
    pdfs = [paper for paper in pile if suffix_of(paper.path) == ".pdf"]
    sources = {suffix_of(name) for name in names} & SOURCE_SUFFIXES
    if not pdfs:
        return gather(path)
    if not sources:
        return pile
    try:
        submission = gather(path)
    except Refusal:
        if sources <= {".docx", ".md", ".ipynb"} and _has_papers(pdfs, 1):
            return pile
        raise
    if len(submission.files) > 1 or suffix_of(submission.main) not in MANUSCRIPT_READERS:  # it has a bibliography
        return submission
    if not read_submission(submission).references:  # such as the notes of whoever gathered the pile
        return pile if _has_papers(pdfs, 1) else submission
    return pile if suffix_of(submission.main) == ".docx" and _has_papers(pdfs, 2) else submission


def _names_under(root: Path) -> Iterator[str]:
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = [name for name in subfolders if name[0] != "." and name not in NOT_SEARCHED]
        wanted = (name for name in files if suffix_of(name) in SOURCE_SUFFIXES | PAPER_SUFFIXES)
        yield from (Path(folder, name).relative_to(root).as_posix() for name in wanted)


def _from_folder(root: Path, name: str) -> Submission:
    if not (root / name).resolve().is_relative_to(root.resolve()) or not (root / name).is_file():
        message = f"{name} is no file in the folder. A link that leads out of it is not followed."
        raise Refusal("path_leaves_folder", message, "Name the file itself.")
    return gather(root / name)


def _from_zip(archive: Mapping[str, bytes], name: str) -> Submission:
    return Submission({name: archive[name]}, name)


def _has_papers(pdfs: Iterable[PaperToScreen], count: int) -> bool:
    papers = filter(_has_references, islice(pdfs, MOST_TRIED))
    return len(list(islice(papers, count))) == count


def _has_references(paper: PaperToScreen) -> bool:
    try:
        return bool(read_submission(paper.load()).references)
    except Refusal:
        return False


def shown_path(path: Path) -> str:
    """A file system's name need not be valid Unicode."""
    return path.as_posix().encode(errors="backslashreplace").decode()
