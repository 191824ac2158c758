"""Finds a manuscript's results on disk. They are read where they lie."""

import os
import re
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path

from ledger.results import ResultSet, read_results
from ledger.results.reading import check_result_size, reader_for
from registry_common.errors import Refusal
from registry_common.messages import message as _

MANUSCRIPT_FOLDER = re.compile(
    r"paper|manuscript|article|draft|thesis|submission|arxiv|preprint|overleaf|writ(?:e-?up|ing)"
    r"|^(?:(?:la)?tex|docs?|ms|reports?|src|text)$",
    re.IGNORECASE,
)
RESULTS_FOLDER = re.compile(r"result|output|metric|eval|experiment|table|runs|logs|wandb", re.IGNORECASE)
PROJECT_MARK = re.compile(r"licen[cs]e.*|readme.*|pyproject\.toml|results?|outputs?", re.IGNORECASE)
DATA_FOLDER = re.compile(r"(?:.*[_-])?(?:raw|data|datasets?|corpus|corpora|inputs?)(?:[_-].*)?", re.IGNORECASE)
NOT_SEARCHED = re.compile(
    r"\..*|node_modules|__pycache__|(?:site|dist)-packages|renv|packrat|vendor|third_party|(?:.*[_-])?cache|.*\.egg-info"
)
ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta", "CACHEDIR.TAG"}
RAW_DATA_BYTES = 1_000_000
MOST_FOLDERS = 50_000


def find_results(manuscript: Path, named: Sequence[Path] = ()) -> ResultSet:
    """The files and folders that are named or, if none is, the results in the manuscript's repository."""
    manuscript = manuscript.resolve()
    root = repository_of(manuscript)
    search = _Search(root)
    for path in named:
        if not path.exists():
            raise Refusal("unreadable_path", _("There is no file or folder {path}.", path=path))
        search.add(path.resolve())
    if not named:
        for path in _starting_points(root):
            search.add(path)
        search.leave_out(manuscript.with_suffix(".txt"))  # a copy of the paper bears out nothing
    results = read_results(search)
    return replace(results, unread=search.passed_over | results.unread)


def repository_of(manuscript: Path) -> Path:
    """Without Git, it is the project that the command is run in, or else the folder above `paper/`."""
    folder = manuscript if manuscript.is_dir() else manuscript.parent
    if _has_results_folder(folder) and not MANUSCRIPT_FOLDER.search(folder.name):  # one project among several
        return folder
    around = [path for path in (folder, *folder.parents) if not _holds_many_projects(path)]
    if in_git := next((path for path in around if (path / ".git").exists()), None):
        is_paper_alone = in_git == folder and MANUSCRIPT_FOLDER.search(folder.name)  # a clone from Overleaf
        return folder.parent if is_paper_alone and (folder.parent / ".gitmodules").exists() else in_git
    if Path.cwd() in around[:4] and any(PROJECT_MARK.fullmatch(path.name) for path in Path.cwd().iterdir()):
        return Path.cwd()
    if MANUSCRIPT_FOLDER.search(folder.name) and folder.parent in around and not _has_results_folder(folder):
        return folder.parent
    return folder


def _has_results_folder(folder: Path) -> bool:
    return (folder / "results").is_dir()


def _holds_many_projects(folder: Path) -> bool:
    home = Path.home()
    crowded = (home, home / "Desktop", home / "Documents", home / "Downloads", Path(tempfile.gettempdir()))
    return folder in crowded or folder in home.parents


def _starting_points(root: Path) -> list[Path]:
    if _holds_many_projects(root):
        return [path for path in root.iterdir() if RESULTS_FOLDER.match(path.name) and _may_hold_results(path)]
    return [root]


def _may_hold_results(path: Path) -> bool:
    return path.is_dir() or bool(reader_for(path.name))


class _Search(Mapping[str, bytes]):
    """Files by their paths from the root, each read when it is asked for. The small come first, and so are read."""

    def __init__(self, root: Path) -> None:
        self.root = root
        self.sizes: dict[str, int] = {}
        self.paths: dict[str, Path] = {}
        self.passed_over: dict[str, str] = {}

    def add(self, start: Path) -> None:
        if not start.is_dir():
            self._add_file(start, in_data=False)
            return
        walk = os.walk(start, onerror=lambda error: self._note(Path(error.filename), error))
        for folder, subfolders, files in islice(walk, MOST_FOLDERS):
            if not ENVIRONMENT_MARKS.isdisjoint([*subfolders, *files]):
                subfolders.clear()
                continue
            subfolders[:] = sorted(name for name in subfolders if not NOT_SEARCHED.fullmatch(name))
            parts = Path(folder).relative_to(start).parts
            in_data = any(map(DATA_FOLDER.fullmatch, parts)) and not any(map(RESULTS_FOLDER.search, parts))
            for name in files:
                path = Path(folder, name)
                if reader_for(path.as_posix()) and _stays_within(path, start):
                    self._add_file(path, in_data)
        if next(walk, None):
            self.passed_over[self._name(start)] = _("Only {count} folders were searched.", count=f"{MOST_FOLDERS:,}")

    def leave_out(self, path: Path) -> None:
        self.sizes.pop(self._name(path), None)

    def _add_file(self, path: Path, in_data: bool) -> None:
        name, size = self._name(path), path.stat().st_size
        if not reader_for(name):
            self.passed_over[name] = _("Results are not read from this kind of file.")
        elif in_data and size > RAW_DATA_BYTES:
            self.passed_over[name] = _("It looks like raw data. Name it if it holds results.")
        else:
            self.paths[name], self.sizes[name] = path, size

    def _name(self, path: Path) -> str:
        return Path(os.path.relpath(path, self.root)).as_posix().encode(errors="replace").decode()

    def _note(self, path: Path, error: OSError) -> None:
        self.passed_over[self._name(path)] = _cannot_open(error)

    def __getitem__(self, name: str) -> bytes:
        check_result_size(self.sizes[name])
        try:
            return self.paths[name].read_bytes()
        except OSError as error:
            raise Refusal("unreadable_path", _cannot_open(error)) from error

    def __contains__(self, name: object) -> bool:
        return name in self.sizes

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self.sizes, key=lambda name: (self.sizes[name].bit_length(), name)))

    def __len__(self) -> int:
        return len(self.sizes)


def _stays_within(path: Path, folder: Path) -> bool:
    """A link in a stranger's repository must not lead the search to the user's other files."""
    return os.path.isfile(path) and (not path.is_symlink() or path.resolve().is_relative_to(folder))  # noqa: PTH113


def _cannot_open(error: OSError) -> str:
    return _("It cannot be opened: {reason}.", reason=(error.strerror or "").lower())
