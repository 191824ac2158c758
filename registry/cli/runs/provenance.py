"""What a run stood on: the commit, what differed from it, and the contents of its files."""

import hashlib
import os
import subprocess
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from ledger.rules.chain import digest
from retrieval.records import Json

# An untracked file with one of these endings is code that the commit lacks. Results and logs leave a tree clean.
CODE = "py ipynb r R jl m sh bash c cc cpp cu h rs go java js ts lua pl do sql smk nf"


def content_hash(path: Path) -> str:
    """The SHA-256 of a file, or of a folder's names and contents. Empty for anything else, such as a pipe."""
    if path.is_file():
        with path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
    return (
        digest({file.relative_to(path).as_posix(): content_hash(file) for file in _files(path)})
        if path.is_dir()
        else ""
    )


def _files(top: Path) -> Iterable[Path]:
    """Data folders are often made of links, so links are followed, each folder once."""
    seen = {top.resolve()}
    for parent, folders, files in os.walk(top, followlinks=True):
        targets = {Path(parent, name).resolve(): name for name in sorted(folders)}
        folders[:] = [name for target, name in targets.items() if target not in seen]
        seen |= targets.keys()
        yield from (Path(parent, name) for name in files)


def _git(*arguments: str) -> bytes:
    command = ["git", "--no-optional-locks", *arguments]
    return subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, check=True).stdout


def git_state(command: Sequence[str], written: Sequence[Path]) -> Json:
    """Nothing outside a repository, before its first commit, or without git."""
    try:
        root, directory, commit = os.fsdecode(
            _git("rev-parse", "--show-toplevel", "--show-prefix", "HEAD")
        ).splitlines()
        diff = _git("-C", root, "diff", "HEAD", "--binary", "--no-ext-diff", "--no-textconv", "--no-color", "--")
        used = [f":(literal){path}" for path in _named_files(command, written) if path.is_relative_to(root)]
        patterns = [*(f"*.{suffix}" for suffix in CODE.split()), *used]
        listed = _git("-C", root, "ls-files", "-z", "--others", "--exclude-standard", "--", *patterns)
        untracked = {name: content_hash(Path(root, name)) for name in os.fsdecode(listed).split("\0") if name}
    except (OSError, ValueError, subprocess.CalledProcessError):
        return {}
    changes = diff + (digest(untracked).encode() if untracked else b"")
    return {
        "directory": directory,
        "commit": commit,
        "dirty": bool(changes),
        "diff_sha256": hashlib.sha256(changes).hexdigest() if changes else "",
    }


def _named_files(command: Sequence[str], written: Sequence[Path]) -> Iterable[Path]:
    """The program itself and the configuration files that it is given."""
    outputs = {path.resolve() for path in written}
    for position, argument in enumerate(command):
        path = Path(argument.rpartition("=")[2])
        with suppress(OSError, ValueError):
            is_code = position == 0 or path.suffix in (".yaml", ".yml", ".toml", ".ini", ".cfg", ".gin")
            if is_code and path.is_file() and path.resolve() not in outputs:
                yield path.resolve()
