"""BibTeX files that are read together, and so share their @strings and the targets of their crossrefs."""

import re
from collections.abc import Iterator
from functools import partial

from registry_common.errors import TooLarge
from registry_common.messages import message as _
from retrieval.formats.bibtex.fields import VENUE_FIELDS, to_reference
from retrieval.formats.bibtex.syntax import NOT_ENTRIES, STRAY, BibtexBlock, BibtexField, Malformed, blocks, parse
from retrieval.formats.entries import Entry, Outcome, broken_entry
from retrieval.records import Problem

COMPARED_FIELDS = {"title", "author", "year", "date", *VENUE_FIELDS}
INHERITED_FIELDS = {"author", "editor", "year", "date", "publisher", "volume", "isbn", *VENUE_FIELDS}
LONGEST_CONCATENATION = 100_000
MOST_GENERATIONS = 5
OTHER_KEYS = re.compile(r"[\s,](?:ids|entryset)\s*+=\s*+[{\"]([^{}\"]*+)")


class Database:
    def __init__(self) -> None:
        self.strings: dict[str, str] = {}
        self.parents: dict[str, tuple[str, BibtexBlock]] = {}
        self.inheritances: dict[str, dict[str, str]] = {}

    def scan(self, name: str, text: str) -> Iterator[Entry | Problem]:
        first, has_other_keys = len(text), ("ids" in text or "entryset" in text)
        for block in blocks(text):
            first = min(first, block.start)
            if block.kind == "string":
                yield from self._define(name, text, block)
            elif block.kind not in NOT_ENTRIES:
                self.parents.setdefault(block.key.lower(), (text, block))
                if block.kind != "xdata":
                    yield self._entry(name, text, block, has_other_keys)
        yield from _strays(name, text, 0, first, 1)

    def _entry(self, name: str, text: str, block: BibtexBlock, has_other_keys: bool) -> Entry:
        key = block.key or f"line-{block.line}"
        unbalanced = text.count("{", block.start, block.end) != text.count("}", block.start, block.end)
        entry = Entry(key, name, block.line, partial(self._read, name, text, block, key), unbalanced)
        if has_other_keys and (found := OTHER_KEYS.search(text, block.body, block.end)):
            keys = tuple(_keys(found[1]))
            return entry._replace(members=keys) if block.kind == "set" else entry._replace(aliases=keys)
        return entry

    def _define(self, name: str, text: str, block: BibtexBlock) -> Iterator[Problem]:
        try:
            fields, end = parse(text, block)
            self.strings |= {field.name: self._value(field) for field in fields}
        except Malformed as fault:
            yield broken_entry("@string", str(fault), name, block.line)
        else:
            yield from _strays(name, text, end, block.end, block.line + text.count("\n", block.start, end))

    def _value(self, field: BibtexField) -> str:
        # An undefined name for a venue may be the style's own abbreviation, and must not be compared as it stands.
        is_venue = field.name in VENUE_FIELDS
        parts = [
            self.strings.get(part.lower(), "" if is_venue else part) if is_name else part
            for part, is_name in field.parts
        ]
        if len(parts) > 1 and sum(map(len, parts)) > LONGEST_CONCATENATION:
            raise Malformed(
                _("its {field} joins more than {most} characters", field=field.name, most=f"{LONGEST_CONCATENATION:,}")
            )
        return "".join(parts)

    def values(self, fields: list[BibtexField]) -> dict[str, str]:
        """Of a repeated field the first counts, as it does for BibTeX."""
        return {field.name: self._value(field) for field in reversed(fields)}

    def _read(self, name: str, text: str, block: BibtexBlock, key: str) -> Outcome:
        try:
            fields, end = parse(text, block)
            if (stray := STRAY.match(text[end : block.end].lstrip(", \t\n"))) and "=" in stray[0]:
                raise Malformed(_("a “}}” too many closes it before its last fields"))
            values = self.values(fields)
            reference = to_reference(self._completed(values), key=key, kind=block.kind, file=name, line=block.line)
        except (Malformed, TooLarge) as fault:
            return None, [broken_entry(key, str(fault).rstrip("."), name, block.line)]
        warning = partial(Problem, file=name, line=block.line, severity="warning")
        problems = [
            warning(
                "undefined_string",
                _("“{key}” uses the @string “{name}”, which is not defined.", key=key, name=part),
                _("Define it."),
            )
            for field in fields
            for part, is_name in field.parts
            if is_name and field.name in COMPARED_FIELDS and part.lower() not in self.strings
        ]
        problems += [
            warning(
                "undefined_crossref",
                _("“{key}” refers to “{parent}”, which is missing.", key=key, parent=parent),
                _("Add it."),
            )
            for parent in _parents(values)
            if parent.lower() not in self.parents
        ]
        last_line = block.line + text.count("\n", block.start, end)
        return reference, problems + _strays(name, text, end, block.end, last_line)

    def _completed(self, values: dict[str, str], generation: int = 0) -> dict[str, str]:
        """With what the entry inherits through xdata and crossref."""
        for parent in _parents(values) if generation < MOST_GENERATIONS else ():
            inherited = self._inheritance(parent.lower(), generation + 1)
            values = {
                name: value for name, value in inherited.items() if name != "year" or "date" not in values
            } | values
        return values

    def _inheritance(self, key: str, generation: int) -> dict[str, str]:
        if key in self.parents and key not in self.inheritances:
            text, block = self.parents[key]
            try:
                own = self.values(parse(text, block)[0])
            except Malformed as fault:
                raise Malformed(_("in “{key}”, to which it refers, {fault}", key=block.key, fault=fault)) from fault
            venue = "journal" if block.kind == "periodical" else "booktitle"
            values = self._completed(({venue: own["title"]} if "title" in own else {}) | own, generation)
            self.inheritances[key] = {name: values[name] for name in INHERITED_FIELDS & values.keys()}
        return self.inheritances.get(key, {})


def _keys(listed: str) -> list[str]:
    return [key.strip() for key in listed.split(",") if key.strip()]


def _parents(values: dict[str, str]) -> list[str]:
    return _keys(f"{values.get('xdata', '')},{values.get('crossref', '')}")


def _strays(name: str, text: str, start: int, end: int, line: int) -> list[Problem]:
    """Text between entries is a comment, unless it looks like an entry that has lost its head."""
    stray = STRAY.search(text, start, end)
    if not stray:
        return []
    line += text.count("\n", start, stray.start())
    return [broken_entry("", _("“{text}” does not open with “@type{{key,”", text=stray[0].strip()[:60]), name, line)]
