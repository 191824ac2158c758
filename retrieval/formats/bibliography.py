"""Bibliography files of any format, as references by key."""

import posixpath
from collections.abc import Iterable, Iterator
from dataclasses import replace

from retrieval.formats.bbl import scan_bbl
from retrieval.formats.bibtex.database import Database
from retrieval.formats.decoding import read_text
from retrieval.formats.entries import Entry, check_count, check_size
from retrieval.records import Problem, Reference

DATABASE_SUFFIXES = (".bib", ".bibtex", ".ris")
BIBLIOGRAPHY_SUFFIXES = (*DATABASE_SUFFIXES, ".bbl", ".json", ".yml", ".yaml", ".txt", ".pdf")


def suffix_of(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def read_bibliography(name: str, data: bytes) -> tuple[list[Reference], list[Problem]]:
    """Every entry that can be read, and what is wrong with the others."""
    bibliography = Bibliography()
    bibliography.add_file(name, data)
    return bibliography.read(bibliography.entries, whole=True)


class Bibliography:
    """The entries of one or more files. Under a repeated key the first wins, as it does for BibTeX."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._folded_keys: dict[str, str] = {}
        self._repeats: list[Entry] = []
        self._faults: list[Problem] = []
        self._bibtex = Database()

    def add_file(self, name: str, data: bytes) -> None:
        check_size(name, len(data))
        self.add(self._scan(name, data))

    def _scan(self, name: str, data: bytes) -> Iterator[Entry | Problem]:
        text = read_text(name, data)
        return scan_bbl(name, text) if suffix_of(name) == ".bbl" else self._bibtex.scan(name, text)

    def add(self, found: Iterable[Entry | Problem]) -> None:
        for entry in found:
            if isinstance(entry, Problem):
                self._faults.append(entry)
            elif entry.key in self.entries:
                self._repeats.append(entry)
            else:
                self.entries[entry.key] = entry
                self._folded_keys.setdefault(entry.key.casefold(), entry.key)
            check_count(entry.file, len(self.entries) + len(self._repeats) + len(self._faults))

    def find(self, key: str) -> str | None:
        """The key as the bibliography spells it. Case counts only when two keys differ in nothing else."""
        return key if key in self.entries else self._folded_keys.get(key.casefold())

    def read(self, keys: Iterable[str], *, whole: bool) -> tuple[list[Reference], list[Problem]]:
        """Decodes these entries. Faults elsewhere are only warnings, unless the `whole` bibliography is in use."""
        wanted = dict.fromkeys(keys)
        problems: list[Problem] = []
        references, elsewhere = [], list(self._faults)
        for key in wanted:
            reference, faults = self.entries[key].read()
            references += [reference] if reference else []
            (elsewhere if reference else problems).extend(faults)
        suspects = [entry for entry in self.entries.values() if entry.suspect and entry.key not in wanted]
        elsewhere += [fault for entry in suspects for fault in entry.read()[1]]
        problems += elsewhere if whole else [replace(fault, severity="warning") for fault in elsewhere]
        return references, problems + [self._repeated(entry) for entry in self._repeats if entry.key in wanted]

    def _repeated(self, entry: Entry) -> Problem:
        first = self.entries[entry.key]
        return Problem(
            "duplicate_key",
            f"The key “{entry.key}” is already used at {first.file}:{first.line}, so this entry is not checked.",
            "Remove this entry, or give it a key of its own.",
            entry.file,
            entry.line,
            "warning",
        )
