"""The files that were handed in, and which of them a manuscript has used."""

import posixpath
import re
import unicodedata
from collections.abc import Iterable, Mapping

from retrieval.formats.decoding import read_text
from retrieval.formats.entries import check_size


def leaves_folder(path: str) -> bool:
    return bool(re.match(r"\.\.(/|$)|/|~/|[A-Za-z]:[/\\]", posixpath.normpath(path)))


class Folder:
    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files
        self.used: dict[str, bytes] = {}

    def find(self, name: str, bases: Iterable[str], suffixes: Iterable[str] = ("",)) -> str | None:
        """The path of the first file that `name` can mean, from these subfolders and with these endings."""
        paths = (posixpath.normpath(posixpath.join(base, name + suffix)) for base in bases for suffix in suffixes)
        spellings = (unicodedata.normalize(form, path) for path in paths for form in ("NFC", "NFD"))
        return next((path for path in spellings if not leaves_folder(path) and path in self.files), None)

    def data(self, path: str) -> bytes:
        if path not in self.used:
            self.used[path] = self.files[path]
        check_size(path, len(self.used[path]))
        return self.used[path]

    def text(self, path: str) -> str:
        return read_text(path, self.data(path))
