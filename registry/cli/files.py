"""Reads from disk what a manuscript needs and nothing else, and writes a fix back."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

from ledger.manuscripts.archives import MAX_UNPACKED_BYTES
from ledger.manuscripts.folder import MAX_LISTED, NOT_SEARCHED
from ledger.manuscripts.parts import ParsedManuscript, Submission
from ledger.manuscripts.reading import SUFFIXES, narrow, narrow_and_read
from registry_common.errors import Conflict, Refusal, TooLarge
from retrieval.formats.bibliography import suffix_of
from retrieval.formats.entries import check_size


def gather(path: Path, main: str = "") -> Submission:
    """The files of a manuscript, given its main file, its folder or its zip. `main` chooses within the last two."""
    with _on_disk(path, main) as submission:
        return narrow(submission)


def gather_parsed(path: Path, main: str = "") -> tuple[Submission, ParsedManuscript]:
    """For a client that needs the text as well, and so reads it only once."""
    with _on_disk(path, main) as submission:
        return narrow_and_read(submission)


@contextmanager
def _on_disk(path: Path, main: str) -> Iterator[Submission]:
    try:
        if path.is_dir():
            yield Submission(DiskFolder(path), main)
        elif suffix_of(path.name) == ".zip":
            yield Submission({_name(path): _read(path)}, main)
        else:
            yield Submission(DiskFolder(path.parent, named={_name(path): _read(path)}), _name(path))
    except OSError as error:
        raise _unreadable(Path(error.filename or path), error) from error


def replace_files(folder: Path, before: Mapping[str, bytes], after: Mapping[str, bytes]) -> None:
    """Each file is replaced whole or not at all, and none is if any has been edited since it was read."""
    for name in after:
        if _read(folder / name) != before[name]:
            raise Conflict("file_changed", f"{name} changed during the check, so nothing was written.", "Run it again.")
        if not os.access(folder / name, os.W_OK):
            raise Refusal("file_read_only", f"{name} is read-only, so nothing was written.")
    for name, content in after.items():
        path = (folder / name).resolve()  # a link stays a link
        with tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            draft = Path(scratch, "fixed")
            with draft.open("wb") as stream:
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            shutil.copymode(path, draft)
            draft.replace(path)


class DiskFolder(Mapping[str, bytes]):
    """A folder's files, each read when it is asked for. A link that leads out of the folder counts as no file."""

    def __init__(self, root: Path, named: Mapping[str, bytes] | None = None) -> None:
        self.root = root.resolve()
        self.named = named or {}  # a file that the user named is theirs to give, wherever it really is

    def __contains__(self, name: object) -> bool:
        try:
            path = (self.root / str(name)).resolve()
            return name in self.named or (path.is_relative_to(self.root) and path.is_file())
        except (OSError, RuntimeError, ValueError):  # a name too long, a loop of links, a null character
            return False

    def __getitem__(self, name: str) -> bytes:
        if name not in self:
            raise KeyError(name)
        return self.named[name] if name in self.named else _read(self.root / name)

    def __iter__(self) -> Iterator[str]:
        return iter(self._listing)

    def __len__(self) -> int:
        return len(self._listing)

    @cached_property
    def _listing(self) -> list[str]:
        """A named file may lie in a folder as large as a home, so the search around it is short."""
        os.scandir(self.root).close()  # os.walk would pass over a folder that cannot be listed
        names: list[str] = []
        for folder, subfolders, files in os.walk(self.root):
            near = not self.named or folder == str(self.root)
            subfolders[:] = [name for name in subfolders if near and name[0] != "." and name not in NOT_SEARCHED]
            paths = (Path(folder, name).relative_to(self.root) for name in files if suffix_of(name) in SUFFIXES)
            names += [path.as_posix() for path in paths if path.as_posix() in self]
            if len(names) > MAX_LISTED and not self.named:
                raise TooLarge(
                    "folder_too_large", f"{self.root} holds over {MAX_LISTED:,} files.", "Name the main file."
                )
        return names


def _name(path: Path) -> str:
    """A name that can be stored and sent, even where the file system's is not valid Unicode."""
    return path.name.encode(errors="replace").decode()


def _read(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if suffix_of(path.name) != ".zip":
            check_size(path.name, size)
        elif size > MAX_UNPACKED_BYTES:
            raise TooLarge("archive_too_large", f"{path.name} is over the limit of {MAX_UNPACKED_BYTES // 10**6} MB.")
        return path.read_bytes()
    except OSError as error:
        raise _unreadable(path, error) from error


def _unreadable(path: Path, error: OSError) -> Refusal:
    return Refusal("unreadable_path", f"Cannot read {path}: {(error.strerror or str(error)).lower()}.")
