"""Bibliography files of any format, as references by key."""

import posixpath
import re
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import replace

from registry_common.errors import Refusal
from registry_common.messages import message as _
from retrieval.formats.bbl import scan_bbl
from retrieval.formats.bibtex.database import Database
from retrieval.formats.csl import scan_csl
from retrieval.formats.decoding import read_text
from retrieval.formats.entries import Entry, check_count, check_size, check_typed_length, repeat_key
from retrieval.formats.free_text.splitting import TypedLine, looks_like_references, reference_section, typed_entries
from retrieval.formats.ris import scan_ris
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
    "bbl": re.compile(r"\\(?:bibitem|harvarditem)\b"),
}
NOT_READ = {  # these would otherwise be taken for a typed list
    _("PubMed's format"): re.compile(r"^PMID- \d", re.M),
    _("EndNote's tagged format"): re.compile(r"^%0 \w", re.M),
    _("Web of Science's tagged format"): re.compile(r"\AFN .*\nVR "),
    "RTF": re.compile(r"\A\{\\rtf"),
    _("XML or HTML"): re.compile(r"\A\s*+<[?!a-zA-Z]"),
    _("a table"): re.compile(
        r'\A(?=[^\n]*?\b(?:authors?|doi)"?(?:[,;\t]|$))[^\n.]*?\btitle"?(?:[,;\t]|$)', re.I | re.M
    ),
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


def _scan_typed(name: str, text: str) -> Iterable[Entry]:
    if other := next((other for other, sign in NOT_READ.items() if sign.search(text[:2000])), None):
        hint = _("Export the references as BibTeX, RIS or CSL-JSON, or save a manuscript as .docx.")
        raise Refusal("unknown_format", _("{file} is {format}, which is not read.", file=name, format=other), hint)
    check_typed_length(name, text)
    lines = [TypedLine(number, line) for number, line in enumerate(text.split("\n"), 1)]
    listed = reference_section(lines) or lines
    return typed_entries(name, listed, Counter()) if looks_like_references(listed) else []


class Bibliography:
    """The entries of one or more files. Under a repeated key the first wins, as it does for BibTeX."""

    def __init__(self) -> None:
        self.entries: dict[str, Entry] = {}
        self._folded_keys: dict[str, str] = {}
        self._aliases: dict[str, str] = {}
        self._repeats: list[Entry] = []
        self._faults: list[Problem] = []
        self._bibtex = Database()

    def add_file(self, name: str, data: bytes) -> None:
        check_size(name, len(data))
        self.add(self._scan(name, data))

    def add_bibtex(self, name: str, text: str) -> None:
        self.add(self._bibtex.scan(name, text))

    def _scan(self, name: str, data: bytes) -> Iterable[Entry | Problem]:
        text = read_text(name, data)
        match format_of(name, text):
            case "bibtex":
                return self._bibtex.scan(name, text)
            case "typed":
                return _scan_typed(name, text)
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
                for alias in entry.aliases:
                    self._aliases.setdefault(alias, entry.key)
            check_count(entry.file, len(self.entries) + len(self._repeats) + len(self._faults))

    def find(self, key: str) -> str | None:
        """The key as the bibliography spells it. Case counts only when two keys differ in nothing else."""
        return key if key in self.entries else self._aliases.get(key) or self._folded_keys.get(key.casefold())

    def works(self, key: str) -> tuple[str, ...]:
        """What a cited key stands for: its entry or the members of its set. A key with no entry is left as it is."""
        found = self.find(key)
        members = self.entries[found].members if found else ()
        return tuple(self.find(member) or member for member in members) or (found or key,)

    def read(self, keys: Iterable[str]) -> tuple[list[Reference], list[Problem]]:
        """Decodes these entries. Faults in the others are only warnings."""
        wanted = {key: self.entries[key] for key in keys if key in self.entries and not self.entries[key].members}
        references, problems = _decoded(wanted.values())
        suspects = [entry for entry in self.entries.values() if entry.suspect and entry.key not in wanted]
        problems += [replace(fault, severity="warning") for fault in self._faults + _decoded(suspects)[1]]
        repeats = [self._repeated(entry) for entry in self._repeats if entry.key in wanted]
        return references, problems + repeats

    def read_all(self) -> tuple[list[Reference], list[Problem]]:
        """Decodes every entry, one under a repeated key included, since that is often another work."""
        references, problems = _decoded(entry for entry in self.entries.values() if not entry.members)
        keys = set(self.entries)
        for entry in self._repeats:
            key, (reference, faults) = repeat_key(entry.key, entry.line), entry.read()
            if reference and key not in keys:
                keys.add(key)
                references.append(replace(reference, key=key))
                problems += [*faults, self._repeated(entry, checked_as=key)]
            else:
                problems += [*faults, self._repeated(entry)]
        return references, problems + self._faults

    def _repeated(self, entry: Entry, checked_as: str = "") -> Problem:
        first = self.entries[entry.key]
        place = f"{first.file}:{first.line}"
        if checked_as:
            message = _(
                "The key “{key}” is already used at {place}, so this entry is checked as “{other}”.",
                key=entry.key,
                place=place,
                other=checked_as,
            )
        else:
            message = _(
                "The key “{key}” is already used at {place}, so this entry is not checked.", key=entry.key, place=place
            )
        remedy = _("Remove this entry, or give it a key of its own.")
        return Problem("duplicate_key", message, remedy, entry.file, entry.line, "warning")


def _decoded(entries: Iterable[Entry]) -> tuple[list[Reference], list[Problem]]:
    outcomes = [entry.read() for entry in entries]
    return [reference for reference, _ in outcomes if reference], [fault for _, faults in outcomes for fault in faults]
