"""What the readers of all bibliography formats hand back."""

import re
from collections.abc import Callable
from typing import NamedTuple

from registry_common.errors import TooLarge
from retrieval.records import Problem, Reference

MAX_BYTES = 100_000_000
MAX_ENTRIES = 200_000
MAX_REFERENCES = 5_000  # in one check

Outcome = tuple[Reference | None, list[Problem]]


class Entry(NamedTuple):
    """An entry that has been found, and is decoded only if it is wanted."""

    key: str
    file: str
    line: int | None
    read: Callable[[], Outcome]
    suspect: bool = False  # a glance says that it is broken
    aliases: tuple[str, ...] = ()  # other keys by which it may be cited
    members: tuple[str, ...] = ()  # the entries that it stands for, if it is a set

    @classmethod
    def of(cls, reference: Reference) -> "Entry":
        return cls(reference.key, reference.file, reference.line, lambda: (reference, []))


def repeat_key(key: str, line: int | None) -> str:
    """Tells an entry from an earlier one that has the same key."""
    return f"{key}@{line}"


def check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise TooLarge("file_too_large", f"{name} is over the limit of {MAX_BYTES // 10**6} MB.", "Split it.")


def check_count(name: str, count: int) -> None:
    if count > MAX_ENTRIES:
        raise TooLarge("too_many_entries", f"{name} is over the limit of {MAX_ENTRIES:,} entries.", "Split it.")


def check_references(count: int) -> None:
    if count > MAX_REFERENCES:
        message = f"{count:,} references are over the limit of {MAX_REFERENCES:,} in one check."
        raise TooLarge("too_many_references", message, "Check the manuscript that cites them, or split the file.")


def broken_entry(key: str, fault: str, file: str, line: int | None) -> Problem:
    subject = f"The entry “{key}”" if key else "An entry"
    return Problem("broken_entry", f"{subject} cannot be read: {fault}.", "Mend it and check again.", file, line)


def year_in(date: str) -> int | None:
    found = re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", date)
    return int(found[0]) if found else None
