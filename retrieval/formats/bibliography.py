"""Bibliography files of any format, as references by key."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from retrieval.formats.bbl import scan_bbl
from retrieval.formats.bibtex.database import Database
from retrieval.formats.csl import scan_csl
from retrieval.formats.decoding import read_text
from retrieval.formats.entries import Entry, check_count, check_size
from retrieval.formats.ris import scan_ris
from retrieval.formats.typed.splitting import Line, looks_like_references, reference_section, typed_entries
from retrieval.formats.yamls import scan_yaml
from retrieval.records import Problem, Reference

DATABASE_SUFFIXES = (".bib", ".bibtex", ".ris")
BIBLIOGRAPHY_SUFFIXES = (*DATABASE_SUFFIXES, ".bbl", ".json", ".yml", ".yaml", ".txt", ".pdf")
FORMATS = {
    ".bib": "bibtex",
    ".bibtex": "bibtex",
    ".ris": "ris",
    ".bbl": "bbl",
    ".json": "csl",
    ".yml": "yaml",
    ".yaml": "yaml",
}
SIGNS = {  # for a file whose name does not tell, as when an export is saved as .txt
    "csl": re.compile(r'\A\s*+(?:\[\s*+)?\{\s*+"'),
    "ris": re.compile(r"^[ \t]*+TY[ \t]{1,3}- ", re.M),
    "bibtex": re.compile(r"^[ \t]*+@\w++\s*+[{(]", re.M),
    "bbl": re.compile(r"\\bibitem\b"),
}
SCANNERS: dict[str, Callable[[str, str], Iterable[Entry | Problem]]] = {
    "ris": scan_ris,
    "bbl": scan_bbl,
    "csl": scan_csl,
    "yaml": scan_yaml,
}


def format_of(name: str, text: str) -> str:
    return FORMATS.get(suffix_of(name)) or next((kind for kind, sign in SIGNS.items() if sign.search(text)), "typed")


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

    def _scan(self, name: str, data: bytes) -> Iterable[Entry | Problem]:
        text = read_text(name, data)
        match format_of(name, text):
            case "bibtex":
                return self._bibtex.scan(name, text)
            case "typed":
                lines = [Line(number, line) for number, line in enumerate(text.split("\n"), 1)]
                listed = reference_section(lines) or lines
                return typed_entries(name, listed, Counter()) if looks_like_references(listed) else []
            case other:
                return SCANNERS[other](name, text)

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
