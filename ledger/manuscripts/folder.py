"""The files that were handed in, and which of them a manuscript has used."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from ledger.manuscripts.limits import check_length
from retrieval.formats.decoding import read_text
from retrieval.formats.entries import check_size

EMBEDDED_FILE = re.compile(rb"data:[\w/+.-]{1,60};base64,[A-Za-z0-9+/=]{100,}+")  # a picture is not text
MOST_BYTES_IN_A_CHARACTER = 4
MAX_LISTED = 50_000
NOT_SEARCHED = {"node_modules", "__pycache__", "site-packages", "_extensions", "renv", "_book", "_site"}


def leaves_folder(path: str) -> bool:
    return bool(re.match(r"\.\.(/|$)|/|~/|[A-Za-z]:[/\\]", posixpath.normpath(path)))


class GeneratedFile(NamedTuple):
    """A file that the manuscript writes when it is typeset."""

    source: str
    text: str  # after as many empty lines as come before it in its source


class Folder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.used: dict[str, bytes] = {}
        self.written: dict[str, GeneratedFile] = {}

    def find(self, name: str, bases: Iterable[str], suffixes: Sequence[str] = ("",)) -> str | None:
        """The path of the first file that `name` can mean, from these subfolders and with these endings."""
        return next(
            (path for path in _meanings(name, bases, suffixes) if path in self.written or path in self.files), None
        )

    def find_in_any_case(self, name: str, bases: Iterable[str], suffixes: Sequence[str]) -> str | None:
        """Windows and macOS overlook the case of a name, and so does TeX Live when it finds no exact match."""
        return next(
            filter(None, (self._folded.get(path.casefold()) for path in _meanings(name, bases, suffixes))), None
        )

    @cached_property
    def _folded(self) -> dict[str, str]:
        return {path.casefold(): path for path in sorted(self.files)}

    def data(self, path: str) -> bytes:
        if path not in self.used:
            self.used[path] = self.files[path]
        check_size(path, len(self.used[path]))
        return self.used[path]

    def text(self, path: str) -> str:
        if path in self.written:
            return self.written[path].text
        data = EMBEDDED_FILE.sub(b"", self.data(path))
        if not path.lower().endswith(".ipynb"):  # most of a notebook is its output
            check_length(path, len(data) // MOST_BYTES_IN_A_CHARACTER)  # before it is decoded
        return read_text(path, data)


def _meanings(name: str, bases: Iterable[str], suffixes: Sequence[str]) -> Iterator[str]:
    paths = (posixpath.normpath(posixpath.join(base, name + suffix)) for base in bases for suffix in suffixes)
    return (unicodedata.normalize(form, path) for path in paths if not leaves_folder(path) for form in ("NFC", "NFD"))
