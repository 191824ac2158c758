"""What the readers of all bibliography formats hand back."""

import re
from collections.abc import Callable
from typing import NamedTuple

from registry_common.errors import TooLarge
from registry_common.messages import message as _
from retrieval.records import Problem, Reference

MAX_BYTES = 100_000_000
MAX_TYPED_CHARACTERS = 2_000_000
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
        message = _("{file} is over the limit of {limit} MB.", file=name, limit=MAX_BYTES // 10**6)
        raise TooLarge("file_too_large", message, _("Split it."))


def check_typed_length(name: str, text: str) -> None:
    """A typed list takes far more work to read than a database does."""
    if len(text) > MAX_TYPED_CHARACTERS:
        message = _("{file} is over the limit of {limit} characters.", file=name, limit=f"{MAX_TYPED_CHARACTERS:,}")
        raise TooLarge("file_too_large", message, _("Split it."))


def check_count(name: str, count: int) -> None:
    if count > MAX_ENTRIES:
        message = _("{file} is over the limit of {limit} entries.", file=name, limit=f"{MAX_ENTRIES:,}")
        raise TooLarge("too_many_entries", message, _("Split it."))


def check_references(count: int) -> None:
    if count > MAX_REFERENCES:
        message = _(
            "{count} references are over the limit of {limit} in one check.",
            count=f"{count:,}",
            limit=f"{MAX_REFERENCES:,}",
        )
        raise TooLarge("too_many_references", message, _("Check the manuscript that cites them, or split the file."))


def broken_entry(key: str, fault: str, file: str, line: int | None) -> Problem:
    if key:
        message = _("The entry “{key}” cannot be read: {fault}.", key=key, fault=fault)
    else:
        message = _("An entry cannot be read: {fault}.", fault=fault)
    return Problem("broken_entry", message, _("Mend it and check again."), file, line)


def year_in(date: str) -> int | None:
    found = re.search(r"(?<![0-9])[12][0-9]{3}(?![0-9])", date)
    return int(found[0]) if found else None
